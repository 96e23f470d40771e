"""Merged cells. Calc would keep the covered cells' content unseen, and go on adding it up."""

from __future__ import annotations

from functools import partial

from ...model.addresses import Area, cell_at
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.grid import Grid
from ...model.values import show
from .. import guards
from ..book import Book
from ..effects import took_effect
from ..look_undo import Restyling
from ..occupancy import filled_areas
from ..reading import read_values
from ..recording import clear
from ..transaction import Transaction
from ..writing.blocks import commented


def covered(area: Area) -> list[Area]:
    """All of an area but its first cell."""
    beside = [area.part(0, 1, 1, area.width - 1)] if area.width > 1 else []
    return beside + ([area.part(1, 0, area.height - 1, area.width)] if area.height > 1 else [])


def check_merge(book: Book, area: Area, overwrite: bool) -> None:
    if area.size == 1 or area.whole_rows or area.whole_columns:
        raise Refusal(f"{area} cannot be merged. Give a block of cells, such as A1:F1.")
    guards.check_size(area, area.size)
    for other in guards.merges(book, area):
        if not area.contains(other):
            raise Refusal(f"{area} cuts the merged cells {other.local}. Unmerge them first.")
    guards.check_arrays(book, area)
    guards.check_pivots(book, area)
    noted = sorted(place for part in covered(area) for place in commented(book, part))
    if noted:  # Undo of the merge would not bring it back.
        cell = cell_at(area.sheet, *noted[0])
        raise Refusal(f"Merging {area} would lose the comment on {cell.local}. Ask the user to move it first.")
    filled = [block for part in covered(area) for block in filled_areas(book, part)]
    if filled and not overwrite:
        first = min(filled).part(0, 0)
        raise Refusal(
            f"Merging {area} keeps only {area.part(0, 0).local}, and would lose {sum(b.size for b in filled):,} filled "
            f"cells, such as {first.local} = {show(read_values(book, first)[0][0])!r:.60}. "
            "Set overwrite to delete them, or join the texts first."
        )


def merge(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book = tx.book
    for area in areas:
        check_merge(book, area, call.overwrite)
        with Restyling(tx, area):
            for other in guards.merges(book, area):
                book.cells(other).merge(False)
            for part in covered(area):
                if filled_areas(book, part):
                    clear(tx.claim(part, overwrite=True))
            if not took_effect(book, partial(book.cells(area).merge, True)):
                raise Refusal(f"LibreOffice declined to merge {area}.")
    return f"Merged {name_ranges(areas)}."


def unmerge(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    found = sorted({merged for area in areas for merged in guards.merges(tx.book, area)})
    for merged in found:
        tx.book.cells(merged).merge(False)
    if not found:
        return f"Nothing to do: {name_ranges(areas)} has no merged cells."
    return f"Unmerged {name_ranges(found)}. Each value is in the first of its cells."
