"""Formulas that change when cells move or go away, and that Calc's undo leaves wrong."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby
from typing import Collection, Iterator, Sequence

from ..model.addresses import Area
from ..model.errors import Refusal
from .book import Book
from .dependents import Uses, all_runs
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


def spoiled_by_shifts(book: Book, sheets: Collection[str], leaving: Sequence[Area]) -> list[Run]:
    """Those that Calc's undo gets wrong after cells shift on these sheets, of which some may be `leaving`."""
    whole = book.unrestricted()
    runs, uses = list(all_runs(whole)), Uses(whole)
    doomed = [hull(list(own)) for _sheet, own in groupby(sorted(leaving), lambda area: area.sheet)]
    tallest = max((area.height for area in leaving), default=0)
    arrays = {run.area for run in _grouped_arrays(whole, runs)}

    def loses(run: Run, first: Area, last: Area) -> bool:
        """A reference that is lost goes on moving with later shifts, and comes back on another cell."""
        goes_along = first != last and (first.sheet, first.top) == (run.area.sheet, run.area.top)
        return first.height <= tallest and any(
            area.overlap(replace(first, bottom=max(first.bottom, last.bottom)))
            and not (goes_along and area.left <= run.area.left <= area.right)
            for area in doomed
        )

    def is_spoiled(run: Run) -> bool:
        ends = uses.of_run(run)
        is_concerned = run.area.sheet in sheets or any(first.sheet in sheets for first, _last in ends)
        return (run.area in arrays and is_concerned) or any(loses(run, *pair) for pair in ends)

    return [run for run in runs if (doomed or run.area in arrays) and is_spoiled(run)]


def _grouped_arrays(book: Book, runs: list[Run]) -> Iterator[Run]:
    """One-cell array formulas with a like one above or below. Calc groups them, and its undo makes them plain."""
    arrays = [run for run in runs if run.text.startswith("{") and book.array_at(run.area.part(0, 0)).size == 1]
    ends = {(r.area.sheet, row, r.area.left): r for r in runs if arrays for row in (r.area.top, r.area.bottom)}
    for run in arrays:
        sheet, left = run.area.sheet, run.area.left
        beside = [(row, ends.get((sheet, row, left))) for row in (run.area.top - 1, run.area.bottom + 1)]
        if run.area.height > 1 or any(
            other and run.at(row, left)[1:-1] == other.at(row, left) for row, other in beside
        ):
            yield run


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
            for area in run.area.cells():
                cell = sheet.getCellByPosition(area.left, area.top)
                cell.Formula = cell.Formula


def _obstacle(book: Book, run: Run) -> str:
    """Locked formulas can only be recorded one by one, which takes time and would break up an array."""
    if not book.document.Sheets.getByName(run.area.sheet).isProtected():
        return ""
    if run.text.startswith("{"):
        return "an array formula"
    return f"over {_MOST_LOCKED:,} formulas" * (run.area.height > _MOST_LOCKED)
