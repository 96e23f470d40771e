"""What the user does with functions, without the agent. All sheets are theirs, whichever they chose for it."""

from __future__ import annotations

from typing import Sequence

from ...interop import Uno
from ...model.calls import Consent
from ...model.formulas.definitions import calls_in
from ...model.tools.function import Function
from .. import guards
from ..book import Book
from ..carrying import Drift
from ..formulas import to_excel
from ..formulas.own_functions import find_function, own_functions
from ..library import book_of
from ..tools import function
from ..transaction import Transaction
from ..undo import one_step
from ..window import Hold
from .callers import callers_in, enter, written_out


def definitions(document: Uno) -> list[Function]:
    book = Book(document)
    return [Function(f.name, list(f.parameters), f"={to_excel(book, f.body)}") for f in own_functions(document)]


def change(document: Uno, call: Function, consents: Sequence[Consent]) -> None:
    book = Book(document, editing=True)
    guards.check_editable(book)
    with Hold(document, 1) as hold, one_step(document, call.label()):
        try:
            function.apply(Transaction(book, consents, hold, Drift(book)), call)
        finally:
            hold.end_step()


def write_out(document: Uno, typed: Sequence[Uno], consents: Sequence[Consent]) -> None:
    """Expand the calls in ranges that were just entered, as a part of that undo step."""
    book, manager = Book(document, editing=True), document.UndoManager

    def has_call(formula: str) -> bool:
        return bool(calls_in(formula, lambda name: find_function(document, name)))

    callers = [found for cells in typed for found in callers_in(book, book.area_of(cells.RangeAddress), has_call)]
    if not callers:
        return
    with Hold(document, 1) as hold:
        tx = Transaction(book, consents, hold, Drift(book))
        formulas = written_out(tx, callers)
        journal = book_of(document.RuntimeUID).journal
        journal.pause()  # It has noted the typing, and would take this for a change of unknown place.
        manager.enterHiddenUndoContext()
        try:
            enter(tx, formulas)
        finally:
            hold.end_step()
            manager.leaveUndoContext()
            journal.resume()
