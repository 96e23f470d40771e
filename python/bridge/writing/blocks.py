"""Blocks of cells made ready for Calc's bulk setters, whose own undo is incomplete."""

from __future__ import annotations

from itertools import groupby
from typing import Callable, Iterable, Iterator, Tuple, TypeVar

from ...interop import Uno
from ...model.addresses import Area, runs
from ..book import Book
from ..occupancy import filled_blocks
from ..reading import CONTENT
from ..transaction import Transaction
from ..undo import unrecorded

T = TypeVar("T")
Place = Tuple[int, int]
"""A cell's row and column."""

TO_BOTTOM = 0  # FillDirection
_COMMENTS = 8  # CellFlags


def places(book: Book, area: Area, kinds: int) -> set[Place]:
    return {
        (row, column)
        for top, left, bottom, right in filled_blocks(book, area, kinds)
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }


def commented(book: Book, area: Area) -> set[Place]:
    """The bulk setters delete comments, so these cells are set one by one."""
    return places(book, area, _COMMENTS) if book.sheet(area.sheet).Annotations.hasElements() else set()


def noted_cell(tx: Transaction, area: Area) -> Uno:
    """A cell with a comment, for a single setter. That one's undo would delete the comment of a cell that was empty."""
    set_array(tx, area, "=0")
    return tx.book.cells(area).getCellByPosition(0, 0)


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


def empty(tx: Transaction, area: Area) -> None:
    """Clear a block, and see to it that undo clears it again. The setters' undo only puts back what there was."""
    tx.book.cells(area).clearContents(CONTENT)
    mark(tx, area)


def mark(tx: Transaction, area: Area) -> None:
    """A fill of no rows does nothing. But its undo restores the whole block, and its redo fits the rows' heights."""
    edit(tx, area, lambda cells: cells.fillAuto(TO_BOTTOM, area.height))


def has_own_undo(book: Book, area: Area) -> bool:
    """Calc's undo of a fill cuts up conditional formats. But only it removes tracked changes."""
    is_conditional = book.cells(area).getPropertyState("ConditionalFormat").value != "DEFAULT_VALUE"
    return is_conditional and not book.document.RecordChanges


def edit(tx: Transaction, area: Area, call: Callable[[Uno], object], made: Area | None = None) -> None:
    """Make one call that fills `area`, or the part `made` of it, which is empty."""
    if has_own_undo(tx.book, area):
        _edit_unrecorded(tx, area, call, made or area)
    else:
        call(tx.book.cells(area))


def set_array(tx: Transaction, area: Area, text: str) -> None:
    """Calc's own redo would read the text in the user's language, where `{1;2}` and `1.5` mean other things."""
    book = tx.book

    def call(cells: Uno) -> None:
        cells.setArrayFormula(text)

    if not book.document.RecordChanges:
        _edit_unrecorded(tx, area, call, area)
        return
    call(book.cells(area))
    tx.remember(lambda: None, lambda: unrecorded(book.document, lambda: call(book.cells(area))))


def _edit_unrecorded(tx: Transaction, area: Area, call: Callable[[Uno], object], made: Area) -> None:
    book = tx.book

    def again() -> None:
        unrecorded(book.document, lambda: call(book.cells(area)))

    again()
    tx.remember(lambda: unrecorded(book.document, lambda: book.cells(made).clearContents(CONTENT)), again)
