"""An open workbook, as far as the agent may see it."""

from __future__ import annotations

import re
import time
from copy import copy
from functools import partial
from typing import Sequence, Tuple

from ..interop import Uno, service, struct
from ..model.addresses import Area, column_of, find_area
from ..model.errors import OutOfScope, Refusal
from .journal import Journal
from .steps import Steps
from .versions.keeper import Keeper

_BREATH_SECONDS = 0.03
_QUOTED = re.compile(r"'(?:[^']|'')*'")
_LISTED = re.compile(r"\.([A-Z]+)([0-9]+)(?::([A-Z]+)([0-9]+))?")

Block = Tuple[int, int, int, int]
"""Top, left, bottom and right. A messy sheet has 100,000 of them, too many to make an `Area` of each."""


def blocks_in(area: Area, ranges: Uno) -> list[Block]:
    """What a query of `area` found. The text of ranges is twenty times faster to get than their addresses."""
    found = [
        (int(top) - 1, column_of(left), int(bottom or top) - 1, column_of(right or left))
        for left, top, right, bottom in _LISTED.findall(_QUOTED.sub("", ranges.RangeAddressesAsString))
    ]
    if all(area.top <= b[0] and area.left <= b[1] and b[2] <= area.bottom and b[3] <= area.right for b in found):
        return found
    # Asked about columns that were never used, 7.4 answers for the last used one.
    shared = (area.overlap(Area(area.sheet, *block)) for block in found)
    return [(part.top, part.left, part.bottom, part.right) for part in shared if part]


def still_exists(cells: Uno) -> bool:
    """A range whose cells were all deleted keeps its last address, but holds no cells."""
    return bool(cells.queryIntersection(cells.RangeAddress).Count)


