"""The formulas that stand in a sheet, as runs of like ones."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Iterable, Iterator, Sequence

from ...model import limits
from ...model.addresses import Area
from ...model.formulas.patterns import Pattern, fixed, like_runs
from ...model.formulas.tokens import references
from ..book import Book
from ..flags import FORMULAS
from ..formulas import to_excel
from ..occupancy import SLICE_CELLS, TRUTHS, filled_blocks
from ..reading import paced
from ..wording import clipped


@dataclass(frozen=True)
class Run:
    """Cells that a fill of the first would give, or one array formula. The pattern is in Calc's syntax."""

    area: Area
    pattern: Pattern

    @property
    def text(self) -> str:
        return self.pattern.at(self.area.top, self.area.left)

    @property
    def is_constant(self) -> bool:
        """An Excel file's boolean, or an error that was pasted as a value. Calc holds them as formulas."""
        return self.pattern.template in TRUTHS or bool(re.fullmatch(r"=#[A-Z/0]+[!?]?", self.pattern.template))

    def at(self, row: int, column: int) -> str:
        return self.pattern.at(row, column)

    def shown(self, book: Book, cell: Area | None = None) -> str:
        """The formula of one of its cells, or of the first, as the model reads it."""
        cell = cell or self.area
        return to_excel(book, self.at(cell.top, cell.left), self.area.sheet)


def runs_in(book: Book, area: Area) -> Iterator[Run]:
    """Runs one column wide. Cells are read only as far as the runs are asked for."""
    for block in filled_blocks(book, area, FORMULAS):
        yield from paced(book, _runs_of_block(book, Area(area.sheet, *block)))
        book.breathe()


def _runs_of_block(book: Book, block: Area) -> Iterator[Run]:
    last: dict[int, Run] = {}
    for band in block.slices(SLICE_CELLS // 2):
        for column, texts in enumerate(zip(*book.cells(band).getFormulaArray()), band.left):
            for top, length, pattern in _cut(texts, band.top, column):
                run = last.get(column)
                if run and run.pattern == pattern:
                    top, length = run.area.top, run.area.height + length
                elif run:
                    yield run
                last[column] = Run(Area(block.sheet, top, column, top + length - 1, column), pattern)
        book.breathe()
    yield from last.values()


def _cut(texts: Sequence[str], top: int, column: int) -> Iterator[tuple[int, int, Pattern]]:
    """Every cell of an array formula gives the same text, whatever its references."""
    if max(texts)[0] != "{":
        yield from like_runs(texts, top, column, calc=True)
        return
    loose: list[str] = []
    for text, same in groupby(texts):
        length = len(list(same))
        if length > 1 and text[0] == "{":
            yield from like_runs(loose, top - len(loose), column, calc=True)
            yield top, length, fixed(text)
            loose = []
        else:
            loose += [text] * length
        top += length
    yield from like_runs(loose, top - len(loose), column, calc=True)


def widened(runs: Iterable[Run]) -> list[Run]:
    """Like runs side by side as one, from the top left."""
    found: list[Run] = []
    for run in sorted(runs, key=lambda run: (run.area.top, run.area.bottom, run.area.left)):
        last = found[-1] if found else None
        if (
            last
            and (last.area.top, last.area.bottom, last.area.right + 1) == (run.area.top, run.area.bottom, run.area.left)
            and last.pattern == run.pattern
        ):
            found[-1] = Run(replace(last.area, right=run.area.right), last.pattern)
        else:
            found.append(run)
    return sorted(found, key=lambda run: run.area)


def run_line(book: Book, run: Run, length: int = limits.FORMULA_CHARACTERS) -> str:
    """Such as `D2:D9 =B2*C2 filled`. An array formula is not filled but shared."""
    shared = run.text[0] == "{" and run.text == run.at(run.area.bottom, run.area.right)
    text = clipped(run.shown(book), length)
    return f"{run.area.local} {text}" + " filled" * (run.area.size > 1 and not shared)


def sources(run: Run, row: int, column: int) -> list[Area]:
    """The areas that one cell of a run refers to, each with its sheet."""
    areas = references(run.at(row, column), calc=True)
    return [area if area.sheet else replace(area, sheet=run.area.sheet) for area in areas]


class RunIndex:
    """The runs of one sheet, by place."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self.columns: dict[int, list[Run]] = {}
        for run in runs:
            self.columns.setdefault(run.area.left, []).append(run)
        for column in self.columns.values():
            column.sort(key=lambda run: run.area.top)
        self._bottoms = {index: [run.area.bottom for run in column] for index, column in self.columns.items()}

    def __iter__(self) -> Iterator[Run]:
        return (run for column in self.columns.values() for run in column)

    def at(self, row: int, column: int) -> Run | None:
        return next(self.down(column, row, row), None)

    def down(self, column: int, top: int, bottom: int) -> Iterator[Run]:
        """The runs that reach into some rows of a column."""
        runs = self.columns.get(column, [])
        for position in range(bisect_left(self._bottoms.get(column, []), top), len(runs)):
            if runs[position].area.top > bottom:
                return
            yield runs[position]
