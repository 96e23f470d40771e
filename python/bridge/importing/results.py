"""What the formulas of some sheets give at one moment."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import Any, Union

from ...model.addresses import Area
from ...model.values import Error
from ..book import Book
from ..flags import FORMULAS
from ..occupancy import content_areas
from ..reading import error_name
from .calendars import Shift

Result = Union[float, str, Error]


def read_results(book: Book, area: Area) -> list[list[Result]]:
    """By column."""
    cells = book.cells(area)

    def error(left: int, top: int) -> Error:
        return Error(error_name(cells.getCellByPosition(left, top).getError()))

    return [
        [error(left, top) if value is None else value for top, value in enumerate(column)]
        for left, column in enumerate(zip(*cells.getDataArray()))
    ]


def agree(one: Result, other: Result) -> bool:
    """Excel and Calc end the search for a rate, as in IRR, at slightly different points."""
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-7)
    return one == other or (isinstance(one, Error) and isinstance(other, Error))


class Results:
    """Of one sheet. With `shift`, dates are the numbers that they will be."""

    def __init__(self, book: Book, sheet: str, shift: Shift | None = None) -> None:
        self._columns: dict[int, dict[int, Any]] = defaultdict(dict)
        self._down = self._across = 0
        for area in content_areas(book, book.used(sheet), FORMULAS):
            for column, values in enumerate(read_results(book, area), area.left):
                self._columns[column].update(enumerate(values, area.top))
        for area, bound in shift.dated(sheet, FORMULAS) if shift else ():
            for known in (self._columns[column] for column in range(area.left, area.right + 1)):
                for row in range(area.top, area.bottom + 1):
                    if shift and isinstance(known[row], float):
                        known[row] = shift.moved(known[row], bound)

    def move(self, down: int, across: int) -> None:
        self._down, self._across = down, across

    def of(self, area: Area) -> list[Result]:
        """Column after column."""
        rows = range(area.top - self._down, area.bottom - self._down + 1)
        columns = [self._columns[column - self._across] for column in range(area.left, area.right + 1)]
        return [column.get(row, "") for column in columns for row in rows]
