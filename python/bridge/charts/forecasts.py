"""The colours and strokes that tell a projection and its bounds from the history."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Dict

from ..book import Book
from .plots import Plot, text_of, values_in

Points = Dict[int, float]

_LOWER = re.compile(r"(?i)\b(?:lower|low|min|minimum|worst|pessimistic|lcl|unter\w*)\b|_lower")
_UPPER = re.compile(r"(?i)\b(?:upper|high|max|maximum|best|optimistic|ucl|ober\w*)\b|_upper")


@dataclass(frozen=True)
class Role:
    """`family` is the series whose colour it shares."""

    family: int
    is_projection: bool = False
    is_bound: bool = False


def roles_of(book: Book, plot: Plot) -> list[Role]:
    roles = [Role(index) for index in range(len(plot.series))]
    if len(roles) == 1:
        return roles
    names = [text_of(book, series.label) for series in plot.series]
    lines = [
        {place: value for place, value in enumerate(values_in(book, series.values)) if type(value) is float}
        for series in plot.series
    ]
    for index, line in enumerate(lines):
        before = [earlier for earlier in range(index) if _continues(lines[earlier], line)]
        # Several histories that end together are continued in their order.
        free = [earlier for earlier in before if Role(earlier, is_projection=True) not in roles]
        if before:
            roles[index] = Role(roles[(free or before)[0]].family, is_projection=True)
    lower, upper = ([i for i, name in enumerate(names) if words.search(name)] for words in (_LOWER, _UPPER))
    for low, high in zip(lower, upper):
        inner = [
            i for i, line in enumerate(lines) if i not in lower + upper and _encloses(lines[low], line, lines[high])
        ]
        if inner:
            roles[low] = roles[high] = Role(roles[inner[-1]].family, is_bound=True)
    return roles


def _continues(history: Points, line: Points) -> bool:
    """The two may share the point at which they meet."""
    return len(history) > 1 and bool(line) and min(line) - max(history) in (0, 1) and max(line) > max(history)


def _encloses(low: Points, line: Points, high: Points) -> bool:
    shared = low.keys() & line.keys() & high.keys()
    return bool(shared) and all(low[place] <= line[place] <= high[place] for place in shared)
