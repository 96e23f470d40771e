"""`run_code` in the office: the inputs of a run, and the edit that it stages."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...model import limits
from ...model.addresses import LAST_ROW, Area, runs
from ...model.calls import Tool
from ...model.errors import Refusal
from ...model.language import _, ngettext
from ...model.packing import unpack
from ...model.tools.grid import Grid
from ...model.tools.run_code import Cells, CodeEdit, Revision, RunCode, Sources, Target
from ...model.transcript import Change
from ...model.values import Value
from .. import code_inputs, guards, records
from ..book import Book
from ..look_undo import Restyling
from ..looks import together
from ..number_formats import DATE, format_kind
from ..occupancy import filled_areas
from ..previews import cell_count, cells_replaced, content_change, rows_deleted
from ..receipts import Receipt, sample_text
from ..staging import footprint
from ..table_shape import arrange_columns
from ..transaction import Transaction
from ..writing import put, put_cells

_ONLY_READING = ("chart", "rule", "function")
_RUNS_CLAIMED_SINGLY = 30
_RESULTS_SHOWN = 8


def fetch(book: Book, call: RunCode, staged: list[Tool]) -> Sources:
    changed = [(edit, area) for edit in staged for area in _changed_by(book, edit)]
    areas = [_locate(book, given, call.header, changed, bool(staged)) for given in call.inputs]
    if sum(area.size for area in areas) > limits.CODE_CELLS:
        raise Refusal(
            f"The inputs have {sum(area.size for area in areas):,} cells, and a run takes at most "
            f"{limits.CODE_CELLS:,}. Name only the rows and columns that the code needs."
        )
    read = [code_inputs.read_source(book, given, area) for given, area in zip(call.inputs, areas)]
    notes = [f"tables[{number}] {'; '.join(remarks)}." for number, (_source, remarks) in enumerate(read) if remarks]
    if not call.output and any(edit.tool() != "format" for edit, _area in changed):
        notes.append("The code saw the workbook as it was before this message's edits.")
    output = call.output
    with suppress(Refusal):  # An earlier call may yet make its sheet. If not, the edit is refused.
        output = output and str(book.area(output))
    return Sources([source for source, _remarks in read], output, book.home, notes)


def _changed_by(book: Book, edit: Tool) -> list[Area]:
    """As far as it can be told beforehand. The digests catch the rest."""
    if isinstance(edit, CodeEdit):
        return footprint(book, replace(edit, seen=[]))
    if isinstance(edit, Grid) and edit.action in ("copy", "copy_values"):
        return footprint(book, replace(edit, range=edit.to))
    return [] if edit.tool() in (*_ONLY_READING, "pivot") else footprint(book, edit)


def _locate(book: Book, given: str, header: bool, changed: list[tuple[Tool, Area]], has_earlier: bool) -> Area:
    advice = "Code runs before the edits of its message. Send the edits first, and this call in the next message."
    try:
        area = book.source(given)
        cause = next((edit for edit, place in changed if place.overlap(area)), None)
        if cause:
            raise Refusal(f"The input {area} overlaps an earlier `{cause.tool()}` call.")
        return code_inputs.locate(book, given, header)
    except Refusal as refusal:
        refusal.args = (f"{refusal} {advice}",) if has_earlier else refusal.args
        raise


def preview(book: Book, edit: CodeEdit) -> Change:
    parts = [_preview_revision(book, revision) for revision in edit.revisions]
    for target in edit.targets:
        head = _rows(replace(target, columns=[column[: limits.CHANGES_SHOWN] for column in target.columns]))
        parts.append(content_change(book, "", book.area(target.range), head, overwrite=edit.overwrite))
    return Change(
        edit.label(),
        "; ".join(part.detail for part in parts if part.detail),
        " · ".join(part.loss for part in parts if part.loss),
        [cell for part in parts for cell in part.cells][: limits.CHANGES_SHOWN],
    )


def _preview_revision(book: Book, revision: Revision) -> Change:
    area = book.area(revision.range)
    _check_revision(book, revision, area)
    count = area.height - revision.header - revision.totals
    order = range(count) if revision.order is None else revision.order
    kept = [record for record in order if record is not None]
    added, dropped = len(order) - len(kept), count - len(kept)
    gone = len(set(range(area.width)) - set(revision.layout)) if revision.layout else 0
    cells = sum(len(column.rows) for column in revision.cells)
    beside = [_span(area, column) for column in revision.cells if not revision.layout and _is_outside(area, column)]
    replaced = revision.replaced + sum(block.size for span in beside for block in filled_areas(book, span))
    details = {
        cell_count(cells): cells,
        ngettext("adds {count:,} row", "adds {count:,} rows", added).format(count=added): added,
        _("reorders rows"): kept != sorted(kept),
        _("rearranges columns"): revision.layout and revision.layout[: area.width] != list(range(area.width)),
    }
    columns = ngettext("Deletes {count:,} column", "Deletes {count:,} columns", gone).format(count=gone)
    losses = [rows_deleted(dropped), columns if gone else "", cells_replaced(replaced)]
    return Change("", ", ".join(filter(details.get, details)), " · ".join(filter(None, losses)), revision.shown)


def apply(tx: Transaction, edit: CodeEdit) -> Receipt:
    book = tx.book
    _check_unchanged(book, edit)
    # UNO's ranges follow their cells when records above them are deleted.
    written = [_write_target(tx, target, edit.overwrite) for target in edit.targets]
    places = [book.cells(book.area(revision.range)) for revision in edit.revisions]
    revised = [
        _revise(tx, revision, book.area_of(place.RangeAddress), edit.overwrite)
        for revision, place in zip(edit.revisions, places)
    ]
    parts = [*(("Edited in place, now", each) for each in reversed(revised)), *(("Wrote", each) for each in written)]
    lines = []
    for number, (verb, receipt) in enumerate(parts, 1):
        area = book.area_of(receipt.sample.RangeAddress)
        lines.append(f"{verb} {area}{receipt.text}")
        if number < min(len(parts), _RESULTS_SHOWN):  # The last is the receipt's own sample.
            lines.append(sample_text(book, area, brief=True))
    return Receipt("\n".join(filter(None, lines)), parts[-1][1].sample)


def _check_unchanged(book: Book, edit: CodeEdit) -> None:
    areas = [code_inputs.locate(book, seen.range, edit.header) for seen in edit.seen]
    stale = [seen.range for seen, area in zip(edit.seen, areas) if code_inputs.digest(book, area) != seen.digest]
    stale += [revision.range for revision in edit.revisions if book.area(revision.range) not in areas]
    if stale:
        raise Refusal(f"{stale[0]} changed after the code had read it. Send the call again, on its own.")


def _rows(target: Target) -> list[tuple[Value, ...]]:
    return list(zip(*map(unpack, target.columns)))


def _write_target(tx: Transaction, target: Target, overwrite: bool) -> Receipt:
    area, rows = tx.book.area(target.range), _rows(target)
    if (area.height, area.width) != (len(rows), len(target.columns)):
        raise Refusal(f"The user has inserted or deleted cells in {area}. Look at it, and send the call again.")
    cells = tx.claim(area, overwrite=overwrite, rows=rows)
    below = replace(area, top=area.bottom, bottom=min(area.bottom + 1, LAST_ROW))
    goes_on = area.height > 1 and any(block.height == 2 for block in filled_areas(tx.book, below))
    put(tx, area, rows)
    return Receipt("." + " What was there goes on below it, and stays." * goes_on + target.note, cells)


def _check_revision(book: Book, revision: Revision, area: Area) -> None:
    if revision.order is not None or revision.layout:
        guards.check_unprotected(book, area.sheet)
    body = _body(revision, area)
    attached = revision.untraced and body and records.attachment(book, body, revision.whole)
    if attached:
        raise Refusal(
            f"The result's rows cannot be matched one to one with the records of {area}, which have {attached}. Keep "
            "the input's index (filter, sort, assign, map or merge its frame), or write the result to a free place."
        )


def _body(revision: Revision, area: Area) -> Area | None:
    return replace(area, top=area.top + revision.header) if area.height > revision.header else None


def _revise(tx: Transaction, revision: Revision, area: Area, overwrite: bool) -> Receipt:
    book, notes = tx.book, list(revision.notes)
    _check_revision(book, revision, area)
    if revision.order is not None:
        table = records.table_around(book, area).area
        body = Area(area.sheet, area.top + revision.header, table.left, area.bottom - revision.totals, table.right)
        notes += records.arrange(tx, body, revision.order)
        area = replace(area, bottom=max(area.top, body.top + len(revision.order) + revision.totals - 1))
    if revision.layout:
        arrange_columns(tx, records.table_around(book, area).area, area, revision.layout)
        area = replace(area, right=area.left + len(revision.layout) - 1)
    for column in revision.cells:
        _write_cells(tx, area, column, overwrite or not _is_outside(area, column))
    columns = [area.left, area.right, *(area.left + column.column for column in revision.cells)]
    area = replace(area, left=min(columns), right=max(columns))
    count = sum(len(column.rows) for column in revision.cells)
    done = f": {count:,} cells written." if count else ": rearranged, with no value changed."
    return Receipt(" ".join([done, *notes]), book.cells(area))


def _is_outside(area: Area, column: Cells) -> bool:
    return not 0 <= column.column < area.width


def _span(area: Area, column: Cells) -> Area:
    return area.part(column.rows[0], column.column, column.rows[-1] - column.rows[0] + 1)


def _write_cells(tx: Transaction, area: Area, column: Cells, overwrite: bool) -> None:
    span, values = _span(area, column), dict(zip(column.rows, unpack(column.values)))
    stretches = runs(column.rows)
    is_new = not filled_areas(tx.book, span)
    if is_new or (len(stretches) > _RUNS_CLAIMED_SINGLY and not tx.book.sheet(area.sheet).isProtected()):
        stretches = [(column.rows[0], column.rows[-1])]
    for first, last in stretches:
        rows = [[values.get(row)] for row in range(first, last + 1)]
        tx.claim(area.part(first, column.column, len(rows)), overwrite=overwrite, rows=rows)
    if is_new:
        put(tx, span, rows, blend=span.height > 1)
    else:
        put_cells(tx, area.sheet, {(area.top + row, span.left): value for row, value in values.items()})
        _drop_date_format(tx, span, [area.top + row for row, value in values.items() if type(value) is float])


def _drop_date_format(tx: Transaction, column: Area, rows: list[int]) -> None:
    """Code gives dates as dates, so a number in a date's cell is something else, such as its year."""
    book = tx.book
    for alike in book.cells(column).getUniqueCellFormatRanges() if rows else ():
        if format_kind(book, alike.NumberFormat) & DATE:
            dated = {row for block in book.areas_in(column, alike) for row in range(block.top, block.bottom + 1)}
            if found := runs(dated.intersection(rows)):
                with Restyling(tx, column):
                    together(book, [replace(column, top=top, bottom=bottom) for top, bottom in found]).NumberFormat = 0