class Book:
    """Lives as long as its document. `home` is the sheet that a bare range means; `scope` is None for all sheets."""

    def __init__(self, document: Uno, *, editing: bool = False) -> None:
        self.document = document
        self._sheets = document.Sheets  # Each new UNO object takes 20 µs to wrap.
        self.home: str = document.CurrentController.ActiveSheet.Name
        self.scope: list[str] | None = None
        self.output: str | None = None
        """On the command line, the file that it is saved to, or empty. None in a window."""
        self.halted = False
        self.editing = editing
        """While any workbook is being edited, the window must take no input."""
        self.may_recalculate = False
        self.at_risk: list[Area] | None = None
        """The cells of `ExcelResults`, once they are known."""
        self.journal, self.steps, self.versions = Journal(self), Steps(document), Keeper(document)
        self.breathed = time.monotonic()

    def begin(self, sheets: list[str] | None) -> None:
        self.journal.pause()
        try:
            self._choose(sheets)
        finally:
            self.journal.resume()
        self.halted = False
        self.versions.begin_answer()

    def _choose(self, sheets: list[str] | None) -> None:
        self.scope = None
        if sheets is not None:
            exists = self._sheets.hasByName
            present = [*filter(exists, (name if exists(name) else self.journal.new_name(name) for name in sheets))]
            self.scope = [self.sheet_name(name) for name in present or sheets]
        active = self.document.CurrentController.ActiveSheet.Name
        self.home = active if active in self.sheet_names() else self.sheet_names()[0]

    @property
    def restricted(self) -> bool:
        """Whether any sheet is out of scope."""
        return bool(self.unchosen())

    def unchosen(self) -> set[str]:
        return set() if self.scope is None else set(self._sheets.ElementNames) - set(self.scope)

    def unrestricted(self) -> Book:
        """The same with all sheets, which must stay right though nothing of them may be told."""
        whole = copy(self)
        whole.scope = None
        return whole

    def may_show(self, unchosen_then: set[str]) -> bool:
        """Whether a text from a time when those sheets were out of scope can name none that is out of scope now."""
        return self.unchosen() <= unchosen_then

    def sheet_names(self) -> list[str]:
        """The sheets in scope, in the workbook's order."""
        return [name for name in self._sheets.ElementNames if self.scope is None or name in self.scope]

    def sheet_name(self, given: str) -> str:
        """The true spelling of a sheet in scope. Empty means the home sheet."""
        given = given or self.home
        for name in self._sheets.ElementNames:
            if name.casefold() == given.casefold():
                if self.scope is not None and name not in self.scope:
                    raise OutOfScope(given)
                return str(name)
        raise Refusal(f"There is no sheet {given!r}. The sheets are: {', '.join(self.sheet_names())}.")

    def sheet_meant(self, text: str) -> str:
        """The sheet in scope that a text names without a cell, or nothing."""
        name = text.strip().rstrip("!").strip("'").casefold()
        return next((own for own in self.sheet_names() if own.casefold() == name), "")

    def sheet(self, name: str) -> Uno:
        return self._sheets.getByName(self.sheet_name(name))

    def admit(self, sheet: str) -> None:
        """A sheet that the agent made joins the scope."""
        if self.scope is not None:
            self.scope.append(sheet)

    def follow(self, old: str, new: str) -> None:
        """The scope and the home sheet stay with a sheet that is renamed. An empty `new` means that it was deleted."""
        if self.scope is not None:
            self.scope = [new if name == old else name for name in self.scope if new or name != old]
        if self.home == old and new:
            self.home = new

    def area(self, text: str) -> Area:
        """Resolve an address, a named range, a table's name or a sheet's name. The result always names its sheet."""
        area = find_area(text) or self._named(text.strip())
        return Area(self.sheet_name(area.sheet), area.top, area.left, area.bottom, area.right)

    def source(self, text: str) -> Area:
        """As `area`, for data that is read. Q1 is then the sheet of that name, unless that cell is in use."""
        area = self.area(text)
        sheet = self.sheet_meant(text) if find_area(text) else ""
        return self.used(sheet) if sheet and not self.used(area.sheet).contains(area) else area

    def is_sheet(self, text: str) -> bool:
        """Whether `source` takes the text for a sheet's name."""
        sheet = self.sheet_meant(text)
        return bool(sheet) and self.source(text) == self.used(sheet)

    def _named(self, name: str) -> Area:
        for names in (self.sheet("").NamedRanges, self.document.NamedRanges, self.document.DatabaseRanges):
            cells = names.getByName(name).ReferredCells if names.hasByName(name) else None
            if cells:
                return self.area_of(cells.RangeAddress)
        if self._sheets.hasByName(name.strip("'")):
            return self.used(name.strip("'"))
        raise Refusal(
            f"{name!r} is not a range. Use a form such as B2, A1:C9, 3:5, B:C or 'My sheet'!A1:C9. "
            f"The sheets are: {', '.join(self.sheet_names()):.400}."
        )

    def cells(self, area: Area) -> Uno:
        """The UNO range of an area that `area()` or `used()` gave, or of a part of one."""
        sheet = self._sheets.getByName(area.sheet)
        return sheet.getCellRangeByPosition(area.left, area.top, area.right, area.bottom)

    def cell(self, area: Area) -> Uno:
        """The UNO cell at the top left."""
        return self._sheets.getByName(area.sheet).getCellByPosition(area.left, area.top)

    def ranges(self, areas: Sequence[Area]) -> Uno:
        """The `SheetCellRanges` of areas on one sheet."""
        ranges, sheet = self.document.createInstance("com.sun.star.sheet.SheetCellRanges"), self.corner(areas[0]).Sheet
        address = partial(struct, "table.CellRangeAddress", Sheet=sheet)
        addresses = [address(StartRow=a.top, StartColumn=a.left, EndRow=a.bottom, EndColumn=a.right) for a in areas]
        ranges.addRangeAddresses(addresses, False)
        return ranges

    def array_at(self, cell: Area) -> Area:
        """All cells of the array formula that a cell is a part of."""
        return self._grown(cell, "collapseToCurrentArray")

    def region(self, area: Area) -> Area:
        """An area with all that it touches, up to empty rows and columns."""
        return self._grown(area, "collapseToCurrentRegion")

    def with_merges(self, area: Area) -> Area:
        return self._grown(area, "collapseToMergedArea")

    def _grown(self, area: Area, method: str) -> Area:
        cursor = self._sheets.getByName(area.sheet).createCursorByRange(self.cells(area))
        getattr(cursor, method)()
        return self.area_of(cursor.RangeAddress)

    def corner(self, area: Area) -> Uno:
        """The `CellAddress` of the top-left cell."""
        index = self._sheets.getByName(area.sheet).RangeAddress.Sheet
        return struct("table.CellAddress", Sheet=index, Column=area.left, Row=area.top)

    def area_of(self, address: Uno) -> Area:
        """From a `CellRangeAddress`."""
        name = self._sheets.getByIndex(address.Sheet).Name
        return Area(name, address.StartRow, address.StartColumn, address.EndRow, address.EndColumn)

    @staticmethod
    def areas_in(area: Area, ranges: Uno) -> list[Area]:
        """What a query of `area` found."""
        return [Area(area.sheet, *block) for block in blocks_in(area, ranges)]

    def used(self, sheet: str) -> Area:
        return self.used_on(self.sheet(sheet))

    def used_on(self, sheet: Uno) -> Area:
        """Of a UNO sheet, whether in scope or not."""
        cursor = sheet.createCursor()
        cursor.gotoStartOfUsedArea(False)
        cursor.gotoEndOfUsedArea(True)
        return self.area_of(cursor.RangeAddress)

    def clip(self, area: Area) -> Area:
        """Cut off what lies below or to the right of the sheet's used area, as of whole columns."""
        used = self.used(area.sheet)
        bottom, right = max(area.top, min(area.bottom, used.bottom)), max(area.left, min(area.right, used.right))
        return Area(area.sheet, area.top, area.left, bottom, right)

    def catch_up(self) -> None:
        """Calculate what has changed, where the user has switched automatic calculation off."""
        if not self.document.isAutomaticCalculationEnabled():
            self.document.calculate()

    def breathe(self) -> None:
        """Between slices of a long read: let the window paint and take input. Never during an edit."""
        if self.editing or time.monotonic() - self.breathed < _BREATH_SECONDS:
            return
        service("com.sun.star.awt.Toolkit").reschedule()
        self.breathed = time.monotonic()
        if self.halted:
            raise Refusal("Stopped by the user.")
