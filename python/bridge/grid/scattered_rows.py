"""Deleting thousands of scattered rows. Each deletion moves every formula below it, and keeps a copy for undo.

So columns of like formulas that read only their own row are emptied first, but for one cell whose references Calc
adjusts, and are filled from that cell afterwards.
"""

from __future__ import annotations

from bisect import bisect_left
from contextlib import ExitStack
from dataclasses import replace

from ...interop import Uno
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.formulas.patterns import pattern_of
from ...model.formulas.tokens import tokenize
from ..book import Book
from ..dependents import Run, formula_runs
from ..formulas import to_excel, translate
from ..reading import CONTENT
from ..transaction import Transaction
from ..writing import fill

_FEW_BANDS, _SHORT_RUN = 10, 50
# One formula moved by one deletion takes about 4 µs.
_CHEAP_MOVES, _MOST_MOVES = 50_000, 5_000_000


def lift_formulas(tx: Transaction, doomed: list[Area]) -> ExitStack:
    """A context in which to delete `doomed`, which is in order."""
    book, stack = tx.book, ExitStack()
    sheets = {area.sheet for area in doomed} if len(doomed) > _FEW_BANDS and doomed[0].whole_rows else ()
    for sheet in sheets:
        bands = [area for area in doomed if area.sheet == sheet]
        tops = [band.top for band in bands]
        used = book.used(sheet)
        moves = {run: run.area.height * bisect_left(tops, run.area.bottom) // 2 for run in formula_runs(book, used)}
        if sum(moves.values()) <= _CHEAP_MOVES:
            continue
        lifted = [run for run, count in moves.items() if count and _can_refill(book, run)]
        left = sum(moves.values()) - sum(moves[run] for run in lifted)
        if left > _MOST_MOVES:
            raise Refusal(
                f"Deleting {len(bands):,} separate bands of rows would take minutes, since formulas on {sheet!r} read "
                f"other rows. Send at most {max(1, len(bands) * _MOST_MOVES // left):,} in a call, from the bottom "
                "up, or sort the rows together first."
            )
        gone = {row for band in bands for row in range(band.top, min(band.bottom, used.bottom) + 1)}
        for run in lifted:
            _lift(tx, run.area, gone, stack)
    return stack


def _can_refill(book: Book, run: Run) -> bool:
    area, formula = run.area, run.first
    if area.height < _SHORT_RUN or formula.startswith("{") or book.document.RecordChanges:
        return False
    for token in tokenize(formula, calc=True):
        offsets = pattern_of(token.text, area.top, area.left, calc=True).rows if token.kind == "reference" else ()
        if any(offsets) or (offsets and token.sheets):
            return False
    try:
        translation = translate(book, to_excel(book, formula), area.part(0, 0))
    except Refusal:
        return False
    return not (translation.array or translation.spills or translation.links)


def _lift(tx: Transaction, column: Area, gone: set[int], stack: ExitStack) -> None:
    staying = [row for row in range(column.top, column.bottom + 1) if row not in gone]
    if len(staying) < 2:
        return
    first = tx.book.cells(replace(column, top=staying[0], bottom=staying[0]))
    tx.book.cells(replace(column, top=staying[0] + 1)).clearContents(CONTENT)
    stack.push(lambda kind, *_: None if kind else _refill(tx, first, len(staying)))


def _refill(tx: Transaction, first: Uno, height: int) -> None:
    area = tx.book.area_of(first.RangeAddress).part(0, 0, height)
    fill(tx, area, to_excel(tx.book, first.getFormulaArray()[0][0]))
