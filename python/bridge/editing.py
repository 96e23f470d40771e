"""The edits of one message: described for a card, or made as one transaction."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from textwrap import shorten

from com.sun.star.uno import Exception as UnoException

from ..interop import set_modified
from ..model.addresses import Area, cell_at
from ..model.calls import Tool
from ..model.errors import Refusal
from ..model.language import _, ngettext
from ..model.requests import Applied, Apply, Outcome, Staged
from ..model.tools.history import History
from ..model.tools.pivot import Pivot
from ..model.tools.rule import Rule
from ..model.transcript import Change
from . import guards
from .book import Book, still_exists
from .carrying import Drift
from .excel_results import ExcelResults
from .journal import sheet_changes
from .leftovers import Leftovers
from .new_errors import ErrorWatch
from .pivots.catalog import outdated
from .receipts import Receipt, noted, sample_text
from .staging import describe, footprint
from .steps import Step
from .tools import history, implementation, refused
from .transaction import NeedsConsent, Transaction
from .undo import check_undo, in_front, one_step
from .window import Hold, is_typing

log = logging.getLogger(__name__)

_TITLE_CHARACTERS = 60
_FULL_SAMPLES = 6
_REORDERING = ("table", "run_code")
_ONLY_LOOKS = ("format", "rule")
_NEVER_RECALCULATE = (*_ONLY_LOOKS, "write")
_SHIFTING = (*_REORDERING, "grid", "sheet")


class Busy(Exception):
    """The user is typing in a cell. The edit is offered again shortly."""


def stage(book: Book, edits: list[Tool]) -> Staged:
    changes: list[Change] = []
    earlier: list[tuple[Tool, list[Area]]] = []
    drift = Drift(book)
    try:
        _check_document(book, edits)
        for position in range(len(edits)):
            edit = drift.carry(edits, position)
            changes.append(describe(book, edit, earlier))
            earlier.append((edit, footprint(book, edit)))
    except Refusal as refusal:
        return Staged(refusals=_failures(book, edits, len(changes), refusal))
    return Staged(changes)


def apply(book: Book, request: Apply) -> Applied:
    edits = request.edits
    if book.halted:
        return Applied([Outcome(False, "Nothing was changed: stopped by the user.")] * len(edits))
    if is_typing(book.document):
        raise Busy
    run = _Run(book, request)
    try:
        outcomes = run.undo() if isinstance(edits[0], History) else run.transact()
    except NeedsConsent as need:  # The same edits will come again, so the model is told nothing yet.
        asked = Change(edits[run.position].label(), loss=str(need))
        return Applied([refused(need, "Nothing was changed: ")] * len(edits), need.consent, [asked])
    except Exception as error:  # The UNO boundary: whatever failed, the step has been taken back.
        if not isinstance(error, Refusal):
            log.exception("An edit failed")
        failures = _failures(book, edits, run.position, error)
        return Applied([*failures[:-1], noted(failures[-1], run.lost_results())])
    outcomes[-1] = noted(noted(outcomes[-1], run.lost_results()), book.journal.tell())
    return Applied(outcomes, changes=run.changes, sheets=book.scope)


def _check_document(book: Book, edits: list[Tool]) -> None:
    if not edits[0].stands_alone():
        guards.check_editable(book)
    check_undo(book.document)


def _failures(book: Book, edits: list[Tool], position: int, error: Exception) -> list[Outcome]:
    outcomes = [Outcome(False, f"Nothing was changed: the `{edits[position].tool()}` call failed.")] * len(edits)
    outcomes[position] = noted(refused(error, "Nothing was changed: "), book.journal.tell())
    return outcomes


def _may_recalculate(edit: Tool) -> bool:
    """Scales, bars and icons come in on a sheet of their own."""
    return edit.tool() not in _NEVER_RECALCULATE or (
        isinstance(edit, Rule) and edit.action in ("scale", "bars", "icons")
    )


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
    touched: set[str]
    corner: tuple[int, int]
    """The row and column at which the sample began."""


class _Run:
    """One attempt at a message's edits. `position` is that of the edit which is being worked on."""

    def __init__(self, book: Book, request: Apply) -> None:
        self.position = 0
        self.changes: list[Change] = []
        self._made: list[_Made] = []
        self._book, self._request, self._drift = book, request, Drift(book)
        self._renames: list[tuple[str, str]] = []
        self._excel: ExcelResults | None = None

    def lost_results(self) -> str:
        return self._excel.report() if self._excel else ""

    def _watch_results(self, edits: list[Tool]) -> None:
        if edits[0].stands_alone() or not any(map(_may_recalculate, edits)):
            return
        self._excel = ExcelResults(self._book)
        if "recalculate" in self._request.consents:
            self._book.may_recalculate = True
        elif not self._book.may_recalculate and (warning := self._excel.warning()):
            raise NeedsConsent("recalculate", warning)

    def undo(self) -> list[Outcome]:
        book, label = self._book, self._request.edits[0].label()
        book.journal.pause()
        try:
            text = history.undo(book)
            book.journal.edited(book.home, text)
        finally:
            book.journal.resume()
        self.changes = [Change(label)]
        return [Outcome(True, text)]

    def transact(self) -> list[Outcome]:
        book, document, edits = self._book, self._book.document, []
        _check_document(book, self._request.edits)
        for position in range(len(self._request.edits)):
            self.position = position
            edits.append(self._drift.carry(self._request.edits, position))
        self.position = 0
        self._watch_results(edits)
        scope, home, title = book.scope and list(book.scope), book.home, _title(edits)
        version = 0 if edits[0].stands_alone() else book.versions.before_edit()
        modified, trail = document.isModified(), book.versions.trail.recording(book, edits, self._request.consents)
        book.journal.pause()
        book.editing = True
        try:
            # Taken inside the step, the lock would be recorded, and even a refusal would cost the user their redo.
            with trail, in_front(document), Hold(document, len(edits)) as hold, one_step(document, title) as recording:
                outcomes = self._make(edits, hold)
        except Exception:
            book.scope, book.home = scope, home
            self._book.catch_up()
            set_modified(document, modified)  # Calc sets the flag only when painting is unlocked.
            raise
        else:
            self._record()
            if recording.recorded:
                step = Step(title, self.changes, book.unchosen())
                book.steps.add(step)
                self.changes = [replace(change, step=step.id, version=version) for change in self.changes]
        finally:
            book.editing = False
            book.journal.resume()
        return outcomes

    def _make(self, edits: list[Tool], hold: Hold) -> list[Outcome]:
        try:
            self._book.catch_up()
            leftovers = Leftovers(self._book.document) if any(edit.tool() in _SHIFTING for edit in edits) else None
            errors = ErrorWatch(self._book, is_idle=all(edit.tool() in _ONLY_LOOKS for edit in edits))
            tx = Transaction(self._book, self._request.consents, hold, self._drift, leftovers)
            for position, edit in enumerate(edits):
                self.position = position
                self._make_one(tx, edit, errors)
                hold.advance()
            if any(isinstance(edit, Rule) and edit.sets_validation() for edit in edits):
                tx.mend_after_redo()
            outcomes = [Outcome(True, self._render(made)) for made in self._made]
            news = errors.report(any(edit.tool() in _REORDERING for edit in edits))
        except UnoException as error:  # From Python 3.11 on, `contextmanager` garbles a UNO exception.
            log.exception("An edit failed")
            raise Refusal(refused(error).text) from None
        finally:
            hold.end_step()
        return [*outcomes[:-1], noted(outcomes[-1], news and "After all these edits: " * (len(edits) > 1) + news)]

    def _record(self) -> None:
        self.changes = [made.change for made in self._made]
        for old, new in self._renames:
            self._book.journal.follow(old, new)
        chosen = self._book.sheet_names()
        for made in self._made:
            for sheet in [name for name in chosen if name in made.touched] or [self._book.home]:
                self._book.journal.edited(sheet, made.change.title)

    def _make_one(self, tx: Transaction, edit: Tool, errors: ErrorWatch) -> None:
        book = self._book
        names, named = book.document.Sheets.ElementNames, footprint(book, edit)
        receipt = implementation(edit).apply(tx, edit)
        later = [call for call in self._request.edits[self.position + 1 :] if isinstance(call, Pivot)]
        remarks = [*tx.remarks, *outdated(book, tx.written, [call.name for call in later])]
        receipt, tx.remarks, tx.written = replace(receipt, text="\n".join([receipt.text, *remarks])), [], []
        self._book.catch_up()
        for old, new in sheet_changes(names, book.document.Sheets.ElementNames):
            self._renames.append((old, new))
            book.follow(old, new)
            errors.follow(old, new)
            for made in self._made:
                made.sheet = new if made.sheet == old else made.sheet
        shown = cell_at("", 0, 0) if receipt.sample is None else book.area_of(receipt.sample.RangeAddress)
        touched = {area.sheet for area in (shown, *named)}
        self._made.append(_Made(receipt, tx.settle(edit.label()), shown.sheet, touched, (shown.top, shown.left)))

    def _render(self, made: _Made) -> str:
        if not made.sheet or not still_exists(made.receipt.sample):
            return made.receipt.text
        area = self._book.area_of(made.receipt.sample.RangeAddress)
        sample = sample_text(self._book, area, brief=len(self._made) > _FULL_SAMPLES)
        moved = f"Later edits moved these cells to {area.local}:" * ((area.top, area.left) != made.corner)
        return "\n".join(filter(None, [made.receipt.text, sample and moved, sample]))
