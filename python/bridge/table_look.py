"""The tidy look that one call gives a table."""

from __future__ import annotations

import re
from dataclasses import replace
from statistics import median
from typing import Any, Sequence

from ..model.addresses import Area
from ..model.numbers import names_code
from .book import Book
from .borders import Borders, draw
from .colors import WHITE
from .figures import plain_code
from .flags import PLAIN_NUMBERS
from .headings import YEARS, are_bare_dates, is_word, runs_across
from .looks import ALIGNMENTS, BOLD, VERTICAL_ALIGNMENTS, font_look, general_blocks, paint, together
from .number_formats import format_key, is_general
from .occupancy import content_areas
from .reading import read_values
from .tables import Table
from .widths import POINT, fit

_DARK, _PALE, _RULE = 0x1F3864, 0xE9EEF6, 0xD0D7E2
_SAMPLE_ROWS = 1_000
_LAYOUT_ROWS = 200
"""A longer table is a list of records, whatever its header."""
_MIXED = re.compile(
    r"(?i)(?:value|input|assumption|parameter|result|metric|measure|kpi|wert|annahme|kennzahl)(?:s|e|n)?"
)
_RATES = re.compile(r"(?i)\b(?:fx|exchange|factor|faktor)\b|kurs\b")
_MOST_DECIMALS, _NOISE = 4, 1e-7
_TINY, _ROUNDS_TO_ZERO, _SMALL, _LARGE, _HUGE = 1e-4, 0.005, 0.1, 1_000, 10_000
_INDENT = round(10 * POINT)


def tidy(book: Book, table: Table) -> str:
    """Gives the note for the receipt. Lines and not bands, since a sort or a filter would shuffle bands."""
    draw(book.cells(table.area), Borders(("Horizontal", "Bottom"), _RULE))
    if table.header:
        look = {"CellBackColor": _DARK, "CharColor": WHITE, "VertJustify": VERTICAL_ALIGNMENTS["middle"]}
        paint(book.cells(table.header), {**look, **font_look(CharWeight=BOLD)})
    if table.total:
        paint(book.cells(table.total), {"CellBackColor": _PALE, **font_look(CharWeight=BOLD)})
        draw(book.cells(table.total), Borders(("Top",), _DARK))
    if table.body:
        head = replace(table.body, bottom=min(table.body.bottom, table.body.top + _SAMPLE_ROWS))
        columns = zip(*book.cells(head).getDataArray())
        numeric = [2 * len(_numbers(values)) > len(values) - values.count("") for values in columns]
        _align(book, table, numeric)
        for cells, code in _number_codes(book, table, head, numeric):
            if code and (blocks := general_blocks(book, cells)):
                together(book, blocks).NumberFormat = format_key(book, code)
    fit(book, table.area, text=True)
    header = f"The header is {table.header.local}" if table.header else f"{table.area.local} has no header row"
    return header + (f", the totals {table.total.local}." if table.total else ".")


def _align(book: Book, table: Table, numeric: list[bool]) -> None:
    """Headings stand over their numbers, and text keeps its distance from the numbers before it."""
    for left, is_numeric in enumerate(numeric):
        first = table.area.part(table.header_rows, left)
        if book.cells(first).HoriJustify != ALIGNMENTS["general"]:
            continue
        heading = book.cells(first.part(-1, 0)) if table.header_rows else None
        if is_numeric and heading and not heading.getIsMerged():
            heading.HoriJustify = ALIGNMENTS["right"]
        elif not is_numeric and left and numeric[left - 1] and type(book.cells(first).getDataArray()[0][0]) is str:
            column = replace(first, top=first.top - bool(heading), bottom=table.area.bottom)
            for alike in book.cells(column).getUniqueCellFormatRanges():
                if alike.HoriJustify == ALIGNMENTS["general"]:
                    paint(alike, {"HoriJustify": ALIGNMENTS["left"], "ParaIndent": _INDENT})


def _number_codes(book: Book, table: Table, head: Area, numeric: list[bool]) -> list[tuple[Area, str]]:
    """Like figures get one format: a row where periods run across, a cell in a list of inputs, else a column."""
    area = replace(table.area, top=head.top)
    rows = _plain_values(book, head)
    labels = [row[0] if is_word(row[0]) else "" for row in rows]
    if area.height <= _LAYOUT_ROWS and not numeric[0] and area.width > 1:
        rows = _plain_values(book, area)
        labels += [""] * table.total_rows
        if table.header and runs_across(read_values(book, table.header)[-1]):
            codes = _row_codes(labels, [_numbers(row[1:]) for row in rows])
            return [(area.part(top, 1, 1, area.width - 1), code) for top, code in enumerate(codes)]
        if sum(numeric) == 1 and _is_mixed(table, _numbers([row[numeric.index(True)] for row in rows])):
            left = numeric.index(True)
            codes = [_number_code(label, _numbers([row[left]])) for label, row in zip(labels, rows)]
            return [(area.part(top, left), code) for top, code in enumerate(codes)]
    columns = {left: _numbers(values) for left, values in enumerate(zip(*rows[: head.height])) if numeric[left]}
    rounded = _estimates(book, head, columns)
    return [
        (area.part(0, left, area.height), "#,##0" if left in rounded else _number_code(table.headers[left], numbers))
        for left, numbers in columns.items()
    ]


