"""Frozen rows and columns. They belong to the view, and Calc records no undo for them."""

from __future__ import annotations

from contextlib import contextmanager
from functools import partial
from typing import Iterator, Tuple

from ...interop import Uno
from ...model.addresses import Area, letters
from ...model.errors import Refusal
from ...model.tools.grid import Grid
from ..book import Book
from ..transaction import Transaction

Panes = Tuple[int, int]
"""How many columns and rows stay in sight."""


def freeze(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book, area = tx.book, areas[0]
    if not book.sheet(area.sheet).IsVisible:
        raise Refusal(f"The sheet {area.sheet!r} is hidden. Show it first.")
    wanted = (0, 0) if call.action == "unfreeze" else _counts(area)
    before = frozen(book, area.sheet)
    set_frozen(book, area.sheet, wanted)
    after = frozen(book, area.sheet)
    tx.remember(partial(set_frozen, book, area.sheet, before), partial(set_frozen, book, area.sheet, wanted))
    if [count > 0 for count in after] != [count > 0 for count in wanted] or min(map(int.__sub__, after, wanted)) < 0:
        raise Refusal(f"Freezing at {area} would leave no room to scroll in the window. Freeze less.")
    columns, rows = wanted
    lines = [*([f"rows 1:{rows}"] if rows else []), *([f"columns A:{letters(columns - 1)}"] if columns else [])]
    return f"On {area.sheet!r}, {' and '.join(lines) or 'no rows or columns'} are now frozen."


def _counts(area: Area) -> Panes:
    if area.size == 1:
        return area.left, area.top
    if area.whole_rows or (area.width > area.height and not area.whole_columns):
        return 0, area.bottom + 1
    return area.right + 1, 0


def frozen(book: Book, sheet: str) -> Panes:
    with view_of(book, sheet) as view:
        return (view.SplitColumn, view.SplitRow) if view and view.hasFrozenPanes() else (0, 0)


def set_frozen(book: Book, sheet: str, counts: Panes) -> None:
    with view_of(book, sheet) as view:
        if not view:
            return
        view.select(view.ActiveSheet.getCellByPosition(0, 0))  # Otherwise Calc may freeze at the cursor.
        view.freezeAtPosition(0, 0)
        if any(counts):
            # Calc freezes from the first cell in sight.
            view.FirstVisibleColumn = view.FirstVisibleRow = 0
            view.freezeAtPosition(*counts)


@contextmanager
def view_of(book: Book, sheet: str) -> Iterator[Uno]:
    """The view, on that sheet for the moment, or None if it is hidden. The user's sheet and selection stay."""
    view, page = book.document.CurrentController, book.document.Sheets.getByName(sheet)
    active, selection = view.ActiveSheet, view.Selection
    view.setActiveSheet(page if page.IsVisible else active)
    yield view if page.IsVisible else None
    view.setActiveSheet(active)
    view.select(selection)
