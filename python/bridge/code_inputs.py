"""The cells that code gets for an input, and what it should know about them."""

from __future__ import annotations

import hashlib
import marshal
from dataclasses import replace
from typing import Any, Iterable, Iterator

from ..model import limits
from ..model.addresses import Area
from ..model.errors import Refusal
from ..model.packing import pack
from ..model.tools.run_code import Source
from .book import Book
from .occupancy import bounds, filled_blocks
from .reading import FORMULAS, SLICE_CELLS, hidden_rows, typed_columns
from .records import table_around
from .tables import table_at

_ERRORS_NAMED = 5


def locate(book: Book, given: str, header: bool) -> Area:
    """A range without its empty end. Whole columns and a sheet's name mean their table, without title and totals."""
    area = book.area(given)
    clipped = book.clip(area)
    blocks = filled_blocks(book, clipped)
    if not blocks:
        raise Refusal(f"The input {area} is empty.")
    filled = bounds(area.sheet, blocks)
    is_sheet = area == book.used(area.sheet) and given.strip(" '") == area.sheet
    if not (area.whole_columns or is_sheet):
        return replace(area, bottom=filled.bottom, right=filled.right if area.whole_rows else clipped.right)
    if not header:
        return replace(clipped, bottom=filled.bottom)
    try:
        table = table_at(book, area)
    except Refusal as refusal:
        raise Refusal(f"{refusal} With header false, code gets all the cells.") from None
    found = table.area
    return replace(found, top=found.top + max(0, table.header_rows - 1), bottom=found.bottom - table.total_rows)


def digest(book: Book, area: Area) -> str:
    """Of the values and of where formulas stand, but not of the place: the user may move the cells as a whole."""
    return _digest(_formulas(book, area), _bands(book, area))


def _digest(formulas: list[list[int]], bands: Iterable[tuple[Area, Any]]) -> str:
    hashed = hashlib.sha256(repr(formulas).encode())
    for _band, data in bands:
        hashed.update(marshal.dumps(data, 2))  # Later versions depend on object identity.
    return hashed.hexdigest()


def _bands(book: Book, area: Area) -> Iterator[tuple[Area, Any]]:
    for band in area.slices(SLICE_CELLS):
        yield band, book.cells(band).getDataArray()
        book.breathe()


def _formulas(book: Book, area: Area) -> list[list[int]]:
    blocks = filled_blocks(book, area, FORMULAS)
    return [[top - area.top, left - area.left, low - area.top, right - area.left] for top, left, low, right in blocks]


def read_source(book: Book, area: Area) -> Source:
    formulas, bands, table = _formulas(book, area), list(_bands(book, area)), table_around(book, area)
    total = table.total and table.total.overlap(area)
    columns: list[list[Any]] = [[] for _column in range(area.width)]
    for band, data in bands:
        for column, values in zip(columns, typed_columns(book, band, data)):
            column += pack(values)
        book.breathe()
    return Source(str(area), _digest(formulas, bands), columns, formulas, str(table.area), total.height if total else 0)


def remarks(book: Book, given: str, area: Area, source: Source) -> list[str]:
    """Each continues "tables[0] ..."."""
    found = [] if book.area(given) == area else [f"is {area}"]
    if source.totals:
        found.append(f"ends with totals, from row {area.bottom + 2 - source.totals}: leave them out of sums")
    hidden = hidden_rows(book, area)
    if hidden:
        spans = [str(top + 1) + f"-{bottom + 1}" * (bottom > top) for top, bottom in hidden[: limits.HIDDEN_RUNS_NAMED]]
        count = sum(bottom - top + 1 for top, bottom in hidden)
        found.append(f"includes {count:,} hidden rows: {', '.join(spans)}" + " and more" * (len(spans) < len(hidden)))
    errors = [
        (row, column, value[1])
        for top, left, bottom, right in source.formulas
        for column in range(left, right + 1)
        for row, value in enumerate(source.columns[column][top : bottom + 1], top)
        if type(value) is list and value[0] == "error"
    ]
    if errors:
        named = ", ".join(f"{area.part(row, column).local} {name}" for row, column, name in errors[:_ERRORS_NAMED])
        found.append(f"has {len(errors):,} error cells as missing values, which sums skip, such as {named}")
    return found
