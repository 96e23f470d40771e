"""The edits of one message: described for a card, or made as one transaction."""

from __future__ import annotations

import logging

from ..model.calls import Tool
from ..model.errors import Refusal
from ..model.language import _
from ..model.requests import Applied, Apply, Outcome, Staged
from ..model.transcript import Change
from .book import Book
from .receipts import render
from .tools import implementation, refused
from .transaction import NeedsConsent, Transaction
from .undo import one_step

log = logging.getLogger(__name__)


class Busy(Exception):
    """The user is typing in a cell. The edit is offered again shortly."""


def stage(book: Book, edits: list[Tool]) -> Staged:
    return Staged([_preview(book, edit) for edit in edits])


def _preview(book: Book, edit: Tool) -> Change:
    preview = getattr(implementation(edit), "preview", None)
    try:
        return preview(book, edit) if preview else Change(edit.label())
    except Refusal:  # It may rest on an earlier edit of its message.
        return Change(edit.label())


def apply(book: Book, request: Apply) -> Applied:
    edits, position = request.edits, 0
    tx = Transaction(book, request.consents)
    scope, home = book.scope and list(book.scope), book.home
    book.editing = True
    try:
        with one_step(book.document, _("Agent: {step}").format(step=edits[0].label())):
            receipts = []
            for position, edit in enumerate(edits):  # noqa: B007
                receipts.append(implementation(edit).apply(tx, edit))
            outcomes = [Outcome(True, render(book, receipt)) for receipt in receipts]
    except Exception as error:  # The UNO boundary: whatever failed, the step has been taken back.
        if not isinstance(error, Refusal):
            log.exception("An edit failed")
        book.scope, book.home = scope, home
        outcomes = [Outcome(False, f"Nothing was changed: the `{edits[position].tool()}` call failed.")] * len(edits)
        outcomes[position] = refused(error, "Nothing was changed: ")
        if isinstance(error, NeedsConsent):
            return Applied(outcomes, error.consent, [Change(edits[position].label(), loss=str(error))])
        return Applied(outcomes)
    finally:
        book.editing = False
    return Applied(outcomes, changes=[Change(edit.label()) for edit in edits], sheets=book.scope)
