"""What the audit reports, and the view of a workbook on which it works."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...model.addresses import Area, cell_at
from ...model.formulas.patterns import Pattern
from ..book import Book
from ..tables import tables_on
from .formula_runs import RunIndex, runs_in

_TILE_ROWS, _TILE_COLUMNS = 256, 8


class Fault(IntEnum):
    """From the gravest down."""

    CIRCLE = 1
    ERROR = 2
    TYPED = 3
    ODD = 4
    SHORT = 5
    TEXT_NUMBER = 6
    MISSING = 7
    TEXT_DATE = 8
    EMPTY_SOURCE = 9
    VARIANT = 10
    SPACES = 11


@dataclass(frozen=True)
class Finding:
    """`found` is what the first cell holds and `expected` what belongs there: cell content, in no language."""

    fault: Fault
    cells: list[Area]
    found: str = ""
    expected: str = ""


class SheetView:
    """A sheet's tables, formulas and values, for looking at single cells without a UNO call for each."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name = book, name
        self.used = book.used(name)
        self.tables = tables_on(book, name)
        self.runs = RunIndex(runs_in(book, self.used))
        self._tiles: dict[tuple[int, int], Any] = {}
        self._bodies: dict[int, list[Area]] = {}

    def cell(self, row: int, column: int) -> Area:
        return cell_at(self.name, row, column)

    def value(self, row: int, column: int) -> Any:
        """As UNO gives it: "" if empty, None for an error."""
        if not (self.used.top <= row <= self.used.bottom and self.used.left <= column <= self.used.right):
            return ""
        top, left = row - row % _TILE_ROWS, column - column % _TILE_COLUMNS
        if (top, left) not in self._tiles:
            tile = Area(self.name, top, left, top + _TILE_ROWS - 1, left + _TILE_COLUMNS - 1)
            self._tiles[top, left] = self.book.cells(tile).getDataArray()
            self.book.breathe()
        return self._tiles[top, left][row - top][column - left]

    def pattern(self, row: int, column: int) -> Pattern | None:
        run = self.runs.at(row, column)
        return run.pattern if run else None

    def is_typed_number(self, row: int, column: int) -> bool:
        return type(self.value(row, column)) is float and not self.runs.at(row, column)

    def is_empty(self, row: int, column: int) -> bool:
        return self.value(row, column) == "" and not self.runs.at(row, column)

    def body_at(self, row: int, column: int) -> Area | None:
        """The data rows of the table that holds this cell among them."""
        if column not in self._bodies:
            self._bodies[column] = [
                table.body for table in self.tables if table.body and table.area.left <= column <= table.area.right
            ]
        return next((body for body in self._bodies[column] if body.top <= row <= body.bottom), None)
