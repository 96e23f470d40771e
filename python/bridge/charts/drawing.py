"""A plot as a diagram that is fit to present."""

from __future__ import annotations

import re
from datetime import date

from ...interop import Uno, enum, struct
from ..book import Book
from ..colors import WHITE, mix
from ..figures import plain_code
from ..number_formats import format_code, format_key, is_general
from .forecasts import Role, roles_of
from .kinds import Kind
from .parts import (
    CATEGORIES,
    DATES,
    GRID,
    LINE,
    NUMBERS,
    PERCENTS,
    X,
    Y,
    assign,
    axis_of,
    labelled,
    lettering,
    make,
    rescale,
    series_of,
)
from .plots import Plot, Series, numbers_in, text_of, values_in
from .time_axes import days_of, label_dates

PALETTE = (0x2F6DB5, 0xF08C2E, 0x2FA38B, 0xD1495B, 0x8465B5, 0xE5B93C, 0x5BB5E0, 0x8C6D54, 0xE08DB5, 0x7D8793)

RISE, FALL = PALETTE[2], PALETTE[3]

_NO_SYMBOL, _STANDARD_SYMBOL, _CIRCLE = "NONE", "STANDARD", 8
_DASH, _DASH_TABLE = "Projection", "com.sun.star.drawing.DashTable"
_WRAPPED_LABELS, _LEVEL_DATES = 12, 7
_LEAVE_GAP = 0  # MissingValueTreatment
_STOCK_ROLES = {"open": "values-first", "high": "values-max", "low": "values-min", "close": "values-last"}


def color(index: int) -> int:
    """Past the palette's end it repeats, paler each time."""
    turn, place = divmod(index, len(PALETTE))
    return mix(PALETTE[place], WHITE, min(0.35 * turn, 0.7))


def _roles(book: Book, plot: Plot, kind: Kind) -> list[Role]:
    is_line = kind.family in ("Line", "Scatter") and kind.joined and not kind.stacking
    return roles_of(book, plot) if is_line else [Role(index) for index in range(len(plot.series))]


def usual_colors(book: Book, plot: Plot, kind: Kind) -> list[int]:
    return list(map(_tint, _roles(book, plot, kind)))


def _tint(role: Role) -> int:
    return mix(color(role.family), WHITE, 0.6 if role.is_bound else 0.15 if role.is_projection else 0)


def draw(book: Book, model: Uno, plot: Plot, kind: Kind) -> None:
    diagram = make("Diagram")
    system = make("PolarCoordinateSystem2d" if kind.is_polar else "CartesianCoordinateSystem2d")
    system.SwapXAndYAxis = kind.sideways
    diagram.addCoordinateSystem(system)
    count = 1 if kind.family in ("Bubble", "CandleStick") else len(plot.series)
    for index, role in enumerate(_roles(book, plot, kind)[:count]):
        own = Kind("Line", joined=True, markers=True) if kind.combo and index == count - 1 else kind
        if index == 0 or own != kind:
            system.addChartType(_group(own))
        series = _series(own, role, plot.length)
        if role.is_projection:
            dash(model, series)
        system.ChartTypes[-1].addDataSeries(series)
    assign(diagram.Wall, FillStyle=enum("drawing.FillStyle", "NONE"), LineStyle=enum("drawing.LineStyle", "NONE"))
    if kind.family in ("Line", "Scatter", "Column", "Net"):
        diagram.MissingValueTreatment = _LEAVE_GAP
    model.setFirstDiagram(diagram)
    assign(model.PageBackground, FillColor=WHITE, LineColor=GRID, LineStyle=enum("drawing.LineStyle", "SOLID"))
    bind(book, model, plot, kind)
    if kind.family == "Pie":
        rescale(
            axis_of(diagram, X), Orientation=enum("chart2.AxisOrientation", "REVERSE" if kind.rings else "MATHEMATICAL")
        )
        rescale(axis_of(diagram, Y), Orientation=enum("chart2.AxisOrientation", "REVERSE"))  # Clockwise.
    else:
        _style_axes(book, diagram, plot, kind)


