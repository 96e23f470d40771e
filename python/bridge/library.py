"""The open workbooks, and the bridge's answer to each of the engine's requests."""

from __future__ import annotations

import time
from pathlib import Path

from ..interop import desktop
from ..model import prompts, requests
from ..model.codec import Message
from ..model.errors import Refusal
from ..model.wire import Encoded
from . import editing, files, hints, overview
from .book import Book
from .carrying import Drift
from .pivots.xlsx import check_conversion
from .prompts.serving import serve_prompts
from .receipts import noted
from .tools import implementation, refused
from .window import check_not_typing

_books: dict[str, Book] = {}


def book_of(identity: str) -> Book:
    documents = {document.RuntimeUID: document for document in desktop().Components if hasattr(document, "Sheets")}
    for closed in _books.keys() - documents.keys():
        del _books[closed]
    if identity not in documents:
        raise Refusal("The workbook was closed.")
    if identity not in _books:
        _books[identity] = Book(documents[identity])
    return _books[identity]


def halt(identity: str) -> None:
    """The one function here that any thread may call."""
    book = _books.get(identity)
    if book:
        book.halted = True


def answer(request: Message) -> object:
    if isinstance(request, requests.Load):
        identity = files.load_for_editing(Path(request.path)).RuntimeUID
        book_of(identity).output = ""
        return identity
    book = book_of(request.book)  # type: ignore[attr-defined]
    book.breathed = time.monotonic()  # The window had its turn until now.
    if isinstance(request, requests.Begin):
        book.begin(request.sheets)
        if request.keep_versions:
            book.versions.switch_on()
        return sorted(book.unchosen())
    if isinstance(request, requests.FROM_THE_PANEL):
        return _serve_panel(book, request)
    if isinstance(request, prompts.FOR_THE_BRIDGE):
        return serve_prompts(book, request)
    if isinstance(request, requests.Apply):
        return editing.apply(book, request)
    if isinstance(request, requests.Save):
        book.output = request.path
        check_conversion(book)
        files.save(book, request)
    elif book.halted:
        raise Refusal("Stopped by the user.")
    elif isinstance(request, requests.Brief):
        text = overview.brief(book, request.selection, request.whole, request.question)
        book.journal.doubt()
        return text
    elif isinstance(request, requests.Compute):
        return hints.answer(book, request.hint)
    elif isinstance(request, requests.Look):
        return _look(book, request)
    elif isinstance(request, requests.Fetch):
        return _fetch(book, request)
    elif isinstance(request, requests.Stage):
        return editing.stage(book, request.edits)
    return None


def _serve_panel(book: Book, request: Message) -> object:
    book.versions.switch_on()
    if isinstance(request, requests.ListVersions):
        return [entry.version for entry in book.versions.entries()]
    check_not_typing(book.document)
    if isinstance(request, requests.MarkVersion):
        return book.versions.keep("mark", request.label)
    if isinstance(request, requests.RestoreVersion):
        identity = book.versions.restore(request.number).RuntimeUID
        book_of(identity).versions.switch_on(book.versions.name)
        return identity
    assert isinstance(request, requests.UndoAnswer)
    book.steps.undo_answer(request.steps)
    return None


def _look(book: Book, request: requests.Look) -> requests.Outcome:
    note = book.journal.tell()
    try:
        outcome = requests.Outcome(True, implementation(request.call).look(book, request.call))
    except Refusal as refusal:
        outcome = refused(refusal)
    book.journal.doubt()
    return noted(outcome, note)


def _fetch(book: Book, request: requests.Fetch) -> requests.Fetched | Encoded:
    try:
        data = implementation(request.call).fetch(book, request.call, request.staged)
        reply = Encoded(requests.Fetched(data), book.breathe)
        if Drift(book).carry([request.call], 0) != request.call:
            raise Refusal("The user has moved the cells that this call names. Send it again.")
        return reply
    except Refusal as refusal:
        return requests.Fetched(refusal=noted(refused(refusal), book.journal.tell()))
