"""Room for a chart: beside its data, clear of cells and other shapes, in line with its neighbours."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import count
from typing import Callable, Sequence

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area
from ...model.errors import Refusal
from ..book import Book
from ..occupancy import content_areas
from ..shapes import shapes_of

WIDTH, HEIGHT, GAP = 15_000, 9_000, 400
"""In hundredths of a millimetre."""

_IN_A_ROW = 2
_NEAR = 6 * HEIGHT
_SLACK = 20
"""Positions are rounded on their way through Calc's units."""


@dataclass(frozen=True)
class Box:
    """`x` counts from column A, also on a sheet that runs from right to left."""

    x: int
    y: int
    width: int = WIDTH
    height: int = HEIGHT

    def meets(self, other: Box) -> bool:
        return (
            min(self.x + self.width, other.x + other.width) - max(self.x, other.x) > _SLACK
            and min(self.y + self.height, other.y + other.height) - max(self.y, other.y) > _SLACK
        )


def box_of(thing: Uno) -> Box:
    """Of a shape or a range."""
    position, size = thing.Position, thing.Size
    x = position.X if position.X >= -_SLACK else -position.X - size.Width
    return Box(max(x, 0), position.Y, size.Width, size.Height)


def cells_under(book: Book, sheet: str, box: Box) -> Area:
    cell = book.sheet(sheet).getCellByPosition

    def row_at(y: int) -> int:
        return _last(LAST_ROW, lambda row: y >= cell(0, row).Position.Y)

    def column_at(x: int) -> int:
        return _last(LAST_COLUMN, lambda column: box_of(cell(column, 0)).x <= x)

    right, bottom = box.x + box.width - _SLACK, box.y + box.height - _SLACK
    return Area(sheet, row_at(box.y + _SLACK), column_at(box.x + _SLACK), row_at(bottom), column_at(right))


def _last(limit: int, holds: Callable[[int], bool]) -> int:
    """The last index up to `limit` for which something holds. Near indexes are tried first, as they are cheaper."""
    low, high = 0, 16
    while high < limit and holds(high):
        low, high = high, high * 4
    high = min(high, limit)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if holds(middle) else (low, middle - 1)
    return low


def content_under(book: Book, sheet: str, box: Box) -> list[Area]:
    return content_areas(book, cells_under(book, sheet, box))


def shapes_on(book: Book, sheet: str) -> list[Box]:
    return list(map(box_of, shapes_of(book.sheet(sheet))))


def free_box(book: Book, sheet: str, beside: Area | None, size: Box, charts: Sequence[Box]) -> Box:
    """The first free place in a grid. It starts at the agent's nearby `charts`, or right of `beside`, or at A1."""
    start = _clear_of_cells(book, sheet, _after(book, beside, size) if beside else replace(size, x=GAP, y=GAP))
    near = [box for box in charts if abs(box.y - start.y) < _NEAR and abs(box.x - start.x) < 3 * WIDTH]
    if near:
        first = min(near, key=lambda box: (box.y, box.x))
        start = replace(size, x=first.x, y=first.y)
    shapes = shapes_on(book, sheet)
    for slot in count():
        row, column = divmod(slot, _IN_A_ROW)
        box = replace(size, x=start.x + column * (WIDTH + GAP), y=start.y + row * (HEIGHT + GAP))
        if any(map(box.meets, shapes)):
            continue
        # Far down a long table nobody would find it.
        box = _clear_of_cells(book, sheet, box) if box.y - start.y >= _NEAR else box
        if not (content_under(book, sheet, box) or any(map(box.meets, shapes))):
            break
    return box


def _after(book: Book, area: Area, size: Box) -> Box:
    cells = box_of(book.cells(replace(area, bottom=area.top, left=area.right)))
    return replace(size, x=cells.x + cells.width + 2 * GAP, y=max(cells.y, GAP // 2))


def _clear_of_cells(book: Book, sheet: str, box: Box) -> Box:
    while covered := content_under(book, sheet, box):
        last = max(covered, key=lambda area: area.right)
        if last.right == LAST_COLUMN:
            raise Refusal(f"There is no room for a chart on {sheet!r}. Give a `target` on another sheet.")
        box = replace(box, x=_after(book, last, box).x)
    return box
