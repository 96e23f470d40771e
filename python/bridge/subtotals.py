"""The rows among a table's records that sum up others."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, Iterator, Sequence

from ..model.addresses import Area
from .book import Book
from .headings import is_total_word, is_word, total_labels
from .survey.formula_runs import runs_in, sources

_HEAD_CELLS = 10_000
_MOST_WORDS = 2
"""A row with more texts is a record, one of which happens to read like `Total external`."""


def subtotal_rows(book: Book, body: Area) -> list[int]:
    """By their formulas, or by their labels and figures."""
    return sorted({cell.top for cell in subtotals_in(book, body)}.union(typed_subtotals(book, body)))


def subtotals_in(book: Book, area: Area) -> Iterator[Area]:
    """The cells that draw on several others of their own column in `area`. A running balance draws on one."""
    for run in runs_in(book, area):
        cell, column = run.area.part(0, 0), replace(area, left=run.area.left, right=run.area.left)
        used = sources(run, cell.top, cell.left) if run.area.height == 1 else []
        if len({row for part in map(column.overlap, used) if part for row in (part.top, part.bottom)} - {cell.top}) > 1:
            yield cell


def typed_subtotals(book: Book, body: Area) -> list[int]:
    """The rows that are labelled as a total and have the sum of all above them, or of those since the last such row.

    To read a large table would take longer than to sort it, so one whose first cells have no such label has none.
    """
    found, since, count, blanks = [], [0.0] * body.width, 0, body.width
    whole = list(since)
    for band in body.slices(_HEAD_CELLS):
        records = book.cells(band).getDataArray()
        labels = set(total_labels([value for value in set().union(*records) if type(value) is str]))
        if not labels and band.top == body.top:
            break
        for row, record in enumerate(records, band.top):
            figures = [(column, value) for column, value in enumerate(record) if type(value) is float and value]
            is_sparse = record.count("") > blanks
            is_labelled = not labels.isdisjoint(record) and (
                any(map(is_total_word, record)) or (count + is_sparse > 1 and sum(map(is_word, record)) <= _MOST_WORDS)
            )
            if is_labelled and any(_add_up(figures, sums, rounded=is_sparse) for sums in (since, whole)):
                found.append(row)
                since = [0.0] * body.width
                continue
            count, blanks = count + bool(figures), record.count("") if figures else blanks
            for column, figure in figures:
                since[column] += figure
                whole[column] += figure
        book.breathe()
    return found


def _add_up(figures: Sequence[tuple[int, Any]], sums: list[float], *, rounded: bool) -> bool:
    """A row that leaves out what the records have may be `rounded` too, and still be no record."""
    return any(math.isclose(figure, sums[column], abs_tol=rounded) for column, figure in figures)
