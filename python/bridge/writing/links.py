"""Hyperlinks. In Calc a link is a part of its cell's text, and would go when that is set."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Mapping

from ...interop import Uno
from ...model.addresses import Area
from ...model.values import Value
from ..book import Book
from ..flags import RICH_TEXT
from .blocks import Place, places


def links_kept(book: Book, area: Area, values: Mapping[Place, Value]) -> ExitStack:
    """A context in which cells of an area get these values. One that is all a link, and stays text, keeps it."""
    stack, sheet = ExitStack(), book.sheet(area.sheet)
    for row, column in places(book, area, RICH_TEXT):
        cell, text = sheet.getCellByPosition(column, row), values.get((row, column))
        fields = list(cell.TextFields) if text and isinstance(text, str) else []
        if len(fields) == 1 and getattr(fields[0], "Representation", None) == cell.String:
            old, url = cell.String.strip(), fields[0].URL
            # An address that shows itself must not lead to another one.
            shows_itself = url.rpartition("//")[2].rpartition("mailto:")[2].rstrip("/") in old
            stack.callback(_link, book, cell, url.replace(old, str(text).strip()) if shows_itself else url)
    return stack


def _link(book: Book, cell: Uno, url: str) -> None:
    field = book.document.createInstance("com.sun.star.text.TextField.URL")
    field.URL, field.Representation = url, cell.String
    cursor = cell.createTextCursor()
    cursor.gotoStart(False)
    cursor.gotoEnd(True)
    cell.insertTextContent(cursor, field, True)
