"""Other sheets' formulas that refer to a sheet. Calc's undo of a move, or of its removal, leaves them wrong."""

from __future__ import annotations

from copy import copy
from functools import partial

from ..model.formulas.patterns import pattern_of
from .book import Book
from .dependents import Run, Uses, formula_runs
from .transaction import Transaction
from .undo import unrecorded


def referring(book: Book, sheet: str) -> list[Run]:
    """Those of sheets outside the scope too, so nothing of them may be told."""
    whole = copy(book)
    whole.scope = None
    uses = Uses(whole)
    runs = (run for name in whole.sheet_names() if name != sheet for run in formula_runs(whole, whole.used(name)))
    return [run for run in runs if any(area.sheet == sheet for area in uses.of(run.first, run.area.sheet))]


def restore_on_undo(tx: Transaction, runs: list[Run]) -> None:
    """Call it before the change, so that it runs after Calc's own undo."""
    if runs:
        tx.remember(partial(_restore, tx.book, runs), lambda: None)


def _restore(book: Book, runs: list[Run]) -> None:
    for area, first, _last in runs:
        cells, pattern = book.cells(area), pattern_of(first, area.top, area.left, calc=True)
        # Downwards, each formula would join a growing group, in quadratic time.
        for row, (now,) in reversed(list(enumerate(cells.getFormulaArray()))):
            formula = pattern.at(area.top + row, area.left) if row else first
            if now == formula:
                continue
            cell = cells.getCellByPosition(0, row)
            if not formula.startswith("{"):
                unrecorded(book.document, partial(cell.setFormula, formula))
            elif cell.Formula != formula:
                array = cell.Spreadsheet.createCursorByRange(cell)
                array.collapseToCurrentArray()
                unrecorded(book.document, partial(array.setArrayFormula, formula[1:-1]))
