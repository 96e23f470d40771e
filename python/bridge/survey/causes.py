"""Error values, grouped by the formulas in which they arise."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice
from typing import Dict, Iterator, Tuple

from ...model.addresses import Area
from ...model.formulas.patterns import Pattern, like_runs
from ..book import Book
from ..occupancy import error_areas
from ..reading import error_name, paced
from .formula_runs import Run, sources

EXAMINED = 5_000
CIRCULAR = ("Err:522", "Err:523")

_Failed = Dict[Area, Tuple[str, Pattern]]


@dataclass
class Cause:
    """Like formulas that fail by themselves, and the cells that only pass their error on."""

    error: str
    first: Run
    cells: list[Area] = field(default_factory=list)
    affected: list[Area] = field(default_factory=list)


def causes(book: Book, areas: list[Area]) -> tuple[list[Cause], list[Area]]:
    """The causes of the first `EXAMINED` errors, most harmful first, and where all errors are."""
    blocks = [block for area in areas for block in error_areas(book, area)]
    failed: _Failed = dict(islice(paced(book, _failures(book, blocks)), EXAMINED))
    tracer = _Tracer(book, failed, areas if len(failed) < EXAMINED else [])
    found: dict[tuple[str, str, Pattern], Cause] = {}
    for cell in paced(book, sorted(failed)):
        root = tracer.root(cell)
        error, pattern = tracer.failed[root]
        cause = found.setdefault((root.sheet, error, pattern), Cause(error, Run(root, pattern)))
        (cause.cells if root == cell else cause.affected).append(cell)
    for cause in found.values():
        cause.cells = cause.cells or [cause.first.area]
    ranked = sorted(found.values(), key=lambda cause: -len(cause.cells) - len(cause.affected))
    return ranked, blocks


def _failures(book: Book, blocks: list[Area]) -> Iterator[tuple[Area, tuple[str, Pattern]]]:
    for band in (band for block in blocks for band in block.slices(EXAMINED)):
        cells = book.cells(band)
        for column, texts in enumerate(zip(*cells.getFormulaArray())):
            for top, length, pattern in like_runs(texts, band.top, band.left + column, calc=True):
                for row in range(top - band.top, top - band.top + length):
                    yield band.part(row, column), (error_name(cells.getCellByPosition(column, row).getError()), pattern)


class _Tracer:
    """Follows an error back through the references, as far as the sheets in scope go."""

    def __init__(self, book: Book, failed: _Failed, searched: list[Area]) -> None:
        """`failed` has all errors of the `searched` areas."""
        self._book, self.failed, self._searched = book, dict(failed), searched
        self._sheets = set(book.sheet_names())
        self._roots: dict[Area, Area] = {}
        self._inside: dict[Area, _Failed] = {}

    def root(self, cell: Area) -> Area:
        path: dict[Area, None] = {}
        while cell not in self._roots and cell not in path:
            path[cell] = None
            cell = self._source(cell) or cell
            self._book.breathe()
        root = self._roots.get(cell, cell)
        self._roots.update(dict.fromkeys(path, root))
        return root

    def _source(self, cell: Area) -> Area | None:
        error, pattern = self.failed[cell]
        for area in sources(Run(cell, pattern), cell.top, cell.left):
            if area.sheet in self._sheets:
                for other, failure in self._failed_in(area).items():
                    if failure[0] == error and other != cell:
                        self.failed[other] = failure
                        return other
        return None

    def _failed_in(self, area: Area) -> _Failed:
        """A few of the errors in an area."""
        if area in self.failed:
            return {area: self.failed[area]}
        if area.size == 1 and any(searched.contains(area) for searched in self._searched):
            return {}
        if area not in self._inside:
            corners = [block.part(0, 0) for block in error_areas(self._book, area)[:5]]
            self._inside[area] = dict(_failures(self._book, corners))
        return self._inside[area]
