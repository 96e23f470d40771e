"""The tidy look that one call gives a table."""

from __future__ import annotations

import re
from dataclasses import replace

from ..model.addresses import Area
from .book import Book
from .borders import Borders, draw
from .looks import ALIGNMENTS, BOLD, VERTICAL_ALIGNMENTS, font_look, paint
from .number_formats import format_key, is_general
from .tables import Table
from .widths import fit

_DARK, _PALE, _RULE, _WHITE = 0x1F3864, 0xE9EEF6, 0xD0D7E2, 0xFFFFFF
_SAMPLE_ROWS = 1_000
_YEARS = range(1900, 2101)
_LABELS = re.compile(r"(?i)\b(?:id|no|nr|num|number|code|zip|plz|sku|ean|isbn|phone|account|konto|year|jahr)\b|#|_id$")
_MOST_DECIMALS = 4


def tidy(book: Book, table: Table) -> None:
    """Lines and not bands, since a sort or a filter would shuffle bands."""
    draw(book.cells(table.area), Borders(("Horizontal", "Bottom"), _RULE))
    if table.header:
        look = {"CellBackColor": _DARK, "CharColor": _WHITE, "VertJustify": VERTICAL_ALIGNMENTS["middle"]}
        paint(book.cells(table.header), {**look, **font_look(CharWeight=BOLD)})
    if table.total:
        paint(book.cells(table.total), {"CellBackColor": _PALE, **font_look(CharWeight=BOLD)})
        draw(book.cells(table.total), Borders(("Top",), _DARK))
    if table.body:
        head = replace(table.body, bottom=min(table.body.bottom, table.body.top + _SAMPLE_ROWS))
        for left, values in enumerate(zip(*book.cells(head).getDataArray())):
            numbers = [value for value in values if type(value) is float]
            if 2 * len(numbers) > len(values) - values.count(""):
                _tidy_numbers(book, table, left, numbers)
    fit(book, table.area, text=True)


def _tidy_numbers(book: Book, table: Table, left: int, numbers: list[float]) -> None:
    column = table.area.part(table.header_rows, left, table.area.height - table.header_rows)
    if table.header_rows and book.cells(column.part(0, 0)).HoriJustify == ALIGNMENTS["general"]:
        heading = book.cells(column.part(-1, 0))
        if not heading.getIsMerged():
            heading.HoriJustify = ALIGNMENTS["right"]
    code = _number_code(table.headers[left], numbers)
    if code:
        _format_general_cells(book, column, format_key(book, code))


def _number_code(header: str, numbers: list[float]) -> str:
    """With as many decimals as the numbers have. Years and identifiers are no amounts, and get none."""
    if all(number.is_integer() for number in numbers):
        one_length = len({len(str(number)) for number in numbers}) == 1 and numbers[0] >= 10_000
        looks_like_keys = one_length and len(numbers) > 2 and max(numbers) - min(numbers) < 2 * len(numbers)
        is_label = _LABELS.search(header) or all(int(number) in _YEARS for number in numbers) or looks_like_keys
        return "" if is_label else "#,##0"
    for places in range(2, _MOST_DECIMALS + 1):
        if all(abs(number - round(number, places)) < 1e-9 for number in numbers):
            return "#,##0." + "0" * places
    smallest = min(abs(number) for number in numbers if number)
    return "#,##0.00" if smallest >= 1 else "#,##0.0000" if smallest >= 0.001 else ""


def _format_general_cells(book: Book, column: Area, key: int) -> None:
    for alike in book.cells(column).getUniqueCellFormatRanges():
        if is_general(alike.NumberFormat):
            alike.NumberFormat = key
