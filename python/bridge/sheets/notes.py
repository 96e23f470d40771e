"""Plain notes on cells."""

from __future__ import annotations

from functools import partial

from ...interop import Uno
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..effects import took_effect
from ..transaction import Transaction
from .places import areas

_COMMENTS = 8  # CellFlags
_THREAD_IN_XLSX = "[Threaded comment]"


def noted(book: Book, call: Sheet) -> tuple[Area, str]:
    """The cell, and the text of the note that it has now."""
    cell, *others = areas(book, call)
    if others or cell.size > 1:
        raise Refusal(f"A note belongs to one cell, such as {cell.part(0, 0)}.")
    guards.check_unlocked(book, cell)
    guards.check_merges(book, cell)
    if not book.areas_in(cell, book.cells(cell).queryContentCells(_COMMENTS)):
        return cell, ""
    annotation = book.cells(cell).getCellByPosition(0, 0).Annotation
    text = str(annotation.AnnotationShape.String)
    if _is_discussion(annotation, text):
        raise Refusal(f"{cell} has a threaded discussion, which only the user can change. Choose another cell.")
    return cell, text


def _is_discussion(annotation: Uno, text: str) -> bool:
    """An office that keeps threads gives them no text of their own; an older one has Excel's stand-in for them."""
    return (bool(text) and not annotation.String) or text.startswith(_THREAD_IN_XLSX) or "linkid=870924" in text


def note(tx: Transaction, call: Sheet) -> str:
    book = tx.book
    cell, old = noted(book, call)
    if not (call.text or old):
        return f"Nothing to do: {cell} has no note."
    insert = partial(book.sheet(cell.sheet).Annotations.insertNew, book.corner(cell), call.text)
    if not took_effect(book, insert if call.text else partial(book.cells(cell).clearContents, _COMMENTS)):
        raise Refusal(f"LibreOffice declined to change the note at {cell}.")
    return f"{'Set' if call.text else 'Removed'} the note at {cell}." + (f" It said: {old!r:.500}" if old else "")
