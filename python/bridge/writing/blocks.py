"""Blocks of cells made ready for Calc's bulk setters, whose own undo is incomplete."""

from __future__ import annotations

from itertools import groupby
from typing import Callable, Iterable, Iterator, Tuple, TypeVar

from ...interop import Uno
from ...model.addresses import Area, runs
from ..book import Book
from ..flags import COMMENTS
from ..occupancy import filled_blocks
from ..recording import clear, record_cells, record_rules_in
from ..transaction import Transaction
from ..undo import never_recorded, unrecorded

T = TypeVar("T")
Place = Tuple[int, int]
"""A cell's row and column."""


def places(book: Book, area: Area, kinds: int) -> set[Place]:
    return {
        (row, column)
        for top, left, bottom, right in filled_blocks(book, area, kinds)
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }


def commented(book: Book, area: Area) -> set[Place]:
    """The bulk setters delete comments, so these cells are set one by one."""
    return places(book, area, COMMENTS) if book.sheet(area.sheet).Annotations.hasElements() else set()


def cut(columns: list[list[T]], area: Area, block: Area) -> list[list[T]]:
    """Of the columns of an area, what lies in a block."""
    rows = slice(block.top - area.top, block.bottom - area.top + 1)
    return [column[rows] for column in columns[block.left - area.left : block.right - area.left + 1]]


def around(area: Area, holes: Iterable[Place]) -> Iterator[Area]:
    """Blocks that cover all of an area but the holes."""
    missing: dict[int, list[int]] = {}
    for row, column in sorted(holes):
        if area.top <= row <= area.bottom:
            missing.setdefault(column, []).append(row)
    for rows, alike in groupby(range(area.left, area.right + 1), lambda column: missing.get(column, [])):
        columns, top = list(alike), area.top
        for first, last in [*runs(rows), (area.bottom + 1, area.bottom + 1)]:
            if top < first:
                yield Area(area.sheet, top, columns[0], first - 1, columns[-1])
            top = last + 1


def empty(tx: Transaction, *areas: Area) -> None:
    """Clear blocks of one sheet, so that undo clears them again. The setters' undo only puts back what there was."""
    record_rules_in(tx.book, areas)
    for area in areas:
        clear(tx.book.cells(area))
        record_cells(tx.book, area)


def set_array(tx: Transaction, area: Area, text: str) -> None:
    _set(tx, area, lambda cells: cells.setArrayFormula(text))


def set_commented(tx: Transaction, cell: Area, setter: str, value: float | str) -> None:
    """`setter` is the name of a cell's method."""
    if tx.book.document.RecordChanges:  # The setter's own undo deletes the comment of a cell that was empty.
        set_array(tx, cell, "=0")
    _set(tx, cell, lambda cells: getattr(cells.getCellByPosition(0, 0), setter)(value))


def _set(tx: Transaction, area: Area, call: Callable[[Uno], object]) -> None:
    """Fill empty cells by a call whose own redo would read its text as if it were typed, in the user's language."""
    book = tx.book
    if book.document.RecordChanges:  # Only Calc's own undo removes a tracked change.
        call(book.cells(area))
    else:
        record_rules_in(book, [area])
        record_cells(book, area)
        with never_recorded(book.document):
            call(book.cells(area))
    tx.on_redo(lambda: unrecorded(book.document, lambda: call(book.cells(area))))
