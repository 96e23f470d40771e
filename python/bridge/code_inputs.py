"""The cells that code gets for an input, and what it should know about them."""

from __future__ import annotations

import hashlib
import marshal
from dataclasses import replace
from typing import Any, Callable

from ..model import limits
from ..model.addresses import Area
from ..model.errors import Refusal
from ..model.packing import pack_band
from ..model.tools.run_code import Source
from ..model.values import Error
from .book import Book
from .guards import merged_labels
from .occupancy import SLICE_CELLS, bounds, filled_blocks, formula_blocks
from .reading import hidden_rows, typed_columns
from .records import table_around
from .subtotals import subtotal_rows
from .tables import table_at, table_range
from .wording import listed, row_spans, rows_named

_ERRORS_NAMED = 5


def locate(book: Book, given: str, header: bool) -> Area:
    """A range without its empty end. Whole columns and a sheet's name mean their table, without title and totals."""
    area = book.source(given)
    is_table = area.whole_columns or book.is_sheet(given)
    if not (is_table and header):
        clipped = book.clip(area)
        blocks = filled_blocks(book, clipped)
        if not blocks:
            raise Refusal(f"The input {area} is empty.")
        filled = bounds(area.sheet, blocks)
        return replace(area, bottom=filled.bottom, right=filled.right if area.whole_rows else clipped.right)
    try:
        table = table_at(book, table_range(book, given))
    except Refusal as refusal:
        raise Refusal(f"{refusal} With header false, code gets all the cells.") from None
    found = table.area
    return replace(found, top=found.top + max(0, table.header_rows - 1), bottom=found.bottom - table.total_rows)


def digest(book: Book, area: Area) -> str:
    """Of the values and of where formulas stand, but not of the place: the user may move the cells as a whole."""
    return _read(book, area, _formulas(book, area), lambda band, data: None)


def _read(book: Book, area: Area, formulas: list[list[int]], take: Callable[[Area, Any], None]) -> str:
    hashed = hashlib.sha256(repr(formulas).encode())
    for band in area.slices(SLICE_CELLS):
        data = book.cells(band).getDataArray()
        hashed.update(marshal.dumps(data, 2))  # Later versions depend on object identity.
        take(band, data)
        book.breathe()
    return hashed.hexdigest()


def _formulas(book: Book, area: Area) -> list[list[int]]:
    blocks = formula_blocks(book, area)
    return [[top - area.top, left - area.left, low - area.top, right - area.left] for top, left, low, right in blocks]


def read_source(book: Book, given: str, area: Area) -> tuple[Source, list[str]]:
    """With remarks, each of which continues "tables[0] ..."."""
    formulas, table = _formulas(book, area), table_around(book, area)
    bands: list[str] = []
    errors: list[tuple[int, int, str]] = []

    def take(band: Area, data: Any) -> None:
        columns = typed_columns(book, band, data)
        bands.append(pack_band(columns))
        for left, column in enumerate(columns) if formulas else ():
            errors.extend((row, left, v.name) for row, v in enumerate(column, band.top - area.top) if type(v) is Error)

    total = table.total and table.total.overlap(area)
    found = _read(book, area, formulas, take)
    source = Source(str(area), found, bands, formulas, str(table.area), total.height if total else 0)
    return source, _remarks(book, given, area, source.totals, errors)


def _remarks(book: Book, given: str, area: Area, totals: int, errors: list[tuple[int, int, str]]) -> list[str]:
    found = [] if book.source(given) == area else [f"is {area}"]
    if totals:
        found.append(f"ends with totals, from row {area.bottom + 2 - totals}: leave them out of sums")
    inner = [row for row in subtotal_rows(book, area) if row <= area.bottom - totals]
    if inner:
        found.append(f"has subtotals, to be left out of sums, in rows {rows_named(inner, limits.HIDDEN_RUNS_NAMED)}")
    found += filter(None, [merged_labels(book, area)])
    hidden = hidden_rows(book, area)
    if hidden:
        count = sum(bottom - top + 1 for top, bottom in hidden)
        found.append(f"includes {count:,} hidden rows: {listed(row_spans(hidden), limits.HIDDEN_RUNS_NAMED)}")
    if errors:
        named = ", ".join(f"{area.part(row, column).local} {name}" for row, column, name in errors[:_ERRORS_NAMED])
        found.append(f"has {len(errors):,} error cells as missing values, which sums skip, such as {named}")
    return found
