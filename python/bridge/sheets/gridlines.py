"""The grid that a sheet shows on screen. It belongs to the view, and only a menu command sets it for one sheet."""

from __future__ import annotations

from functools import partial

from ...interop import service
from ...model.errors import Refusal
from ...model.tools.sheet import Sheet
from ..book import Book
from ..grid.freezing import view_of
from ..transaction import Transaction
from ..window import command_status

_TOGGLE = ".uno:ToggleSheetGrid"


def set_shown(tx: Transaction, call: Sheet) -> str:
    book, name, wanted = tx.book, tx.book.sheet_name(call.name or ""), call.action == "show_gridlines"
    if not book.sheet(name).IsVisible:
        raise Refusal(f"The sheet {name!r} is hidden. Show it first.")
    if _set(book, name, wanted):
        tx.remember(partial(_set, book, name, not wanted), partial(_set, book, name, wanted))
    return f"The gridlines of {name!r} are {'shown' if wanted else 'hidden'}."


def _set(book: Book, sheet: str, wanted: bool) -> bool:
    """Gives whether that changed anything."""
    with view_of(book, sheet) as view:
        differs = bool(view) and command_status(view, _TOGGLE).State != wanted
        if differs:
            service("com.sun.star.frame.DispatchHelper").executeDispatch(view.Frame, _TOGGLE, "", 0, ())
    return differs
