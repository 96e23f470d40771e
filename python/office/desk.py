"""A Calc window, as its panel sees it."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Sequence

from ..bridge.window import is_typing
from ..interop import Uno, service
from ..model.addresses import Area, find_area
from ..model.errors import Refusal
from ..model.language import _
from . import deck
from .workbooks import session_of

if TYPE_CHECKING:
    from ..panel.session import Session

_HEADING_ROWS, _HEADING_COLUMNS, _HEADING_SHEETS = 5, 200, 20
_LONGEST_HEADING = 40
_FIRST_UNSPACED = "\u2e80"


class CalcDesk:
    """It does without the bridge's `Book`, whose scope is the agent's and whose import would delay the first paint."""

    def __init__(self, frame: Uno) -> None:
        self.frame, self.controller = frame, frame.Controller
        self._document = self.controller.Model

    def session(self) -> Session:
        return session_of(self._document)

    def sheet_names(self) -> list[str]:
        return list(self._document.Sheets.ElementNames)

    def sheet_marks(self) -> dict[str, str]:
        """The sheets of an Excel file may have no code name, and then go by their place among as many."""
        sheets = list(self._document.Sheets)
        return {sheet.Name: sheet.CodeName or f"{place}/{len(sheets)}" for place, sheet in enumerate(sheets)}

    def active_sheet(self) -> str:
        return str(self.controller.ActiveSheet.Name)

    def make_current(self) -> None:
        self._document.setCurrentController(self.controller)

    def is_typing(self) -> bool:
        return is_typing(self._document)

    def selection(self, even_empty: bool = False) -> str:
        """Several ranges, as the visible rows of a filter are, count as the one that spans them."""
        selected, sheet = self.controller.Selection, self.controller.ActiveSheet
        single = [selected.RangeAddress] if hasattr(selected, "RangeAddress") else []
        ranges = [r for r in getattr(selected, "RangeAddresses", single) if r.Sheet == sheet.RangeAddress.Sheet]
        if not ranges:
            return ""
        tops, lefts, bottoms, rights = zip(*((r.StartRow, r.StartColumn, r.EndRow, r.EndColumn) for r in ranges))
        area = Area(sheet.Name, min(tops), min(lefts), max(bottoms), max(rights))
        if area.whole_columns or area.whole_rows:
            area = area.overlap(_used(sheet)) or area.part(0, 0)
        empty = area.size == 1 and not sheet.getCellByPosition(area.left, area.top).Formula
        return "" if empty and not even_empty else str(area)

    def show(self, address: str, home: str) -> None:
        area, sheets = find_area(address), self._document.Sheets
        name = (area.sheet or home) if area else ""
        # Chinese has no spaces, so the words before a sheet's name may have been taken for a part of it.
        starts = [0, *(place + 1 for place, letter in enumerate(name) if letter >= _FIRST_UNSPACED)]
        name = next(filter(sheets.hasByName, (name[start:] for start in starts)), "")
        if not area or not name:
            raise Refusal(_("{address} is no longer in this workbook.").format(address=address))
        self.controller.select(_cells(sheets.getByName(name), area))

    def names(self, sheets: Sequence[str]) -> list[str]:
        headings = [heading for sheet in sheets[:_HEADING_SHEETS] for heading in self._headings(sheet)]
        own = [f"{name[3:]}(" for name in self._document.NamedRanges.ElementNames if name.startswith("fn_")]
        return [*headings, *self.sheet_names(), *own, *_function_names()]

    def show_functions(self) -> None:
        from .functions import show_dialog

        show_dialog(self.frame)

    def reloaded(self, former: Session, book: str) -> None:
        document = self.frame.Controller.Model
        if book == document.RuntimeUID:
            session_of(document).take_over(former)
            deck.show(self.frame)

    def dispatch(self, command: str) -> None:
        service("com.sun.star.frame.DispatchHelper").executeDispatch(self.frame, command, "", 0, ())

    def is_panel_open(self) -> bool:
        return deck.is_open(self.frame)

    def close_panel(self) -> None:
        deck.close(self.frame)

    def _headings(self, name: str) -> list[str]:
        """Of the first rows, the one with the most text: a title may stand above it."""
        sheet = self._document.Sheets.getByName(name)
        used = _used(sheet)
        top = used.part(0, 0, min(used.height, _HEADING_ROWS), min(used.width, _HEADING_COLUMNS))
        rows = [[cell for cell in row if cell and isinstance(cell, str)] for row in _cells(sheet, top).DataArray]
        return [" ".join(cell.split()) for cell in max(rows, key=len) if len(cell) <= _LONGEST_HEADING]


def _used(sheet: Uno) -> Area:
    cursor = sheet.createCursor()
    cursor.gotoStartOfUsedArea(False)
    cursor.gotoEndOfUsedArea(True)
    used = cursor.RangeAddress
    return Area(sheet.Name, used.StartRow, used.StartColumn, used.EndRow, used.EndColumn)


def _cells(sheet: Uno, area: Area) -> Uno:
    return sheet.getCellRangeByPosition(area.left, area.top, area.right, area.bottom)


@lru_cache(maxsize=None)
def _function_names() -> list[str]:
    """In the language of the user's formulas, the shortest first."""
    functions = service("com.sun.star.sheet.FunctionDescriptions")
    names = (about.Value for function in functions for about in function if about.Name == "Name")
    return sorted((f"{name}(" for name in names), key=lambda name: (len(name), name))
