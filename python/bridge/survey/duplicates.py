"""The rows of a table that repeat an earlier one, in all columns or in some, whatever their case and spacing."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tidying import folded
from ..book import Book
from ..occupancy import SLICE_CELLS
from ..reading import paced
from ..tables import Table


@dataclass
class Repeat:
    first: Area
    rows: list[int] = field(default_factory=list)
    inexact: bool = False


def keyed(tables: list[Table], key: str) -> list[Table]:
    """The tables that have the key's columns. If none has, the first, whose refusal will list its columns."""
    kept = []
    for table in tables:
        with suppress(Refusal):
            _offsets(table, key)
            kept.append(table)
    return kept or tables[:1]


def repeats(book: Book, table: Table, key: str) -> list[Repeat]:
    """`key` names columns, with commas between them. Empty means all."""
    offsets = _offsets(table, key)
    firsts: dict[tuple[object, ...], tuple[int, tuple[object, ...]]] = {}
    found: dict[int, Repeat] = {}
    for band in table.body.slices(SLICE_CELLS) if table.body else ():
        for row, values in paced(book, enumerate(book.cells(band).getDataArray(), band.top)):
            record = tuple([values[offset] for offset in offsets])
            plain = tuple([folded(value) if type(value) is str else value for value in record])
            first, original = firsts.setdefault(plain, (row, record))
            if first != row and plain.count("") < len(plain):
                repeat = found.setdefault(first, Repeat(replace(table.area, top=first, bottom=first)))
                repeat.rows.append(row)
                repeat.inexact |= record != original
    return [found[first] for first in sorted(found)]


def _offsets(table: Table, key: str) -> list[int]:
    if not key:
        return list(range(table.area.width))
    return [table.column(name) - table.area.left for name in ([key] if key in table.headers else key.split(","))]
