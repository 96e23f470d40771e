"""What must hold before cells are changed. UNO checks little of it, and often fails in silence."""

from __future__ import annotations

from ..model.addresses import Area
from ..model.errors import Refusal
from ..model.values import show
from .book import Book
from .reading import content_areas, read_values


def check_unlocked(book: Book, area: Area) -> None:
    if book.sheet(area.sheet).isProtected() and any(
        alike.CellProtection.IsLocked for alike in book.cells(area).getUniqueCellFormatRanges()
    ):
        raise Refusal(f"{area} is locked and the sheet is protected.")


def check_unprotected(book: Book, sheet: str) -> None:
    if book.sheet(sheet).isProtected():
        raise Refusal(f"The sheet {sheet!r} is protected. Ask the user whether to lift the protection.")


def check_structure(book: Book) -> None:
    if book.document.isProtected():
        raise Refusal("The workbook's structure is protected. Ask the user whether to lift the protection.")


def check_empty(book: Book, area: Area) -> None:
    filled = content_areas(book, area)
    if filled:
        first = min(filled).part(0, 0)
        raise Refusal(
            f"{area} holds {sum(block.size for block in filled):,} filled cells, such as {first.local} = "
            f"{show(read_values(book, first)[0][0])!r:.60}. Set overwrite to replace them, or choose another place."
        )
