"""What a chart plots: its categories and series."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.values import Value
from ..book import Book
from ..headings import are_periods, names_time
from ..reading import read_values

MOST_POINTS = 50_000
"""Calc draws every point at each repaint, and beyond this the window stalls for many seconds."""
MOST_SERIES = 50


@dataclass(frozen=True)
class Series:
    """`typed` is a name that stands in no cell."""

    values: Area
    label: Area | None = None
    typed: str = ""


@dataclass(frozen=True)
class Plot:
    """In a scatter chart `categories` are the x values. `notes` tell what was left out."""

    series: tuple[Series, ...]
    categories: Area | None = None
    x_name: str = ""
    y_name: str = ""
    is_timeline: bool = False
    adds_up: bool = False
    is_derived: bool = False
    pivot: str = ""
    notes: tuple[str, ...] = ()

    @property
    def areas(self) -> list[Area]:
        parts = [self.categories, *(part for series in self.series for part in (series.label, series.values))]
        return [part for part in parts if part]

    @property
    def length(self) -> int:
        return self.series[0].values.size


def nth(line: Area, index: int) -> Area:
    return line.part(index, 0) if line.width == 1 else line.part(0, index)


def names_of(plot: Plot) -> Area:
    """The innermost level of the categories."""
    names = plot.categories or plot.series[0].values
    return replace(names, left=names.right) if plot.series[0].values.width == 1 else replace(names, top=names.bottom)


def axis_name(book: Book, heading: Area | None, names: Area) -> str:
    """Left of periods that run across, a heading such as `Region` names the rows below it."""
    text = text_of(book, heading)
    return "" if names.width > 1 and not names_time(text) and are_periods(values_in(book, names)) else text


def values_in(book: Book, area: Area | None) -> list[Value]:
    return [value for row in read_values(book, area) for value in row] if area else []


def numbers_in(book: Book, area: Area) -> list[float]:
    return [value for row in book.cells(area).getDataArray() for value in row if type(value) is float]


def text_of(book: Book, area: Area | None) -> str:
    if not area:
        return ""
    cells = book.cells(area)
    texts = (cells.getCellByPosition(x, y).String for y in range(area.height) for x in range(area.width))
    return " ".join(" ".join(texts).split())


def check_size(series: int, length: int) -> None:
    if series > MOST_SERIES or max(series, 1) * length > MOST_POINTS:
        raise Refusal(
            f"That is {max(series, 1):,} series of {length:,} points, and a chart takes {MOST_SERIES} series and "
            f"{MOST_POINTS:,} points. Sum the data up with `pivot` and chart that, or give fewer rows or columns."
        )
