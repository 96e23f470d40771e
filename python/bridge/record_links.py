"""How the formulas of a workbook depend on the positions of a table's records."""

from __future__ import annotations

from dataclasses import replace

from ..interop import Uno
from ..model.addresses import Area
from . import guards
from .book import Book
from .dependents import Uses, all_runs
from .pivots.catalog import all_pivots
from .survey.formula_runs import Run


class Links:
    """Calc's sort moves a formula as a copy would, and leaves references to the sorted cells where they point.

    `cuts` are the rows at which something that is referred to begins, or before which it ends. Records can swap places
    between two cuts and change no result. `chained` columns refer to other records by distance, as a running
    balance does. `stray` is a record's formula whose reference would slip in a sort, as a subtotal's would.
    `obstacle` says why Calc would not sort at all. `pivot_ends` are the last rows of pivots' sources.
    """

    def __init__(self, book: Book, body: Area) -> None:
        self.cuts: set[int] = set()
        self.chained: set[int] = set()
        self.stray: Area | None = None
        self.formulas = 0
        self.obstacle = next((f"{merge.local} is merged" for merge in guards.merges(book, body)), "")
        self._body = body
        book = book.unrestricted()
        uses = Uses(book)
        for run in all_runs(book):
            self.formulas += run.area.size
            self._add_run(uses, run)
        for sheet in book.sheet_names():
            self._add_names(uses, book.sheet(sheet).NamedRanges, sheet)
            for chart in book.sheet(sheet).Charts:
                for area in map(book.area_of, chart.Ranges):
                    self._add_reference(area, area)
        self._add_names(uses, book.document.NamedRanges, body.sheet)
        sources = [area for pivot in all_pivots(book) for area in [pivot.stored_source] if area and area.overlap(body)]
        self.pivot_ends = {area.bottom for area in sources}
        for area in sources:
            self._add_reference(area, area)
        self.cuts = {row for row in self.cuts if body.top < row <= body.bottom}

    def _add_names(self, uses: Uses, names: Uno, sheet: str) -> None:
        for name in names:
            for area in uses.of(name.Content, sheet):
                self._add_reference(area, area)

    def _add_run(self, uses: Uses, run: Run) -> None:
        body, cells = self._body, run.area
        inside = cells.overlap(body)
        if inside and run.text.startswith("{"):
            self.obstacle = f"{inside.local} holds an array formula"
        if inside and cells.height == 1:  # One row further down shows which references are relative.
            run = replace(run, area=replace(cells, bottom=cells.top + 1))
        for first, last in uses.of_run(run):
            steps = [
                end - cells.top for end, later in ((first.top, last.top), (first.bottom, last.bottom)) if end != later
            ]
            if not (inside and steps):
                self._add_reference(first, last)
            elif first.sheet == body.sheet:
                self._add_relative(inside, first, last, steps)

    def _add_reference(self, first: Area, last: Area) -> None:
        """A reference as the first and the last of a run of like formulas have it."""
        if replace(first, bottom=last.bottom).overlap(self._body):
            self.cuts.update(range(first.top, last.top + 1), range(first.bottom + 1, last.bottom + 2))

    def _add_relative(self, cells: Area, first: Area, last: Area, steps: list[int]) -> None:
        body = self._body
        in_table = body.left <= first.left and first.right <= body.right
        if in_table and not any(steps):
            if len(steps) == 1:  # As in SUM(B$2:B9).
                self.cuts.add(first.top if first.top == last.top else first.bottom + 1)
        elif in_table and cells.height > 1:
            self.chained.add(cells.left)
        else:
            self.stray = self.stray or cells.part(0, 0)
            self.cuts.update(range(cells.top, cells.bottom + 2))
            self._add_reference(first, last)
