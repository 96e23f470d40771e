"""Moving and copying cells."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import replace

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.grid import Grid
from .. import guards
from ..book import Book
from ..changed_results import ChangedResults
from ..formulas import reaches_outside
from ..look_undo import Restyling
from ..occupancy import filled_areas
from ..reading import read_values
from ..receipts import Receipt
from ..relocation import Relocation, copy_cells, move_cells
from ..survey.formula_runs import runs_in
from ..transaction import Transaction
from ..widths import fit
from ..writing import put
from .lines import filtered_rows, lines
from .making_way import make_way
from .new_rows import welcome
from .shifting import close_gap, is_vertical, make_room
from .totals import short_totals


def places(book: Book, call: Grid) -> tuple[Area, Area]:
    """The source and the target. Like Calc's own, a copy leaves out the rows that a filter hides."""
    source, to = book.area(call.range[0]), book.area(call.to or "")
    if to.size > 1 and (to.height, to.width) != (source.height, source.width) and not _names_first_line(source, to):
        raise Refusal(
            f"{source} is {source.height:,} by {source.width:,}, but {to} is {to.height:,} by {to.width:,}. "
            "Give the target's first cell. To fill a range with a formula, use `write`."
        )
    target = to.part(0, 0, source.height, source.width)
    if target == source and call.action != "copy_values":
        raise Refusal(f"{source} is both the source and the target.")
    if call.action == "copy" and not source.whole_columns:
        target = replace(target, bottom=target.bottom - sum(1 for _ in filtered_rows(book, source)))
        if target.height < 1:
            raise Refusal(f"A filter hides all rows of {source}, and a copy takes only those that show.")
    return source, target


def _names_first_line(source: Area, to: Area) -> bool:
    return (source.whole_rows and to.whole_rows and to.height == 1) or (
        source.whole_columns and to.whole_columns and to.width == 1
    )


def replaced(book: Book, call: Grid, source: Area, target: Area) -> list[Area]:
    """The parts of the target whose content is lost."""
    if call.shift:
        return []
    return [book.clip(part) for part in (target.without(source) if call.action == "move" else [target])]


def check(book: Book, call: Grid, source: Area, target: Area) -> None:
    if call.shift:
        guards.check_unprotected(book, target.sheet)
    for area in replaced(book, call, source, target):
        guards.check_unlocked(book, area)
        if not call.overwrite and filled_areas(book, area):
            try:
                guards.check_empty(book, area)
            except Refusal as refusal:
                raise Refusal(f"{refusal} With `shift`, they make room instead.") from None
    ends = [source] * (call.action == "move") + [target] * (not call.shift and call.action != "copy_values")
    for area in ends:
        guards.check_unlocked(book, area)
        for merged in guards.merges(book, book.clip(area)):
            if not area.contains(merged):
                raise Refusal(f"{area} cuts the merged cells {merged.local}. Unmerge them first.")
    if call.action == "copy":
        guards.check_arrays(book, source)
        _check_scope(book, source)
        if source.whole_columns and next(filtered_rows(book, source), None) is not None:
            raise Refusal(f"A copy of {source} would leave out filtered rows and lose its alignment. Clear the filter.")


def _check_scope(book: Book, source: Area) -> None:
    """The copy of a formula refers to other cells, and would show what they hold."""
    for run in runs_in(book, book.clip(source)) if book.restricted else ():
        if "INDIRECT(" in run.text or reaches_outside(book, run.text, source.sheet):
            raise Refusal(f"The formula in {run.area} may use a sheet that the user has not chosen. Use copy_values.")


def carry(tx: Transaction, call: Grid) -> Receipt:
    book = tx.book
    source, target = places(book, call)
    check(book, call, source, target)
    said = f"{source} to"
    leaving = [source] * (call.action == "move")
    sheets = {area.sheet for area in (target, *leaving) if call.shift}
    with ChangedResults(tx) if leaving else nullcontext(), Relocation(tx, sheets, leaving):
        if call.shift:
            source = _make_room(book, call, source, target)
            tx.remarks += welcome(tx, target, source) if is_vertical(target, call.shift) else short_totals(book, target)
        if call.action == "copy_values":
            return _copy_values(tx, source, target)
        filled = book.clip(source)
        landing = target.part(0, 0, min(filled.height, target.height), filled.width)
        held = book.cells(target)
        _transfer(tx, call, source, target, landing)
        if source.whole_columns:
            for old, new in zip(lines(book, replace(source, right=filled.right)), lines(book, target)):
                new.Width = old.Width if old.IsVisible else new.Width
        fit(book, landing)
        if call.action == "move" and call.shift and (source.whole_rows or source.whole_columns):
            guards.check_unprotected(book, source.sheet)
            close_gap(book, source, None)
    now = book.area_of(held.RangeAddress) if call.shift else target
    sample = book.cells(now.part(0, 0, landing.height, landing.width))
    if call.action == "move":
        return Receipt(f"Moved {said} {now}. References followed.", sample)
    skipped = source.height - target.height
    note = f" {skipped:,} rows that a filter hides were left out." if skipped else ""
    return Receipt(f"Copied {said} {now}.{note}", sample)


def _make_room(book: Book, call: Grid, source: Area, target: Area) -> Area:
    """Gives where the source is afterwards."""
    held = book.cells(source)
    if call.action == "move":
        make_way(book, source, target, call.shift)
    else:
        make_room(book, target, call.shift)
    now = book.area_of(held.RangeAddress)
    if now.size != source.size or now.overlap(target):
        raise Refusal(f"Making room at {target} would cut {source} apart. Choose a place outside it.")
    return now


def _transfer(tx: Transaction, call: Grid, source: Area, target: Area, landing: Area) -> None:
    book, moves = tx.book, call.action == "move"
    if not call.shift:
        if moves:
            tx.claim(book.clip(source), overwrite=True)
        tx.claim(max(landing, book.clip(target), key=lambda area: area.size), overwrite=True)
    with Restyling(tx, landing):
        if not (move_cells if moves else copy_cells)(book, source, target):
            guards.check_arrays(book, source)
            raise Refusal(f"LibreOffice declined to {call.action} {source} to {target}.")


def _copy_values(tx: Transaction, source: Area, target: Area) -> Receipt:
    book = tx.book
    height = max(book.clip(source).height, book.clip(target).height)
    width = max(book.clip(source).width, book.clip(target).width)
    source, target = source.part(0, 0, height, width), target.part(0, 0, height, width)
    guards.check_size(target, target.size)
    rows = read_values(book, source)
    cells = tx.claim(target, overwrite=True, rows=rows)
    put(tx, target, rows)
    return Receipt(f"Copied the values of {source} to {target}.", cells)
