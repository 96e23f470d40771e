"""A pivot table on its sheet: put there without harm to other content, refreshed, and made easy to read."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Callable, Iterable, Sequence

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area, cell_at
from ...model.errors import Refusal
from .. import guards
from ..book import Book
from ..effects import took_effect
from ..figures import plain_code
from ..flags import COMMENTS, CONTENT
from ..looks import BOLD, look_of, paint, together
from ..number_formats import format_key, is_general
from ..occupancy import filled_blocks
from ..recording import clear, record_cells, record_rules
from ..transaction import Transaction
from ..undo import never_recorded
from ..widths import Ruler, fit
from .catalog import Found, all_pivots, pivots_on
from .design import Design
from .fields import keep_only, kept_items, placed_fields
from .sources import unshared
from .xlsx import check_kept

_HEADER = {"CellBackColor": 0xDDEBF7, "CharWeight": BOLD, "CharColor": 0x1F3864}
_GROWTH_COLUMNS = 200
_BUTTON = 600
"""The width of the button in a field's heading."""


def insert(tx: Transaction, name: str, corner: Area, design: Design, *, overwrite: bool) -> Found:
    book, found = tx.book, Found(tx.book, corner.sheet, name)
    tables = book.sheet(corner.sheet).DataPilotTables
    check = _watch(found, corner, None, overwrite)
    guards.check_arrays(book, corner)
    if not took_effect(book, partial(tables.insertNewByName, name, book.corner(corner), design.descriptor)):
        _discard(found)
        raise Refusal(f"A pivot at {corner} would cut an array formula, or not fit. Choose another `target`.")
    check(found.source)
    design.filter_groups(found.table)
    _finish(tx, found)
    design.check_years(found)
    check_kept(found)
    return found


def _discard(found: Found) -> None:
    """Calc keeps a pivot that it has declined, with no undo. Removing it empties its first cell."""
    tables = found.book.sheet(found.sheet).DataPilotTables
    if tables.hasByName(found.name):
        _record(found)
        with never_recorded(found.book.document):
            tables.removeByName(found.name)


def refresh(tx: Transaction, found: Found, source: Area, *, overwrite: bool) -> None:
    """Read the source again, and keep every setting. Calc's own refresh has no undo and overwrites what is near."""
    book, table = tx.book, found.table
    before = found.area
    check = _watch(found, before, before, overwrite)
    kept = {name: kept_items(field) for name, field in placed_fields(table).items()}
    _record(found, source.height)
    # Undo restores the settings that a pivot has after a change, so the first change must be none.
    _redraw(table)
    # A source that no pivot has is read afresh. The second step gives up the empty edge that this may take.
    for _step in range(2):
        fresh = unshared(book, source)
        table.SourceRange = book.cells(fresh).RangeAddress
        check(source)
        if fresh == source:
            break
    # Calc notes what a filter hides, and would let new items through.
    for name, items in kept.items():
        if items:
            keep_only(placed_fields(table)[name], items)
    _finish(tx, found)


def keep_sources(tx: Transaction, doomed: Sequence[Area], reached: Callable[[Iterable[object]], bool]) -> None:
    """Before cells go from their place. That undo does not give a source them back, but a pivot's own undo does.

    A source changes once `any` or `all` of its two corners are `reached`.
    """
    book = tx.book
    for found in all_pivots(book):
        source = found.stored_source
        corners = [source.part(0, 0), source.part(source.height - 1, source.width - 1)] if source else []
        if not (corners and any(reached(map(area.overlap, corners)) for area in doomed)):
            continue
        area = found.area
        cells, is_protected = book.cells(area), book.document.Sheets.getByName(found.sheet).isProtected()
        shown = cells.getDataArray()
        looks = [(book.areas_in(area, alike), look_of(alike)) for alike in cells.getUniqueCellFormatRanges()]
        if not is_protected:
            _record(found)
            _redraw(found.table)
        if is_protected or found.area != area or cells.getDataArray() != shown:
            raise Refusal(
                f"This takes the edge of {source}, the source of a pivot that is protected or out of date, and undo "
                "could not give it back. Refresh or remove that pivot first."
            )
        for blocks, look in looks:
            paint(together(book, blocks), look)


