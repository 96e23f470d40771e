"""Other sheets' formulas that refer to an area. Calc's undo of a move, or of a sheet's removal, leaves them wrong."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import partial

from ..model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..model.errors import Refusal
from ..model.formulas.patterns import pattern_of
from .book import Book
from .dependents import Run, Uses, formula_runs
from .reading import COMMENTS, CONTENT
from .transaction import Transaction
from .undo import unrecorded

_CHUNK_ROWS = 500
_LONGEST_PROTECTED_RUN = 5_000


def referring(book: Book, sheet: str, part: Area | None = None) -> list[Run]:
    """To a sheet, or to a part of it. They may lie outside the scope, so nothing of them may be told."""
    area = part or Area(sheet, 0, 0, LAST_ROW, LAST_COLUMN)
    whole = copy(book)
    whole.scope = None
    uses = Uses(whole)

    def reaches(run: Run) -> bool:
        ends = uses.of_run(run)
        return any(area.overlap(replace(first, bottom=max(first.bottom, last.bottom))) for first, last in ends)

    others = (name for name in whole.sheet_names() if name != sheet)
    return [run for name in others for run in formula_runs(whole, whole.used(name)) if reaches(run)]


def restore_on_undo(tx: Transaction, runs: list[Run]) -> None:
    """Call it before the change, so that it runs after Calc's own undo."""
    book = tx.book
    if any(run.area.height > _LONGEST_PROTECTED_RUN and _is_protected(book, run.area) for run in runs):
        raise Refusal(
            f"Over {_LONGEST_PROTECTED_RUN:,} formulas on a protected sheet refer to these cells, and an undo would "
            "take minutes to restore them. Ask the user whether to lift that protection."
        )
    if runs:
        tx.remember(partial(_restore, book, runs), lambda: None)


def _is_protected(book: Book, area: Area) -> bool:
    return bool(book.cells(area).Spreadsheet.isProtected())


def _restore(book: Book, runs: list[Run]) -> None:
    for area, first, _last in runs:
        pattern = pattern_of(first, area.top, area.left, calc=True)
        formulas = [first, *(pattern.at(row, area.left) for row in range(area.top + 1, area.bottom + 1))]
        if [row[0] for row in book.cells(area).getFormulaArray()] == formulas:
            continue
        if first.startswith("{"):
            _restore_arrays(book, area, formulas)
        else:
            _rewrite(book, area, formulas)


def _restore_arrays(book: Book, area: Area, formulas: list[str]) -> None:
    for row, formula in enumerate(formulas):
        cell = book.cells(area).getCellByPosition(0, row)
        array = cell.Spreadsheet.createCursorByRange(cell)
        array.collapseToCurrentArray()
        # On 26.8, the other cells of an array spell its formula as if it were filled.
        if cell.Formula != formula and book.area_of(array.RangeAddress).part(0, 0) == area.part(row, 0):
            unrecorded(book.document, partial(array.setArrayFormula, formula[1:-1]))


def _rewrite(book: Book, area: Area, formulas: list[str]) -> None:
    """Emptied first and from the bottom up: otherwise Calc regroups like formulas in quadratic time."""
    cells = book.cells(area)
    unrecorded(book.document, partial(cells.clearContents, CONTENT))
    # The bulk setter deletes comments, and fails on locked cells.
    if _is_protected(book, area) or cells.queryContentCells(COMMENTS).Count:
        for row in reversed(range(area.height)):
            unrecorded(book.document, partial(cells.getCellByPosition(0, row).setFormula, formulas[row]))
        return
    for chunk in reversed(list(area.slices(_CHUNK_ROWS))):
        rows = [[formula] for formula in formulas[chunk.top - area.top : chunk.bottom - area.top + 1]]
        unrecorded(book.document, partial(book.cells(chunk).setFormulaArray, rows))
