"""Columns wide enough for what they show. Calc's optimal width would also follow titles, and show hidden columns."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from heapq import nlargest
from typing import Any, Callable, Iterable, Iterator, Sequence

from com.sun.star.uno import RuntimeException

from ..interop import Uno, enum, service, struct
from ..model import limits
from ..model.addresses import LAST_ROW, Area, runs
from .book import Book
from .number_formats import DATE, format_kind, is_general
from .occupancy import content_areas, filled_areas, hull
from .reading import hidden_rows

POINT = 2540 / 72
"""UNO measures in hundredths of a millimetre."""

Known = Callable[[Area], Sequence[Sequence[Any]]]
"""Gives the columns of a block that was just written, as Calc stores them. That spares reading them back."""

_WIDEST_TABLE, _MEASURED_ROWS = 256, 2_000
_WIDEST_TEXT, _WIDEST_WRAPPED = 12_000, 6_000
_EM = 1_000
_MARGINS, _AIR, _PADDING = 110, 200, 200
_SCREEN_ROUNDING = 1.04
_WIDE_DATE = 45_196.95  # A Wednesday in September, late in the evening.
_BAND_CELLS = 200_000
_TALL = 500
_COUNT, _LEAST, _GREATEST = (enum("sheet.GeneralFunction", n) for n in ("COUNTNUMS", "MIN", "MAX"))
_LONGEST_MEASURED = 5
_GENERAL_DECIMALS = 4


def fit_new(book: Book, area: Area, known: Known | None = None) -> None:
    """After a write into empty cells. In a table, text widens only columns that hold nothing else."""
    table, new = book.region(area), []
    if area.width <= _WIDEST_TABLE and table.width > 1 and table.height > 1:
        for left in range(area.left, area.right + 1):
            if all(map(area.contains, content_areas(book, Area(area.sheet, 0, left, LAST_ROW, left)))):
                new.append(left)
    bottom = min(area.bottom, area.top + _MEASURED_ROWS - 1)
    heads = [replace(area, left=left, right=right, bottom=bottom) for left, right in runs(new)]
    for head in heads:
        fit(book, head, text=True, known=known)
    if heads != [area]:
        fit(book, area, known=known)


def fit(book: Book, area: Area, *, text: bool = False, narrow: bool = False, known: Known | None = None) -> None:
    """Widen columns for the numbers of `area` and, with `text` and within reason, for its text.

    Hidden columns and protected sheets are left as they are.
    """
    sheet = book.sheet(area.sheet)
    if sheet.isProtected():
        return
    area = book.clip(area)
    needs: dict[int, float] = {}
    for part in [area] if area.size <= limits.TRANSACTION_CELLS * 2 else filled_areas(book, area):
        for band in part.slices(_BAND_CELLS):
            for index, need in _needs(book, band, text, known):
                needs[index] = max(need, needs.get(index, 0))
    for index, need in needs.items():
        need += _PADDING if text else 0
        column = sheet.Columns.getByIndex(index)
        if column.IsVisible and (narrow or column.Width < need):
            column.Width = round(need + _AIR)


def _needs(book: Book, area: Area, text: bool, known: Known | None) -> Iterator[tuple[int, float]]:
    cells, columns = book.cells(area), None
    # To ask Calc for the extremes is far quicker than to read tall columns. But it passes over hidden rows.
    if text or area.height < _TALL or hidden_rows(book, area):
        columns = known(area) if known else list(zip(*cells.getDataArray()))
        if text and area.width > 1 and any("" in column for column in columns):
            columns = list(zip(*map(_without_title, zip(*columns))))
    formatter = service("com.sun.star.util.NumberFormatter")
    formatter.attachNumberFormatsSupplier(book.document)
    for alike in cells.getUniqueCellFormatRanges():
        blocks = book.areas_in(area, alike)
        first = book.cells(blocks[0].part(0, 0)) if blocks else None
        if first is None or first.ShrinkToFit or first.getIsMerged():
            continue
        key, ruler = first.NumberFormat, Ruler(first)
        widest = _WIDEST_WRAPPED if first.IsTextWrapped else _WIDEST_TEXT
        for column, held in _held(area, columns, blocks) if columns else _extremes(book, alike, hull(blocks)):
            for number in _widest_numbers(book, key, [value for value in held if type(value) is float], text):
                yield column, ruler.width(formatter.convertNumberToString(key, number))
            words = [value for value in held if value and type(value) is str] if text else []
            for longest in nlargest(_LONGEST_MEASURED, words, key=len):
                yield column, min(widest, max(map(ruler.width, longest[:1_000].split("\n"))))


def _held(area: Area, columns: Sequence[Any], blocks: list[Area]) -> Iterable[tuple[int, set[Any]]]:
    found: dict[int, set[Any]] = {}
    for block in blocks:
        for column in range(block.left, block.right + 1):
            values = columns[column - area.left][block.top - area.top : block.bottom - area.top + 1]
            found.setdefault(column, set()).update(values)
    return found.items()


def _extremes(book: Book, cells: Uno, area: Area) -> Iterator[tuple[int, set[Any]]]:
    for offset in range(area.width):
        part = cells.queryIntersection(book.cells(area.part(0, offset, area.height)).RangeAddress)
        try:
            if part.Count and part.computeFunction(_COUNT):
                yield area.left + offset, {part.computeFunction(_LEAST), part.computeFunction(_GREATEST)}
        except RuntimeException:  # It fails on an error among the cells.
            yield area.left + offset, {value for block in part for (value,) in block.getDataArray()}


def _without_title(row: Sequence[Any]) -> Sequence[Any]:
    """Text that is alone in its row runs on over its neighbours."""
    if row.count("") == len(row) - 1:
        return [value if type(value) is float else "" for value in row]
    return row


def _widest_numbers(book: Book, key: int, numbers: list[float], whole: bool) -> set[float]:
    if not numbers:
        return set()
    extremes = {min(numbers), max(numbers)}
    if is_general(key):  # It drops decimals to fit.
        places = _GENERAL_DECIMALS if whole else 0
        rounded = {round(number, places) for number in [*extremes, *numbers[: 20 * places]]}
        return {min(rounded), max(rounded), *nlargest(_LONGEST_MEASURED, rounded, key=lambda n: len(f"{n:.15g}"))}
    return extremes | {_WIDE_DATE} if format_kind(book, key) & DATE else extremes


class Ruler:
    """Measures text in the font of a cell or a cell style."""

    def __init__(self, cell: Uno) -> None:
        self._font = _font(cell.CharFontName, cell.CharWeight)
        self._scale = cell.CharHeight * POINT / _EM
        self._margins = _MARGINS + cell.ParaIndent

    def width(self, text: str) -> float:
        """Of a column that shows all of it."""
        return float(self._font.getStringWidth(text) * self._scale * _SCREEN_ROUNDING + self._margins)

    def digits(self, count: float) -> float:
        """Of a column whose width Excel would give as `count`."""
        return float(self._font.getStringWidth("0") * self._scale * count + _MARGINS)


@lru_cache(maxsize=32)
def _font(name: str, weight: float) -> Uno:
    return _device().getFont(struct("awt.FontDescriptor", Name=name, Height=_EM, Weight=weight))


@lru_cache(maxsize=None)
def _device() -> Uno:
    return service("com.sun.star.awt.Toolkit").createScreenCompatibleDevice(1, 1)
