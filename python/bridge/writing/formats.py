"""Number formats across a write: they stay, except where they would misstate the new value.

Calc changes them on its own account and records none of that: text that looks like a number gets `@`, and a formula
gives a General cell the format of its result. So all are changed unrecorded and redone as one; the undo of
`blocks.empty` takes them back.
"""

from __future__ import annotations

from datetime import date, datetime, time
from functools import partial
from typing import Iterator, NamedTuple

from ...interop import Uno, struct
from ...model.addresses import Area, runs
from ...model.values import Formula, Value
from ..book import Book
from ..looks import together
from ..number_formats import DATE, LOGICAL, TIME, format_kind
from ..transaction import Transaction
from ..undo import unrecorded

_GENERAL, _WHOLE, _DAY, _MINUTES, _SECONDS, _MOMENT, _BOOLEAN = 0, 1, 21, 39, 40, 47, 48  # NumberFormatIndex
_TYPED = {date: (DATE, _DAY), datetime: (DATE, _MOMENT), time: (TIME, _MINUTES), bool: (LOGICAL, _BOOLEAN)}


class Alike(NamedTuple):
    """`key` is None where the cells have the format of their style."""

    blocks: list[Area]
    key: int | None


class Formats:
    """The context of a write."""

    def __init__(self, tx: Transaction, area: Area) -> None:
        self._tx, self._book = tx, tx.book
        self._areas, self._before = [area], survey(tx.book, area)
        self._wanted: dict[int, list[Area]] = {}
        self._disturbed = False
        """Whether a setter gave cells a format of its own, as its redo will again."""

    def include(self, area: Area) -> None:
        """Another area that is about to be written."""
        if not self._areas[0].contains(area):
            self._areas.append(area)
            book, before = self._book, survey(self._book, area)
            self._tx.on_undo(lambda: restore(book, before))

    def plan(self, columns: list[list[Value]], kinds: list[set[type]]) -> None:
        """`kinds` are the types in each column."""
        area = self._areas[0]
        for blocks, kind in self._kinds():
            codes: dict[type, int] = {held: code for held, (needed, code) in _TYPED.items() if not kind & needed}
            if kind & LOGICAL:  # Any number would show as TRUE.
                codes.update(dict.fromkeys((float, int, Formula), _GENERAL))
            for block in blocks:
                for left in range(block.left, block.right + 1):
                    for held in kinds[left - area.left].intersection(codes):
                        values = columns[left - area.left][block.top - area.top : block.bottom - area.top + 1]
                        for code, top, bottom in _stretches(values, block.top, held, codes[held]):
                            self._wanted.setdefault(code, []).append(Area(area.sheet, top, left, bottom, left))

    def plan_formulas(self) -> None:
        for blocks, kind in self._kinds():
            if kind & LOGICAL:
                self._wanted.setdefault(_GENERAL, []).extend(blocks)

    def show_days(self, blocks: list[Area], dates: int | None) -> None:
        """Correct the format that Calc gave blocks that had none, where it took a date for days or days for a date."""
        keys = {alike.NumberFormat for block in blocks for alike in self._book.cells(block).getUniqueCellFormatRanges()}
        shown = {int(bool(format_kind(self._book, key) & DATE)) for key in keys}
        if dates in (0, 1) and shown - {dates}:
            self._set(blocks, _DAY if dates else _WHOLE)

    def _set(self, blocks: list[Area], code: int) -> None:
        restore(
            self._book, [Alike(blocks, self._book.document.NumberFormats.getFormatIndex(code, struct("lang.Locale")))]
        )

    def _kinds(self) -> Iterator[tuple[list[Area], int]]:
        for blocks, key in self._before:
            yield blocks, format_kind(self._book, self._book.cells(blocks[0]).NumberFormat if key is None else key)

    def apply(self) -> None:
        """After the constants, and before the formulas."""
        self._disturbed |= survey(self._book, self._areas[0]) != self._before
        if self._disturbed:
            restore(self._book, self._before)
        for code, blocks in self._wanted.items():
            if blocks:
                self._set(blocks, code)

    def __enter__(self) -> Formats:
        return self

    def __exit__(self, *error: object) -> None:
        book = self._book
        after = [alike for area in self._areas for alike in survey(book, area)]
        if self._disturbed or after != self._before:
            self._tx.on_redo(lambda: restore(book, after))


def survey(book: Book, area: Area) -> list[Alike]:
    return [
        Alike(book.areas_in(area, alike), _own_key(alike)) for alike in book.cells(area).getUniqueCellFormatRanges()
    ]


def _own_key(cells: Uno) -> int | None:
    state = cells.getPropertyState("NumberFormat").value
    return {"DEFAULT_VALUE": None, "AMBIGUOUS_VALUE": -1}.get(state, cells.NumberFormat)


def restore(book: Book, groups: list[Alike]) -> None:
    for blocks, key in groups:
        cells = together(book, blocks)
        if _own_key(cells) == key:
            continue
        if key is None:
            unrecorded(book.document, partial(cells.setPropertyToDefault, "NumberFormat"))
        else:
            unrecorded(book.document, partial(cells.setPropertyValue, "NumberFormat", key))


def _stretches(values: list[Value], top: int, held: type, code: int) -> Iterator[tuple[int, int, int]]:
    rows = [row for row, value in enumerate(values, top) if type(value) is held]
    if held is time and any(getattr(values[row - top], "second", 0) for row in rows):
        code = _SECONDS
    return ((code, first, last) for first, last in runs(rows))
