"""Which records go. They count from 0 in the table's body."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Sequence

from ...model.addresses import Area
from ...model.tidying import trimmed
from ...model.values import Value
from ..book import Book
from ..headings import is_total_word, total_labels
from ..occupancy import filled_blocks
from ..reading import read_values
from ..writing.blocks import commented


def _column(book: Book, body: Area, column: int) -> list[Value]:
    return [value for (value,) in read_values(book, replace(body, left=column, right=column))]


def duplicates(book: Book, body: Area, columns: Sequence[int]) -> tuple[list[int], int]:
    """The records that repeat an earlier one exactly, and how many more do but for case and spaces."""
    first: dict[tuple[Value, ...], int] = {}
    repeats = [
        record
        for record, key in enumerate(zip(*(_column(book, body, column) for column in columns)))
        if key.count(None) < len(key) and first.setdefault(key, record) != record
    ]
    loose = {value: trimmed(value).casefold() for value in {v for key in first for v in key} if isinstance(value, str)}
    return repeats, len(first) - len({tuple(map(loose.get, key, key)) for key in first})  # type: ignore[arg-type]


def typed_subtotal(records: Sequence[Sequence[Value]]) -> int | None:
    """The first of the records that is labelled as a total, and has the sum of those above it."""
    labels = set(total_labels({value for record in records for value in record if isinstance(value, str)}))
    sums = [0.0] * len(records[0])
    for number, record in enumerate(records) if labels else ():
        figures = [(column, value) for column, value in enumerate(record) if isinstance(value, float) and value]
        is_labelled = not labels.isdisjoint(record) and (number > 1 or any(map(is_total_word, record)))
        if is_labelled and any(math.isclose(figure, sums[column]) for column, figure in figures):
            return number
        for column, figure in figures:
            sums[column] += figure
    return None


def empty_records(book: Book, body: Area) -> list[int]:
    """A comment counts as content."""
    filled = {row for row, _ in commented(book, body)}
    filled.update(*(range(top, bottom + 1) for top, _, bottom, _ in filled_blocks(book, body)))
    return [row - body.top for row in range(body.top, body.bottom + 1) if row not in filled]
