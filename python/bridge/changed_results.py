"""Results that a change of layout has altered, such as those of a VLOOKUP that counts columns."""

from __future__ import annotations

from typing import Iterator

from ..model.addresses import Area
from .book import Book
from .occupancy import filled_blocks
from .reading import FORMULAS
from .transaction import Transaction

_PLACES_NAMED = 5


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
        if not book.document.isAutomaticCalculationEnabled():
            book.document.calculate()
        fresh = [found for found in _results(book) if found[3] not in self._before]
        known = set(map(_rounded, self._before)) if fresh else set()
        fresh = [found for found in fresh if _rounded(found[3]) not in known]
        if fresh:
            places = ", ".join(str(block.part(row, column)) for block, row, column, _ in fresh[:_PLACES_NAMED])
            self._tx.remarks.append(f"Formulas that now give another result ({len(fresh):,}): {places}.")


def _results(book: Book) -> Iterator[tuple[Area, int, int, float | str]]:
    """Without the errors, which every receipt reports."""
    for sheet in book.sheet_names():
        for block in (Area(sheet, *found) for found in filled_blocks(book, book.used(sheet), FORMULAS)):
            for row, results in enumerate(book.cells(block).getDataArray()):
                yield from ((block, row, left, each) for left, each in enumerate(results) if each is not None)


def _rounded(result: float | str) -> str:
    """A sum in another order may differ in its last digits."""
    return f"{result:.12g}" if isinstance(result, float) else result
