"""Which type suits some data, and which data a type cannot show truthfully."""

from __future__ import annotations

import math

from ...model.errors import Refusal
from ...model.language import _
from ..book import Book
from ..number_formats import PERCENT, format_kind
from .kinds import Kind
from .plots import Plot, Series, numbers_in, text_of, values_in
from .stacking import are_parts
from .time_axes import LINE_CHARACTERS

_NAMED, _FEW, _MANY = 4, 6, 10
_MOST_BARS, _LABEL_LINES = 500, 3
_RECORDS = 20
"""From so many rows on, repeating categories show that the rows are records and no summary."""
_UNLIKE = 25


def fitting_type(book: Book, plot: Plot) -> str:
    several = len(plot.series) > 1
    if several and second_axis(book, plot) == [len(plot.series) - 1]:
        return "combo"
    stacks = several and not any(_is_percent(book, series) for series in plot.series)
    stacks = stacks and (plot.adds_up if plot.pivot else are_parts(book, plot))
    if plot.is_timeline and plot.length > 1:
        is_positive = all(number >= 0 for series in plot.series for number in numbers_in(book, series.values))
        return "stacked_area" if stacks and is_positive else "line"
    if not several and 1 < plot.length <= _FEW and _are_shares(numbers_in(book, plot.series[0].values)):
        return "pie"
    if plot.length > _MOST_BARS:
        return "line"
    return ("stacked_" if stacks else "") + ("bar" if plot.length > _MANY or _are_long(book, plot) else "column")


def _are_long(book: Book, plot: Plot) -> bool:
    """Whether the categories do not fit under their columns, where Calc slants them rather than break a word."""
    room = LINE_CHARACTERS // plot.length
    names = [name for name in values_in(book, plot.categories) if isinstance(name, str)]
    return any(len(name) > _LABEL_LINES * room or any(len(word) > room for word in name.split()) for name in names)


def second_axis(book: Book, plot: Plot) -> list[int]:
    """The last series, if it would vanish on the scale of the others or is their only percentage."""
    *others, last = plot.series
    if not others:
        return []
    own = max(map(abs, numbers_in(book, last.values)), default=0)
    rest = max((abs(number) for series in others for number in numbers_in(book, series.values)), default=0)
    is_rate = _is_percent(book, last) and not any(_is_percent(book, series) for series in others)
    is_apart = (len(others) == 1 and not plot.y_name) and not rest / _UNLIKE <= own <= rest * _UNLIKE
    return [len(others)] if is_rate or is_apart else []


def _is_percent(book: Book, series: Series) -> bool:
    return bool(format_kind(book, book.cells(series.values.part(0, 0)).NumberFormat) & PERCENT)


def _are_shares(numbers: list[float]) -> bool:
    return min(numbers, default=-1) >= 0 and any(math.isclose(sum(numbers), whole, rel_tol=0.005) for whole in (1, 100))


def default_title(book: Book, plot: Plot) -> str:
    names = [name for series in plot.series[: _NAMED + 1] if (name := text_of(book, series.label))]
    what = plot.y_name or ", ".join(names[:_NAMED]) + "…" * (len(names) > _NAMED)
    return _("{value} by {category}").format(value=what, category=plot.x_name) if what and plot.x_name else what


def check_fit(book: Book, plot: Plot, kind: Kind) -> None:
    count = len(plot.series)
    if kind.family == "Bubble" and count != 2:
        raise Refusal("A bubble chart needs three columns of numbers: x, y and size.")
    if kind.family == "CandleStick" and count != 3 + kind.opens:
        raise Refusal("A stock chart needs the columns date, open (optional), high, low and close.")
    if kind.combo and count < 2:
        raise Refusal("A combo chart needs two series or more; the last becomes the line.")
    if kind.family == "Pie" and count > 1 and not kind.rings:
        raise Refusal(f"A pie shows one series, and the data has {count}. Give one, as in A1:A9,C1:C9.")
    if kind.family == "Pie" and any(n < 0 for series in plot.series for n in numbers_in(book, series.values)):
        raise Refusal("A pie would show the negative values as positive shares. Use a column chart.")
    if kind.is_xy:
        return
    if plot.categories and not plot.pivot and plot.length > _RECORDS and plot.categories.height == plot.length:
        names = [row for row in book.cells(plot.categories).getDataArray() if any(row)]
        if len(set(names)) * 2 < len(names):
            raise Refusal(
                f"The {len(names):,} rows repeat {len(set(names)):,} categories in {plot.categories}, and a chart does "
                "not add them up. Send `pivot`, and in the same message `chart` with the pivot's name as `data`."
            )
    if plot.length > _MOST_BARS and (kind.family == "Column" or kind.is_polar):
        raise Refusal(f"{plot.length:,} categories are too many to tell apart. Use a line, or a pivot with `top`.")
