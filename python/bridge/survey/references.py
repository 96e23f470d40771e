"""Faults in what formulas refer to: a range that stops short, an empty cell, or the formula itself."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import Callable, Iterator, Optional

from ...model.addresses import Area, cell_at
from ...model.formulas.tokens import tokenize
from .. import headings
from ..reading import paced
from .findings import Fault, Finding, SheetView
from .formula_runs import Run, sources

Views = Callable[[str], Optional[SheetView]]
"""Gives the view of a sheet, or None if it is out of scope."""

_AGGREGATES = re.compile(r"\b(?:SUM|AVERAGE|COUNT|MIN|MAX|MEDIAN|SUBTOTAL|AGGREGATE|STDEV|PRODUCT)[A-Z.]*\(")
_EXPECTS_EMPTY = re.compile(r'""|\b(?:IF[A-Z]*|IS[A-Z]+)\(')
# These take the place of a cell and not its value, or only some cells of a range.
_NEEDS_NO_VALUE = re.compile(
    r"\b(?:ROWS?|COLUMNS?|CELL|OFFSET|INDEX|ISFORMULA|FORMULA|SHEETS?|IF[A-Z]*|CHOOSE|\w*LOOKUP|\w+IFS?)\("
)
_ARITHMETIC = {"+", "-", "*", "/", "^"}
_FEW_EMPTY, _HABIT = 0.1, 3
_STEPS, _RUNS_FOLLOWED = 20_000, 100


def short_ranges(view: SheetView, views: Views) -> Iterator[Finding]:
    taken = [
        (run, sources(run, run.area.top, run.area.left))
        for run in paced(view.book, view.runs)
        if _AGGREGATES.search(run.pattern.template)
    ]
    # Where one range begins just after another ends, they are sections, such as the quarters of a year.
    corners = {
        (area.sheet, *corner)
        for _run, areas in taken
        for area in areas
        for corner in ((area.top, area.left, "first"), (area.bottom, area.right, "last"))
    }
    for run, areas in paced(view.book, taken):
        for place, area in enumerate(areas):
            data = views(area.sheet) if area.size > 1 else None
            whole = _whole_range(data, run, area, corners) if data and not _slides(view, run, place, area) else None
            if whole and not any(other != area and other.overlap(whole) for other in areas):
                yield Finding(Fault.SHORT, [run.area], run.shown(view.book), whole.local)
                break


def _slides(view: SheetView, run: Run, place: int, area: Area) -> bool:
    """Whether the range moves along its own length from one formula to the next, as a running total's does."""
    row, column = run.area.top, run.area.left
    steps = [(row + 1, column), (row - 1, column)] if area.height > 1 else [(row, column + 1), (row, column - 1)]
    return any(
        view.pattern(*step) == run.pattern and sources(run, *step)[place : place + 1] != [area] for step in steps
    )


def _whole_range(data: SheetView, run: Run, area: Area, corners: set[tuple[str, int, int, str]]) -> Area | None:
    """The range with the data that it leaves out at an end, if there is any."""

    def is_data(row: int, column: int) -> bool:
        own = data.runs.at(row, column)
        if own and (own.area == run.area or _totals(own, row, column, area)):
            return False
        beside = data.value(min(max(row, area.top), area.bottom), min(max(column, area.left), area.right))
        value = data.value(row, column)
        return bool(data.body_at(row, column)) and (
            type(value) is float or (value != "" and type(beside) is str and beside != "")
        )

    here = run.area.sheet == area.sheet
    if area.height == 1:
        skipped = range(area.right + 1, run.area.left)
        beside = here and run.area.top == area.top and (area.sheet, area.top, area.right + 1, "first") not in corners
        if beside and 0 < len(skipped) < area.width and all(is_data(area.top, column) for column in skipped):
            return replace(area, right=skipped[-1])
        return None
    body = data.body_at(area.bottom, area.left)
    if body is None:
        return None
    under = here and area.left == run.area.left and area.bottom < run.area.top <= body.bottom + 3
    end = min(run.area.top - 1, body.bottom) if under else body.bottom
    from_top = area.top <= body.top and area.height * 2 > body.height
    goes_on = (area.sheet, area.bottom + 1, area.left, "first") not in corners and is_data(area.bottom + 1, area.left)
    if (under or from_top) and area.bottom < end and goes_on:
        return replace(area, bottom=end)
    began = (area.sheet, area.top - 1, area.right, "last") not in corners and is_data(area.top - 1, area.left)
    if area.bottom >= end and area.top == body.top + 1 and began:
        return replace(area, top=body.top)
    return None


