"""The pivot tables of a workbook."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...interop import Uno
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.pivot import Pivot
from ..book import Book
from .fields import fields_of, read_layout

MARK = "calc-agent 1"
"""Starts the tag of a pivot that the agent made."""
GROWS = " grows"
"""Ends the tag where the source reached the end of its table, so that a refresh takes in new rows."""

_WHOLE, _TABLE, _RESULT = 0, 1, 2  # DataPilotOutputRangeType


@dataclass(frozen=True)
class Found:
    book: Book
    sheet: str
    name: str

    @property
    def table(self) -> Uno:
        return self.book.document.Sheets.getByName(self.sheet).DataPilotTables.getByName(self.name)

    @property
    def area(self) -> Area:
        return self.book.area_of(self.table.OutputRange)

    @property
    def needed(self) -> Area:
        """What it would cover with nothing in its way. In a file that was just opened, that is after a refresh."""
        return self._output(_WHOLE)

    @property
    def grid(self) -> Area:
        """Without the filters above it."""
        return self._output(_TABLE)

    @property
    def figures(self) -> Area:
        return self._output(_RESULT)

    @property
    def is_ours(self) -> bool:
        return bool(self.table.Tag.startswith(MARK))

    @property
    def stored_source(self) -> Area | None:
        """None for a database, and where the sheet was deleted: Calc keeps only its position."""
        address = self.table.SourceRange
        is_gone = not 0 <= address.Sheet < self.book.document.Sheets.Count
        return None if is_gone or address.StartRow == address.EndRow else self.book.area_of(address)

    @property
    def source(self) -> Area:
        """Refused where the model may not see it."""
        source = self.stored_source
        if not source:
            raise Refusal(f"The pivot {self.name!r} reads a database, or cells that no longer exist. Make a new one.")
        if source.sheet not in self.book.sheet_names():
            raise Refusal(f"The pivot {self.name!r} reads a sheet that the user has not chosen. Ask them to add it.")
        return source

    @property
    def layout(self) -> Pivot:
        """The call that would make it, but for its filters."""
        return replace(read_layout(self.table), source=str(self.source))

    def _output(self, part: int) -> Area:
        return replace(self.book.area_of(self.table.getOutputRangeByType(part)), sheet=self.sheet)


def pivots_on(book: Book, sheet: str) -> list[Found]:
    return [Found(book, sheet, name) for name in book.document.Sheets.getByName(sheet).DataPilotTables.ElementNames]


def all_pivots(book: Book) -> list[Found]:
    """Those outside the scope too."""
    return [found for sheet in book.document.Sheets.ElementNames for found in pivots_on(book, sheet)]


def find_pivot(book: Book, name: str) -> Found | None:
    named = [found for found in all_pivots(book) if found.name.casefold() == name.strip().casefold()]
    return next((found for found in named if found.sheet in book.sheet_names()), None)


def outdated(book: Book, written: list[Area], renewed: list[str]) -> list[str]:
    """A line for each pivot in scope whose source, or the row below it, was written to, unless it is `renewed`."""
    lines = []
    for found in (found for sheet in book.sheet_names() for found in pivots_on(book, sheet)) if written else ():
        source = found.stored_source
        is_met = source and any(map(replace(source, bottom=source.bottom + 1).overlap, written))
        if is_met and found.name.casefold() not in (name.strip().casefold() for name in renewed):
            lines.append(f"The pivot {found.name!r} still shows the old data. `pivot` with just its name refreshes it.")
    return lines


def list_pivots(book: Book, sheet: str) -> list[str]:
    """A line for each pivot table of a sheet in scope."""
    return [describe(found) for found in pivots_on(book, book.sheet_name(sheet))]


def describe(found: Found) -> str:
    opening = f"pivot {found.name!r} at {found.area}"
    try:
        layout = found.layout
    except Refusal:
        return f"{opening}, from a source that is not shown"
    parts = {
        "rows": layout.rows,
        "columns": layout.columns,
        "values": [
            " ".join(filter(None, [v.function, v.field, v.show and f"({v.show})"])) for v in layout.values or ()
        ],
        "filters": list(fields_of(found.table.PageFields)),
        "top": layout.top and [str(layout.top)],
    }
    return "; ".join([f"{opening} of {layout.source}", *(f"{k} {', '.join(v)}" for k, v in parts.items() if v)])
