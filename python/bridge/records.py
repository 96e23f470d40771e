"""Delete, add and reorder a table's records in place, each with its formulas, formats and comments.

`body` is the rows of the records over the table's whole width, without header and totals. Records count from 0.
"""

from __future__ import annotations

from bisect import bisect_right
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Iterable, Iterator, Sequence

import uno

from ..interop import properties, struct
from ..model.addresses import Area, cell_at, letters, runs
from ..model.errors import Refusal
from ..model.formulas.patterns import pattern_of
from ..model.values import Formula
from . import guards, table_shape
from .book import Book
from .effects import took_effect
from .flags import FORMULAS
from .look_undo import fit_rows
from .occupancy import filled_areas, filled_blocks, formula_blocks, hull
from .reading import hidden_rows, read_entries
from .record_links import Links
from .recording import clear, record_rules
from .relocation import Relocation, keep_merged_labels
from .tables import Table, tables_on
from .transaction import Transaction
from .writing import fill
from .writing.blocks import commented, empty

_SORT_RANGE = "CalcAgentSort"
_KEYS_AT_ONCE = 3
_CHEAP_DELETIONS = 100_000
"""Each deletion visits every formula. Past so many visits, one sort that gathers the records is quicker."""
_MOST_VISITS = 5_000_000  # Each keeps a copy of the formula for undo, in about 2 µs.
_ROWS_PER_VISIT = 50
_FEW_DELETIONS = 40
"""In a window each also takes some milliseconds of its own."""
_TWIPS = 72 / 127  # In a hundredth of a millimetre.


def table_around(book: Book, area: Area) -> Table:
    """The table whose records an area's rows are parts of. Its area contains the given one."""
    met = [table for table in tables_on(book, area.sheet) if table.area.overlap(area)]
    whole = hull([area, *(table.area for table in met)])
    totals = met[0].total_rows if len(met) == 1 and met[0].area.bottom == whole.bottom else 0
    return Table(whole, ("",) * whole.width, total_rows=totals)


def attachment(book: Book, part: Area, whole: bool) -> str:
    """What belongs to the records besides their values in `part`, which is only some columns unless `whole`."""
    table = table_around(book, part).area
    if table.width > (part.width if whole else 1):
        return f"further columns in {letters(table.left)}:{letters(table.right)}"
    if formula_blocks(book, part):
        return "formulas"
    if commented(book, part):
        return "comments"
    formats = book.cells(part).getUniqueCellFormatRanges()
    blocks = [block for alike in formats for block in book.areas_in(part, alike)]
    return "formats of their own" if any(block.height < part.height for block in blocks) else ""


def arrange(tx: Transaction, body: Area, order: Sequence[int | None]) -> list[str]:
    """Leave the records in `order`, where None is a new one with the table's formulas. Gives remarks for the model."""
    guards.check_unprotected(tx.book, body.sheet)
    kept = sorted(record for record in order if record is not None)
    added = len(order) - len(kept)
    slots = list(range(body.height))
    fresh = iter(range(body.height, body.height + added))
    wanted = [next(fresh) if record is None else record for record in order]
    if added:
        # References to the table grow only with rows that go inside it.
        position = body.height - (body.height > 1)
        with Relocation(tx, [body.sheet]):
            _insert(tx, body, position, added)
        slots[position:position] = range(body.height, body.height + added)
        body = replace(body, bottom=body.bottom + added)
    staying = set(wanted)
    delete(tx, body, [position for position, record in enumerate(slots) if record not in staying])
    positions = {record: position for position, record in enumerate(filter(staying.__contains__, slots))}
    return reorder(tx, replace(body, bottom=body.top + len(wanted) - 1), [positions[record] for record in wanted])


