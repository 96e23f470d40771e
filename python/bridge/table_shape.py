"""Make a table longer, shorter, wider or narrower, while all that lies around it stays whole."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import replace
from typing import Iterator, Sequence

from ..interop import enum
from ..model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..model.errors import Refusal
from . import guards
from .book import Book
from .changed_results import ChangedResults
from .effects import took_effect
from .flags import COMMENTS, CONTENT
from .grid.lines import columns_of
from .grid.making_way import make_way
from .grid.shifting import close_gap, make_room
from .occupancy import error_areas, filled_blocks
from .relocation import Relocation, move_cells
from .shapes import shapes_of
from .tables import tables_on
from .transaction import Transaction

_ANYTHING = CONTENT | COMMENTS


def _holds_anything(book: Book, area: Area) -> bool:
    part = area.overlap(book.used(area.sheet))
    return bool(part and filled_blocks(book, part, _ANYTHING))


def has_rows_to_itself(book: Book, body: Area) -> bool:
    """Whether whole rows may go, which takes their heights and their hiding along."""
    sides = [replace(body, left=0, right=body.left - 1), replace(body, left=body.right + 1, right=LAST_COLUMN)]
    if any(_holds_anything(book, side) for side in sides):
        return False
    cells = book.cells(body)
    corner, size = cells.Position, cells.Size
    return not any(
        corner.Y - shape.Size.Height < shape.Position.Y < corner.Y + size.Height
        and not corner.X <= shape.Position.X < corner.X + size.Width
        for shape in shapes_of(book.sheet(body.sheet))
    )


def shift_rows(book: Book, block: Area, whole: bool, *, remove: bool) -> None:
    """Unlike `grid`, this also shifts cells among filtered rows: the caller sees to their hiding."""
    sheet, address = book.sheet(block.sheet), book.cells(block).RangeAddress
    change = sheet.removeRange if remove else sheet.insertCells
    kind, name = ("Delete", "UP") if remove else ("Insert", "DOWN")
    mode = enum(f"sheet.Cell{kind}Mode", "ROWS" if whole else name)
    if not took_effect(book, lambda: change(address, mode)):
        raise Refusal(f"Shifting the cells at {block} would split merged cells, an array formula or a pivot table.")


def _shift_columns(book: Book, block: Area, whole: bool, *, remove: bool) -> None:
    (close_gap if remove else make_room)(book, columns_of(block) if whole else block, "left" if remove else "right")


@contextmanager
def rows_below_kept(tx: Transaction, body: Area, growth: int, whole: bool) -> Iterator[None]:
    """While only a table's own columns shift, what lies under it is kept in place, lest a wider table be torn."""
    book = tx.book
    below = replace(body, top=body.bottom + 1, bottom=LAST_ROW)
    if whole or not _holds_anything(book, below):
        yield
        return
    end = max([body.bottom, *(t.area.bottom for t in tables_on(book, body.sheet) if t.area.overlap(body))])
    if not _holds_anything(book, replace(below, top=end + 1)):
        yield
        return
    room = replace(body, top=end + 1, bottom=end + abs(growth))
    if growth > 0:
        if _holds_anything(book, replace(room, bottom=room.bottom + 1)):
            raise Refusal(f"There is no room for {growth:,} more rows under the table at {body}. Insert rows first.")
        shift_rows(book, room, False, remove=True)
    yield
    if growth < 0:
        shift_rows(book, room.part(growth, 0, room.height, room.width), False, remove=False)


def arrange_columns(tx: Transaction, table: Area, part: Area, layout: Sequence[int | None]) -> None:
    """Give `part` of a table the columns in `layout`: each by its present offset, or None if it is new."""
    book, growth = tx.book, len(layout) - part.width
    beyond = replace(table, left=table.right + 1, right=LAST_COLUMN)
    others = [replace(part, top=0, bottom=table.top - 1), replace(part, top=table.bottom + 1, bottom=LAST_ROW)]
    whole = not any(_holds_anything(book, replace(area, right=LAST_COLUMN)) for area in [beyond, *others])
    has_neighbour = _holds_anything(book, beyond)
    if growth > 0 and _holds_anything(book, replace(beyond, right=beyond.left + growth)):
        raise Refusal(f"There is no room for {growth} more columns beside {table}. Insert columns first.")
    guards.check_pivots(book, table)
    if list(layout) != list(range(part.width)):
        errors = _count_errors(book, table)
        with ChangedResults(tx), Relocation(tx, [table.sheet], [table]):
            _arrange_columns(book, table, part, layout, whole, has_neighbour)
        if _count_errors(book, replace(table, right=table.right + growth)) > errors:
            raise Refusal(f"Formulas in {table} need a column that the result drops. Keep it, or hide it with `grid`.")


def _arrange_columns(
    book: Book, table: Area, part: Area, layout: Sequence[int | None], whole: bool, has_neighbour: bool
) -> None:
    growth = len(layout) - part.width

    def column(offset: int, count: int = 1) -> Area:
        return Area(table.sheet, table.top, part.left + offset, table.bottom, part.left + offset + count - 1)

    present: list[int | None] = list(range(part.width))
    for offset in reversed(range(part.width)):
        if offset not in layout:
            _shift_columns(book, column(offset), whole, remove=True)
            del present[offset]
    for offset, source in enumerate(layout):
        at_end = offset == len(present) and table.right == part.right and not has_neighbour
        if source is None and not at_end:
            _shift_columns(book, column(offset), whole, remove=False)
            book.cells(column(offset)).setPropertyToDefault("NumberFormat")
        elif source is not None and present[offset] != source:
            _move_left(book, column(present.index(source)), column(offset), whole)
            present.remove(source)
        elif source is not None:
            continue
        present.insert(offset, source)
    if growth and has_neighbour:
        _shift_columns(book, column(table.right + 1 - part.left + growth, abs(growth)), False, remove=growth > 0)


def _count_errors(book: Book, area: Area) -> int:
    return sum(block.size for block in error_areas(book, area))


def _move_left(book: Book, source: Area, target: Area, whole: bool) -> None:
    make_way(book, columns_of(source) if whole else source, columns_of(target) if whole else target, "right")
    source = source.part(0, 1, source.height)
    if whole:
        book.cells(target).Columns.Width = book.cells(source).Columns.Width
    if not move_cells(book, source, target):
        raise Refusal(f"LibreOffice declined to move {source} to {target}.")
    _shift_columns(book, source, whole, remove=True)
