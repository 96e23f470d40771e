"""Whole rows and columns: their size and visibility."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Iterator

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area, letters, runs
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.grid import Grid
from .. import looks
from ..book import Book
from ..transaction import Transaction
from ..undo import unrecorded
from ..widths import POINT, Ruler, fit


def rows_of(area: Area) -> Area:
    return replace(area, left=0, right=LAST_COLUMN)


def columns_of(area: Area) -> Area:
    return replace(area, top=0, bottom=LAST_ROW)


def lines(book: Book, area: Area) -> Uno:
    """The UNO rows or columns of an area that is whole rows or whole columns."""
    if area.whole_rows == area.whole_columns:
        raise Refusal(
            f"Say whether rows or columns are meant by {area}: "
            f"{area.top + 1}:{area.bottom + 1} or {letters(area.left)}:{letters(area.right)}."
        )
    return book.cells(area).Rows if area.whole_rows else book.cells(area).Columns


def shown_rows(book: Book, area: Area) -> list[Area]:
    """The bands of an area that are not hidden rows."""
    rows = rows_of(area)
    blocks = book.areas_in(rows, book.cells(rows).queryVisibleCells())
    return [replace(area, top=top, bottom=bottom) for top, bottom in sorted({(b.top, b.bottom) for b in blocks})]


def hidden_rows(book: Book, area: Area) -> Iterator[int]:
    top = area.top
    for band in shown_rows(book, area):
        yield from range(top, band.top)
        top = band.bottom + 1
    yield from range(top, area.bottom + 1)


def filtered_rows(book: Book, area: Area) -> Iterator[int]:
    rows = book.sheet(area.sheet).Rows
    return (row for row in hidden_rows(book, book.clip(area)) if rows.getByIndex(row).IsFiltered)


def size(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book = tx.book
    for area in areas:
        if (area.whole_rows and call.height is None) or (area.whole_columns and call.width is None):
            wanted = "height" if call.width else "width"
            if area.whole_rows != area.whole_columns:
                raise Refusal(f"{area} takes a `{wanted}`.")
        if call.width:
            ruler = Ruler(looks.styles(book).getByName(looks.DEFAULT_STYLE))
            book.cells(area).Columns.Width = round(ruler.digits(call.width))
        if call.height:
            set_height(tx, area, round(call.height * POINT))
    return f"Resized {name_ranges(areas)}."


def set_height(tx: Transaction, area: Area, height: int) -> None:
    book = tx.book

    def resize() -> None:
        book.cells(area).Rows.Height = height

    resize()
    # Calc's redo gives the rows their optimal height.
    tx.remember(lambda: None, partial(unrecorded, book.document, resize))


def autofit(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book = tx.book
    for area in areas:
        if area.whole_columns or not area.whole_rows:
            fit(book, area, text=True, narrow=True)
        for band in shown_rows(book, book.clip(area)) if area.whole_rows else ():
            book.cells(band).Rows.OptimalHeight = True
    what = "heights" if areas[0].whole_rows and not areas[0].whole_columns else "widths"
    return f"Fitted the {what} of {name_ranges(areas)}."


def hide(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    for area in areas:
        lines(tx.book, area).IsVisible = False
    return f"Hid {name_ranges(areas)}."


def show(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    """Of any other range than rows or columns, both are shown."""
    book, kept = tx.book, 0
    for area in areas:
        if area.whole_columns or not area.whole_rows:
            book.cells(area).Columns.IsVisible = True
        if area.whole_rows or not area.whole_columns:
            filtered = set(filtered_rows(book, area))
            kept += len(filtered)
            for top, bottom in runs(row for row in hidden_rows(book, area) if row not in filtered):
                book.cells(replace(area, top=top, bottom=bottom)).Rows.IsVisible = True
    but = f", but for {kept:,} rows that a filter hides. Clear the filter with `table` to see those" if kept else ""
    return f"Showed {name_ranges(areas)}{but}."
