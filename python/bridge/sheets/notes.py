"""Plain notes on cells."""

from __future__ import annotations

from functools import partial

from ...model.addresses import Area, cell_at
from ...model.errors import Refusal
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..flags import COMMENTS
from ..occupancy import content_areas
from ..recording import clear
from ..shapes import CAPTION
from ..survey.comments import comment_lines
from ..transaction import Transaction
from ..undo import unrecorded
from .places import areas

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
    text = str(book.cell(cell).Annotation.AnnotationShape.String)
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
        clear(book.cells(cell), COMMENTS)
    if call.text:
        _insert(tx, cell, call.text)
    if _has_note(book, cell) != bool(call.text):
        raise Refusal(f"LibreOffice declined to change the note at {cell}.")
    return f"{'Set' if call.text else 'Removed'} the note at {cell}." + (f" It said: {old!r:.500}" if old else "")


def _insert(tx: Transaction, cell: Area, text: str) -> None:
    book = tx.book
    book.cells(cell).Spreadsheet.Annotations.insertNew(book.corner(cell), text)
    # If columns were inserted in the same step, redo moves the note's box away.
    tx.on_redo(partial(_mend, book, cell.sheet, {(cell.top, cell.left): text}))


def keep_copied_notes(tx: Transaction, original: str, copy: str) -> None:
    """Redo of a sheet's copy empties its notes."""
    book = tx.book

    def again() -> None:
        cell = book.document.Sheets.getByName(original).getCellByPosition
        places = _boxed(book, original)
        _mend(book, copy, {(row, column): cell(column, row).Annotation.String for row, column in places})

    if book.sheet(original).Annotations.hasElements():
        tx.on_redo(again)


def _mend(book: Book, sheet: str, texts: dict[tuple[int, int], str]) -> None:
    """A note's text is in its box, and a save leaves out a note whose box is astray."""
    boxed = _boxed(book, sheet)
    for place, text in texts.items():
        cell = book.cell(cell_at(sheet, *place))
        if place not in boxed or cell.Annotation.String != text:
            unrecorded(book.document, partial(cell.Spreadsheet.Annotations.insertNew, cell.CellAddress, text))


def _boxed(book: Book, sheet: str) -> set[tuple[int, int]]:
    shapes = book.document.Sheets.getByName(sheet).DrawPage
    anchors = (shape.Anchor.RangeAddress for shape in shapes if shape.ShapeType == CAPTION)
    return {(anchor.StartRow, anchor.StartColumn) for anchor in anchors}


def _has_note(book: Book, cell: Area) -> bool:
    return bool(content_areas(book, cell, COMMENTS))
