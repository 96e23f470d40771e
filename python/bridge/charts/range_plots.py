"""The plot that the `data` of a call means."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date, time
from typing import Sequence

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.numbers import names_code
from ...model.range_lists import split_ranges
from ...model.values import Value
from ..book import Book
from ..headings import are_periods, filled, is_total_word, names_time, runs_across
from ..pivots.catalog import Found, find_pivot, pivots_on
from ..pivots.xlsx import check_order_kept
from ..tables import Table, table_at, table_range
from .kinds import kind_of
from .pivot_plots import pivot_plot
from .plots import MOST_SERIES, Plot, Series, axis_name, check_size, text_of, values_in
from .totals import check_no_subtotals, totals_among, without_foot


def plot_of(book: Book, data: str, series_in: str | None, type_name: str | None) -> Plot:
    """From the `data` of a call."""
    pivot = find_pivot(book, data)
    if not pivot:
        areas = _areas(book, data)
        pivot = next((p for p in pivots_on(book, areas[0].sheet) if _means(areas[0], p)), None)
        if not pivot or len(areas) > 1:
            for other in pivots_on(book, areas[0].sheet):
                check_order_kept(other, areas[-1])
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
    if book.sheet_meant(data):
        return [table_range(book, data)]
    return [book.area(part) for part in split_ranges(data)]


def range_plot(book: Book, areas: Sequence[Area], series_in: str | None, type_name: str | None) -> Plot:
    plot = _arranged(book, areas, series_in, type_name)
    if type_name != "waterfall":
        are_shares = type_name in ("pareto", "histogram") or bool(type_name and kind_of(type_name).family == "Pie")
        check_no_subtotals(book, plot, are_shares=are_shares)
    return plot


def _arranged(book: Book, areas: Sequence[Area], series_in: str | None, type_name: str | None) -> Plot:
    several, first = len(areas) > 1, areas[0]
    stacked = len({(area.left, area.right) for area in areas}) == 1 or all(area.height == 1 for area in areas)
    if (several and stacked and first.width > 1) or series_in == "rows":
        return _plot(book, _rows(book, areas), type_name, areas, led=several and first.height == 1)
    columns = _alike([line for area in areas for line in _columns(book, area)])
    if not series_in and not several and len(columns) > 2:
        headings = [value for line in columns for value in values_in(book, line.label)]
        length = columns[0].values.size
        if length == 1 or (headings and length <= MOST_SERIES and runs_across(headings)):
            return _plot(book, _rows(book, areas), type_name, areas)
    return _plot(book, columns, type_name, areas, led=several and first.width == 1)


def _alike(lines: list[Series]) -> list[Series]:
    if len({line.values.size for line in lines}) > 1:
        raise Refusal(f"The ranges differ in length: {', '.join(str(line.values) for line in lines[:9])}.")
    return lines


def _columns(book: Book, area: Area) -> list[Series]:
    table = table_at(book, area)
    body = table.body
    if not body:
        raise Refusal(f"{area} holds no data below its headers.")
    header = _header_row(book, table)
    return [Series(body.part(0, x, body.height), header and header.part(0, x)) for x in range(body.width)]


def _header_row(book: Book, table: Table) -> Area | None:
    """A range that leaves its header out has that of its table."""
    header = table.header or (table_at(book, table.area.part(0, 0)).header if any(table.headers) else None)
    return header and replace(table.area, top=header.bottom, bottom=header.bottom)


def _rows(book: Book, areas: Sequence[Area]) -> list[Series]:
    """The categories, if there are any, and then each row. A row that is given alone counts even if it is a total."""
    areas = [book.clip(area) if area.whole_rows else area for area in areas]
    header: Area | None
    if len(areas) > 1 and areas[0].height == 1:
        header, bodies = areas[0], []
    else:
        table = table_at(book, areas[0])
        header, bodies = _header_row(book, table), [table.body or table.total]
    for area in areas[1:]:
        part = table_at(book, area) if area.height > 1 else Table(area, ())
        bodies.append(part.body or part.total)
    blocks = [body for body in bodies if body]
    if not blocks:
        raise Refusal(f"{areas[0]} holds no data below its headers.")
    width = blocks[0].width
    check_size(sum(block.height for block in blocks), width)
    rows = [header] if header else []
    rows += [block.part(y, 0, 1, block.width) for block in blocks for y in range(block.height)]
    _alike(list(map(Series, rows)))
    named = width > 1 and any(isinstance(v, str) for b in blocks for v in values_in(book, b.part(0, 0, b.height)))
    last = values_in(book, header)[-1] if header and width > 3 else None
    summed = is_total_word(last) or (names_time(last) and runs_across(values_in(book, header)))
    return [
        Series(replace(row, left=row.left + named, right=row.right - summed), row.part(0, 0) if named else None)
        for row in rows
    ]


def _plot(book: Book, lines: list[Series], type_name: str | None, areas: Sequence[Area], *, led: bool = False) -> Plot:
    """Tell the categories from the series among parallel rows or columns. `led`: the first was a range of its own."""
    if type_name != "histogram":
        check_size(min(len(lines), MOST_SERIES) - 1, lines[0].values.size)
    lines, contents = without_foot(lines, [values_in(book, line.values) for line in lines])
    length = lines[0].values.size
    is_xy = bool(type_name and re.search("scatter|bubble", type_name))
    wanted = [index for index, values in enumerate(contents) if _are_figures(values)]
    first = next((index for index, values in enumerate(contents) if index not in wanted and any(values)), None)
    notes = []
    if is_xy:
        first = 0 if any(isinstance(value, date) for value in contents[0]) else next(iter(wanted), None)
    elif len(wanted) > 1 and wanted[0] == 0 and _counts_off(contents[0], text_of(book, lines[0].label)):
        first = 0
    elif led and first is None and type_name != "histogram":
        first = 0
        notes.append(f"The first range, {lines[0].values}, is the axis. To plot it, put a range of labels before it.")
    wanted = [index for index in wanted if index != first]
    names = [text_of(book, lines[index].label) for index in wanted]
    totals = [wanted[place] for place in totals_among(names, [contents[index] for index in wanted])]
    if len(wanted) > 2 and is_total_word(names[-1]):
        wanted.pop()
    alone = [area for area in areas if 1 in (area.width, area.height)]
    wanted = [i for i in wanted if i not in totals or any(area.overlap(lines[i].values) for area in alone)]
    if not wanted:
        needs = "two columns of numbers" if is_xy else "numbers"
        raise Refusal(f"The data at {lines[0].values} has no {needs} to plot. Numbers stored as text need converting.")
    check_size(len(wanted), length if type_name != "histogram" else 1)
    categories, used = None, {first, *wanted}
    if first is not None:
        categories, below = lines[first].values, first + 1
        is_level = below < len(lines) and below not in used and any(contents[below])
        if is_level and len(set(contents[first])) < length and lines[below].values.left == categories.left + 1:
            categories, first = replace(categories, right=categories.right + 1), below
            used.add(below)
        elif categories.width > 1 and not is_xy and len(set(contents[first])) < length:
            categories = _with_groups(book, categories)
    notes += [f"Left out: {text_of(book, line.label) or line.values}." for i, line in enumerate(lines) if i not in used]
    for index in [first, *wanted] if is_xy and first is not None else wanted:
        plotted = (float, date, time) if index == first else (float,)
        if count := sum(value is not None and not isinstance(value, plotted) for value in contents[index]):
            notes.append(f"Warning: {count:,} cells of {lines[index].values} are no numbers and are not plotted.")
        if None in contents[index] and _has_blank_results(book, lines[index].values):
            notes.append(
                f'Warning: an xlsx file draws the "" results in {lines[index].values} as 0. Leave such cells empty.'
            )
    x_name = "" if first is None else axis_name(book, lines[first].label, lines[first].values)
    return Plot(
        tuple(lines[index] for index in wanted),
        categories,
        x_name=x_name,
        y_name=text_of(book, lines[wanted[0]].label) if len(wanted) == 1 else "",
        is_timeline=first is not None and (are_periods(contents[first]) or names_time(x_name)),
        notes=tuple(notes[:MOST_SERIES]),
    )


def _with_groups(book: Book, headings: Area) -> Area:
    """Headings such as H1, H2, H1, H2, with the row above that tells them apart."""
    table = table_at(book, headings.part(0, 0))
    is_below = (table.above or table.area).top < headings.top and table.header and table.header.overlap(headings)
    groups = values_in(book, headings.part(-1, 0, 1, headings.width)) if is_below else []
    has_groups = filled(groups) > 1 and groups[0] is not None
    return replace(headings, top=headings.top - 1) if has_groups else headings


def _has_blank_results(book: Book, line: Area) -> bool:
    cells = book.cells(line)
    rows = zip(cells.getDataArray(), cells.getFormulaArray())
    return any(value == "" and formula for row in rows for value, formula in zip(*row))


def _are_figures(values: list[Value]) -> bool:
    numbers = sum(type(value) is float for value in values)
    return numbers > 0 and numbers >= sum(isinstance(value, (str, date)) for value in values)


def _counts_off(values: list[Value], heading: str) -> bool:
    """Whether numbers only name their rows, as years, weeks and numbered items do."""
    numbers = [value for value in values if type(value) is float]
    if names_time(heading):
        return True
    if not all(number == round(number) for number in numbers):
        return False
    steps = {after - before for before, after in zip(numbers, numbers[1:])}
    is_named = names_code(heading) or heading.lower() == "age"
    in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    return is_named or (in_order and are_periods(values)) or (steps == {1} and len(numbers) > 3)
