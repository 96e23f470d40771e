"""Whether the series of plain ranges are parts of one measure, so that a stack of them means something."""

from __future__ import annotations

import math
import re
from itertools import combinations

from ..book import Book
from ..headings import are_periods, total_labels
from .plots import Plot, numbers_in, text_of

_MEASURES = re.compile(
    r"\b(?:revenue|sales|turnover|income|profit|margin|earning|ebit|ebitda|cost|expense|cash|balance|opening|closing"
    r"|actual|budget|plan|planned|target|forecast|estimate|projection|variance|previous|prior|last|current|ytd|lower"
    r"|upper|low|high|min|max|open|close|average|avg|mean|median|price|rate|score|index|unit|quantity|qty|count|order"
    r"|visit|gross|net|base|best|worst|before|after|cumulative|asset|(?:19|20)\d\d|ist|soll)s?\b"
    r"|umsatz|gewinn|kosten|preis|menge|prognose|vorjahr|saldo|%",
    re.IGNORECASE,
)
_REGIONS = re.compile(r"(?i)(?:north|south|east|west|central|nord|süd|ost|emea|apac|americas|[ -])+")
_UNLIKE = 25
_COMPARED = 12
"""Among more series than this, none is looked for that is the sum of two others."""


def are_parts(book: Book, plot: Plot) -> bool:
    """Series named after things, such as regions or products. Two are mostly a comparison, unless they are regions."""
    names = [text_of(book, series.label) for series in plot.series]
    if not all(names) or any(map(_MEASURES.search, names)) or total_labels(names) or are_periods(names):
        return False
    if len(names) == 2 and not all(map(_REGIONS.fullmatch, names)):
        return False
    lines = [numbers_in(book, series.values) for series in plot.series]
    if any(len(line) < plot.length or min(line) < 0 for line in lines):
        return False
    formats = {book.cells(series.values.part(0, 0)).NumberFormat for series in plot.series}
    sums = [sum(line) for line in lines]
    return len(formats) == 1 and max(sums) <= _UNLIKE * min(sums) and not _hold_a_total(lines)


def _hold_a_total(lines: list[list[float]]) -> bool:
    *others, largest = sorted(lines, key=sum)
    groups = [others, *(combinations(others, 2) if len(lines) <= _COMPARED else ())]
    return any(all(map(math.isclose, largest, map(sum, zip(*group)))) for group in groups)
