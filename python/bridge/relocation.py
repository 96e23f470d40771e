"""Cells that change their place or go away, and all that refers to them by address."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Collection, Sequence

from ..model.addresses import LAST_COLUMN, Area
from .book import Book
from .charts.ranges import PlottedRanges
from .effects import took_effect
from .guards import merges
from .named_tables import check_headings_stay, find_columns_anew
from .occupancy import filled_areas, hull
from .pivots.output import keep_sources
from .recording import record_cells, record_names, record_rules, record_rules_in, use_columns
from .referring import record_formulas, referring, spoiled_by_shifts
from .transaction import Transaction


class Relocation:
    """A context in which cells are inserted, deleted or moved, so that undo and redo are whole.

    `sheets` are where cells shift, if any do. `leaving` are the cells that go from their place.
    """

    def __init__(self, tx: Transaction, sheets: Collection[str] = (), leaving: Sequence[Area] = ()) -> None:
        self._tx, self._sheets, self._leaving = tx, sheets, leaving

    def __enter__(self) -> None:
        book = self._tx.book
        if book.document.DatabaseRanges.Count:  # With each repaint a table names its columns anew, even halfway.
            self._tx.hold_paint_in_undo()
        self._tx.mend_after_undo()
        if plotted := PlottedRanges(book.document):
            self._tx.on_undo(plotted.restore)
        for sheet in book.document.Sheets.ElementNames:
            record_rules(book, sheet)
        if self._sheets:
            record_formulas(book, spoiled_by_shifts(book, self._sheets, self._leaving))
        keep_sources(self._tx, self._leaving, any if self._sheets else all)

    def __exit__(self, error: object, *_: object) -> None:
        if error is None and (plotted := PlottedRanges(self._tx.book.document)):
            self._tx.on_redo(plotted.restore)


def prepare_shift(book: Book, area: Area, strip: Area) -> None:
    """Before `area` is inserted or deleted, which moves `strip`."""
    if area.whole_rows:
        return
    use_columns(book, replace(area, right=min(area.right + 1, LAST_COLUMN)))
    if not area.whole_columns:  # Its own undo does not recalculate what uses a named table's column.
        record_rules_in(book, [book.clip(strip)])
        record_cells(book, book.clip(strip))


def move_cells(book: Book, source: Area, target: Area) -> bool:
    """Within a `Relocation`. Gives whether Calc did it."""
    check_headings_stay(book, source, target)
    record_formulas(book, referring(book, source, moves=True))
    record_names(book)  # Their undo spoils formulas that use a moved table's columns, so it must come first.
    is_moved = _transfer(book, "moveRange", source, target)
    for area in (source, target):
        find_columns_anew(book, area)
    return is_moved


def keep_merged_labels(book: Book, leaving: Sequence[Area]) -> None:
    """Within a `Relocation`. A merge whose first rows or columns are deleted first withdraws to the cells that stay."""
    for _sheet, own in groupby(sorted(leaving), lambda area: area.sheet):
        areas = list(own)
        for merge in merges(book, book.clip(hull(areas))):
            rest = merge
            for area in filter(merge.overlap, areas):
                if area.contains(replace(rest, bottom=rest.top)):
                    rest = replace(rest, top=area.bottom + 1)
                elif area.contains(replace(rest, right=rest.left)):
                    rest = replace(rest, left=area.right + 1)
            if rest == merge or rest.top > rest.bottom or rest.left > rest.right:
                continue
            if filled_areas(book, merge.part(0, 0)) and not filled_areas(book, rest.part(0, 0)):
                book.cells(merge).merge(False)
                move_cells(book, merge.part(0, 0), rest.part(0, 0))
                if rest.size > 1:
                    book.cells(rest).merge(True)


def copy_cells(book: Book, source: Area, target: Area) -> bool:
    """Gives whether Calc did it."""
    return _transfer(book, "copyRange", source, target)


def _transfer(book: Book, method: str, source: Area, target: Area) -> bool:
    record_rules_in(book, [book.clip(target)])
    record_cells(book, book.clip(target))  # Their own undo does not recalculate what uses the target.
    transfer = getattr(book.sheet(target.sheet), method)
    return took_effect(book, partial(transfer, book.corner(target), book.cells(source).RangeAddress))
