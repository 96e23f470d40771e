"""The map of a workbook that goes with a question."""

from __future__ import annotations

from .book import Book


def brief(book: Book, selection: str, whole: bool) -> str:
    return "\n".join(f"Sheet {book.used(name)}" for name in book.sheet_names())
