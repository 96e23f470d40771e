"""Which records go, and in what order the others stand. Records count from 0 in the table's body."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from datetime import date, time
from typing import Any, Sequence

from ...model.addresses import Area
from ...model.tidying import trimmed
from ...model.values import Value
from ..book import Book
from ..dates import Calendar
from ..occupancy import filled_blocks
from ..reading import read_values
from ..writing.blocks import commented


def _column(book: Book, body: Area, column: int) -> list[Value]:
    return [value for (value,) in read_values(book, replace(body, left=column, right=column))]


def sorted_order(book: Book, body: Area, keys: Sequence[tuple[int, bool]]) -> list[int]:
    """By (column, descending). As in Calc: numbers, then text in any case, then errors; blanks always last."""
    order, calendar = list(range(body.height)), Calendar(book.document)

    def rank(value: Value) -> tuple[int, Any]:
        if isinstance(value, str):
            folded = unicodedata.normalize("NFKD", value.casefold())
            return 1, (folded if folded.isascii() else "".join(c for c in folded if not _is_accent(c)), folded)
        if isinstance(value, (date, time)):
            return 0, calendar.serial(value)
        return (0, value) if isinstance(value, (bool, float)) else (2, 0)

    for column, descending in reversed(keys):
        values = _column(book, body, column)
        ranks: dict[Value, tuple[int, Any]] = {value: rank(value) for value in set(values) if value is not None}
        ranks[None] = (-1 if descending else 3, 0)
        order.sort(key=[ranks[value] for value in values].__getitem__, reverse=descending)
    return order


def _is_accent(letter: str) -> bool:
    return "\u0300" <= letter <= "\u036f" and letter != "\u0306"  # The breve makes й a letter of its own.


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
