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
from ..looks import cell_styles
from ..reading import hidden_rows
from ..transaction import Transaction
from ..undo import unrecorded
from ..widths import POINT, Ruler, fit


def columns_of(area: Area) -> Area:
    return replace(area, top=0, bottom=LAST_ROW)


def listed_areas(book: Book, texts: list[str]) -> list[Area]:
    """`C,VAT` arrives as `C:C,VAT:VAT`, since lists are split where the workbook's names are not known."""
    areas = [book.area(text) for text in texts]
    for area in (area for area in areas if len(areas) > 1 and area.whole_columns and area.width == 1):
        name = letters(area.left)
        if len(name) > 1 and any(owner.NamedRanges.hasByName(name) for owner in (book.document, book.sheet(""))):
            raise Refusal(f"{name} is both a defined name and a column. Give {name} or {name}:{name} in its own call.")
    return areas


def lines(book: Book, area: Area) -> Uno:
    """The UNO rows or columns of an area that is whole rows or whole columns."""
    if area.whole_rows == area.whole_columns:
        raise Refusal(
            f"Say whether rows or columns are meant by {area}: "
            f"{area.top + 1}:{area.bottom + 1} or {letters(area.left)}:{letters(area.right)}."
        )
    return book.cells(area).Rows if area.whole_rows else book.cells(area).Columns


def shown_rows(book: Book, area: Area) -> list[Area]:
    """The bands of an area between its hidden rows."""
    edges = [area.top - 1, *(row for stretch in hidden_rows(book, area) for row in stretch), area.bottom + 1]
    return [replace(area, top=a + 1, bottom=b - 1) for a, b in zip(edges[::2], edges[1::2]) if b - a > 1]


def each_hidden_row(book: Book, area: Area) -> Iterator[int]:
    return (row for top, bottom in hidden_rows(book, area) for row in range(top, bottom + 1))


def filtered_rows(book: Book, area: Area) -> Iterator[int]:
    rows = book.sheet(area.sheet).Rows
    return (row for row in each_hidden_row(book, book.clip(area)) if rows.getByIndex(row).IsFiltered)


def renumbering(areas: list[Area], inserted: bool) -> str:
    """Where whole rows or columns stand after an insertion or a deletion at `areas`, which lie on one sheet."""
    rows, count, places = areas[0].whole_rows, 0, []
    if not (rows or areas[0].whole_columns) or any(area.sheet != areas[0].sheet for area in areas):
        return ""
    for area in sorted(areas):
        places.append(area.part(count * rows, count * (not rows), area.height, area.width).local)
        count += area.height if rows else area.width
    last = max(areas)
    first, step = (last.top, last.height) if rows else (last.left, last.width)
    old, new = (first, first + count) if inserted else (first + step, first + step - count)
    moved = f"row {old + 1} is now {new + 1}" if rows else f"column {letters(old)} is now {letters(new)}"
    made = f" The new ones are now {name_ranges(places)}." * (inserted and len(areas) > 1)
    return made + f" The former {moved}." * (old <= (LAST_ROW if rows else LAST_COLUMN))


def size(tx: Transaction, call: Grid, areas: list[Area]) -> str:
    book = tx.book
    for area in areas:
        if area.whole_rows != area.whole_columns and (call.width if area.whole_rows else call.height):
            raise Refusal(f"{area} takes only a `{'height' if area.whole_rows else 'width'}`.")
        if call.width:
            ruler = Ruler(cell_styles(book.document).getByName(looks.DEFAULT_STYLE))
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
    tx.on_redo(partial(unrecorded, book.document, resize))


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
            stretches = runs(row for row in each_hidden_row(book, area) if row not in filtered)
            if stretches and not filtered:  # The undo of each call lays out the whole sheet anew.
                stretches = [(stretches[0][0], stretches[-1][1])]
            for top, bottom in stretches:
                book.cells(replace(area, top=top, bottom=bottom)).Rows.IsVisible = True
    but = f", but for {kept:,} rows that a filter hides. Clear the filter with `table` to see those" if kept else ""
    return f"Showed {name_ranges(areas)}{but}."
