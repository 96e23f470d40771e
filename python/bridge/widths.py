"""Columns wide enough for what they show. Calc's optimal width would also follow titles and notes, and narrow."""

from __future__ import annotations

from functools import lru_cache
from typing import Iterator

from ..interop import Uno, service, struct
from ..model import limits
from ..model.addresses import Area
from .book import Book
from .number_formats import DATE, format_kind, is_general
from .reading import SLICE_CELLS, content_areas

POINT = 2540 / 72
"""UNO measures in hundredths of a millimetre."""
WIDEST_TEXT = 9_000

_EM = 1_000
_MARGINS, _AIR = 110, 200
_SCREEN_ROUNDING = 1.04
_WIDE_DATE = 45_196.95  # A Wednesday in September, late in the evening.
_TEXT_ROWS = 200


def show_numbers(book: Book, area: Area) -> None:
    """Widen the columns in which a number of `area` would show as ###. A protected sheet is left as it is."""
    if book.sheet(area.sheet).isProtected():
        return
    formatter = service("com.sun.star.util.NumberFormatter")
    formatter.attachNumberFormatsSupplier(book.document)
    area = book.clip(area)
    needs: dict[int, float] = {}
    for part in [area] if area.size <= limits.TRANSACTION_CELLS else content_areas(book, area):
        for band in part.slices(10 * SLICE_CELLS):
            for column, need in _number_needs(book, band, formatter):
                needs[column] = max(need, needs.get(column, 0))
    for column, need in needs.items():
        widen(book, area.sheet, column, need)


def _number_needs(book: Book, area: Area, formatter: Uno) -> Iterator[tuple[int, float]]:
    cells = book.cells(area)
    columns = list(zip(*cells.getDataArray()))
    for alike in cells.getUniqueCellFormatRanges():
        blocks = book.areas_in(area, alike)
        numbers: dict[int, list[float]] = {}
        for block in blocks:
            for column in range(block.left, block.right + 1):
                values = columns[column - area.left][block.top - area.top : block.bottom - area.top + 1]
                numbers.setdefault(column, []).extend([value for value in values if type(value) is float])
        if not any(numbers.values()):
            continue
        first = book.cells(blocks[0].part(0, 0))
        if first.ShrinkToFit or first.getIsMerged():
            continue
        key, ruler = first.NumberFormat, Ruler(first)
        is_date = format_kind(book, key) & DATE
        for column, found in numbers.items():
            extremes = {min(found), max(found), *([_WIDE_DATE] if is_date else [])} if found else ()
            for number in extremes:
                # General drops decimals to fit.
                text = formatter.convertNumberToString(key, number // 1 if is_general(key) else number)
                yield column, ruler.width(text)


def show_text(book: Book, area: Area) -> None:
    """Widen the columns of `area` for the text in its first rows, within reason."""
    head = area.part(0, 0, min(area.height, _TEXT_ROWS), area.width)
    for left, values in enumerate(zip(*book.cells(head).getDataArray())):
        lengths = [len(value) if isinstance(value, str) else 0 for value in values]
        # The first is measured too, since a header is often bold.
        for top in {0, lengths.index(max(lengths))}:
            cell = book.cells(head.part(top, left))
            if lengths[top] and not cell.getIsMerged():
                need = max(map(Ruler(cell).width, values[top].splitlines()))
                widen(book, area.sheet, area.left + left, min(need, WIDEST_TEXT))


def widen(book: Book, sheet: str, index: int, need: float) -> None:
    column = book.sheet(sheet).Columns.getByIndex(index)
    if column.IsVisible and column.Width < need:
        column.Width = round(need + _AIR)


class Ruler:
    """Measures text in the font of a cell."""

    def __init__(self, cell: Uno) -> None:
        self._font = _font(cell.CharFontName, cell.CharWeight)
        self._scale = cell.CharHeight * POINT / _EM * _SCREEN_ROUNDING
        self._margins = _MARGINS + cell.ParaIndent

    def width(self, text: str) -> float:
        return float(self._font.getStringWidth(text) * self._scale + self._margins)


@lru_cache(maxsize=32)
def _font(name: str, weight: float) -> Uno:
    return _device().getFont(struct("awt.FontDescriptor", Name=name, Height=_EM, Weight=weight))


@lru_cache(maxsize=None)
def _device() -> Uno:
    return service("com.sun.star.awt.Toolkit").createScreenCompatibleDevice(1, 1)
