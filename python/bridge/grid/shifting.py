"""Making room for rows, columns and cells, and closing the gaps that they leave."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import ContextManager

from ...interop import enum
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.grid import Grid
from .. import guards
from ..book import Book
from ..changed_results import ChangedResults
from ..charts.ranges import plotted_areas
from ..effects import took_effect
from ..named_tables import check_headings_stay, drop_totals
from ..occupancy import filled_areas
from ..pivots.catalog import all_pivots
from ..recording import clear, record_rules_in
from ..relocation import Relocation, prepare_shift
from ..transaction import Transaction
from .lines import filtered_rows, lines
from .new_rows import welcome
from .totals import short_totals

_VERTICAL = ("down", "up")


def insert(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    """Each address is one from before the call."""
    book, made, notes = tx.book, [], []
    with counted_columns(tx, call, areas), Relocation(tx, {area.sheet for area in areas}):
        for area in from_the_end(areas, call.shift):
            make_room(book, area, call.shift)
            made.append(book.cells(area))  # A UNO range follows the later insertions.
        for area in [book.area_of(cells.RangeAddress) for cells in reversed(made)]:
            notes += welcome(tx, area) if is_vertical(area, call.shift) else short_totals(book, area)
    moved = "down" if is_vertical(areas[0], call.shift) else "right"
    each = ", each counted before the others" if len(areas) > 1 else ""
    return " ".join([f"Inserted {name_ranges(areas)}{each}. What was there moved {moved}.", *notes[:5]])


def counted_columns(tx: Transaction, call: Grid, areas: list[Area]) -> ContextManager[None]:
    """A lookup that counts columns finds another once some come or go."""
    return nullcontext() if is_vertical(areas[0], call.shift) else ChangedResults(tx)


def make_room(book: Book, area: Area, shift: str | None) -> None:
    strip = _strip(book, area, shift)
    vertical = is_vertical(area, shift)
    if vertical:
        edge = replace(strip, top=LAST_ROW - area.height + 1)
    else:
        edge = replace(strip, left=LAST_COLUMN - area.width + 1)
    if filled_areas(book, edge):
        raise Refusal(f"Inserting {area} would push the content of {edge.local} off the sheet.")
    mode = "ROWS" if area.whole_rows else "COLUMNS" if area.whole_columns else "DOWN" if vertical else "RIGHT"
    _shift(book, "insertCells", area, strip, enum("sheet.CellInsertMode", mode))


def close_gap(book: Book, area: Area, shift: str | None) -> None:
    strip = _strip(book, area, shift)
    guards.check_pivots(book, area)
    check_headings_stay(book, area)
    for plotted in filter(area.contains, plotted_areas(book.document)):
        raise Refusal(f"A chart plots {plotted}, and would show other cells instead. Change or remove the chart first.")
    drop_totals(book, area)
    vertical = is_vertical(area, shift)
    if not (vertical or area.whole_columns):  # Where no cell takes their place, Calc would not recalculate.
        record_rules_in(book, [area])
        clear(book.cells(area))
    mode = "ROWS" if area.whole_rows else "COLUMNS" if area.whole_columns else "UP" if vertical else "LEFT"
    _shift(book, "removeRange", area, strip, enum("sheet.CellDeleteMode", mode))


def is_vertical(area: Area, shift: str | None) -> bool:
    return area.whole_rows or (not area.whole_columns and shift in _VERTICAL)


def from_the_end(areas: list[Area], shift: str | None) -> list[Area]:
    """In an order in which no change moves the ranges that are still to come."""
    if len({(area.whole_rows, area.whole_columns) for area in areas}) > 1:
        raise Refusal("Give only rows, only columns or only blocks of cells in one call.")
    first = areas[0]
    if not (shift or first.whole_rows or first.whole_columns):
        raise Refusal(
            f"{first} is a block of cells. Give whole rows ({first.top + 1}:{first.bottom + 1}) or columns, "
            "or `shift` to move only its neighbours. To empty cells, use `write`."
        )
    return sorted(areas, key=lambda area: area.top if is_vertical(area, shift) else area.left, reverse=True)


def _strip(book: Book, area: Area, shift: str | None) -> Area:
    """All that moves. A block of cells must not tear apart what lies across the strip's edge."""
    strip = replace(area, bottom=LAST_ROW) if is_vertical(area, shift) else replace(area, right=LAST_COLUMN)
    if area.whole_rows and area.whole_columns:
        lines(book, area)
    if area.whole_rows or area.whole_columns:
        return strip
    guards.check_pivots(book, strip)
    for merged in guards.merges(book, book.clip(strip)):
        if not strip.contains(merged):
            raise Refusal(
                f"Shifting the cells at {area} would cut the merged cells {merged.local}. Unmerge them first."
            )
    for used in _plotted_and_pivoted(book):
        shared = strip.overlap(used)
        if shared and (shared.width < used.width if is_vertical(area, shift) else shared.height < used.height):
            raise Refusal(
                f"Shifting the cells at {area} would tear {used}, a chart's or pivot's data. Shift all of it."
            )
    if is_vertical(area, shift) and next(filtered_rows(book, strip), None) is not None:
        raise Refusal(f"The cells below {area} would move in and out of filtered rows. Clear the filter first.")
    return strip


def _plotted_and_pivoted(book: Book) -> list[Area]:
    """Calc cuts such a range when a part of it moves, and undo does not mend it."""
    charts = (chart for sheet in book.document.Sheets for chart in sheet.Charts)
    return [*(book.area_of(address) for chart in charts for address in chart.Ranges), *pivot_sources(book)]


def pivot_sources(book: Book) -> list[Area]:
    return [found.stored_source for found in all_pivots(book) if found.stored_source]


def _shift(book: Book, method: str, area: Area, strip: Area, mode: object) -> None:
    prepare_shift(book, area, strip)
    cells = book.cells(area)
    if took_effect(book, partial(getattr(cells.Spreadsheet, method), cells.RangeAddress, mode)):
        return
    guards.check_arrays(book, area)
    guards.check_arrays(book, strip)
    guards.check_pivots(book, area)
    raise Refusal(f"LibreOffice declined to shift the cells at {area}: it would cut a pivot table or merged cells.")
