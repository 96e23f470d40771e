"""The labels of an axis of dates."""

from __future__ import annotations

import re
from datetime import date

from ...interop import Uno, struct
from ..book import Book
from ..dates import Calendar
from ..headings import are_bare_dates
from ..number_formats import format_code, format_key, is_general
from .parts import assign, rescale
from .plots import Plot, text_of, values_in

_DAY, _MONTH, _YEAR = 0, 1, 2  # TimeUnit
_DAYS_IN = {_DAY: 1, _MONTH: 30.4, _YEAR: 365}
_STEPS = (
    *((count, _DAY) for count in (1, 2, 7, 14)),
    *((count, _MONTH) for count in (1, 2, 3, 6)),
    *((count, _YEAR) for count in (1, 2, 5, 10, 20, 50, 100)),
)
LINE_CHARACTERS, _GAP = 72, 2
"""What fits side by side under a chart of the usual width."""
_MONTH_CODE, _MONTH_LABEL = "mmm yyyy", "Jan 2000"


def days_of(book: Book, plot: Plot) -> list[date]:
    """The categories, if all are dates."""
    labels = [value for value in values_in(book, plot.categories) if value is not None]
    if are_bare_dates(plot.x_name, labels):
        calendar = Calendar(book.document)
        labels = [calendar.day(number) for number in labels if type(number) is float]
    days = [label for label in labels if type(label) is date]
    return days if len(days) == len(labels) else []


def label_dates(book: Book, axis: Uno, plot: Plot) -> None:
    """In the format of the cells, less a day that says nothing, and so few that Calc need not slant them."""
    days = days_of(book, plot)
    if not (days and plot.categories):
        return
    first = plot.categories.part(0, 0)
    key, label = int(book.cells(first).NumberFormat), text_of(book, first)
    code = "" if is_general(key) else re.sub(r'"[^"]*"|\[[^\]]*\]', "", format_code(book, key))
    is_bare = not re.search("[DMYQ]", code)
    are_months = len({(day.year, day.month) for day in days}) == len(days) > len({day.year for day in days})
    if are_months and (is_bare or "D" in code):
        key, label = format_key(book, _MONTH_CODE), _MONTH_LABEL
    elif is_bare:
        key, label = format_key(book, "date"), days[0].isoformat()
    assign(axis, LinkNumberFormatToSource=False, NumberFormat=key)
    number, unit = _step(days, LINE_CHARACTERS // (len(label) + _GAP))
    interval = struct("chart.TimeInterval", Number=number, TimeUnit=unit)
    rescale(axis, TimeIncrement=struct("chart.TimeIncrement", MajorTimeInterval=interval))


def _step(days: list[date], most_labels: int) -> tuple[int, int]:
    """The shortest round step that gives no more labels than fit, nor than there are dates."""
    span, most = (max(days) - min(days)).days, max(2, min(most_labels, len(days)))
    fitting = (step for step in _STEPS if span / (step[0] * _DAYS_IN[step[1]]) < most)
    return next(fitting, _STEPS[-1])
