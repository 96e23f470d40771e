"""The outline of rows and columns."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...interop import enum
from ...model.addresses import LAST_ROW, Area, runs
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.grid import Grid
from ..effects import took_effect
from ..transaction import Transaction
from .lines import filtered_rows, lines


def group(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    for area in areas:
        if not _outline(tx, "group", area):
            raise Refusal(f"{area} cannot be grouped: groups nest at most 7 deep, and may not cross each other.")
    return f"Grouped {name_ranges(areas)}."


def ungroup(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    for area in areas:
        if not _outline(tx, "ungroup", area):
            raise Refusal(f"There is no group in {area}.")
    return f"Ungrouped {name_ranges(areas)} by one level."


def _outline(tx: Transaction, method: str, area: Area) -> bool:
    book = tx.book
    lines(book, area)
    filtered = runs(filtered_rows(book, area)) if area.whole_rows else []

    def mark_filtered(state: bool) -> None:
        for top, bottom in filtered:
            book.cells(replace(area, top=top, bottom=bottom)).Rows.IsFiltered = state

    def prepare_redo() -> None:
        """Within a step of several changes, Calc's redo groups what is selected, unless a filter hides part of it."""
        mark_filtered(False)
        book.document.CurrentController.select(book.cells(area if area.whole_rows else replace(area, top=LAST_ROW)))

    def end_redo() -> None:
        mark_filtered(True)
        book.document.CurrentController.select(book.cells(area.part(0, 0)))

    direction = enum("table.TableOrientation", "ROWS" if area.whole_rows else "COLUMNS")
    tx.on_redo(prepare_redo)
    done = took_effect(book, partial(getattr(book.sheet(area.sheet), method), book.cells(area).RangeAddress, direction))
    tx.on_redo(end_redo)
    return done
