"""The edits of one message: described for a card, or made as one transaction."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from textwrap import shorten

from com.sun.star.uno import Exception as UnoException

from ..model.addresses import Area
from ..model.calls import Tool
from ..model.errors import Refusal
from ..model.language import _, ngettext
from ..model.requests import Applied, Apply, Outcome, Staged
from ..model.transcript import Change
from . import guards
from .book import Book, sheet_changes
from .new_errors import ErrorWatch
from .receipts import Receipt, sample_text
from .staging import describe, footprint
from .tools import implementation, refused
from .transaction import NeedsConsent, Transaction
from .undo import check_undo, in_front, one_step
from .window import Hold, is_typing

log = logging.getLogger(__name__)

_TITLE_CHARACTERS = 60
_FULL_SAMPLES = 6
_REORDERING = ("table", "run_code")


class Busy(Exception):
    """The user is typing in a cell. The edit is offered again shortly."""


def stage(book: Book, edits: list[Tool]) -> Staged:
    changes: list[Change] = []
    earlier: list[tuple[Tool, list[Area]]] = []
    try:
        _check_document(book, edits)
        for edit in edits:
            changes.append(describe(book, edit, earlier))
            earlier.append((edit, footprint(book, edit)))
    except Refusal as refusal:
        return Staged(refusals=_failures(edits, len(changes), refusal))
    return Staged(changes)


def apply(book: Book, request: Apply) -> Applied:
    edits = request.edits
    if book.halted:
        return Applied([Outcome(False, "Nothing was changed: stopped by the user.")] * len(edits))
    if is_typing(book.document):
        raise Busy
    run, scope, home = _Run(book, request), book.scope and list(book.scope), book.home
    book.editing = True
    try:
        _check_document(book, edits)
        with in_front(book.document), one_step(book.document, _title(edits)), Hold(book.document, len(edits)) as hold:
            outcomes = run.make(hold)
    except Exception as error:  # The UNO boundary: whatever failed, the step has been taken back.
        if not isinstance(error, Refusal):
            log.exception("An edit failed")
        book.scope, book.home = scope, home
        position = min(len(run.made), len(edits) - 1)
        outcomes = _failures(edits, position, error)
        if isinstance(error, NeedsConsent):
            return Applied(outcomes, error.consent, [Change(edits[position].label(), loss=str(error))])
        return Applied(outcomes)
    finally:
        book.editing = False
    return Applied(outcomes, changes=[made.change for made in run.made], sheets=book.scope)


def _check_document(book: Book, edits: list[Tool]) -> None:
    if not edits[0].stands_alone():
        guards.check_editable(book)
    check_undo(book.document)


def _failures(edits: list[Tool], position: int, error: Exception) -> list[Outcome]:
    outcomes = [Outcome(False, f"Nothing was changed: the `{edits[position].tool()}` call failed.")] * len(edits)
    outcomes[position] = refused(error, "Nothing was changed: ")
    return outcomes


def _title(edits: list[Tool]) -> str:
    step, count = shorten(edits[0].label(), _TITLE_CHARACTERS, placeholder="…"), len(edits) - 1
    if not count:
        return _("Agent: {step}").format(step=step)
    title = ngettext("Agent: {step} and {count} more edit", "Agent: {step} and {count} more edits", count)
    return title.format(step=step, count=count)


@dataclass
class _Made:
    """An edit that went through. `sheet` holds its sample, and is empty if there is none or a later edit deleted it."""

    receipt: Receipt
    change: Change
    sheet: str


class _Run:
    """The inside of the undo step."""

    def __init__(self, book: Book, request: Apply) -> None:
        self.made: list[_Made] = []
        self._book, self._request = book, request

    def make(self, hold: Hold) -> list[Outcome]:
        try:
            self._calculate()
            errors, tx = ErrorWatch(self._book), Transaction(self._book, self._request.consents, hold)
            for edit in self._request.edits:
                self._make_one(tx, edit, errors)
                hold.advance()
            texts = [self._render(made) for made in self.made]
            news = errors.report(any(edit.tool() in _REORDERING for edit in self._request.edits))
        except UnoException as error:  # From Python 3.11 on, `contextmanager` garbles a UNO exception.
            log.exception("An edit failed")
            raise Refusal(refused(error).text) from None
        texts[-1] = "\n".join(filter(None, [texts[-1], news]))
        return [Outcome(True, text) for text in texts]

    def _make_one(self, tx: Transaction, edit: Tool, errors: ErrorWatch) -> None:
        book = self._book
        names = book.document.Sheets.ElementNames
        receipt = implementation(edit).apply(tx, edit)
        self._calculate()
        for old, new in sheet_changes(names, book.document.Sheets.ElementNames):
            errors.follow(old, new)
            for made in self.made:
                made.sheet = new if made.sheet == old else made.sheet
        sheet = "" if receipt.sample is None else receipt.sample.Spreadsheet.Name
        self.made.append(_Made(receipt, tx.settle(edit.label()), sheet))

    def _calculate(self) -> None:
        if not self._book.document.isAutomaticCalculationEnabled():
            self._book.document.calculate()

    def _render(self, made: _Made) -> str:
        # A range whose cells were all deleted keeps its last address, but holds no cells.
        if not made.sheet or not made.receipt.sample.queryIntersection(made.receipt.sample.RangeAddress).Count:
            return made.receipt.text
        area = self._book.area_of(made.receipt.sample.RangeAddress)
        sample = sample_text(self._book, area, brief=len(self.made) > _FULL_SAMPLES)
        return "\n".join(filter(None, [made.receipt.text, sample]))
