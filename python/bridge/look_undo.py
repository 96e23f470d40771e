"""What Calc's undo of cell formats leaves out."""

from __future__ import annotations

from functools import partial

from ..model.addresses import Area
from .book import Book
from .recording import record_formats, record_rules_in, use_columns
from .transaction import Transaction
from .undo import unrecorded


class Restyling:
    """A context in which formats of an area are set, so that undo and redo are whole."""

    def __init__(self, tx: Transaction, area: Area) -> None:
        self._tx, self._book, self._area = tx, tx.book, area
        self._width = tx.book.cells(area).Size.Width

    def __enter__(self) -> None:
        self._tx.on_undo(partial(fit_rows, self._book, self._area))
        record_rules_in(self._book, [self._area])
        use_columns(self._book, self._area)
        record_formats(self._book, self._area)  # Calc's own undo leaves borders, and the marks of rules.

    def __exit__(self, *error: object) -> None:
        if self._book.cells(self._area).Size.Width != self._width:  # Wrapped text now needs fewer lines.
            fit_rows(self._book, self._area)
        self._tx.on_redo(partial(fit_rows, self._book, self._area))


def fit_rows(book: Book, area: Area) -> None:
    """Within a step of several changes, Calc fits the height of the selected rows instead of the changed ones."""
    unrecorded(book.document, lambda: book.cells(area).clearContents(0))
