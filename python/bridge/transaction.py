"""The one door for change: what an edit may ask for while its message's undo step is open."""

from __future__ import annotations

from typing import Callable, Sequence

from ..interop import Uno
from ..model import limits
from ..model.addresses import Area
from ..model.calls import Consent
from ..model.errors import Refusal
from . import guards
from .book import Book
from .undo import Reversal


class NeedsConsent(Refusal):
    def __init__(self, consent: Consent, reason: str) -> None:
        super().__init__(reason)
        self.consent: Consent = consent


class Transaction:
    def __init__(self, book: Book, consents: Sequence[Consent]) -> None:
        self.book = book
        self._consents = consents
        self._cells = 0

    def claim(self, area: Area, *, overwrite: bool) -> Uno:
        """Check that the content of an area may be set, and give its UNO range."""
        self._cells += area.size
        if self._cells > limits.TRANSACTION_CELLS:
            raise Refusal(
                f"{area} takes this message past {limits.TRANSACTION_CELLS:,} cells. "
                "Name only the rows that hold data, or send the edit in parts."
            )
        guards.check_unlocked(self.book, area)
        if not overwrite:
            guards.check_empty(self.book, area)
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
        self.book.document.UndoManager.addUndoAction(Reversal(back, again))
        self.book.document.setModified(True)