def _estimates(book: Book, head: Area, columns: dict[int, list[float]]) -> list[int]:
    """The columns of large amounts with fractions, if their cents are an accident of arithmetic and none were typed."""
    places = {left: _places(numbers) for left, numbers in columns.items() if _smallest(numbers) >= _HUGE}
    in_cents = [head.part(0, left, head.height) for left, count in places.items() if 0 < count <= 2]
    if max(places.values(), default=0) <= 2 or any(content_areas(book, column, PLAIN_NUMBERS) for column in in_cents):
        return []
    return [left for left, count in places.items() if count]


def _plain_values(book: Book, area: Area) -> list[list[Any]]:
    """Without the numbers that have a format already."""
    cells = book.cells(area)
    rows = [list(row) for row in cells.getDataArray()]
    formatted = (alike for alike in cells.getUniqueCellFormatRanges() if not is_general(alike.NumberFormat))
    for block in (block for alike in formatted for block in book.areas_in(area, alike)):
        span = slice(block.left - area.left, block.right - area.left + 1)
        for row in rows[block.top - area.top : block.bottom - area.top + 1]:
            row[span] = [None if type(value) is float else value for value in row[span]]
    return rows


def _numbers(values: Sequence[Any]) -> list[float]:
    return [value for value in values if type(value) is float]


def _is_mixed(table: Table, numbers: list[float]) -> bool:
    """Whether each row is another quantity: by the header, or without one by a rate among whole numbers."""
    if table.header:
        return any(_MIXED.fullmatch(header.strip()) for header in table.headers)
    return any(0 < abs(number) < 1 for number in numbers) and any(n > 1 and n.is_integer() for n in numbers)


def _row_codes(labels: list[str], rows: list[list[float]]) -> list[str]:
    """Rows of large amounts all show cents, or none does."""
    large = [_typical(row) >= _LARGE and bool(_number_code(label, row)) for label, row in zip(labels, rows)]
    pooled = [number for row, is_large in zip(rows, large) if is_large for number in row]
    shared = "#,##0" if _typical(pooled) >= _HUGE and _places(pooled) > 2 else _number_code("", pooled)
    return [shared if is_large else _number_code(label, row) for label, row, is_large in zip(labels, rows, large)]


def _number_code(name: str, numbers: list[float]) -> str:
    """Two decimals at most, but for small numbers and rates. Years and identifiers get no format."""
    if are_bare_dates(name, numbers) and "dat" in name.lower():
        return "date"
    places, typical = _places(numbers), _typical(numbers)
    if not places:
        one_length = len({len(str(number)) for number in numbers}) == 1 and numbers[0] >= 10_000
        looks_like_keys = one_length and len(numbers) > 2 and 0 < max(numbers) - min(numbers) < 2 * len(numbers)
        is_label = names_code(name) or all(int(number) in YEARS for number in numbers) or looks_like_keys
        return "" if is_label else "#,##0"
    if typical < 1 and places <= _MOST_DECIMALS:
        return "#,##0." + "0" * max(places, 2)
    if typical < _SMALL:
        return plain_code([typical]) if typical >= _TINY else ""
    if places > 2 and _RATES.search(name):
        return "#,##0." + "0" * min(places, _MOST_DECIMALS)
    if places <= _MOST_DECIMALS and _smallest(numbers) < _ROUNDS_TO_ZERO:
        return "#,##0." + "0" * places
    return "#,##0.00"


def _places(numbers: list[float]) -> int:
    """The decimals that show all of them exactly, or one more than the most."""
    noise = min(_NOISE, _typical(numbers) * _NOISE)
    exact = (p for p in range(_MOST_DECIMALS + 1) if all(abs(n - round(n, p)) <= noise for n in numbers))
    return next(exact, _MOST_DECIMALS + 1)


def _smallest(numbers: list[float]) -> float:
    return min((abs(number) for number in numbers if number), default=0)


def _typical(numbers: list[float]) -> float:
    return median([abs(number) for number in numbers if number] or [0.0])
