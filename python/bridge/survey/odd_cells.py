"""Cells that break a run of like formulas, down a column or along a row."""

from __future__ import annotations

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import Iterator, NamedTuple

from ...model.addresses import Area
from ...model.formulas.patterns import Pattern
from .. import headings
from ..formulas import to_excel
from ..number_formats import DATE, TIME, format_kind
from ..reading import paced
from ..wording import example
from .findings import Fault, Finding, SheetView
from .formula_runs import Run, sources

_LONGEST_HOLE = 2
_FEWEST_LIKE = 3
_LIKENESS = 0.7
_SUMS_UP = re.compile(r"\b(?:SUM|SUBTOTAL|AVERAGE)\(")


class _Line(NamedTuple):
    """A column or a row, with its stretches of like formulas as first place, last place and pattern."""

    down: bool
    number: int
    stretches: list[tuple[int, int, Pattern]]

    def at(self, place: int, aside: int = 0) -> tuple[int, int]:
        return (place, self.number + aside) if self.down else (self.number + aside, place)


def odd_cells(view: SheetView) -> Iterator[Finding]:
    seen = set()
    for line in paced(view.book, _lines(view)):
        sizes: Counter[Pattern] = Counter()
        for first, last, pattern in line.stretches:
            sizes[pattern] += last - first + 1
        for place, pattern, inward in paced(view.book, _suspects(line, sizes)):
            finding = _judge(view, line, place, pattern, inward, sizes) if place >= 0 else None
            if finding and line.at(place) not in seen:
                seen.add(line.at(place))
                yield finding


def _lines(view: SheetView) -> Iterator[_Line]:
    """Rows count only where their formulas are not part of long runs down the columns."""
    for column, runs in view.runs.columns.items():
        yield _Line(True, column, [(run.area.top, run.area.bottom, run.pattern) for run in runs])
    rows: dict[int, list[tuple[int, int, Pattern]]] = {}
    for column in sorted(view.runs.columns):
        for run in paced(view.book, view.runs.columns[column]):
            for row in range(run.area.top, run.area.bottom + 1) if run.area.height <= _FEWEST_LIKE else ():
                stretches = rows.setdefault(row, [])
                joins = stretches and stretches[-1][1:] == (column - 1, run.pattern)
                stretches.append((stretches.pop()[0] if joins else column, column, run.pattern))
    yield from (_Line(False, row, stretches) for row, stretches in rows.items())


def _suspects(line: _Line, sizes: Counter[Pattern]) -> Iterator[tuple[int, Pattern, int]]:
    """Places in and beside a run, with its pattern and the step that leads into it: 0 from a hole in it."""
    alike: dict[Pattern, list[tuple[int, int]]] = {}
    for first, last, pattern in line.stretches:
        if sizes[pattern] > 1 and (pattern.rows or pattern.columns) and "#REF!" not in pattern.template:
            alike.setdefault(pattern, []).append((first, last))
    for pattern, stretches in alike.items():
        fewest = 2 if len(stretches) == 2 else _FEWEST_LIKE
        holes = [
            place
            for (start, before), (after, end) in zip(stretches, stretches[1:])
            if after - before - 1 <= _LONGEST_HOLE and (before - start + 1) + (end - after + 1) >= fewest
            for place in range(before + 1, after)
        ]
        if len(holes) * _FEWEST_LIKE <= sizes[pattern] + 1:
            yield from ((place, pattern, 0) for place in holes)
        for (first, last), inward in ((stretches[0], 1), (stretches[-1], -1)):
            if sizes[pattern] >= _FEWEST_LIKE and last > first:
                yield first - 1 if inward > 0 else last + 1, pattern, inward


def _judge(
    view: SheetView, line: _Line, place: int, pattern: Pattern, inward: int, sizes: Counter[Pattern]
) -> Finding | None:
    row, column = line.at(place)
    cell, own = view.cell(row, column), view.runs.at(row, column)
    if not pattern.fits(row, column) or (inward and not _belongs(view, line, place, pattern, inward)):
        return None
    expected = pattern.at(row, column)
    value = view.value(row, column)
    if own:
        if sizes[own.pattern] > _LONGEST_HOLE or not _is_odd(view, line, place, own, expected, inward):
            return None
        fault, found = Fault.ODD, own.shown(view.book, cell)
    elif value == "":
        inputs = [area for area in sources(Run(cell, pattern), row, column) if area.size == 1 and area.top == row]
        if inward or not inputs or any(area.sheet != view.name or view.is_empty(row, area.left) for area in inputs):
            return None
        fault, found = Fault.MISSING, ""
    elif _is_typed_over(view, line, place, inward):
        fault, found = Fault.TYPED, example(value)
    else:
        return None
    return Finding(fault, [cell], found, to_excel(view.book, expected, view.name))


def _belongs(view: SheetView, line: _Line, place: int, pattern: Pattern, inward: int) -> bool:
    """Whether a cell at the end of a run is one of its kind: not a header, a total or the value that it starts from."""
    cell, inner = line.at(place), line.at(place + inward)
    body = view.body_at(*cell)
    if body is None or body != view.body_at(*inner):
        return False
    run = Run(view.cell(*inner), pattern)
    if inward > 0 and any(area.contains(view.cell(*cell)) for area in sources(run, *inner) if area.size == 1):
        return False
    return not any(
        area.sheet == view.name and area.size == 1 and _is_word(view, area) and not _is_word(view, usual)
        for area, usual in zip(sources(run, *cell), sources(run, *inner))
    )


def _is_word(view: SheetView, cell: Area) -> bool:
    return headings.is_word(view.value(cell.top, cell.left))


def _is_odd(view: SheetView, line: _Line, place: int, own: Run, expected: str, inward: int) -> bool:
    row, column = line.at(place)
    text = own.at(row, column)
    if any(view.pattern(*line.at(place, aside)) == own.pattern for aside in (-1, 1)):
        return False
    is_subtotal = _SUMS_UP.search(text) and not _SUMS_UP.search(expected)
    if is_subtotal or text.startswith("{") != expected.startswith("{"):
        return False
    return not inward or SequenceMatcher(None, text[:400], expected[:400], autojunk=False).ratio() >= _LIKENESS


def _is_typed_over(view: SheetView, line: _Line, place: int, inward: int) -> bool:
    step = inward or 1
    kind = type(view.value(*line.at(place)))
    results = [view.value(*line.at(place + offset)) for offset in (step, 2 * step, -step)]
    if kind is str and (float in map(type, results) or not view.body_at(*line.at(place)) or (inward and not line.down)):
        return False
    if kind is float and _format_kind(view, line, place) != _format_kind(view, line, place + step):
        return False  # Such as the date that heads a section of amounts.
    if inward and view.value(*line.at(place - inward)) != "" and not view.pattern(*line.at(place - inward)):
        # Typed values that go on beyond the run are data, and formulas only take over from them.
        return view.body_at(*line.at(place - inward)) is None
    # The same hole in the next column or row is a line of inputs.
    return not any(
        view.is_typed_number(*line.at(place, aside)) and view.pattern(*line.at(place + step, aside))
        for aside in (-1, 1)
    )


def _format_kind(view: SheetView, line: _Line, place: int) -> int:
    """Whether a cell is formatted as a date, a time, both or neither."""
    return format_kind(view.book, view.book.cells(view.cell(*line.at(place))).NumberFormat) & (DATE | TIME)
