"""Rectangles of cells, and their A1 spelling."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Iterable, Iterator

from .errors import Refusal

LAST_ROW = 1_048_575
LAST_COLUMN = 16_383

_CORNER = r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?"
_CELLS = re.compile(rf"{_CORNER}(?::{_CORNER})?")
_QUALIFIED = re.compile(r"(?:\$?'((?:[^']|'')+)'[!.]|\$?([^:]+)[!.])([^!.]+)")
_PLAIN_SHEET = re.compile(r"(?![A-Za-z]{1,3}[0-9]+$)(?![RrCc][0-9Cc]*$)[^\W\d]\w*")


@lru_cache(maxsize=1024)
def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


@lru_cache(maxsize=1024)
def column_of(name: str) -> int:
    number = 0
    for letter in name.upper():
        number = number * 26 + ord(letter) - 64
    return number - 1


@lru_cache(maxsize=1024)
def quote_sheet(name: str) -> str:
    return name if _PLAIN_SHEET.fullmatch(name) else "'" + name.replace("'", "''") + "'"


@dataclass(frozen=True, order=True)
class Area:
    """Rows and columns count from 0 and include both ends. `sheet` is empty where the address named none."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def whole_rows(self) -> bool:
        return self.left == 0 and self.right == LAST_COLUMN

    @property
    def whole_columns(self) -> bool:
        return self.top == 0 and self.bottom == LAST_ROW

    @property
    def local(self) -> str:
        """The address without its sheet."""
        if self.whole_rows:
            return f"{self.top + 1}:{self.bottom + 1}"
        if self.whole_columns:
            return f"{letters(self.left)}:{letters(self.right)}"
        first = f"{letters(self.left)}{self.top + 1}"
        return (
            first
            if self.top == self.bottom and self.left == self.right
            else f"{first}:{letters(self.right)}{self.bottom + 1}"
        )

    def __str__(self) -> str:
        return f"{quote_sheet(self.sheet)}!{self.local}" if self.sheet else self.local

    @property
    def absolute(self) -> str:
        """The address with `$` signs."""
        cells = re.sub(r"[A-Z]+|[0-9]+", r"$\g<0>", self.local)
        return f"{quote_sheet(self.sheet)}!{cells}" if self.sheet else cells

    def part(self, row: int, column: int, height: int = 1, width: int = 1) -> Area:
        """The block at an offset from the top-left cell. It may reach outside this area, but not outside the sheet."""
        top, left = self.top + row, self.left + column
        if top + height - 1 > LAST_ROW or left + width - 1 > LAST_COLUMN:
            raise Refusal(f"{height} rows by {width} columns at {self} would run past the edge of the sheet.")
        return Area(self.sheet, top, left, top + height - 1, left + width - 1)

    def overlap(self, other: Area) -> Area | None:
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        if self.sheet != other.sheet or top > bottom or left > right:
            return None
        return Area(self.sheet, top, left, bottom, right)

    def without(self, hole: Area) -> list[Area]:
        """What lies above, beside and below the hole."""
        shared = self.overlap(hole)
        if not shared:
            return [self]
        pieces = (
            replace(self, bottom=shared.top - 1),
            replace(shared, left=self.left, right=shared.left - 1),
            replace(shared, left=shared.right + 1, right=self.right),
            replace(self, top=shared.bottom + 1),
        )
        return [piece for piece in pieces if piece.height > 0 and piece.width > 0]

    def contains(self, other: Area) -> bool:
        return self.overlap(other) == other

    def cells(self) -> Iterator[Area]:
        """Row by row."""
        return (self.part(row, column) for row in range(self.height) for column in range(self.width))

    def slices(self, cells: int) -> Iterator[Area]:
        """Bands of whole rows, each of about `cells` cells."""
        step = max(1, cells // self.width)
        for top in range(self.top, self.bottom + 1, step):
            yield replace(self, top=top, bottom=min(top + step - 1, self.bottom))


@lru_cache(maxsize=1024)
def find_area(text: str) -> Area | None:
    """Read `B2`, `A1:C9`, `3:5` or `B:C`, after `Sheet!`, `'My sheet'!` or Calc's `$Sheet.`. None for other text."""
    sheet, cells = "", text.strip()
    qualified = _QUALIFIED.fullmatch(cells)
    if qualified:
        sheet, cells = (qualified[1] or "").replace("''", "'") or qualified[2], qualified[3]
    match = _CELLS.fullmatch(cells)
    if not match:
        return None
    column, row, last_column, last_row = match.groups()
    if ":" not in cells:
        if not (column and row):
            return None
        last_column, last_row = column, row
    if bool(column) != bool(last_column) or bool(row) != bool(last_row) or not (column or row):
        return None
    top, bottom = sorted((int(row) - 1, int(last_row) - 1)) if row else (0, LAST_ROW)
    left, right = sorted((column_of(column), column_of(last_column))) if column else (0, LAST_COLUMN)
    if top < 0 or bottom > LAST_ROW or right > LAST_COLUMN:
        return None
    return Area(sheet, top, left, bottom, right)


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each stretch of consecutive numbers, ascending."""
    found: list[tuple[int, int]] = []
    for number in sorted(set(numbers)):
        if found and found[-1][1] == number - 1:
            found[-1] = (found[-1][0], number)
        else:
            found.append((number, number))
    return found


def whole_sheet(name: str) -> Area:
    return Area(name, 0, 0, LAST_ROW, LAST_COLUMN)


def cell_at(sheet: str, row: int, column: int) -> Area:
    return Area(sheet, row, column, row, column)