def erase(tx: Transaction, found: Found) -> None:
    _record(found)
    tx.book.sheet(found.sheet).DataPilotTables.removeByName(found.name)


def _record(found: Found, rows: int = 0) -> None:
    """Undo in newer versions computes the pivot anew: from today's data, unformatted, and leaving cells behind.

    It may grow by so many `rows`.
    """
    book, area = found.book, found.area
    record_rules(book, area.sheet)
    for columns in (_GROWTH_COLUMNS, 0) if rows else (0,):
        bottom, right = min(area.bottom + rows, LAST_ROW), min(area.right + columns, LAST_COLUMN)
        if record_cells(book, replace(area, bottom=bottom, right=right)):
            return
    record_cells(book, area)


def _redraw(table: Uno) -> None:
    table.ShowFilterButton = table.ShowFilterButton


def _watch(found: Found, corner: Area, own: Area | None, overwrite: bool) -> Callable[[Area], None]:
    """Note what a pivot might run into, since its size is known only once it stands. Gives the check for then."""
    book = found.book
    reach = replace(corner, bottom=LAST_ROW, right=LAST_COLUMN)
    blocks = filled_blocks(book, book.clip(reach), CONTENT | COMMENTS)
    merges = [] if overwrite else guards.merges(book, reach)
    others = {other.name: other.area for other in pivots_on(book, found.sheet) if other != found}

    def check(source: Area) -> None:
        area = found.needed
        opening = f"The pivot needs {area}, which"
        guards.check_size(area, area.size)
        if area.overlap(source):
            raise Refusal(f"{opening} overlaps its source. Choose another `target`.")
        for name, other in others.items():
            if area.overlap(other):
                raise Refusal(f"{opening} overlaps the pivot {name!r} at {other.local}. Choose another `target`.")
        if merge := next(filter(area.overlap, merges), None):
            raise Refusal(f"{opening} has the merged cells {merge.local}. Choose another `target`, or set overwrite.")
        met = (area.overlap(Area(area.sheet, *block)) for block in blocks)
        hit = next((part for part in met if part and not (own and own.contains(part))), None)
        if hit and not overwrite:
            raise Refusal(f"{opening} holds data in {hit.local}. Choose another `target`, or set overwrite.")

    return check


def _finish(tx: Transaction, found: Found) -> None:
    book, area = tx.book, found.needed
    if found.area != area:  # Newer versions show an error where content is in the way.
        clear(book.cells(area))
        _redraw(found.table)
    if found.area != area or not book.cells(area).queryContentCells(CONTENT).Count:
        raise Refusal(f"The pivot does not fit at {area}. Choose another `target`, or fields with fewer items.")
    grid, figures = found.grid, found.figures
    if figures.top > grid.top:
        paint(book.cells(replace(grid, bottom=figures.top - 1)), _HEADER)
    _format_plain_numbers(book, figures)
    fit(book, area, text=True)
    for column in range(grid.left, figures.left):
        heading = book.cells(cell_at(area.sheet, figures.top - 1, column))
        need = round(Ruler(heading).width(heading.getCellByPosition(0, 0).String)) + _BUTTON
        if 0 < heading.Size.Width < need:
            heading.Columns.Width = need


def _format_plain_numbers(book: Book, figures: Area) -> None:
    """Calc takes over the source's formats. Where it has none, an average would show fifteen digits."""
    for left, values in enumerate(zip(*book.cells(figures).getDataArray())):
        numbers = [value for value in values if type(value) is float]
        column = book.cells(figures.part(0, left, figures.height))
        if numbers and is_general(column.NumberFormat):
            column.NumberFormat = format_key(book, plain_code(numbers))
