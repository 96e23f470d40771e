"""Which records go, and whether they may change places. They count from 0 in the table's body."""

from __future__ import annotations

from dataclasses import replace
from typing import Sequence

from ...model.addresses import Area, letters
from ...model.errors import Refusal
from ...model.tidying import trimmed
from ...model.values import Value
from ..book import Book
from ..headings import is_word
from ..occupancy import filled_blocks
from ..reading import read_values
from ..subtotals import subtotal_rows, typed_subtotals
from ..writing.blocks import commented

_LAYOUT_ROWS = 200


def _column(book: Book, body: Area, column: int) -> list[Value]:
    return [value for (value,) in read_values(book, replace(body, left=column, right=column))]


def duplicates(book: Book, body: Area, columns: Sequence[int]) -> tuple[list[int], int]:
    """The records that repeat an earlier one exactly, and how many more do but for case and spaces."""
    first: dict[tuple[Value, ...], int] = {}
    subtotals = {row - body.top for row in subtotal_rows(book, body)}
    repeats = [
        record
        for record, key in enumerate(zip(*(_column(book, body, column) for column in columns)))
        if key.count(None) < len(key) and record not in subtotals and first.setdefault(key, record) != record
    ]
    loose = {value: trimmed(value).casefold() for value in {v for key in first for v in key} if isinstance(value, str)}
    return repeats, len(first) - len({tuple(map(loose.get, key, key)) for key in first})  # type: ignore[arg-type]


def check_sortable(book: Book, body: Area, *, overwrite: bool) -> None:
    """Refuse rows whose meaning depends on their place, though no formula says so."""
    opening = f"The records of {body} cannot be reordered"
    for row in typed_subtotals(book, body):
        raise Refusal(
            f"{opening}: row {row + 1} is a subtotal of those above it. Sort each range between subtotals, or use "
            "`run_code` if it is a record like the others."
        )
    head = book.cells(body.part(0, 0, min(body.height, _LAYOUT_ROWS), body.width)).getDataArray()
    records = [record for record in head if any(value != "" for value in record)]
    if overwrite or body.width == 1 or not (records and is_word(records[0][0])):
        return
    labels = [record[0] for record in records if record[0] != ""]
    are_alone = [record.count("") == body.width - 1 and is_word(record[0]) for record in records]
    if 1 < len(labels) == len(set(labels)) and len(labels) * 3 <= len(records) * 2 and all(map(is_word, labels)):
        cause = f"column {letters(body.left)} names each group only in its first row. Fill in the labels first"
    elif are_alone[0] and 1 < sum(are_alone) <= len(records) // 3 and not any(map(min, are_alone, are_alone[1:])):
        cause = f"rows such as {records[0][0]!r:.40} head sections. Sort the range of each section"
    else:
        return
    raise Refusal(f"{opening}: {cause}, or set overwrite if that is not so.")


def empty_records(book: Book, body: Area) -> list[int]:
    """A comment counts as content."""
    filled = {row for row, _ in commented(book, body)}
    filled.update(*(range(top, bottom + 1) for top, _, bottom, _ in filled_blocks(book, body)))
    return [row - body.top for row in range(body.top, body.bottom + 1) if row not in filled]
