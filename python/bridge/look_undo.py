"""What Calc's undo of cell formats leaves out."""

from __future__ import annotations

from ..interop import Uno
from ..model.addresses import LAST_COLUMN, Area
from .book import Book
from .occupancy import hull
from .transaction import Transaction
from .undo import unrecorded

_SELDOM_SET = ("CharRelief", "CharContoured", "CharShadowed", "CharOverline")


def record_formats(cells: Uno) -> None:
    """A change that changes nothing, whose undo restores all formats of the cells as they are now."""
    states = zip(_SELDOM_SET, cells.getPropertyStates(_SELDOM_SET))
    cells.setPropertyToDefault(max(states, key=lambda state: state[1].value == "DEFAULT_VALUE")[0])


def record_rules(book: Book, sheet: str) -> None:
    """Undo in part of a conditional format's range cuts up or shifts the rule. Undo of all its range mends it."""
    rules = book.sheet(sheet).ConditionalFormats.ConditionalFormats
    parts = [book.area_of(address) for rule in rules for address in rule.Range.RangeAddresses]
    if parts:
        record_formats(book.cells(hull(parts)))


class Restyling:
    """A context in which formats of an area are set, so that undo and redo are whole."""

    def __init__(self, tx: Transaction, area: Area) -> None:
        self._tx, self._book, self._area = tx, tx.book, area
        self._width = tx.book.cells(area).Size.Width

    def __enter__(self) -> None:
        self._tx.remember(self._fit_rows, lambda: None)
        if self._book.cells(self._area).getPropertyState("ConditionalFormat").value != "DEFAULT_VALUE":
            record_rules(self._book, self._area.sheet)
        # 7.4 cannot undo formats in columns that were never used. Any change uses the columns up to its own.
        last = self._book.cells(self._area.part(0, self._area.width - 1)).getCellByPosition(0, 0)
        if self._area.right < LAST_COLUMN:
            record_formats(last)
        elif not last.Formula:  # A format there would only go into the pattern for unused columns.
            unrecorded(self._book.document, lambda: last.setFormula(""))

    def __exit__(self, *error: object) -> None:
        if self._book.cells(self._area).Size.Width != self._width:  # Wrapped text now needs fewer lines.
            self._fit_rows()
        self._tx.remember(lambda: None, self._fit_rows)

    def _fit_rows(self) -> None:
        """Within a step of several changes, Calc fits the height of the selected rows instead of the changed ones."""
        unrecorded(self._book.document, lambda: self._book.cells(self._area).clearContents(0))
