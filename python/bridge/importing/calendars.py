"""Workbooks count their days from 1900 or from 1904, so the same date is another number in each."""

from __future__ import annotations

import re
from datetime import date
from typing import Iterator

from ...interop import Uno
from ...model.addresses import Area
from ..book import Book
from ..dates import Calendar
from ..flags import NUMBERS
from ..number_formats import DATE, TIME, format_kind
from ..occupancy import content_areas
from ..validated import validated
from ..writing.blocks import around, commented
from .rules import conditions

_ELAPSED = re.compile(r"\[(?:H+|M+|S+)\]")
_LONGEST_CLOCK = 3_653
"""A number of over ten years that shows as a time of day is a moment whose date is not shown."""


class Shift:
    """From the calendar of `book` to that of another workbook. `days` is 0 if they have the same."""

    def __init__(self, book: Book, other: Uno) -> None:
        self._book, self._zero = book, other.NullDate
        self.days = Calendar(other).serial(date.min) - Calendar(book.document).serial(date.min)

    def dated(self, sheet: str, kinds: int) -> Iterator[tuple[Area, float]]:
        """The blocks of these kinds that may hold dates. Numbers from 0 up to a block's bound are only times."""
        book, used = self._book, self._book.used(sheet)
        for alike in book.cells(used).getUniqueCellFormatRanges() if self.days else ():
            bound = self._bound(alike.NumberFormat)
            for area in book.areas_in(used, alike) if bound else ():
                yield from ((block, bound) for block in content_areas(book, area, kinds))

    def _bound(self, key: int) -> float:
        kind, code = format_kind(self._book, key), self._book.document.NumberFormats.getByKey(key).FormatString
        return 1 if kind & DATE else _LONGEST_CLOCK if kind & TIME and not _ELAPSED.search(code) else 0

    def moved(self, number: float, bound: float) -> float:
        return number if 0 <= number < bound else number + self.days

    def apply(self, sheet: str) -> None:
        """To the dates that were typed in cells and rules."""
        if not self.days:
            return
        book = self._book
        book.document.NullDate = self._zero
        for area, bound in list(self.dated(sheet, NUMBERS)):
            noted = commented(book, area)
            for cells in (book.cells(block) for block in around(area, noted)):
                cells.setDataArray([[self.moved(number, bound) for number in row] for row in cells.getDataArray()])
            for cell in (book.sheet(sheet).getCellByPosition(column, row) for row, column in noted):
                cell.Value = self.moved(cell.Value, bound)
        for cells, rule in validated(book.sheet(sheet)):
            if rule.Type.value == "DATE":
                self._move_operands(rule, 1)
                cells.Validation = rule
        for cells, entry in conditions(book.sheet(sheet)):
            last = cells.RangeAddresses[0]  # The first cell may be a heading.
            cell = book.sheet(sheet).getCellByPosition(last.StartColumn, min(last.StartRow + 1, last.EndRow))
            if bound := self._bound(cell.NumberFormat):
                self._move_operands(entry, bound)

    def _move_operands(self, rule: Uno, bound: float) -> None:
        for part in ("Formula1", "Formula2"):
            typed = re.fullmatch(r"([0-9]+)([.,][0-9]+|)", getattr(rule, part))
            if typed:
                setattr(rule, part, f"{self.moved(int(typed[1]), bound):.0f}{typed[2]}")
