"""The totals among the points and the series of plain ranges, which a chart would show as so many more parts."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import accumulate
from typing import Sequence

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.values import Value
from ..book import Book
from ..headings import filled, is_total_label, is_total_word, opens_a_note, total_labels
from ..subtotals import subtotals_in
from .plots import MOST_SERIES, Plot, Series, names_of, nth, values_in

ROUNDING = 1e-3
"""By so much a typed total may miss the sum of its rounded parts."""


def without_foot(lines: list[Series], contents: list[list[Value]]) -> tuple[list[Series], list[list[Value]]]:
    """Parallel lines and their values, less a note at their end and the totals that it keeps from being last."""
    points = list(zip(*contents))
    end = len(points)
    for index in reversed(range(1, end)):
        point = points[index]
        is_note = filled(point) == 1 and opens_a_note(point[0])
        if is_note or (index + 1 < len(points) and is_total_label(point)):
            end = index
        elif any(type(value) is float for value in point):
            break
    cut = [replace(line, values=_first(line.values, end)) for line in lines]
    return cut, [values[:end] for values in contents]


def _first(line: Area, count: int) -> Area:
    last = nth(line, count - 1)
    return replace(line, bottom=last.bottom, right=last.right)


def totals_among(names: Sequence[Value], figures: Sequence[Sequence[Value]]) -> list[int]:
    """Those that are called a total and add up their neighbours. `Total Wine` may be a customer."""
    called = set(total_labels([name for name in names if isinstance(name, str)]))
    numbers = [[value if type(value) is float else 0.0 for value in line] for line in figures] if called else []
    found: list[int] = []
    for index in [index for index, name in enumerate(names) if name in called][:MOST_SERIES]:
        before = [numbers[other] for other in reversed(range(index)) if other not in found]
        for side in (before, numbers[index + 1 :] if not index else []):
            sums = list(accumulate(side, lambda a, b: [x + y for x, y in zip(a, b)]))
            sums = sums if side is before and is_total_word(names[index]) and len(side) > 1 else sums[1:]
            if any(numbers[index]) and any(all(map(_is_near, numbers[index], each)) for each in sums):
                found.append(index)
    return found


def _is_near(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=ROUNDING)


def computed_totals(book: Book, values: Area) -> set[int]:
    """The places in a column whose formulas draw on several others of it."""
    return {cell.top - values.top for cell in subtotals_in(book, values)} if values.width == 1 else set()


def check_no_subtotals(book: Book, plot: Plot, *, are_shares: bool) -> None:
    """A profit may stand beside its revenue and cost as a column, but not as a slice."""
    values = plot.series[0].values
    names = values_in(book, names_of(plot)) if plot.categories else []
    found = totals_among(names, [[value] for value in values_in(book, values)])
    called = total_labels([name for name in names if isinstance(name, str)])
    if not found and (are_shares or called):
        found = sorted(index for index in computed_totals(book, values) if are_shares or names[index] in called)
    if found:
        raise Refusal(
            f"{nth(values, found[0])} is a subtotal, which the chart would show as one more item. Give one group's "
            "range, or `write` the wanted items to free cells as formulas such as =A2 and chart those."
        )
