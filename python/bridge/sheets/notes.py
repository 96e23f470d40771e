"""Plain notes on cells."""

from __future__ import annotations

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..reading import COMMENTS
from ..survey.comments import comment_lines
from ..transaction import Transaction
from ..undo import unrecorded
from .places import areas

_CAPTION = "com.sun.star.drawing.CaptionShape"
_THREAD_IN_XLSX = "[Threaded comment]"


def noted(book: Book, call: Sheet) -> tuple[Area, str]:
    """The cell, and the text of the note that it has now."""
    cell, *others = areas(book, call)
    if others or cell.size > 1:
        raise Refusal(f"A note belongs to one cell, such as {cell.part(0, 0)}.")
    guards.check_unlocked(book, cell)
    guards.check_merges(book, cell)
    if not _has_note(book, cell):
        return cell, ""
    text = str(book.cells(cell).getCellByPosition(0, 0).Annotation.AnnotationShape.String)
    if _is_discussion(book, cell, text):
        raise Refusal(f"{cell} has a threaded discussion, which only the user can change. Choose another cell.")
    return cell, text


def _is_discussion(book: Book, cell: Area, text: str) -> bool:
    """By the saved file, or by the stand-in text that Excel leaves for a thread, with one link in any language."""
    saved = any(line.startswith(f"{cell.local} (") for _, line in comment_lines(book, cell))
    return saved or text.startswith(_THREAD_IN_XLSX) or "linkid=870924" in text


def note(tx: Transaction, call: Sheet) -> str:
    book = tx.book
    cell, old = noted(book, call)
    if not (call.text or old):
        return f"Nothing to do: {cell} has no note."
    if old:
        book.cells(cell).clearContents(COMMENTS)
    if call.text:
        _insert(tx, cell, call.text)
    if _has_note(book, cell) != bool(call.text):
        raise Refusal(f"LibreOffice declined to change the note at {cell}.")
    return f"{'Set' if call.text else 'Removed'} the note at {cell}." + (f" It said: {old!r:.500}" if old else "")


def _insert(tx: Transaction, cell: Area, text: str) -> None:
    book = tx.book

    def insert() -> None:
        book.cells(cell).Spreadsheet.Annotations.insertNew(book.corner(cell), text)

    def mend() -> None:
        """If columns were inserted in the same step, redo moves the note's shape away, and a save leaves it out."""
        cells = book.cells(cell)
        anchors = (shape.Anchor.AbsoluteName for shape in cells.Spreadsheet.DrawPage if shape.ShapeType == _CAPTION)
        if cells.AbsoluteName not in anchors:
            unrecorded(book.document, insert)

    insert()
    tx.remember(lambda: None, mend)


def _has_note(book: Book, cell: Area) -> bool:
    return bool(book.areas_in(cell, book.cells(cell).queryContentCells(COMMENTS)))
