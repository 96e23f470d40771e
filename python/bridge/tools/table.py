"""`table`: sort, filter, dedupe, replace, split and clean, in place."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import islice

from ...model import limits
from ...model.addresses import Area, cell_at, letters, runs
from ...model.errors import Refusal
from ...model.tools.table import Table as Call
from ...model.transcript import CellChange, Change
from ...model.values import show
from .. import guards, records
from ..book import Book
from ..flags import NUMBERS
from ..look_undo import Restyling
from ..looks import together
from ..number_formats import TEXT, format_key, format_kind, is_general
from ..occupancy import SLICE_CELLS, content_areas, filled_areas, hull
from ..previews import cell_count, removal, rows_deleted
from ..receipts import Receipt
from ..subtotals import typed_subtotals
from ..table import rows, texts
from ..table.filters import filter_table
from ..tables import Table, table_at, table_range
from ..transaction import Transaction
from ..wording import rows_named
from ..writing import put_cells

_USUAL_FIXES = ("encoding", "trim", "numbers", "dates")
_LISTED = 8


def apply(tx: Transaction, call: Call) -> Receipt:
    book = tx.book
    table = _table(book, call)
    if call.action == "filter":
        return filter_table(tx, _whole(book, table), call)
    if call.action in ("sort", "dedupe"):
        if book.is_sheet(call.range) and book.used(table.area.sheet).width > table.area.width:
            tx.remarks.append(f"What lies beside {table.area.local} stayed in its rows.")
        return (_sort if call.action == "sort" else _dedupe)(tx, table, call)
    rewrite = _rewrite(book, table, call)
    lines = [_write(tx, table.area.sheet, rewrite), *rewrite.notes]
    if "blanks" in call.fixes and table.body:
        body = _body(_whole(book, table))
        empty = rows.empty_records(book, body)
        records.delete(tx, body, empty)
        lines.append(f"Deleted {len(empty):,} empty rows.")
    if call.action != "split":
        return Receipt("\n".join(lines))
    columns = [column for _, column in rewrite.cells]
    return Receipt("\n".join(lines), book.cells(replace(table.area, left=min(columns), right=max(columns))))


def preview(book: Book, call: Call) -> Change:
    table = _table(book, call)
    if call.action in ("sort", "filter", "dedupe"):
        guards.check_unprotected(book, table.area.sheet)
    if call.action == "filter":
        tests = (f"{each.column} {each.test} {', '.join(map(str, each.values))}".strip() for each in call.where)
        return Change(call.label(), "; ".join(tests))
    body = _body(_whole(book, table)) if call.action in ("sort", "dedupe") else table.area
    if call.action == "sort":
        keys = ", ".join(f"{letters(column)} {'↓' if down else '↑'}" for column, down in _keys(book, table, call))
        return Change(call.label(), f"{body.local}: {keys}")
    if call.action == "dedupe":
        repeats, _near = rows.duplicates(book, body, _key_columns(book, table, call))
        shown = removal(book, call.label(), [body.part(record, 0, 1, body.width) for record in repeats[:30]])
        return replace(shown, loss=rows_deleted(len(repeats)))
    rewrite = _rewrite(book, table, call)
    return Change(
        call.label(), cell_count(len(rewrite.cells)), cells=_changes(table.area.sheet, rewrite, limits.CHANGES_SHOWN)
    )


def _table(book: Book, call: Call) -> Table:
    area = book.source(call.range)
    if call.action == "replace" and area.size > 1 and not call.by:  # It needs no table, and includes titles.
        area = book.clip(area)
        return Table(area, ("",) * area.width)
    table = table_at(book, table_range(book, call.range), call.header)
    if area.size == 1 and (call.action in ("sort", "dedupe") or "blanks" in call.fixes):
        _check_alone(book, table.area)
    return table


def _check_alone(book: Book, area: Area) -> None:
    """An empty column may part two tables, or only space out one, whose records would then be torn."""
    for left in (area.left - 2, area.right + 2):
        beside = Area(area.sheet, max(area.top - 1, 0), left, area.bottom + 1, left)
        blocks = filled_areas(book, beside) if left >= 0 else []
        other = table_at(book, blocks[0].part(0, 0)).area if blocks else None
        if other and (other.top, other.bottom) == (area.top, area.bottom):
            raise Refusal(
                f"{other.local} has the same rows as {area}, and may belong to its records. If it does, give the range "
                f"{hull([area, other]).local}; if not, {area.local}."
            )


def _whole(book: Book, table: Table) -> Table:
    """The same rows, with all the columns that their records have."""
    used = book.used(table.area.sheet)
    if (table.area.left, table.area.right) == (used.left, used.right):
        return table
    around = table_at(book, table.area.part(0, 0)) if table.area.size > 1 else table
    whole = records.table_around(book, table.area).area
    names = {**dict(enumerate(around.headers, around.area.left)), **dict(enumerate(table.headers, table.area.left))}
    headers = tuple(names.get(column, "") for column in range(whole.left, whole.right + 1))
    return replace(table, area=replace(table.area, left=whole.left, right=whole.right), headers=headers)


def _body(table: Table) -> Area:
    if not table.body:
        raise Refusal(f"{table.area} has no rows below its header. If its first row is data, set `header` to false.")
    return table.body


def _columns(table: Table, call: Call) -> list[int]:
    return [table.column(name) for name in call.by] or list(range(table.area.left, table.area.right + 1))


def _key_columns(book: Book, table: Table, call: Call) -> list[int]:
    return _columns(_whole(book, table) if call.by else table, call)


def _keys(book: Book, table: Table, call: Call) -> list[tuple[int, bool]]:
    columns = _key_columns(book, table, call)[: len(call.by) or 1]
    return list(zip(columns, [*call.descending, *[False] * len(columns)]))


def _sort(tx: Transaction, table: Table, call: Call) -> Receipt:
    whole, keys = _whole(tx.book, table), _keys(tx.book, table, call)
    body = _body(whole)
    rows.check_sortable(tx.book, body, overwrite=call.overwrite)
    # To compare a large table would take longer than to sort it.
    before = tx.book.cells(body).getDataArray() if body.size <= SLICE_CELLS else None
    remarks = records.sort(tx, body, keys)
    by = ", ".join(letters(column) + " descending" * down for column, down in keys)
    if before and before == tx.book.cells(body).getDataArray():
        return Receipt(f"{body} was already sorted by {by}.", tx.book.cells(whole.area))
    return Receipt("\n".join([f"Sorted {body} by {by}.", *remarks]), tx.book.cells(whole.area))


def _dedupe(tx: Transaction, table: Table, call: Call) -> Receipt:
    body = _body(_whole(tx.book, table))
    repeats, near = rows.duplicates(tx.book, body, _key_columns(tx.book, table, call))
    if repeats and (typed_subtotals(tx.book, body) or (table.total and content_areas(tx.book, table.total, NUMBERS))):
        tx.remarks.append("The table has typed totals, which still count the deleted rows.")
    records.delete(tx, body, repeats)
    were = rows_named((body.top + record for record in repeats), _LISTED)
    left = body.part(0, 0, body.height - len(repeats), body.width)
    text = (
        f"Deleted {len(repeats):,} duplicate rows ({were}). The records are now {left}."
        if repeats
        else "No duplicates."
    )
    return Receipt(text + f" {near:,} more differ only in case or spaces, and stay." * bool(near))


def _rewrite(book: Book, table: Table, call: Call) -> texts.Rewrite:
    columns = _columns(table, call)
    if call.action == "replace":
        return texts.replaced(book, _body(table) if call.by else table.area, columns, call)
    if call.action == "clean":
        return texts.cleaned(book, table, columns, call, call.fixes or _USUAL_FIXES)
    if len(columns) > 1:
        raise Refusal("Name the one column to split in `by`.")
    beside, rewrite = texts.split(book, table, columns[0], call)
    if not call.overwrite and filled_areas(book, beside):
        insert = f"{letters(beside.left)}:{letters(beside.right)}"
        raise Refusal(
            f"The parts need {beside}, which holds data. Insert the columns {insert} first, or set overwrite."
        )
    return rewrite


def _write(tx: Transaction, sheet: str, rewrite: texts.Rewrite) -> str:
    if not rewrite.cells:
        return "No cell needed a change."
    changed: dict[int, list[int]] = {}
    for row, column in rewrite.cells:
        changed.setdefault(column, []).append(row)
    for column, found in changed.items():
        # One check serves a column, unless it is refused for a cell between those that change.
        try:
            tx.claim(Area(sheet, min(found), column, max(found), column), overwrite=True)
        except Refusal:
            for top, bottom in runs(found):
                tx.claim(Area(sheet, top, column, bottom, column), overwrite=True)
    put_cells(tx, sheet, rewrite.cells)
    for column in {column for _, column in rewrite.formats}:
        _format_numbers(tx, Area(sheet, min(changed[column]), column, max(changed[column]), column), rewrite.formats)
    counts = ", ".join(f"{len(found):,} in {letters(column)}" for column, found in sorted(changed.items()))
    examples = "; ".join(f"{cell.before!r:.40} to {cell.after!r:.40}" for cell in _changes(sheet, rewrite, 4))
    return f"Changed cells on {sheet}: {counts}. Such as {examples}."


def _format_numbers(tx: Transaction, column: Area, codes: dict[tuple[int, int], str]) -> None:
    """A cell's own number format stays, unless it is the one for text."""
    book, wanted = tx.book, defaultdict(list)
    for alike in book.cells(column).getUniqueCellFormatRanges():
        is_text = format_kind(book, alike.NumberFormat) == TEXT
        for block in book.areas_in(column, alike) if is_text or is_general(alike.NumberFormat) else ():
            for row in range(block.top, block.bottom + 1):
                code = codes.get((row, column.left))
                if code or (is_text and code is not None):
                    wanted[code or "General"].append(row)
    for code, found in wanted.items():
        with Restyling(tx, column):
            cells = together(book, [replace(column, top=top, bottom=bottom) for top, bottom in runs(found)])
            cells.NumberFormat = format_key(book, code)


def _changes(sheet: str, rewrite: texts.Rewrite, count: int) -> list[CellChange]:
    return [
        CellChange(str(cell_at(sheet, *place)), show(rewrite.before.get(place)), show(rewrite.cells[place]))
        for place in islice(sorted(rewrite.cells), count)
    ]
