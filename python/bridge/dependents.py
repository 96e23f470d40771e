"""Which cells a formula uses, and which formulas use a cell. Calc's own queries stop at the edge of a sheet."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Iterator

from ..model.addresses import Area, cell_at
from ..model.errors import Refusal
from ..model.formulas.tokens import tokenize
from .book import Book
from .formulas.names import find_name, spanned
from .formulas.tables import table_reference
from .survey.formula_runs import Run, runs_in


def all_runs(book: Book) -> Iterator[Run]:
    """Of every sheet in scope."""
    return (run for sheet in book.sheet_names() for run in runs_in(book, book.used(sheet)))


class Uses:
    """The areas that formulas use, also through names and tables. They may lie on sheets that are not chosen."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._names: dict[tuple[str, str], list[Area]] = {}

    def of(self, formula: str, sheet: str, row: int = 0) -> list[Area]:
        """`row` is where the formula stands, which matters to a table's `[#This Row]`."""
        book, found = self._book, []
        for token in tokenize(formula, calc=True):
            if token.kind == "reference":
                sheets = spanned(book, list(token.sheets)) if token.sheets[1:] else token.sheets or [sheet]
                found += [replace(token.area, sheet=name) for name in sheets]
            elif token.kind == "table":
                with suppress(Refusal):
                    area = table_reference(book, token.text, cell_at(sheet, row, 0)).area
                    found.append(replace(area, sheet=area.sheet or sheet))
            elif token.kind == "name":
                key = (token.text, sheet)
                if key not in self._names:
                    self._names[key] = []  # A name may use itself.
                    name, tables = find_name(book, token, sheet)[1], book.document.DatabaseRanges
                    if name:
                        self._names[key] = self.of(name.Content, sheet)
                    elif tables.hasByName(token.text):
                        self._names[key] = [book.area_of(tables.getByName(token.text).DataArea)]
                found += self._names[key]
        return found

    def of_run(self, run: Run) -> list[tuple[Area, Area]]:
        """Each reference, as the run's first formula has it and as its last does."""
        area = run.area
        first = self.of(run.text, area.sheet, area.top)
        last = self.of(run.at(area.bottom, area.left), area.sheet, area.bottom) if area.height > 1 else first
        return list(zip(first, last if len(last) == len(first) else first))


class Dependents:
    """All formulas of the chosen sheets. `computed` counts those whose references are only known by calculating."""

    def __init__(self, book: Book) -> None:
        uses = Uses(book)
        self._links: dict[str, list[tuple[Area, Area, Area]]] = {}
        self.computed = 0
        for run in all_runs(book):
            self.computed += run.area.size * ("INDIRECT(" in run.text or "OFFSET(" in run.text)
            for first, last in uses.of_run(run):
                self._links.setdefault(first.sheet, []).append((run.area, first, last))

    def of(self, target: Area) -> list[Area]:
        """The stretches of like formulas that use any cell of `target`."""
        found: dict[Area, Area] = {}
        for run, first, last in self._links.get(target.sheet, ()):
            if first.left > target.right or first.right < target.left:
                continue
            if first.top > target.bottom or last.bottom < target.top:
                continue
            # Down the run each end of a reference either stays, or moves a row for a row.
            top = run.top + max(0, target.top - first.bottom)
            bottom = run.bottom - max(0, last.top - target.bottom)
            known = found.get(run, replace(run, top=top, bottom=bottom))
            touches = top <= known.bottom + 1 and bottom >= known.top - 1
            if touches:
                found[run] = replace(run, top=min(top, known.top), bottom=max(bottom, known.bottom))
            else:
                found[replace(run, top=top, bottom=bottom)] = replace(run, top=top, bottom=bottom)
        return sorted(set(found.values()))