def bind(book: Book, model: Uno, plot: Plot, kind: Kind) -> None:
    """Point a diagram with the right number of series at the cells of a plot."""
    provider, diagram = model.getDataProvider(), model.FirstDiagram
    if kind.family == "CandleStick":
        roles = [list(zip(_stock_order(book, plot), plot.series))]
    elif kind.family == "Bubble":
        roles = [list(zip(("values-y", "values-size"), plot.series))]
    else:
        roles = [[("values-y", series)] for series in plot.series]
    for drawn, parts in zip(series_of(diagram), roles):
        if kind.is_xy and plot.categories:
            parts.insert(0, ("values-x", Series(plot.categories)))
        drawn.setData([labelled(provider, series.values, series.label or series.typed, role) for role, series in parts])
        if kind.family == "Pie":
            for index in sorted(set(range(plot.length)) - set(drawn.AttributedDataPoints)):
                drawn.getDataPointByIndex(index).Color = color(index)
    if plot.categories and not kind.is_xy:
        rescale(axis_of(diagram, X), Categories=labelled(provider, plot.categories, None, "categories"))
        label_dates(book, axis_of(diagram, X), plot)


def _stock_order(book: Book, plot: Plot) -> list[str]:
    """By the headers where they are the usual words, else in the usual order."""
    usual = list(_STOCK_ROLES)[-len(plot.series) :]
    named = [text_of(book, series.label).lower() for series in plot.series]
    return [_STOCK_ROLES[word] for word in (named if sorted(named) == sorted(usual) else usual)]


def _group(kind: Kind) -> Uno:
    group = make(f"{kind.family}ChartType")
    if kind.family == "Column":
        set_gaps(group, 60, 100 if kind.stacking else 0)
    elif kind.family in ("Line", "Scatter"):
        group.CurveStyle = enum("chart2.CurveStyle", kind.curve)
    elif kind.family == "Pie":
        group.UseRings = kind.rings
    elif kind.family == "CandleStick":
        assign(group, Japanese=kind.opens, ShowFirst=kind.opens, ShowHighLow=True)
        assign(group.WhiteDay, FillColor=RISE, LineColor=RISE)
        assign(group.BlackDay, FillColor=FALL, LineColor=FALL)
    return group


def set_gaps(group: Uno, gap: int, overlap: int) -> None:
    """In percent of a column's width, for both axes."""
    group.GapwidthSequence = (gap, gap)
    group.OverlapSequence = (overlap, overlap)


def _series(kind: Kind, role: Role, length: int) -> Uno:
    series = lettering(make("DataSeries"), 9)
    series.StackingDirection = enum("chart2.StackingDirection", "Y_STACKING" if kind.stacking else "NO_STACKING")
    if kind.family in ("Line", "Scatter", "Net"):
        style = enum("chart2.SymbolStyle", _STANDARD_SYMBOL if kind.markers else _NO_SYMBOL)
        side = 200 if length <= 100 else 110
        size = struct("awt.Size", Width=side, Height=side)
        series.Symbol = struct("chart2.Symbol", Style=style, StandardSymbol=_CIRCLE, Size=size)
        series.LineStyle = enum("drawing.LineStyle", "SOLID" if kind.joined else "NONE")
        series.LineWidth = 25 if role.is_bound else 70 if length <= 100 else 35
    elif kind.family == "Pie":
        assign(series, VaryColorsByPoint=True, Offset=0.08 * kind.exploded, BorderColor=WHITE, BorderWidth=35)
        series.BorderStyle = enum("drawing.LineStyle", "SOLID")
    elif kind.family == "CandleStick":
        series.LineWidth = 35
    else:
        series.BorderStyle = enum("drawing.LineStyle", "NONE")
        if kind.family in ("Area", "FilledNet", "Bubble"):
            series.Transparency = 10 if kind.stacking else 40
    recolor(series, _tint(role))
    return series


def dash(model: Uno, line: Uno) -> None:
    """A file keeps only the dashes that have a name in the chart's table."""
    pattern = struct("drawing.LineDash", Dashes=1, DashLen=180, Distance=110)
    add_dashes(model, {_DASH: pattern})
    assign(line, LineDash=pattern, LineDashName=_DASH, LineStyle=enum("drawing.LineStyle", "DASH"))


def dashes_of(model: Uno) -> dict[str, Uno]:
    patterns = model.createInstance(_DASH_TABLE)
    return {name: patterns.getByName(name) for name in patterns.ElementNames}


def add_dashes(model: Uno, dashes: dict[str, Uno]) -> None:
    patterns = model.createInstance(_DASH_TABLE)
    for name in dashes.keys() - set(patterns.ElementNames):
        patterns.insertByName(name, dashes[name])


