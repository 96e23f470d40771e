"""Number formats between the model's en-US codes and the workbook's locale."""

from __future__ import annotations

from com.sun.star.util import MalformedNumberFormatException

from ..interop import struct
from ..model.errors import Refusal
from .book import Book


def format_key(book: Book, code: str) -> int:
    english = struct("lang.Locale", Language="en", Country="US")
    try:
        return int(book.document.NumberFormats.addNewConverted(code, english, book.document.CharLocale))
    except MalformedNumberFormatException:
        raise Refusal(f"{code!r} is not a number format. Examples: #,##0.00 or 0% or yyyy-mm-dd.") from None
