"""Histograms, waterfalls and Pareto charts. Calc has none, so each plots a small table of live formulas."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Callable, List, Tuple

from ...interop import Uno, enum, struct
from ...model.addresses import LAST_COLUMN, Area, cell_at
from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.chart import Chart
from ...model.values import Formula, Value
from ..book import Book
from ..colors import WHITE
from ..figures import plain_code
from ..looks import BOLD
from ..number_formats import format_code, format_key, is_general
from ..occupancy import filled_blocks
from ..transaction import Transaction
from ..widths import fit
from ..writing import put
from .choosing import check_fit
from .drawing import FALL, PALETTE, RISE, rounded_format, set_gaps
from .kinds import KINDS
from .parts import X, Y, assign, axis_of, rescale, series_of, system_of
from .placing import box_of, shapes_on
from .plots import Plot, Series, names_of, nth, numbers_in, text_of, values_in
from .waterfalls import balances_of

Rows = List[List[Value]]
Built = Tuple[Rows, int]
"""A table with its header, and the first of its columns that is a series."""

_MOST_BINS, _LABELLED = 20, 10
_STEPS = (1, 2, 2.5, 5, 10)


def derive(tx: Transaction, plot: Plot, type_name: str, beside: Area) -> Plot:
    """Write the table right of `beside`, and give its plot."""
    book = tx.book
    if len(plot.series) > 1 or (type_name != "histogram" and not plot.categories):
        needs = "one column of numbers" if type_name == "histogram" else "a column of names and one of numbers"
        raise Refusal(f"A {type_name} chart needs {needs}, and the data has {len(plot.series)} series.")
    if type_name != "histogram":
        check_fit(book, plot, KINDS["column"])
    build: Callable[[Book, Plot, Area], Built] = {"histogram": _bins, "pareto": _ranks, "waterfall": _steps}[type_name]
    rows, first = build(book, plot, beside)
    area = _free_area(book, beside, len(rows), len(rows[0]))
    tx.claim(area, overwrite=False)
    put(tx, area, build(book, plot, area)[0], blend=False)
    body = replace(area, top=area.top + 1)
    book.cells(area.part(0, 0, 1, area.width)).CharWeight = BOLD
    if type_name != "histogram":
        source = plot.series[0].values.part(0, 0)
        key = book.cells(source).NumberFormat
        if is_general(key):  # Or Calc would one day give these formulas the format of any one input.
            key = format_key(book, plain_code(numbers_in(book, plot.series[0].values) or [0.0]))
        book.cells(replace(body, left=body.left + 1)).NumberFormat = key
        book.cells(body.part(0, 0, body.height)).NumberFormat = book.cells(_name(plot, 0)).NumberFormat
    if type_name == "pareto":
        book.cells(replace(body, left=body.right)).NumberFormat = format_key(book, "0%")
    fit(book, area, text=True)
    series = tuple(Series(body.part(0, x, body.height), area.part(0, x)) for x in range(first, area.width))
    names = (plot.y_name, _("Count")) if type_name == "histogram" else (plot.x_name, plot.y_name)
    note = f"It plots the formulas that were added in {area}."
    if type_name == "waterfall":
        totals = ", ".join(text_of(book, _name(plot, index)) for index in balances_of(book, plot))
        note += f" Drawn as totals: {totals:.300}. A row that equals the balance is one if it is bold or named so."
    return Plot(
        series, body.part(0, 0, body.height), *names, is_derived=True, pivot=plot.pivot, notes=(*plot.notes, note)
    )


def _free_area(book: Book, beside: Area, height: int, width: int) -> Area:
    shapes = shapes_on(book, beside.sheet)
    for left in range(beside.right + 2, LAST_COLUMN - width):
        area = cell_at(beside.sheet, beside.top, left).part(0, 0, height, width)
        around = Area(area.sheet, max(area.top - 1, 0), left - 1, area.bottom + 1, area.right + 1)
        if not (filled_blocks(book, around) or any(map(box_of(book.cells(area)).meets, shapes))):
            return area
    raise Refusal(f"There is no room for the chart's figures right of {beside}.")


def _name(plot: Plot, index: int) -> Area:
    return nth(names_of(plot), index)


def _bins(book: Book, plot: Plot, area: Area) -> Built:
    """Round steps. The outer bins are open, so that values which change later are still counted."""
    numbers, data = numbers_in(book, plot.series[0].values), plot.series[0].values.absolute
    rough = (max(numbers) - min(numbers)) / min(math.ceil(math.log2(len(numbers)) + 3), _MOST_BINS) or 1
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in _STEPS if unit * factor >= rough)
    if all(number == round(number) for number in numbers):
        step = math.ceil(step)
    first, last = (math.floor(round(edge / step, 9)) for edge in (min(numbers), max(numbers)))
    rows: Rows = [[plot.y_name or _("Value"), _("From"), _("Below"), _("Count")]]
    for row, index in enumerate(range(first, last + 1), 1):
        low, high = area.part(row, 1).local, area.part(row, 2).local
        below = f'COUNTIF({data},"<"&{high})' if index < last else f"COUNT({data})"
        before = f'-COUNTIF({data},"<"&{low})' if index > first else ""
        start, end = (float(f"{edge * step:.12g}") for edge in (index, index + 1))
        rows.append([Formula(f'={low}&"–"&{high}'), start, end, Formula(f"={below}{before}")])
    return rows, 3


def _ranks(book: Book, plot: Plot, area: Area) -> Built:
    values = plot.series[0].values
    numbers, data = numbers_in(book, values), values.absolute
    if min(numbers) < 0 or not any(numbers):
        raise Refusal("A Pareto chart adds up shares, so it needs positive values. Use a column chart.")
    position = "ROW" if values.width == 1 else "COLUMN"
    places = f"{position}({data})-{position}({values.part(0, 0).absolute})+1"
    rows: Rows = [[plot.x_name or _("Item"), plot.y_name or _("Value"), _("Cumulative share")]]
    for rank in range(1, len(numbers) + 1):
        value, so_far = area.part(rank, 1).local, area.part(1, 1, rank).local
        # Equal values take their names in the order of the data.
        tie = f"SUMPRODUCT(--({so_far}={value}))"
        place = f"SUMPRODUCT(SMALL((1-({data}={value})*ISNUMBER({data}))*10^7+{places},{tie}))"
        formulas = f"=INDEX({names_of(plot).absolute},{place})", f"=LARGE({data},{rank})", f"=SUM({so_far})/SUM({data})"
        rows.append(list(map(Formula, formulas)))
    return rows, 1


def _steps(book: Book, plot: Plot, area: Area) -> Built:
    """A step across zero has a part on each side."""
    values = plot.series[0].values
    rise, fall = _("Increase"), _("Decrease")
    below = _("{change} below zero")
    rows: Rows = [[plot.x_name or _("Item"), _("Balance"), _("Base"), _("Total"), rise, fall]]
    rows[0] += [below.format(change=rise), below.format(change=fall)]
    balances, is_total = balances_of(book, plot), True
    for index, value in enumerate(values_in(book, values)):
        if type(value) is not float:
            continue
        cell, name = nth(values, index).absolute, Formula(f"={_name(plot, index).absolute}")
        start, end = area.part(len(rows) - 1, 1).local, area.part(len(rows), 1).local
        is_total = index in balances
        if is_total:
            rows.append([name, Formula(f"={cell}"), None, Formula(f"={end}"), None, None, None, None])
            continue
        over, under = f"MAX({end},0)-MAX({start},0)", f"MIN({end},0)-MIN({start},0)"
        base = f"MAX(0,MIN({start},{end}))+MIN(0,MAX({start},{end}))"
        parts = f"MAX({over},0)", f"MAX(-({over}),0)", f"MIN(-({under}),0)", f"MIN({under},0)"
        rows.append([name, Formula(f"={start}+{cell}"), Formula(f"={base}"), None, *(Formula(f"={p}") for p in parts)])
    if not is_total:
        last = Formula(f"={area.part(len(rows) - 1, 1).local}")
        rows.append([_("Total"), last, None, last, None, None, None, None])
    return rows, 2


def derived_options(book: Book, plot: Plot, type_name: str) -> Chart:
    """What differs from the defaults of the type in which it is drawn."""
    if type_name == "histogram":
        return Chart(name=type_name, title=_("Distribution of {value}").format(value=plot.x_name or _("Value")))
    if type_name == "pareto":
        return Chart(name=type_name, secondary=[text_of(book, plot.series[1].label)])
    # The labels of a step across zero would give its two parts.
    sides = [[bool(value) for value in values_in(book, series.values)] for series in plot.series[2:]]
    return Chart(name=type_name, legend="none", labels=plot.length <= _LABELLED and max(map(sum, zip(*sides))) < 2)


def finish(book: Book, diagram: Uno, plot: Plot, type_name: str) -> None:
    drawn = series_of(diagram)
    if type_name == "histogram":
        set_gaps(system_of(diagram).ChartTypes[0], 4, 0)
        axis_of(diagram, X).TextBreak = False
    elif type_name == "pareto" and (shares := axis_of(diagram, Y, 1)):
        rescale(shares, Maximum=1.0)
    elif type_name == "waterfall":
        assign(drawn[0], FillStyle=enum("drawing.FillStyle", "NONE"), Label=struct("chart2.DataPointLabel"))
        span = max(abs(number) for series in plot.series for number in numbers_in(book, series.values))
        code = format_code(book, rounded_format(book, plot.series[1], span)).split(";")[0]
        for series, tint, sign in zip(drawn[1:], (PALETTE[0], RISE, FALL, RISE, FALL), ("", "+", "-", "+", "-")):
            signed = f"{sign}{code};{sign or '-'}{code};" + ('""' if sign else code)
            assign(
                series,
                Color=tint,
                CharColor=WHITE,
                LinkNumberFormatToSource=False,
                NumberFormat=format_key(book, signed),
            )
