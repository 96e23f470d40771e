"""What a chart plots: its categories and series, found in ranges or in a pivot table."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Sequence

from ...interop import struct
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.values import Value
from ..book import Book
from ..headings import is_total_label
from ..pivots.catalog import Found, find_pivot, pivots_on
from ..pivots.fields import fields_of
from ..reading import read_values
from ..tables import table_at

MOST_POINTS = 50_000
"""Calc draws every point at each repaint, and beyond this the window stalls for many seconds."""
MOST_SERIES = 50

_TOTAL = 2  # DataResultFlags
_PARTS = re.compile(r"(?:'(?:[^']|'')*'(?=[!.])|[^,;])+")
_PERIOD = re.compile(
    r"(?:(?:FY ?)?(?:19|20)\d\d(?:[-/ ]?(?:\d\d|[QHW]\d+))?[AEF]?|[QH][1-4](?:[-/ ]?\d+)?|(?:year|month|week) ?\d+"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"(?:[-/. ']+\d+)?)",
    re.IGNORECASE,
)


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
    adds_up: bool = True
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


def plot_of(book: Book, data: str, series_in: str | None, type_name: str | None) -> Plot:
    """From the `data` of a call."""
    pivot = find_pivot(book, data)
    if not pivot:
        areas = _areas(book, data)
        pivot = next((p for p in pivots_on(book, areas[0].sheet) if _means(areas[0], p)), None)
        if not pivot or len(areas) > 1:
            return range_plot(book, areas, series_in, type_name)
    if pivot.area != pivot.needed:
        raise Refusal(f"The pivot {pivot.name!r} is out of date. Send `pivot` with just its name before this call.")
    return pivot_plot(pivot, series_in)


def _means(area: Area, pivot: Found) -> bool:
    if area.size == 1:
        return pivot.area.contains(area)
    part = area.overlap(pivot.grid)
    return bool(part and part.width == pivot.grid.width and part.bottom == pivot.grid.bottom)


def _areas(book: Book, data: str) -> list[Area]:
    if data.rpartition("!")[0] in book.sheet_names() or data in book.sheet_names():  # A comma may be in its name.
        return [book.area(data)]
    areas: list[Area] = []
    for part in _PARTS.findall(data) or [data]:
        bare = areas and re.fullmatch(r"[$A-Za-z0-9]+:[$A-Za-z0-9]+", part.strip())
        areas.append(book.area(f"{areas[-1].sheet}!{part.strip()}" if bare else part))
    return areas


def pivot_plot(pivot: Found, series_in: str | None = None) -> Plot:
    """The figures of a pivot without its totals."""
    book, table, grid, figures = pivot.book, pivot.table, pivot.grid, pivot.figures
    rows, columns, measures = map(fields_of, (table.RowFields, table.ColumnFields, table.DataFields))
    if not (measures and (rows or columns)):
        raise Refusal(f"The pivot {pivot.name!r} has nothing to chart: it needs values, and rows or columns.")
    if any(field.Subtotals2 for side in (rows, columns) for field in list(side.values())[:-1]):
        raise Refusal(f"The pivot {pivot.name!r} shows subtotals. Make a pivot without them for the chart.")

    def is_total(row: int, column: int) -> bool:
        cell = struct("table.CellAddress", Sheet=book.corner(grid).Sheet, Row=row, Column=column)
        result = table.getPositionData(cell).PositionData
        return bool(result and hasattr(result, "Result") and result.Result.Flags & _TOTAL)

    while rows and figures.height > 1 and is_total(figures.bottom, figures.left):
        figures = replace(figures, bottom=figures.bottom - 1)
    while columns and figures.width > 1 and is_total(figures.top, figures.right):
        figures = replace(figures, right=figures.right - 1)
    left = replace(figures, left=grid.left, right=figures.left - 1) if figures.left > grid.left else None
    above = replace(figures, top=figures.top - max(1, table.ColumnFields.Count), bottom=figures.top - 1)
    across = series_in == "rows" or not rows
    _check_size(*((figures.height, figures.width) if across else (figures.width, figures.height)))
    if across:
        lines = range(figures.height)
        series = [Series(figures.part(y, 0, 1, figures.width), left and left.part(y, 0, 1, left.width)) for y in lines]
    else:
        lines = range(figures.width)
        series = [Series(figures.part(0, x, figures.height), above.part(0, x, above.height)) for x in lines]
    categories = above if across else left
    name, field = [*((columns if across else rows) or {"": None}).items()][-1]
    return Plot(
        tuple(series),
        categories,
        x_name=name,
        y_name=next(iter(measures.values())).Name if len(measures) == 1 else "",
        is_timeline=bool(field and field.GroupInfo and field.GroupInfo.GroupBy)
        or _are_periods(values_in(book, categories)),
        adds_up=len(measures) == 1 and next(iter(measures.values())).Function.value in ("SUM", "COUNT"),
        pivot=pivot.name,
    )


def range_plot(book: Book, areas: Sequence[Area], series_in: str | None, type_name: str | None) -> Plot:
    stacked = len(areas) > 1 and len({(area.left, area.right) for area in areas}) == 1 and areas[0].width > 1
    if stacked or series_in == "rows":
        return _plot(book, _rows(book, areas), type_name)
    columns = [line for area in areas for line in _columns(book, area)]
    if len({line.values.size for line in columns}) > 1:
        raise Refusal(f"The ranges differ in length: {', '.join(str(line.values) for line in columns[:9])}.")
    if not series_in and len(areas) == 1 and len(columns) > 2:
        headings = [value for line in columns[1:] for value in values_in(book, line.label)]
        periods = headings[:-1] if len(headings) > 2 and is_total_label([headings[-1], 0.0]) else headings
        length = columns[0].values.size
        if length == 1 or (len(periods) > 2 and length <= MOST_SERIES and _are_periods(periods)):
            return _plot(book, _rows(book, areas), type_name)
    return _plot(book, columns, type_name)


def _columns(book: Book, area: Area) -> list[Series]:
    table = table_at(book, area)
    body = table.body
    if not body:
        raise Refusal(f"{area} holds no data below its headers.")
    header = table.header or (table_at(book, body.part(0, 0)).header if any(table.headers) else None)
    return [
        Series(
            body.part(0, x, body.height), header and replace(body.part(0, x), top=header.bottom, bottom=header.bottom)
        )
        for x in range(body.width)
    ]


def _rows(book: Book, areas: Sequence[Area]) -> list[Series]:
    """The headers, if there are any, and then each row. A row that is given alone counts even if it is a total."""
    tables = [table_at(book, area) for area in areas]
    first = tables[0].area
    header = tables[0].header or (table_at(book, first.part(0, 0)).header if any(tables[0].headers) else None)
    bodies = [body for table in tables for body in [table.body or table.total] if body]
    if not bodies:
        raise Refusal(f"{first} holds no data below its headers.")
    _check_size(sum(body.height for body in bodies), first.width)
    rows = [replace(first, top=header.bottom, bottom=header.bottom)] if header else []
    rows += [body.part(y, 0, 1, body.width) for body in bodies for y in range(body.height)]
    named = first.width > 1 and any(isinstance(v, str) for b in bodies for v in values_in(book, b.part(0, 0, b.height)))
    summed = header and first.width > 3 and is_total_label([*values_in(book, rows[0])[-1:], 0.0])
    return [
        Series(replace(row, left=row.left + named, right=row.right - bool(summed)), row.part(0, 0) if named else None)
        for row in rows
    ]


def _plot(book: Book, lines: list[Series], type_name: str | None) -> Plot:
    """Tell the categories from the series among parallel rows or columns."""
    length = lines[0].values.size
    if type_name != "histogram":
        _check_size(min(len(lines), MOST_SERIES) - 1, length)
    contents = [values_in(book, line.values) for line in lines]
    is_xy = bool(type_name and re.search("scatter|bubble", type_name))
    wanted = [index for index, values in enumerate(contents) if _are_figures(values)]
    first = next((index for index, values in enumerate(contents) if index not in wanted and any(values)), None)
    if is_xy:
        first = 0 if any(isinstance(value, date) for value in contents[0]) else next(iter(wanted), None)
    elif len(wanted) > 1 and wanted[0] == 0 and _counts_off(contents[0], text_of(book, lines[0].label)):
        first = 0
    wanted = [index for index in wanted if index != first]
    if len(wanted) > 2 and is_total_label([text_of(book, lines[wanted[-1]].label), 0.0]):
        wanted.pop()
    if not wanted:
        needs = "two columns of numbers" if is_xy else "numbers"
        raise Refusal(f"The data at {lines[0].values} has no {needs} to plot. Numbers stored as text need converting.")
    _check_size(len(wanted), length if type_name != "histogram" else 1)
    categories, used = None, {first, *wanted}
    if first is not None:
        categories, below = lines[first].values, first + 1
        is_level = below < len(lines) and below not in used and any(contents[below])
        if is_level and len(set(contents[first])) < length and lines[below].values.left == categories.left + 1:
            categories, first = replace(categories, right=categories.right + 1), below
            used.add(below)
    notes = [f"Left out: {text_of(book, line.label) or line.values}." for i, line in enumerate(lines) if i not in used]
    for index in wanted:
        if count := sum(value is not None and type(value) is not float for value in contents[index]):
            notes.append(f"Warning: {count:,} cells of {lines[index].values} are no numbers and are not plotted.")
    return Plot(
        tuple(lines[index] for index in wanted),
        categories,
        x_name="" if first is None else text_of(book, lines[first].label),
        y_name=text_of(book, lines[wanted[0]].label) if len(wanted) == 1 else "",
        is_timeline=first is not None and _are_periods(contents[first]),
        notes=tuple(notes[:MOST_SERIES]),
    )


def _are_figures(values: list[Value]) -> bool:
    numbers = sum(type(value) is float for value in values)
    return numbers > 0 and numbers >= sum(isinstance(value, (str, date)) for value in values)


def _counts_off(values: list[Value], heading: str) -> bool:
    """Whether numbers only name their rows, as years, weeks and numbered items do."""
    numbers = [value for value in values if type(value) is float]
    if not all(number == round(number) for number in numbers):
        return False
    steps = {after - before for before, after in zip(numbers, numbers[1:])}
    is_named = re.search(r"(?i)^(?:year|month|week|day|quarter|period|hour|age|id|no\.?|#)$|\b(?:id|code)$", heading)
    in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return bool(is_named) or (in_order and _are_periods(values)) or (steps == {1} and len(numbers) > 3)


def _are_periods(values: list[Value]) -> bool:
    def is_period(value: Value) -> bool:
        if type(value) is float:
            return value in range(1900, 2101)
        return isinstance(value, date) or (isinstance(value, str) and bool(_PERIOD.fullmatch(value.strip())))

    filled = [value for value in values if value is not None]
    return bool(filled) and all(map(is_period, filled))


def _check_size(series: int, length: int) -> None:
    if series > MOST_SERIES or max(series, 1) * length > MOST_POINTS:
        raise Refusal(
            f"That is {max(series, 1):,} series of {length:,} points, and a chart takes {MOST_SERIES} series and "
            f"{MOST_POINTS:,} points. Sum the data up with `pivot` and chart that, or give fewer rows or columns."
        )
