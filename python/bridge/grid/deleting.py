"""Deleting rows, columns and cells."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.grid import Grid
from .. import records
from ..book import Book
from ..relocation import Relocation, keep_merged_labels
from ..transaction import Transaction
from .lines import filtered_rows, shown_rows
from .shifting import close_gap, counted_columns, from_the_end, is_vertical

_FEW_BANDS = 20


def delete(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book, areas = tx.book, doomed(tx.book, call, areas)
    used = replace(book.used(areas[0].sheet), top=0, left=0)
    bands = [area for area in areas if area.whole_rows and area.overlap(used) and area.bottom <= used.bottom]
    scattered = set(bands if len(bands) > _FEW_BANDS else ())
    leaving = [area for area in areas if area not in scattered]
    with counted_columns(tx, call, areas), Relocation(tx, {area.sheet for area in areas}, leaving):
        keep_merged_labels(book, leaving)
        for area in from_the_end(areas, call.shift):
            if area not in scattered:
                close_gap(book, area, call.shift)
    if scattered:
        body = replace(used, top=max(0, bands[0].top - 1))
        records.delete(tx, body, (row - body.top for band in bands for row in range(band.top, band.bottom + 1)))
    count = f" ({sum(area.height for area in areas):,} rows)" if len(areas) > 1 and areas[0].whole_rows else ""
    moved = "up" if is_vertical(areas[0], call.shift) else "left"
    return f"Deleted {name_ranges(areas)}{count}. What came after moved {moved}."


def doomed(book: Book, call: Grid, areas: list[Area]) -> list[Area]:
    """What a `delete` takes, with rows or columns that are named twice or lie side by side joined."""
    from_the_end(areas, call.shift)
    for area in areas:
        if area.whole_rows and area.height > 1 and not call.overwrite and shown_rows(book, area):
            row = next(filtered_rows(book, area), None)
            if row is not None:
                raise Refusal(
                    f"{area} holds rows that a filter hides, such as {row + 1}, among rows that show. "
                    "List the rows that you mean, or set overwrite to delete both kinds."
                )
    joined: list[Area] = []
    for area in sorted(areas):
        last = joined[-1] if joined and joined[-1].sheet == area.sheet else None
        if last and area.whole_rows and area.top <= last.bottom + 1:
            joined[-1] = replace(last, bottom=max(last.bottom, area.bottom))
        elif last and area.whole_columns and area.left <= last.right + 1:
            joined[-1] = replace(last, right=max(last.right, area.right))
        elif not area.whole_rows and any(map(area.overlap, joined)):
            raise Refusal(f"{area} overlaps another of the ranges. Name each cell once.")
        else:
            joined.append(area)
    return joined
