"""`inspect`: the map in depth."""

from __future__ import annotations

from ...model.tools.inspect import Inspect
from ..book import Book
from ..overview import inspection


def look(book: Book, call: Inspect) -> str:
    return inspection(book, call.sheet and book.sheet_name(call.sheet))
