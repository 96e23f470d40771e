"""What a chart plots: its categories and series."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.values import Value
from ..book import Book
from ..reading import read_values

MOST_POINTS = 50_000
"""Calc draws every point at each repaint, and beyond this the window stalls for many seconds."""
MOST_SERIES = 50


@dataclass(frozen=True)
class Series:
    values: Area
    label: Area | None = None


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
