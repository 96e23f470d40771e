"""A Calc window, as its panel sees it."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Sequence

from ..bridge.book import Book
from ..bridge.window import is_typing
from ..interop import Uno, service
from ..model.addresses import Area, find_area
from ..model.errors import Refusal
from ..model.language import _

DECK = "CalcAgentDeck"
_HEADING_ROWS, _HEADING_COLUMNS, _HEADING_SHEETS = 5, 200, 20
_LONGEST_HEADING = 40


class CalcDesk:
    def __init__(self, frame: Uno) -> None:
        self.frame, self.controller = frame, frame.Controller
        self._book = Book(self.controller.Model)  # Not the agent's, whose scope is not the user's.

    def sheet_names(self) -> list[str]:
        return self._book.sheet_names()

    def active_sheet(self) -> str:
        return str(self.controller.ActiveSheet.Name)

    def is_typing(self) -> bool:
        return is_typing(self._book.document)

    def selection(self, even_empty: bool = False) -> str:
        """Several ranges, as the visible rows of a filter are, count as the one that spans them."""
        selected = self.controller.Selection
        addresses = [selected.RangeAddress] if hasattr(selected, "RangeAddress") else []
        areas = [self._book.area_of(address) for address in getattr(selected, "RangeAddresses", addresses)]
        areas = [area for area in areas if area.sheet == self.active_sheet()]
        if not areas:
            return ""
        tops, lefts, bottoms, rights = zip(*((area.top, area.left, area.bottom, area.right) for area in areas))
        area = Area(areas[0].sheet, min(tops), min(lefts), max(bottoms), max(rights))
        if area.whole_columns or area.whole_rows:
            area = self._book.clip(area)
        empty = area.size == 1 and not self._book.cells(area).getCellByPosition(0, 0).Formula
        return "" if empty and not even_empty else str(area)

    def show(self, address: str, home: str) -> None:
        area = find_area(address)
        if not area or not self._book.document.Sheets.hasByName(area.sheet or home):
            raise Refusal(_("{address} is no longer in this workbook.").format(address=address))
        self.controller.select(self._book.cells(replace(area, sheet=area.sheet or home)))

    def names(self, sheets: Sequence[str]) -> list[str]:
        headings = [heading for sheet in sheets[:_HEADING_SHEETS] for heading in self._headings(sheet)]
        return [*headings, *self.sheet_names(), *_function_names()]

    def dispatch(self, command: str) -> None:
        service("com.sun.star.frame.DispatchHelper").executeDispatch(self.frame, command, "", 0, ())

    def is_panel_open(self) -> bool:
        sidebar = self.controller.Sidebar
        decks = sidebar.Decks if sidebar.isVisible() else None
        return bool(decks and decks.hasByName(DECK) and decks.getByName(DECK).isActive())

    def open_panel(self) -> None:
        if not self.is_panel_open():  # 7.4 would close it.
            self.dispatch(f".uno:SidebarDeck.{DECK}")

    def close_panel(self) -> None:
        self.controller.Sidebar.showDecks(False)
        self.frame.ComponentWindow.setFocus()

    def _headings(self, sheet: str) -> list[str]:
        """Of the first rows, the one with the most text: a title may stand above it."""
        used = self._book.used(sheet)
        top = used.part(0, 0, min(used.height, _HEADING_ROWS), min(used.width, _HEADING_COLUMNS))
        rows = [[cell for cell in row if cell and isinstance(cell, str)] for row in self._book.cells(top).DataArray]
        return [" ".join(cell.split()) for cell in max(rows, key=len) if len(cell) <= _LONGEST_HEADING]


@lru_cache(maxsize=None)
def _function_names() -> list[str]:
    """In the language of the user's formulas, the shortest first."""
    functions = service("com.sun.star.sheet.FunctionDescriptions")
    names = (about.Value for function in functions for about in function if about.Name == "Name")
    return sorted((f"{name}(" for name in names), key=lambda name: (len(name), name))