def recolor(series: Uno, tint: int) -> None:
    series.Color = tint
    if symbol := series.Symbol:
        symbol.FillColor = symbol.BorderColor = tint
        series.Symbol = symbol


def _style_axes(book: Book, diagram: Uno, plot: Plot, kind: Kind) -> None:
    across, up = axis_of(diagram, X), axis_of(diagram, Y)
    assign(lettering(across, 9), LineColor=LINE, MajorTickmarks=0)
    style_value_axis(book, up, plot.series[: 1 if kind.family == "Bubble" else None], kind)
    for axis in (across, up) if kind.is_xy else (up,):
        assign(axis.GridProperties, Show=True, LineColor=GRID)
    if kind.is_polar:
        rescale(across, AxisType=CATEGORIES, Orientation=enum("chart2.AxisOrientation", "REVERSE"))
        assign(up, LineStyle=enum("drawing.LineStyle", "SOLID"), LineColor=GRID)
        return
    for axis in (across, up):  # Labels stay at the edge where values are negative.
        axis.LabelPosition = enum("chart.ChartAxisLabelPosition", "OUTSIDE_START")
    across.CrossoverPosition = enum("chart.ChartAxisPosition", "ZERO")
    up.CrossoverPosition = enum("chart.ChartAxisPosition", "START")
    if kind.is_xy:
        rescale(across, AxisType=NUMBERS)
        return
    _style_categories(book, across, plot, kind)
    if kind.sideways:  # The first row is the top bar.
        rescale(across, Orientation=enum("chart2.AxisOrientation", "REVERSE"))
        up.CrossoverPosition = enum("chart.ChartAxisPosition", "END")
        up.LabelPosition = enum("chart.ChartAxisLabelPosition", "OUTSIDE_END")


def _style_categories(book: Book, axis: Uno, plot: Plot, kind: Kind) -> None:
    days = days_of(book, plot)
    months = [day.year * 12 + day.month for day in days]
    # On an axis of dates, columns of uneven dates would be hairlines.
    is_monthly = (
        not kind.sideways and len(days) > _LEVEL_DATES and months == list(range(months[0], months[0] + len(days)))
    )
    by_date = bool(days) and (kind.family in ("Line", "Area") or (is_monthly and kind.family == "Column"))
    are_formatted = any(isinstance(label, date) for label in values_in(book, plot.categories))
    rescale(axis, AxisType=DATES if by_date else CATEGORIES, AutoDateAxis=by_date and are_formatted)
    rescale(axis, ShiftedCategoryPosition=kind.family == "Column" or not (by_date or kind.family == "Area"))
    axis.TextBreak = plot.length <= _WRAPPED_LABELS and not (by_date or are_formatted)


def style_value_axis(book: Book, axis: Uno, plotted: tuple[Series, ...], kind: Kind) -> None:
    assign(lettering(axis, 9), LineStyle=enum("drawing.LineStyle", "NONE"), MajorTickmarks=0)
    if kind.stacking == "percent":
        rescale(axis, AxisType=PERCENTS)
        return
    numbers = [number for series in plotted for number in numbers_in(book, series.values)] or [0.0]
    from_zero = kind.family in ("Column", "Area", "Net", "FilledNet")
    rescale(axis, AxisType=NUMBERS, Minimum=0.0 if from_zero and min(numbers) >= 0 else None)
    span = max(*numbers, 0 if from_zero else numbers[0]) - min(*numbers, 0 if from_zero else numbers[0])
    assign(axis, LinkNumberFormatToSource=False, NumberFormat=rounded_format(book, plotted[0], span, ticks=True))


def rounded_format(book: Book, series: Series, span: float, *, ticks: bool = False) -> int:
    """The format of a series' cells, less the decimals that do not matter over a span of values."""
    first = next((i for i, value in enumerate(values_in(book, series.values)) if type(value) is float), 0)
    cell = series.values.part(first, 0) if series.values.width == 1 else series.values.part(0, first)
    key = int(book.cells(cell).NumberFormat)
    if is_general(key) and span < 20 and ticks:
        return key
    code = plain_code(numbers_in(book, series.values) or [0]) if is_general(key) else format_code(book, key)
    scale = 100 if "%" in code else 1
    if span * scale >= (20 if ticks else 1000) and not re.search(r"0,+(?![0#])|[eE][-+]", code):
        code = re.sub(r'("[^"]*"|\[[^\]]*\])|\.[0#]+', lambda found: found[1] or "", code)
    elif not is_general(key):
        return key
    return format_key(book, code)
