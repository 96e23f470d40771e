"""The sheet on which a pivot table or a chart is to stand."""

from __future__ import annotations

from ..model.addresses import find_area
from . import guards
from .named_tables import keep_tables_before
from .sheets.tabs import fitting_name
from .transaction import Transaction


def provide_sheet(tx: Transaction, target: str | None) -> None:
    """A target such as `Report!B2` may name a sheet that is still to be made."""
    area, sheets = find_area(target or ""), tx.book.document.Sheets
    if area and area.sheet and not sheets.hasByName(area.sheet) and area.sheet == fitting_name(area.sheet, ()):
        new_sheet(tx, area.sheet, sheets.ElementNames[-1])


def new_sheet(tx: Transaction, wish: str, after: str) -> str:
    """Add a sheet with a free name that is close to `wish`, and give that name."""
    guards.check_structure(tx.book)
    sheets = tx.book.document.Sheets
    name = fitting_name(wish, sheets.ElementNames)
    index = sheets.ElementNames.index(after) + 1
    keep_tables_before(tx.book, index)
    sheets.insertNewByName(name, index)
    tx.book.admit(name)
    return name
