"""A sheet as a CSV file. Calc's own would put the month first in dates, whatever the file had."""

from __future__ import annotations

import csv
import io
from dataclasses import replace
from decimal import Decimal
from typing import Iterator

from ..interop import service
from ..model.addresses import Area
from ..model.numbers import looks_like_number
from ..model.requests import Dialect
from ..model.tidying import text_of, unit_of, with_unit
from ..model.values import Value
from .book import Book
from .reading import read_values


def csv_bytes(book: Book, dialect: Dialect, suffix: str) -> bytes:
    def spelled(value: Value, unit: str = "") -> str:
        if not isinstance(value, float):
            return text_of(value)
        number = Decimal(f"{abs(value):.15g}").scaleb(2 if unit == "%" else 0)
        digits = f"{number:f}".replace(".", dialect.decimal)
        if unit in ("", "%"):
            return "-" * (value < 0) + digits + unit
        whole, _, cents = digits.partition(dialect.decimal)
        digits = f"{whole}{dialect.decimal}{cents:0<2}" if cents else whole
        return "-" * (value < 0) + (
            f"{digits} {unit}" if dialect.decimal == "," and unit == "€" else with_unit(digits, unit)
        )

    used, text = replace(book.used_on(book.document.Sheets.getByIndex(0)), top=0, left=0), io.StringIO()
    rows = read_values(book, used)
    for block, unit in _units(book, used) if dialect.units else ():
        for row in rows[block.top : block.bottom + 1]:
            row[block.left : block.right + 1] = [spelled(value, unit) for value in row[block.left : block.right + 1]]
    delimiter = dialect.delimiter or ("," if suffix == ".csv" else "\t")
    writer = csv.writer(text, delimiter=delimiter, lineterminator=dialect.line_end)
    writer.writerows(map(spelled, row) for row in rows)
    try:
        return text.getvalue().encode(dialect.encoding)
    except (LookupError, UnicodeError):
        return text.getvalue().encode("utf-8-sig")


def _units(book: Book, area: Area) -> Iterator[tuple[Area, str]]:
    """The blocks whose format shows a percentage or a currency, which the importer would read again."""
    formatter = service("com.sun.star.util.NumberFormatter")
    formatter.attachNumberFormatsSupplier(book.document)
    for alike in book.cells(area).getUniqueCellFormatRanges():
        shown = formatter.convertNumberToString(alike.NumberFormat, 1)
        if looks_like_number(shown) and (unit := unit_of(shown)):
            yield from ((block, unit) for block in book.areas_in(area, alike))
