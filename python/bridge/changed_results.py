"""Results that a change of layout has altered, such as those of a VLOOKUP that counts columns."""

from __future__ import annotations

from typing import Iterator, Sequence, Tuple, Union

from ..model.addresses import Area
from .book import Book
from .flags import FORMULAS
from .occupancy import content_areas
from .transaction import Transaction

_PLACES_NAMED = 5

Result = Tuple[Area, int, int, Union[float, str]]
"""A block of formulas, a row and a column in it, and what the formula there gives."""


class ChangedResults:
    """A context that adds a remark to the receipt. Cells move meanwhile, so a result counts if none had it before."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx

    def __enter__(self) -> None:
        self._before = {result for _block, _row, _column, result in _results(self._tx.book)}

    def __exit__(self, error: object, *_: object) -> None:
        book = self._tx.book
        if error is not None or not self._before:
            return
        book.catch_up()
        fresh = [found for found in _results(book) if found[3] not in self._before]
        known = set(map(_rounded, self._before)) if fresh else set()
        fresh = [found for found in fresh if _rounded(found[3]) not in known]
        _remark(self._tx, fresh)


class ChangedInPlace:
    """As `ChangedResults`, while only sheets come, go or move. That changes totals such as SUM(Jan:Mar!B2)."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx

    def __enter__(self) -> None:
        book = self._tx.book
        self._before = [(block, book.cells(block).getDataArray()) for block in _blocks(book)]

    def __exit__(self, error: object, *_: object) -> None:
        book = self._tx.book
        if error is not None:
            return
        book.catch_up()
        left = (each for each in self._before if book.document.Sheets.hasByName(each[0].sheet))
        _remark(self._tx, [found for block, old in left for found in _differing(book, block, old)])


def _differing(book: Book, block: Area, old: Sequence[Sequence[float | str | None]]) -> Iterator[Result]:
    for row, (former, results) in enumerate(zip(old, book.cells(block).getDataArray())):
        for left, (was, now) in enumerate(zip(former, results)) if former != results else ():
            if was is not None and now is not None and _rounded(was) != _rounded(now):
                yield block, row, left, now


def _remark(tx: Transaction, changed: list[Result]) -> None:
    if changed:
        places = ", ".join(str(block.part(row, column)) for block, row, column, _ in changed[:_PLACES_NAMED])
        tx.remarks.append(f"Formulas that now give another result ({len(changed):,}): {places}.")


def _blocks(book: Book) -> Iterator[Area]:
    for sheet in book.sheet_names():
        yield from content_areas(book, book.used(sheet), FORMULAS)


def _results(book: Book) -> Iterator[Result]:
    """Without the errors, which every receipt reports."""
    for block in _blocks(book):
        for row, results in enumerate(book.cells(block).getDataArray()):
            yield from ((block, row, left, each) for left, each in enumerate(results) if each is not None)


def _rounded(result: float | str) -> str:
    """A sum in another order may differ in its last digits."""
    return f"{result:.12g}" if isinstance(result, float) else result
