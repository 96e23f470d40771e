"""A sheet as a CSV file. Calc's own would put the month first in dates, whatever the file had."""

from __future__ import annotations

import csv
import io

from ..model.addresses import Area
from ..model.requests import Dialect
from ..model.tidying import text_of
from ..model.values import Value
from .book import Book
from .reading import read_values


def csv_bytes(book: Book, dialect: Dialect) -> bytes:
    def spelled(value: Value) -> str:
        return f"{value:.15G}".replace(".", dialect.decimal) if isinstance(value, float) else text_of(value)

    used, text = book.used_on(book.document.Sheets.getByIndex(0)), io.StringIO()
    rows = read_values(book, Area(used.sheet, 0, 0, used.bottom, used.right))
    writer = csv.writer(text, delimiter=dialect.delimiter, lineterminator=dialect.line_end)
    writer.writerows(map(spelled, row) for row in rows)
    try:
        return text.getvalue().encode(dialect.encoding)
    except (LookupError, UnicodeError):
        return text.getvalue().encode("utf-8-sig")
