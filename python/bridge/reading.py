"""Cells to typed values, in bulk."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Any, Callable, Iterable, Iterator, Sequence, TypeVar

from ..model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..model.values import Error, Formula, Value
from .book import Book
from .dates import Calendar
from .flags import FORMULAS
from .formulas import column_to_excel
from .number_formats import DATE, LOGICAL, TIME, format_kind
from .occupancy import SLICE_CELLS, TRUTHS, content_areas

T = TypeVar("T")

_ITEMS_A_BREATH = 200
_ERRORS = {503: "#NUM!", 519: "#VALUE!", 521: "#NULL!", 524: "#REF!", 525: "#NAME?", 532: "#DIV/0!", 32767: "#N/A"}


def error_name(code: int) -> str:
    return _ERRORS.get(code, f"Err:{code}")


def read_values(book: Book, area: Area) -> list[list[Value]]:
    """What the cells show: None where empty, dates as dates, errors by name. Hidden rows are included."""
    rows: list[list[Value]] = []
    for band in area.slices(SLICE_CELLS):
        rows += map(list, zip(*typed_columns(book, band, book.cells(band).getDataArray())))
        book.breathe()
    return rows


def read_entries(book: Book, area: Area) -> list[list[Value]]:
    """What was entered: as `read_values`, but a formula stands in place of its result."""
    rows = read_values(book, area)
    for band in area.slices(SLICE_CELLS):
        for block in content_areas(book, band, FORMULAS):
            for offset, texts in enumerate(zip(*book.cells(block).getFormulaArray())):
                first = block.part(0, offset)
                for row, text in enumerate(column_to_excel(book, texts, first), block.top - area.top):
                    entry = Formula(text[1:-1] if text.startswith("{") else text)
                    rows[row][first.left - area.left] = TRUTHS.get(texts[row + area.top - block.top], entry)
            book.breathe()
    return rows


def paced(book: Book, items: Iterable[T]) -> Iterator[T]:
    """The items, with the window kept alive while a long loop works on them."""
    for count, item in enumerate(items, 1):
        if not count % _ITEMS_A_BREATH:
            book.breathe()
        yield item


def hidden_rows(book: Book, area: Area) -> list[tuple[int, int]]:
    """The first and last of each stretch of rows that a filter, a collapsed group or the user has hidden."""
    shown = _shown(book, replace(area, left=LAST_COLUMN, right=LAST_COLUMN)) or _shown(book, replace(area, left=0))
    return _between([(block.top, block.bottom) for block in shown], area.top, area.bottom)


def count_filtered(book: Book, area: Area) -> int:
    """How many rows are hidden, if a filter hides the first or last of them."""
    hidden, rows = hidden_rows(book, area), book.document.Sheets.getByName(area.sheet).Rows
    is_filtered = hidden and any(rows.getByIndex(row).IsFiltered for row in (hidden[0][0], hidden[-1][1]))
    return sum(last - first + 1 for first, last in hidden) if is_filtered else 0


def hidden_columns(book: Book, area: Area) -> list[tuple[int, int]]:
    shown = _shown(book, area.part(0, 0, 1, area.width)) or _shown(book, replace(area, top=0, bottom=LAST_ROW))
    return _between([(block.left, block.right) for block in shown], area.left, area.right)


def _shown(book: Book, area: Area) -> list[Area]:
    return book.areas_in(area, book.cells(area).queryVisibleCells())


def _between(stretches: list[tuple[int, int]], start: int, end: int) -> list[tuple[int, int]]:
    gaps = []
    for first, last in [*sorted(stretches), (end + 1, end + 1)]:
        if first > start:
            gaps.append((start, first - 1))
        start = max(start, last + 1)
    return gaps


def typed_columns(book: Book, area: Area, data: Sequence[Sequence[Any]]) -> list[list[Value]]:
    """The columns of an area as `read_values` has them, from its `getDataArray`."""
    cells = book.cells(area)
    columns: list[list[Any]] = []
    for left, found in enumerate(zip(*data)):
        columns.append([None if value == "" else value for value in found] if "" in found else list(found))
        for top in (top for top, value in enumerate(found) if value is None) if None in found else ():
            columns[left][top] = Error(error_name(cells.getCellByPosition(left, top).getError()))
            book.breathe()
    for alike in cells.getUniqueCellFormatRanges():
        convert = converter(book, alike.NumberFormat)
        if convert:
            for block in book.areas_in(area, alike):
                rows = slice(block.top - area.top, block.bottom - area.top + 1)
                for column in columns[block.left - area.left : block.right - area.left + 1]:
                    column[rows] = [convert(value) if type(value) is float else value for value in column[rows]]
    return columns


def converter(book: Book, number_format: int) -> Callable[[float], Value] | None:
    """What makes a date, a time or a boolean of a number in this format. None if it stays a number."""
    kind = format_kind(book, number_format) if number_format else 0
    if kind & DATE:
        return lru_cache(maxsize=None)(Calendar(book.document).day)
    if kind & TIME:
        return Calendar(book.document).clock
    if kind & LOGICAL:
        return lambda number: bool(number) if number in (0, 1) else number
    return None