def delete(tx: Transaction, body: Area, records: Iterable[int]) -> None:
    """References to the other records follow them, as when rows are deleted by hand."""
    book, rows = tx.book, {body.top + record for record in records}
    if not rows:
        return
    guards.check_unprotected(book, body.sheet)
    guards.check_pivots(book, body)
    links, alone, blocks = Links(book, body), table_shape.has_rows_to_itself(book, body), runs(rows)
    record_rules(book, body.sheet)
    is_slow = len(blocks) * (links.formulas + body.height // _ROWS_PER_VISIT) > _CHEAP_DELETIONS
    is_slow = is_slow or (len(blocks) > _FEW_DELETIONS and _has_even_rows(book, body) and _is_free_beside(book, body))
    ends_pivot = not rows.isdisjoint(links.pivot_ends)
    can_gather = not (links.obstacle or book.document.RecordChanges)
    if min(len(blocks), len(links.cuts) + 1 if can_gather else len(blocks)) * links.formulas > _MOST_VISITS:
        raise Refusal(
            f"These {len(blocks):,} bands of rows can only go one by one, which would take minutes with so many "
            f"formulas. Delete at most {max(1, _MOST_VISITS // links.formulas):,} at a time, from the bottom up, or "
            "write the remaining records to a new sheet."
        )
    if (is_slow or ends_pivot) and can_gather:
        blocks = _gather(tx, body, rows, sorted(links.cuts))
    if not alone and hidden_rows(book, body):
        _close_up_hiding(tx, body, blocks)
    leaving = [replace(body, top=top, bottom=bottom) for top, bottom in blocks]
    with Relocation(tx, [body.sheet], leaving), table_shape.rows_below_kept(tx, body, -len(rows), alone):
        keep_merged_labels(book, leaving if links.obstacle else [])
        for top, bottom in reversed(blocks):
            with _chains_mended(book, body, links, top, top - bottom - 1):
                table_shape.shift_rows(book, replace(body, top=top, bottom=bottom), alone, remove=True)
            body = replace(body, bottom=body.bottom - (bottom - top + 1))


def _has_even_rows(book: Book, body: Area) -> bool:
    """A sort leaves the rows' heights behind."""
    cells = book.cells(body)
    expected = round(cells.Rows.getByIndex(0).Height * _TWIPS) * body.height
    return bool(abs(cells.Size.Height * _TWIPS - expected) < 2)  # Each edge is rounded.


def _is_free_beside(book: Book, body: Area) -> bool:
    beside = body.part(0, body.width, body.height)
    return not (filled_areas(book, beside) or commented(book, beside) or guards.merges(book, beside))


def _close_up_hiding(tx: Transaction, body: Area, blocks: list[tuple[int, int]]) -> None:
    """Cells that shift up leave their rows' hiding behind. A sort of no columns at all moves just that."""
    rows = {row for top, bottom in blocks for row in range(top, bottom + 1)}
    _sort(tx, replace(body, left=body.right + 1), sorted(range(body.height), key=lambda n: body.top + n in rows))
    tx.book.cells(replace(body, top=body.bottom - len(rows) + 1)).Rows.IsVisible = True


def reorder(tx: Transaction, body: Area, order: Sequence[int]) -> list[str]:
    """`order` names every record once. Gives remarks for the model."""
    if list(order) == sorted(order):
        return []
    remarks = _allow_moves(tx.book, body)
    _sort(tx, body, order)
    return remarks


def sort(tx: Transaction, body: Area, keys: Sequence[tuple[int, bool]]) -> list[str]:
    """By (column, descending), in Calc's order. Gives remarks for the model."""
    book, remarks = tx.book, _allow_moves(tx.book, body)
    guards.check_pivots(book, body)
    for start in reversed(range(0, len(keys), _KEYS_AT_ONCE)):  # Records that tie keep their order.
        _sort_by(tx, body, keys[start : start + _KEYS_AT_ONCE])
    first = replace(body, left=keys[0][0], right=keys[0][0])
    if filled_blocks(book, first, FORMULAS):  # Calc takes the result "" for text, but to a person it is a blank.
        is_blank = [value == "" for (value,) in book.cells(first).getDataArray()]
        _sort(tx, body, sorted(range(body.height), key=is_blank.__getitem__))
    return remarks


def _allow_moves(book: Book, body: Area) -> list[str]:
    """Check that the records may change places, and say what that will do."""
    guards.check_unprotected(book, body.sheet)
    links = Links(book, body)
    if links.obstacle:
        raise Refusal(f"The records of {body} cannot be reordered: {links.obstacle}.")
    if links.stray:
        raise Refusal(
            f"The records of {body} cannot be reordered: the formula in {links.stray.local} has a relative reference "
            "to other rows or out of the table, which would slip. Fix its rows with $, or sort between subtotals."
        )
    record_rules(book, body.sheet)
    remarks = ["Formulas or charts that refer to particular rows of the table now see other records."] * bool(
        links.cuts
    )
    if links.chained:
        names = ", ".join(map(letters, sorted(links.chained)))
        remarks.append(f"The formulas in column {names} refer to neighbouring rows: check them in the new order.")
    return remarks


def _gather(tx: Transaction, body: Area, rows: set[int], cuts: list[int]) -> list[tuple[int, int]]:
    """Move the rows together before the next cut, and give the blocks that they then form.

    A record that stays is kept below them: undo does not give a pivot's source its last rows back.
    """
    order: list[int] = []
    for _, found in groupby(range(body.top, body.bottom + 1), lambda row: bisect_right(cuts, row)):
        section = list(found)
        staying = [row for row in section if row not in rows]
        order += [*staying[:-1], *filter(rows.__contains__, section), *staying[-1:]]
    _sort(tx, body, [row - body.top for row in order])
    return runs(place for place, row in enumerate(order, body.top) if row in rows)


def _sort(tx: Transaction, body: Area, order: Sequence[int]) -> None:
    """Calc's own sort, by ranks that stand in the column beside the table meanwhile."""
    book = tx.book
    moved = [position for position, record in enumerate(order) if position != record]
    if not moved:
        return
    part = body.part(moved[0], 0, moved[-1] - moved[0] + 1, body.width + 1)
    keys = part.part(0, body.width, part.height)
    guards.check_pivots(book, part)
    if not _is_free_beside(book, replace(part, right=body.right)):
        raise Refusal(f"To move the records of {body}, the cells {keys.local} beside them must be empty.")
    ranks = sorted(range(len(order)), key=order.__getitem__)[moved[0] : moved[-1] + 1]
    empty(tx, keys)
    book.cells(keys).setDataArray([[float(rank)] for rank in ranks])
    _sort_by(tx, part, [(keys.left, False)])
    if [row[0] for row in book.cells(keys).getDataArray()] != sorted(ranks):
        raise Refusal(f"LibreOffice did not move the records of {body}.")
    clear(book.cells(keys))


def _sort_by(tx: Transaction, rows: Area, keys: Sequence[tuple[int, bool]]) -> None:
    book, fit = tx.book, partial(fit_rows, tx.book, rows)
    tx.on_undo(fit)
    fields = [struct("table.TableSortField", Field=column - rows.left, IsAscending=not down) for column, down in keys]
    typed, cells = uno.Any("[]com.sun.star.table.TableSortField", tuple(fields)), book.cells(rows)
    options = properties(SortFields=typed, ContainsHeader=False, BindFormatsToContent=True)
    # Without a database range of its own, a sort takes over the sheet's unnamed one, and undo does not give it back.
    book.document.DatabaseRanges.addNewByName(_SORT_RANGE, cells.RangeAddress)
    if not took_effect(book, lambda: cells.sort(options)):
        raise Refusal(f"LibreOffice did not move the records of {rows}.")
    book.document.DatabaseRanges.removeByName(_SORT_RANGE)
    tx.on_redo(fit)


def _insert(tx: Transaction, body: Area, position: int, count: int) -> None:
    book, block = tx.book, body.part(position, 0, count, body.width)
    rows = replace(body, bottom=max(body.top, body.bottom))
    alone, links = table_shape.has_rows_to_itself(book, rows), Links(book, rows)
    pushes_hidden = hidden_rows(book, block.part(0, 0))
    with table_shape.rows_below_kept(tx, body, count, alone), _chains_mended(book, body, links, block.top, count):
        table_shape.shift_rows(book, block, alone, remove=False)
    if hidden_rows(book, block):
        book.cells(block).Rows.IsVisible = True
    if pushes_hidden and not alone:
        book.cells(block.part(count, 0)).Rows.IsVisible = False
    for offset, entry in enumerate(
        read_entries(book, body.part(position - 1, 0, 1, body.width))[0] if position else ()
    ):
        if isinstance(entry, Formula):
            column = block.part(0, offset, count)
            tx.claim(column, overwrite=False)
            fill(tx, column, pattern_of(entry.text, column.top - 1, column.left).at(column.top, column.left))


@contextmanager
def _chains_mended(book: Book, body: Area, links: Links, row: int, count: int) -> Iterator[None]:
    """While rows come or go at `row`, a formula on either side that refers to its neighbour goes on doing so."""
    if not links.chained:
        yield
        return
    sheet, following = book.sheet(body.sheet), row + max(0, -count)
    sides = [(row - 1, row - 1), (following, following + count)] if body.top < row and following <= body.bottom else []
    formulas = [
        (column, after, pattern_of(text, before, column, calc=True).at(after, column))
        for column in links.chained
        for before, after in sides
        for text in [sheet.getCellByPosition(column, before).Formula]
        if filled_blocks(book, cell_at(body.sheet, before, column), FORMULAS)
    ]
    yield
    for column, place, text in formulas:
        cell = sheet.getCellByPosition(column, place)
        if cell.Formula != text and (count > 0 or "#REF!" in cell.Formula):
            cell.setFormula(text)
