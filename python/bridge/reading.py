"""Cells to typed values, in bulk."""

from __future__ import annotations

from typing import Any, Callable

from ..model.addresses import Area
from ..model.values import Error, Formula, Value
from .book import Book
from .dates import Calendar

SLICE_CELLS = 20_000
CONTENT, FORMULAS = 23, 16  # CellFlags

_DATE, _TIME, _LOGICAL = 2, 4, 1024  # NumberFormat
_ERROR_RESULT = 4  # FormulaResult
_ERRORS = {503: "#NUM!", 519: "#VALUE!", 521: "#NULL!", 524: "#REF!", 525: "#NAME?", 532: "#DIV/0!", 32767: "#N/A"}


def error_name(code: int) -> str:
    return _ERRORS.get(code, f"Err:{code}")


def error_areas(book: Book, area: Area) -> list[Area]:
    return book.areas_in(area, book.cells(area).queryFormulaCells(_ERROR_RESULT))


def content_areas(book: Book, area: Area, kinds: int = CONTENT) -> list[Area]:
    return book.areas_in(area, book.cells(area).queryContentCells(kinds))


def read_values(book: Book, area: Area) -> list[list[Value]]:
    """What the cells show: None where empty, dates as dates, errors by name. Hidden rows are included."""
    rows: list[list[Value]] = []
    for band in area.slices(SLICE_CELLS):
        rows += _read_band(book, band)
        book.breathe()
    return rows


def read_entries(book: Book, area: Area) -> list[list[Value]]:
    """What was entered: as `read_values`, but a formula stands in place of its result."""
    rows = read_values(book, area)
    for block in content_areas(book, area, FORMULAS):
        position = book.corner(block)
        for row, texts in enumerate(book.cells(block).getFormulaArray(), block.top):
            for column, text in enumerate(texts, block.left):
                position.Row, position.Column = row, column
                formula = book.translator.to_excel(text[1:-1] if text.startswith("{") else text, position)
                rows[row - area.top][column - area.left] = Formula(formula)
            book.breathe()
    return rows


def _read_band(book: Book, area: Area) -> list[list[Value]]:
    cells = book.cells(area)
    rows: list[list[Any]] = []
    for top, data in enumerate(cells.getDataArray()):
        row = [None if value == "" else value for value in data] if "" in data else list(data)
        if None in data:
            for left in (left for left, value in enumerate(data) if value is None):
                row[left] = Error(error_name(cells.getCellByPosition(left, top).getError()))
        rows.append(row)
    for alike in cells.getUniqueCellFormatRanges():
        convert = _converter(book, alike.NumberFormat)
        for block in book.areas_in(area, alike) if convert else ():
            for row in rows[block.top - area.top : block.bottom - area.top + 1]:
                for left in range(block.left - area.left, block.right - area.left + 1):
                    if convert and type(row[left]) is float:
                        row[left] = convert(row[left])
    return rows


def _converter(book: Book, number_format: int) -> Callable[[float], Value] | None:
    kind = book.document.NumberFormats.getByKey(number_format).Type
    if kind & _DATE:
        return Calendar(book.document).day
    if kind & _TIME:
        return Calendar(book.document).clock
    if kind & _LOGICAL:
        return lambda number: bool(number) if number in (0, 1) else number
    return None
