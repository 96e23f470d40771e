"""Which cells and headings stand for time, and which rows head a block that runs across."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from datetime import date
from typing import Sequence

from ..model.values import Value, show
from .book import Book
from .headings import is_total_label, is_word
from .reading import read_values
from .tables import Table

_PERIOD = re.compile(
    r"(?:(?:FY ?)?(?:19|20)\d\d(?:[-/ ]?(?:\d\d|[QHW]\d+))?[AEF]?|[QH][1-4](?:[-/ ]?\d+)?|(?:year|month|week) ?\d+"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"(?:[-/. ']+\d+)?)",
    re.IGNORECASE,
)
_TIME_HEADING = re.compile(
    r"(?:(?:fiscal|financial|calendar|forecast) )?(?:year|quarter|month|week|day|hour|period|jahr|quartal|monat|woche"
    r"|tag|periode)(?: (?:no\.?|number|#|end|ending))?",
    re.IGNORECASE,
)
_DATE_HEADING = re.compile(r"(?i)(?<!to[ -])\bdate\b|datum\b")
_SERIALS = range(18_264, 73_051)  # From 1950 to 2099.
_FEWEST_STEPS = 2


def are_periods(values: Sequence[Value]) -> bool:
    def is_period(value: Value) -> bool:
        if type(value) is float:
            return value in range(1900, 2101)
        return isinstance(value, date) or (isinstance(value, str) and bool(_PERIOD.fullmatch(value.strip())))

    filled = [value for value in values if value is not None]
    return bool(filled) and all(map(is_period, filled))


def names_time(heading: Value) -> bool:
    return isinstance(heading, str) and bool(_TIME_HEADING.fullmatch(heading.strip()) or _DATE_HEADING.search(heading))


def are_bare_dates(heading: str, values: Sequence[Value]) -> bool:
    """Dates that lack a date format, as the results of EDATE do."""
    filled = [value for value in values if value is not None]
    return bool(filled) and names_time(heading) and all(type(v) is float and v in _SERIALS for v in filled)


def runs_across(row: Sequence[Value]) -> bool:
    """Whether a row is a label and then periods, as `Item, Q1, Q2, Q3, Total` and `Year, 0, 1, 2` are."""
    label, *rest = row
    if rest and (is_total_label([rest[-1], 0.0]) or names_time(rest[-1])):
        rest.pop()
    filled = [value for value in rest if value is not None]
    return len(filled) > _FEWEST_STEPS and (are_periods(filled) or (names_time(label) and _step_evenly(filled)))


def _step_evenly(values: Sequence[Value]) -> bool:
    numbers = [value for value in values if type(value) is float]
    steps = [after - before for before, after in zip(numbers, numbers[1:])]
    is_even = all(step and math.isclose(step, steps[0]) for step in steps)
    return len(numbers) == len(values) and len(steps) >= _FEWEST_STEPS and is_even


def is_axis(row: Sequence[Value]) -> bool:
    """As `runs_across`, but a record whose figures happen to lie near 2000, or which holds dates, is none."""
    return runs_across(row) and (row[0] is None or names_time(row[0]) or _step_evenly(row[1:]))


def with_axis(book: Book, table: Table) -> Table:
    """A table without a header, with its first row as one if that holds periods or the steps of a two-way table."""
    if table.header_rows or not table.body or table.body.height < 2:
        return table
    first, *below = read_values(book, table.area.part(0, 0, min(table.body.height, 4), table.area.width))
    is_two_way = _step_evenly(first[1:]) and _step_evenly([row[0] for row in below])
    if not (is_axis(first) or (is_two_way and (first[0] is None or is_word(first[0])))):
        return table
    return replace(table, header_rows=1, headers=tuple(v if isinstance(v, str) else show(v) for v in first))
