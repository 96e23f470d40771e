"""Formulas that stand in cells, entered again with another text. They may be the user's, and are never translated."""

from __future__ import annotations

from typing import Callable, Iterator, NamedTuple

from ...model.addresses import Area
from ..book import Book
from ..formulas import Translation
from ..survey.formula_runs import runs_in
from ..transaction import Transaction
from .blocks import empty
from .entry import Entry
from .formats import Formats


class Standing(NamedTuple):
    """Like formulas, or with `whole` one array formula. `text` is the first cell's, in Calc's syntax."""

    area: Area
    text: str
    whole: bool


def standing_in(book: Book, area: Area, wanted: Callable[[str], object]) -> Iterator[Standing]:
    arrays = set()
    for run in (run for run in runs_in(book, area) if wanted(run.text)):
        if not run.text.startswith("{"):
            yield Standing(run.area, run.text, False)
            continue
        array = None
        for cell in run.area.cells():
            if array and array.contains(cell):
                continue
            array = book.array_at(cell)
            if array not in arrays:
                arrays.add(array)
                yield Standing(array, book.cell(array).Formula[1:-1], True)


def rewrite(tx: Transaction, formulas: Standing, *, array: bool = False) -> None:
    """The caller has claimed the cells. With `array`, each becomes an array formula of one cell."""
    area, text, whole = formulas
    with Formats(tx, area) as formats:
        entry = Entry(tx, area, formats)
        entry.add_translated(area, "Its formula", Translation(text, array, False, False, frozenset(), ()), whole=whole)
        empty(tx, area)
        entry.enter()
