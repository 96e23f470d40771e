"""Frozen rows and columns. They belong to the view, and Calc records no undo for them."""

from __future__ import annotations

from functools import partial

from ...model.addresses import Area, letters
from ...model.errors import Refusal
from ...model.tools.grid import Grid
from ..book import Book
from ..transaction import Transaction


def freeze(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book, area = tx.book, areas[0]
    if not book.sheet(area.sheet).IsVisible:
        raise Refusal(f"The sheet {area.sheet!r} is hidden. Show it first.")
    wanted = (0, 0) if call.action == "unfreeze" else _counts(area)
    before, after = _set(book, area.sheet, wanted)
    tx.remember(partial(_set, book, area.sheet, before), partial(_set, book, area.sheet, wanted))
    if [count > 0 for count in after] != [count > 0 for count in wanted] or min(map(int.__sub__, after, wanted)) < 0:
        raise Refusal(f"Freezing at {area} would leave no room to scroll in the window. Freeze less.")
    columns, rows = wanted
    frozen = [*([f"rows 1:{rows}"] if rows else []), *([f"columns A:{letters(columns - 1)}"] if columns else [])]
    return f"On {area.sheet!r}, {' and '.join(frozen) or 'no rows or columns'} are now frozen."


def _counts(area: Area) -> tuple[int, int]:
    """How many columns and rows stay in sight."""
    if area.size == 1:
        return area.left, area.top
    if area.whole_rows or (area.width > area.height and not area.whole_columns):
        return 0, area.bottom + 1
    return area.right + 1, 0


def _set(book: Book, sheet: str, counts: tuple[int, int]) -> tuple[tuple[int, int], tuple[int, int]]:
    """Gives what was frozen before and after. The user's sheet and selection stay."""
    view = book.document.CurrentController

    def frozen() -> tuple[int, int]:
        return (view.SplitColumn, view.SplitRow) if view.hasFrozenPanes() else (0, 0)

    active, selection = view.ActiveSheet, view.Selection
    view.setActiveSheet(book.document.Sheets.getByName(sheet))
    before = frozen()
    view.select(view.ActiveSheet.getCellByPosition(0, 0))  # Otherwise Calc may freeze at the cursor.
    view.freezeAtPosition(0, 0)
    if any(counts):
        # Calc freezes from the first cell in sight.
        view.FirstVisibleColumn = view.FirstVisibleRow = 0
        view.freezeAtPosition(*counts)
    after = frozen()
    view.setActiveSheet(active)
    view.select(selection)
    return before, after
