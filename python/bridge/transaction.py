"""The one door for change: what an edit may ask for while its message's undo step is open."""

from __future__ import annotations

from functools import partial
from typing import Callable, Sequence

from ..interop import Uno
from ..model.addresses import Area
from ..model.calls import Consent
from ..model.errors import Refusal
from ..model.transcript import Change
from . import guards
from .book import Book
from .carrying import Drift
from .leftovers import Leftovers
from .previews import BeforeImage
from .undo import Reversal, after_undo
from .window import Hold


class NeedsConsent(Refusal):
    def __init__(self, consent: Consent, reason: str) -> None:
        super().__init__(reason)
        self.consent: Consent = consent


class Transaction:
    def __init__(
        self, book: Book, consents: Sequence[Consent], hold: Hold, drift: Drift, leftovers: Leftovers | None = None
    ) -> None:
        self.book = book
        self.remarks: list[str] = []
        """For the receipt of the edit that is being made."""
        self.written: list[Area] = []
        """The cells that the edit which is being made has claimed."""
        self._claimed = BeforeImage(book)
        self._consents, self._hold, self._drift = consents, hold, drift
        self._cells, self._leftovers = 0, leftovers

    def claim(self, area: Area, *, overwrite: bool, rows: guards.Rows | None = None) -> Uno:
        """Check that the content of an area may be set, to `rows` if they are known, and give its UNO range."""
        self._cells += area.size
        guards.check_size(area, self._cells)
        self._drift.check(area)
        guards.check_content(self.book, area, overwrite=overwrite, rows=rows)
        self._hold.expect(self._cells)
        self.written.append(area)
        self._claimed.add(area, empty=not overwrite)
        return self.book.cells(area)

    def claim_look(self, area: Area) -> Uno:
        """Check that the formats and rules of an area may be set, and give its UNO range."""
        guards.check_unlocked(self.book, area)
        return self.book.cells(area)

    def require(self, consent: Consent, reason: str) -> None:
        """Go on only if a person has agreed. `reason` is what they are shown."""
        if consent not in self._consents:
            raise NeedsConsent(consent, reason)

    def remember(self, back: Callable[[], object], again: Callable[[], object]) -> None:
        """Add undo and redo for a change that Calc does not record. See `Reversal` for the rule that they must keep."""
        self.hold_paint_in_undo()
        self.book.document.UndoManager.addUndoAction(Reversal(back, again))
        self.book.document.setModified(True)

    def on_undo(self, back: Callable[[], object]) -> None:
        self.remember(back, lambda: None)

    def on_redo(self, again: Callable[[], object]) -> None:
        self.remember(lambda: None, again)

    def hold_paint_in_undo(self) -> None:
        self._hold.extend_to_undo()

    def mend_after_undo(self) -> None:
        """For an edit that shifts cells or changes a filter."""
        if self._leftovers:
            self.on_undo(partial(after_undo, self.book.document, self._leftovers.mend))
            self._leftovers = None

    def mend_after_redo(self) -> None:
        """After the last edit, if one set a validation. The redo of an earlier shift would move that once more."""
        self.on_redo(partial(after_undo, self.book.document, Leftovers(self.book.document).mend))

    def settle(self, title: str) -> Change:
        """What the edit that has just ended did to the cells that it claimed."""
        claimed, self._claimed = self._claimed, BeforeImage(self.book)
        return claimed.change(title)
