"""Changes that change nothing. Made before an edit, their undo restores what the edit's own undo leaves out."""

from __future__ import annotations

from functools import partial
from typing import Sequence

from ..interop import Uno, struct
from ..model.addresses import LAST_COLUMN, Area
from .book import Book
from .effects import took_effect
from .flags import CONTENT
from .occupancy import hull
from .undo import unrecorded

TO_BOTTOM = 0  # FillDirection
_OUTLINE = 0x800  # Calc's own flag, which the API passes on. It is recorded, and clears nothing.
_SELDOM_SET = ("CharRelief", "CharContoured", "CharShadowed", "CharOverline")
_PASSING_NAME = "CalcAgentUndo"


def clear(cells: Uno, kinds: int = CONTENT) -> None:
    """Undo of a plain `clearContents` takes away all the sheet's groups of rows and columns."""
    cells.clearContents(kinds | _OUTLINE)


def record_formats(book: Book, area: Area) -> None:
    if not took_effect(book, partial(_touch, book.cells(area))):  # Calc declines a part of an array.
        _touch(book.cells(hull([area, book.used_on(book.cells(area).Spreadsheet)])))


def _touch(cells: Uno) -> None:
    states = zip(_SELDOM_SET, cells.getPropertyStates(_SELDOM_SET))
    cells.setPropertyToDefault(max(states, key=lambda state: state[1].value == "DEFAULT_VALUE")[0])


def record_rules(book: Book, sheet: str, areas: Sequence[Area] = ()) -> None:
    """Undo in `areas` that hold part of a conditional format cuts it up or shifts it. Undo of them all mends it."""
    rules = book.document.Sheets.getByName(sheet).ConditionalFormats.ConditionalFormats
    parts = [book.area_of(address) for rule in rules for address in rule.Range.RangeAddresses]
    if parts:
        record_formats(book, hull([*parts, *areas]))


def record_rules_in(book: Book, areas: Sequence[Area]) -> None:
    """If any reach into these areas of one sheet."""
    if any(book.cells(area).getPropertyState("ConditionalFormat").value != "DEFAULT_VALUE" for area in areas):
        record_rules(book, areas[0].sheet, areas)


def record_cells(book: Book, area: Area) -> bool:
    """Content and formats, by a fill of no rows. Record the rules first.

    Calc declines locked cells, a part of an array, and over 24 million cells.
    """
    return took_effect(book, partial(book.cells(area).fillAuto, TO_BOTTOM, area.height))


def record_names(book: Book) -> None:
    """Named ranges, named tables and print ranges."""
    document = book.document
    for names in (document.NamedRanges, *(sheet.NamedRanges for sheet in document.Sheets)):
        if names.Count:
            names.addNewByName(_PASSING_NAME, "0", struct("table.CellAddress"), 0)
            names.removeByName(_PASSING_NAME)
    if document.DatabaseRanges.Count:
        document.DatabaseRanges.addNewByName(_PASSING_NAME, struct("table.CellRangeAddress"))
        document.DatabaseRanges.removeByName(_PASSING_NAME)
    for sheet in document.Sheets:
        if sheet.PrintAreas or sheet.PrintTitleRows or sheet.PrintTitleColumns:
            sheet.PrintTitleRows = sheet.PrintTitleRows  # Its record holds those of all sheets.
            break


def use_columns(book: Book, area: Area) -> None:
    """7.4 cannot undo formats in columns that were never used. Any change uses the columns up to its own."""
    last = book.cell(area.part(0, area.width - 1))
    if area.right < LAST_COLUMN:
        _touch(last)
    elif not last.Formula:  # A format there would only go into the pattern for unused columns.
        unrecorded(book.document, lambda: last.setFormula(""))