def _totals(run: Run, row: int, column: int, area: Area) -> bool:
    text = run.at(row, column)
    return headings.sums_above(text, row, column) or (
        bool(_AGGREGATES.search(text))
        and any(other.size > 1 and other.overlap(area) for other in sources(run, row, column))
    )


def empty_sources(view: SheetView, views: Views) -> Iterator[Finding]:
    """Arithmetic on an empty cell, unless the formula allows for one or the column has many."""
    found = list(_empty_sources(view, views))
    habits = Counter(run.pattern for run, _finding in found)
    return (finding for run, finding in found if habits[run.pattern] < _HABIT)


def _empty_sources(view: SheetView, views: Views) -> Iterator[tuple[Run, Finding]]:
    for run in paced(view.book, view.runs):
        if _EXPECTS_EMPTY.search(run.pattern.template):
            continue
        area = run.area
        ends = zip(_operands(run.text), _operands(run.at(area.bottom, area.left)))
        for first, last in ends:
            data = views(first.sheet or view.name)
            rows = range(first.top, last.top + 1)
            empty = [row for row in paced(view.book, rows) if data and data.is_empty(row, first.left)]
            if empty and len(empty) <= max(1, len(rows) * _FEW_EMPTY) and not _is_often_empty(view, views, run, first):
                cells = [area.part(row - first.top, 0) for row in empty] if len(rows) > 1 else [area]
                source = replace(first, top=empty[0], bottom=empty[0])
                if not _awaits_inputs(view, views, run.at(cells[0].top, area.left)):
                    yield run, Finding(Fault.EMPTY_SOURCE, cells, run.shown(view.book, cells[0]), str(source))
                break


def _awaits_inputs(view: SheetView, views: Views, formula: str) -> bool:
    """Several operands that are all empty are a form that is not filled in yet."""
    operands = {(cell, views(cell.sheet or view.name)) for cell in _operands(formula)}
    return len(operands) > 1 and all(data and data.is_empty(cell.top, cell.left) for cell, data in operands)


def _is_often_empty(view: SheetView, views: Views, run: Run, source: Area) -> bool:
    """For a formula that is filled along a row: whether its neighbours have an empty source too."""
    data, row = views(source.sheet or view.name), run.area.top
    return data is not None and any(
        view.pattern(row, run.area.left + step) == run.pattern
        and source.left + step >= 0
        and data.is_empty(source.top, source.left + step)
        and source not in _operands(run.at(row, run.area.left + step))
        for step in (-1, 1)
    )


def _operands(formula: str) -> list[Area]:
    """The single cells that a formula calculates with."""
    tokens = [token for token in tokenize(formula, calc=True) if token.kind != "space"]
    texts = [token.text for token in tokens] + [""]
    return [
        token.area
        for place, token in enumerate(tokens)
        if token.kind == "reference" and token.area.size == 1 and _ARITHMETIC & {texts[place - 1], texts[place + 1]}
    ]


def circles(view: SheetView, views: Views) -> Iterator[Finding]:
    """Circular references that show no error: iterated ones, and those whose results a file brought along."""
    done: set[Area] = set()
    for run in paced(view.book, view.runs):
        start = run.area.part(0, 0)
        path = {start: _precedents(start, views)} if start not in done and len(done) < _STEPS else {}
        while path:
            cell = next(reversed(path))
            source = next(path[cell], None)
            if source is None or len(done) + len(path) > _STEPS:
                done.add(cell)
                del path[cell]
            elif source in path:
                circle = list(path)[list(path).index(source) :]
                shown = [member for member in circle if member.sheet == view.name]
                first = view.runs.at(shown[0].top, shown[0].left) if shown else None
                if first:
                    yield Finding(Fault.CIRCLE, shown, first.shown(view.book, shown[0]))
                done.update(path)
                path = {}
            elif source not in done:
                path[source] = _precedents(source, views)
                view.book.breathe()


def _precedents(cell: Area, views: Views) -> Iterator[Area]:
    """Of each run in a range, the first and last cell stand for all."""
    view = views(cell.sheet)
    run = view.runs.at(cell.top, cell.left) if view else None
    if run is None or _NEEDS_NO_VALUE.search(run.pattern.template):
        return
    for area in sources(run, cell.top, cell.left):
        data = views(area.sheet)
        if area.contains(cell):
            yield cell
        if data is None:
            continue
        for column in [column for column in data.runs.columns if area.left <= column <= area.right]:
            for other in islice(data.runs.down(column, area.top, area.bottom), _RUNS_FOLLOWED):
                for row in {max(other.area.top, area.top), min(other.area.bottom, area.bottom)}:
                    yield cell_at(area.sheet, row, column)
