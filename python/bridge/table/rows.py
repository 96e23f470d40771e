"""Which records go. They count from 0 in the table's body."""

from __future__ import annotations

from dataclasses import replace
from typing import Sequence

from ...model.addresses import Area
from ...model.tidying import trimmed
from ...model.values import Value
from ..book import Book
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


def empty_records(book: Book, body: Area) -> list[int]:
    """A comment counts as content."""
    filled = {row for row, _ in commented(book, body)}
    filled.update(*(range(top, bottom + 1) for top, _, bottom, _ in filled_blocks(book, body)))
    return [row - body.top for row in range(body.top, body.bottom + 1) if row not in filled]
