"""Listens to what the user does to a workbook.

Calc says where a change lies for typing, pasting, and inserting or deleting whole rows and columns. Of a sort, a
drag, an undo or a macro, all that can be known is which sheets it touched. Within one step the order is: the undo
entry, each sheet's signal, then the place. In an undo or redo the sheets' signals come first.
"""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Callable, Container

import unohelper
from com.sun.star.uno import RuntimeException
from com.sun.star.util import XChangesListener, XModifyListener

from ..interop import Uno
from ..model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..model.shifts import Shift
from .flags import CONTENT
from .undo import UndoListener

if TYPE_CHECKING:
    from .book import Book
    from .journal import Journal

log = logging.getLogger(__name__)

_SPARE_COLUMNS = 8
_SHIFTS = ("insert-rows", "delete-rows", "insert-columns", "delete-columns")
_TYPED = ("cell-change", "delete-content", "paste", "autofill")


class _SheetSignal(unohelper.Base, XModifyListener):
    def __init__(self, cells: Uno, heard: Callable[[_SheetSignal], None]) -> None:
        self.cells, self.sheet, self._heard = cells, cells.Spreadsheet.Name, heard

    def modified(self, event: Uno) -> None:
        self._heard(self)

    def disposing(self, event: Uno) -> None:
        pass


class Watch(UndoListener, XChangesListener):
    def __init__(self, book: Book, journal: Journal) -> None:
        self._book, self._journal = book, journal
        self._signals: list[_SheetSignal] = []
        self._touched: set[_SheetSignal] = set()
        self._in_step = self._is_on = False
        # For good: now and then Calc fails to remove a listener, which would then hear each change twice.
        book.document.addChangesListener(self)
        book.document.UndoManager.addUndoManagerListener(self)

    def start(self) -> None:
        """From now on changes are the user's."""
        book, self._is_on = self._book, True
        heard = {signal.sheet for signal in self._signals}
        for name in (name for name in book.sheet_names() if name not in heard):
            # Listening to all 16,384 columns would take 40 ms a sheet.
            right = min(book.used(name).right + _SPARE_COLUMNS, LAST_COLUMN)
            self._signals.append(_SheetSignal(book.cells(Area(name, 0, 0, LAST_ROW, right)), self._touched.add))
            self._signals[-1].cells.addModifyListener(self._signals[-1])
        self._touched.clear()

    def stop(self) -> None:
        self.settle()
        self._is_on = False

    def renew(self, sheets: Container[str]) -> None:
        """These sheets may have grown, so the next `start` listens to them anew."""
        for signal in [signal for signal in self._signals if signal.sheet in sheets or not signal.sheet]:
            self._signals.remove(signal)
            with suppress(RuntimeException):  # Its columns were deleted.
                signal.cells.removeModifyListener(signal)

    def follow(self, old: str, new: str) -> None:
        for signal in self._signals:
            signal.sheet = new if signal.sheet == old else signal.sheet

    def settle(self) -> None:
        """End the present step. Signals outside a step come from recalculation."""
        self._journal.compare_sheets()
        for sheet in sorted({signal.sheet for signal in self._touched if signal.sheet} if self._in_step else ()):
            self._journal.rearranged(sheet)
        self._touched.clear()
        self._in_step = False

    def undoActionAdded(self, event: Uno) -> None:
        if self._is_on:
            self.settle()
            self._in_step = True

    def actionUndone(self, event: Uno) -> None:
        """A place that Calc named during an undo may be only one part of it."""
        if self._is_on:
            self._in_step = True
            self.settle()

    actionRedone = actionUndone

    def changesOccurred(self, event: Uno) -> None:
        try:
            self._place(event.Changes)
        except Exception:  # The step then counts as one whose place is unknown.
            log.exception("A change could not be placed")

    def _place(self, changes: Uno) -> None:
        kind = changes[0].Accessor if changes else ""
        if not self._is_on or kind not in (*_SHIFTS, *_TYPED) or self._several_sheets_selected():
            return
        areas = [self._book.area_of(change.ReplacedElement.RangeAddress) for change in changes]
        if kind in _TYPED:
            for area in areas:
                self._journal.typed(area)
        elif len(areas) == 1:
            self._journal.shifted(areas[0].sheet, self._shift(kind, areas[0]))
        else:
            return
        self._in_step = False

    def _several_sheets_selected(self) -> bool:
        addresses = getattr(self._book.document.CurrentSelection, "RangeAddresses", ())
        return len({address.Sheet for address in addresses}) > 1

    def _shift(self, kind: str, selected: Area) -> Shift:
        rows = kind.endswith("rows")
        shift = Shift(rows, selected.top, selected.height) if rows else Shift(rows, selected.left, selected.width)
        if kind.startswith("delete"):
            return replace(shift, count=-shift.count)
        # Calc names the selection, whether the new rows came before or after it. If it has content, they came after.
        band = shift.band(selected.sheet)
        filled = self._book.areas_in(band, self._book.cells(band).queryContentCells(CONTENT))
        return replace(shift, start=shift.start + shift.count) if filled else shift
