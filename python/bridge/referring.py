"""Formulas that change when cells move or go away, and that Calc's undo leaves wrong."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby
from typing import Collection

from ..model.addresses import Area
from ..model.errors import Refusal
from .book import Book
from .dependents import Uses, all_runs
from .guards import each_cell
from .occupancy import hull
from .recording import record_cells
from .survey.formula_runs import Run, runs_in

_MOST_LOCKED = 5_000
_RANGE_ON_A_SHEET = re.compile(r"\.\$?[A-Z]*\$?[0-9]*:")


def referring(book: Book, area: Area, *, moves: bool = False) -> list[Run]:
    """Those of other sheets that use an area. They may lie outside the scope, so nothing of them may be told.

    Where the area `moves`, those of its own sheet count too, and all that the move respells, wherever they point:
    `$Data.A1:A9` becomes `$Data.A1:$Data.A9`.
    """
    whole = book.unrestricted()
    uses = Uses(whole)

    def reaches(run: Run) -> bool:
        ends = uses.of_run(run)
        return any(area.overlap(replace(first, bottom=max(first.bottom, last.bottom))) for first, last in ends)

    def is_concerned(run: Run) -> bool:
        if run.area.sheet != area.sheet and reaches(run):
            return True
        return moves and not _obstacle(book, run) and bool(_RANGE_ON_A_SHEET.search(run.text) or reaches(run))

    sheets = (name for name in whole.sheet_names() if moves or name != area.sheet)
    return [run for name in sheets for run in runs_in(whole, whole.used(name)) if is_concerned(run)]


def grouped_arrays(book: Book, sheets: Collection[str]) -> list[Run]:
    """One-cell array formulas that lie on these sheets or use them, with a like formula above or below.

    Calc keeps like formulas as a group, and the undo of an insertion or deletion makes all of a group plain.
    """
    whole = book.unrestricted()
    runs, uses = list(all_runs(whole)), Uses(whole)
    arrays = [run for run in runs if run.text.startswith("{") and whole.array_at(run.area.part(0, 0)).size == 1]
    if not arrays:
        return []
    ends = {(run.area.sheet, row, run.area.left): run for run in runs for row in (run.area.top, run.area.bottom)}

    def is_grouped(run: Run) -> bool:
        area = run.area
        beside = ((row, ends.get((area.sheet, row, area.left))) for row in (area.top - 1, area.bottom + 1))
        return area.height > 1 or any(
            other and run.at(row, area.left) == f"{{{other.at(row, area.left)}}}" for row, other in beside
        )

    def is_concerned(run: Run) -> bool:
        return run.area.sheet in sheets or any(first.sheet in sheets for first, _last in uses.of_run(run))

    return [run for run in arrays if is_grouped(run) and is_concerned(run)]


def record_formulas(book: Book, runs: list[Run]) -> None:
    book.document.IsAdjustHeightEnabled = False  # These rows are not being edited.
    try:
        for _name, own in groupby(runs, lambda run: run.area.sheet):
            _record_on_a_sheet(book, list(own))
    finally:
        book.document.IsAdjustHeightEnabled = True


def _record_on_a_sheet(book: Book, runs: list[Run]) -> None:
    sheet = book.document.Sheets.getByName(runs[0].area.sheet)
    if record_cells(book, hull([run.area for run in runs])) or record_cells(book, book.used_on(sheet)):
        return
    for run in runs:
        if obstacle := _obstacle(book, run):
            raise Refusal(
                f"These cells are used by {obstacle} on a protected sheet, which an undo could not restore. "
                "Ask the user whether to lift that protection."
            )
        if not record_cells(book, run.area) and not run.text.startswith("{"):
            for area in each_cell(run.area):
                cell = sheet.getCellByPosition(area.left, area.top)
                cell.Formula = cell.Formula


def _obstacle(book: Book, run: Run) -> str:
    """Locked formulas can only be recorded one by one, which takes time and would break up an array."""
    if not book.document.Sheets.getByName(run.area.sheet).isProtected():
        return ""
    if run.text.startswith("{"):
        return "an array formula"
    return f"over {_MOST_LOCKED:,} formulas" * (run.area.height > _MOST_LOCKED)
