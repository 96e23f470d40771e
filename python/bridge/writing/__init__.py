"""Typed values into cells, so that one undo restores all of them. The caller has claimed the cells."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, Iterator, Mapping, Sequence

from ...model.addresses import Area
from ...model.values import Error, Formula, Value, is_same
from .. import guards, looks
from ..dates import Calendar
from ..flags import FORMULAS, RICH_TEXT
from ..named_tables import take_in
from ..occupancy import filled_areas
from ..reading import read_entries
from ..transaction import Transaction
from ..widths import Known, fit, fit_new
from .blocks import Place, around, cut, empty, places
from .constants import check_lengths, set_constants, stored
from .entry import Entry
from .formats import Formats
from .links import links_kept

_KEEP: Any = object()
_LONGEST_BRIDGE = 100


def put(tx: Transaction, area: Area, rows: Sequence[Sequence[Value]], *, blend: bool = True) -> list[Area]:
    """Write `rows` over an area of the same shape. Text stays text, and a cell that holds its value is left alone.

    Gives the array formulas of several cells that this made.
    """
    was_empty = not filled_areas(tx.book, area)
    if not was_empty:
        pairs = zip(read_entries(tx.book, area), rows)
        rows = [[_KEEP if is_same(old, new) else new for old, new in zip(*pair)] for pair in pairs]
        if all(value is _KEEP for row in rows for value in row):
            return []
    entry, known = _write(tx, area, [list(column) for column in zip(*rows)])
    _finish(tx, entry.reached, was_empty and blend, known)
    return entry.spills


def put_cells(tx: Transaction, sheet: str, values: Mapping[Place, Value]) -> None:
    """Change scattered cells, given by row and column. A text that is a link stays one."""
    gap = _LONGEST_BRIDGE if _may_rewrite(tx, sheet) else 0
    for column, found in groupby(sorted(values, key=lambda place: place[::-1]), lambda place: place[1]):
        rows = [row for row, _ in found]
        for top, bottom in _stretches(rows, gap):
            area = Area(sheet, top, column, bottom, column)
            with links_kept(tx.book, area, values):
                _write(tx, area, [[values.get((row, column), _KEEP) for row in range(top, bottom + 1)]])
        fit(tx.book, Area(sheet, rows[0], column, rows[-1], column))


def fill(tx: Transaction, area: Area, formula: str, *, array: bool = False) -> list[Area]:
    """Write a formula into the first cell and its like into the others; with `array`, one array formula over all."""
    was_empty = not filled_areas(tx.book, area)
    with Formats(tx, area) as formats:
        entry = Entry(tx, area, formats)
        entry.add(area, formula, whole=array)
        empty(tx, area)
        formats.plan_formulas()
        formats.apply()
        entry.enter()
    _finish(tx, entry.reached, was_empty)
    return entry.spills


def _finish(tx: Transaction, area: Area, blend: bool, known: Known | None = None) -> None:
    if blend:
        tx.remarks += take_in(tx.book, area)
        looks.blend(tx, area)
        fit_new(tx.book, area, known)
    else:
        fit(tx.book, area, known=known)


def _may_rewrite(tx: Transaction, sheet: str) -> bool:
    """Whether unchanged cells may be written again, which saves a call for each gap."""
    return not (tx.book.document.RecordChanges or tx.book.sheet(sheet).isProtected())


def _stretches(rows: list[int], gap: int) -> Iterator[tuple[int, int]]:
    top = rows[0]
    for row, following in zip(rows, [*rows[1:], None]):
        if following is None or following - row > gap + 1:
            yield top, row
            top = following or 0


def _write(tx: Transaction, area: Area, columns: list[list[Value]]) -> tuple[Entry, Known | None]:
    kinds = [set(map(type, column)) for column in columns]
    with Formats(tx, area) as formats:
        entry = Entry(tx, area, formats)
        for offset, column in enumerate(columns):
            if kinds[offset] & {Formula, Error}:
                _add_formulas(entry, area.part(0, offset, area.height), column)
            if str in kinds[offset]:
                check_lengths(area.part(0, offset), column)
        formats.plan(columns, kinds)
        kept = _bridge(tx, area, columns) if any(object in found for found in kinds) else set()
        blocks = list(around(area, kept))
        for block in blocks if kept else ():
            guards.check_arrays(tx.book, block)
        data = list(map(partial(stored, Calendar(tx.book.document)), columns))
        empty(tx, *blocks)
        for block in blocks:
            set_constants(tx, block, cut(data, area, block))
        formats.apply()
        entry.enter()
    is_constant = not any(found & {Formula, Error, object} for found in kinds)
    return entry, partial(cut, data, area) if is_constant else None


def _add_formulas(entry: Entry, area: Area, column: list[Value]) -> None:
    top = area.top
    for is_formula, stretch in groupby(column, lambda value: isinstance(value, (Formula, Error))):
        values: list[Any] = list(stretch)
        if is_formula:
            texts = [value.formula if isinstance(value, Error) else value.text for value in values]
            entry.add_column(replace(area, top=top, bottom=top), texts)
        top += len(values)


def _bridge(tx: Transaction, area: Area, columns: list[list[Value]]) -> set[Place]:
    """Give the cells to keep their own value where writing it again loses nothing. The others are returned."""
    if not _may_rewrite(tx, area.sheet):
        return {
            (row, left)
            for left, column in enumerate(columns, area.left)
            for row, value in enumerate(column, area.top)
            if value is _KEEP
        }
    fragile = places(tx.book, area, FORMULAS | RICH_TEXT)
    kept = {(row, left) for row, left in fragile if columns[left - area.left][row - area.top] is _KEEP}
    for column, present in zip(columns, zip(*tx.book.cells(area).getDataArray())):
        column[:] = [old if new is _KEEP else new for old, new in zip(present, column)]
    return kept
