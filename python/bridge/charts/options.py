"""The options of a `chart` call: their defaults, setting them on a diagram, and reading them back."""

from __future__ import annotations

from dataclasses import fields, replace

from ...interop import Uno, enum, struct
from ...model.errors import Refusal
from ...model.tidying import folded
from ...model.tools.chart import Chart
from ..book import Book
from ..colors import WHITE, is_dark, mix, parse_color, show_color
from ..headings import are_bare_dates, are_periods, names_time
from ..looks import BOLD
from .choosing import default_title, second_axis
from .drawing import dash, recolor, rounded_format, style_value_axis, usual_colors
from .kinds import Kind
from .parts import (
    INK,
    MUTED,
    X,
    Y,
    assign,
    axis_of,
    lettering,
    make,
    rescale,
    series_of,
    set_title,
    system_of,
    title_of,
)
from .plots import Plot, numbers_in, text_of, values_in

_TRENDS = {
    "linear": "Linear",
    "exponential": "Exponential",
    "logarithmic": "Logarithmic",
    "power": "Potential",
    "polynomial": "Polynomial",
    "moving_average": "MovingAverage",
}
_LEGENDS = {"bottom": "PAGE_END", "top": "PAGE_START", "right": "LINE_END"}
_CENTRE, _ABOVE, _OUTSIDE = 1, 2, 11  # DataLabelPlacement
_NAMED_SLICES, _LABELLED_COLUMNS, _LABELLED_BARS = 8, 8, 25
_CROWDING = 40


def overlaid(lower: Chart, upper: Chart) -> Chart:
    """`lower`, with what `upper` gives."""
    given = {field.name: getattr(upper, field.name) for field in fields(upper)}
    return replace(lower, **{name: value for name, value in given.items() if value is not None})


def defaults(book: Book, plot: Plot, kind: Kind) -> Chart:
    names = series_names(book, plot)
    is_pie, is_single = kind.family == "Pie", len(names) == 1 or kind.family in ("Bubble", "CandleStick")
    most_labels = _LABELLED_BARS if kind.sideways else _LABELLED_COLUMNS
    has_legend = kind.rings or plot.length > _NAMED_SLICES if is_pie else not is_single
    return Chart(
        name="defaults",
        title=default_title(book, plot),
        x_title="" if kind.is_polar or _shows_time(book, plot) or is_crowded(book, plot, kind) else plot.x_name,
        y_title="" if kind.is_polar else names[0] if kind.family == "Bubble" else plot.y_name,
        legend="none" if not has_legend else "right" if is_pie else "bottom",
        labels=is_pie or (kind.family == "Column" and is_single and plot.length <= most_labels),
        secondary=[names[index] for index in second_axis(book, plot)] if kind.combo else None,
    )


def _shows_time(book: Book, plot: Plot) -> bool:
    """Under `Jan, Feb` the title `Month` says nothing, though it does under `1, 2`."""
    labels = values_in(book, plot.categories) if names_time(plot.x_name) else []
    return are_periods(labels) or are_bare_dates(plot.x_name, labels)


def is_crowded(book: Book, plot: Plot, kind: Kind) -> bool:
    """Long names of bars run over the title of their axis, and Calc skips some unless two lines fit."""
    return kind.sideways and any(len(str(name)) > _CROWDING for name in values_in(book, plot.categories))


def series_names(book: Book, plot: Plot) -> list[str]:
    return [text_of(book, series.label) or series.typed or series.values.local for series in plot.series]


def chosen(book: Book, model: Uno, plot: Plot, kind: Kind) -> Chart:
    """The options in which a chart differs from the defaults, to carry them over to another type or other data."""
    diagram, usual = model.FirstDiagram, defaults(book, plot, kind)
    drawn = series_of(diagram)
    tints = [series.Color for series in drawn]
    curves = [curve.ServiceName for series in drawn for curve in series.RegressionCurves]
    legend = diagram.Legend.AnchorPosition.value if diagram.Legend and diagram.Legend.Show else ""
    found: dict[str, Uno] = {
        "title": title_of(model),
        "x_title": title_of(axis_of(diagram, X)),
        "y_title": title_of(axis_of(diagram, Y)),
        "labels": any(series.Label.ShowNumber or series.Label.ShowNumberInPercent for series in drawn),
        "legend": next((word for word, place in _LEGENDS.items() if place == legend), "none"),
        "trend": next((word for word, name in _TRENDS.items() if any(name in curve for curve in curves)), None),
        "colors": list(map(show_color, tints)) if tints != usual_colors(book, plot, kind)[: len(tints)] else None,
        "secondary": [n for n, series in zip(series_names(book, plot), drawn) if series.AttachedAxisIndex] or None,
    }
    return Chart(name="chosen", **{name: value for name, value in found.items() if value != getattr(usual, name)})


def dress(book: Book, model: Uno, plot: Plot, kind: Kind, call: Chart) -> None:
    """Set the options that `call` gives, and leave the others."""
    diagram = model.FirstDiagram
    if call.title is not None:
        set_title(model, call.title, 13, INK, BOLD)
    for dimension, text in ((X, call.x_title), (Y, call.y_title)):
        if text is not None:
            _title_axis(axis_of(diagram, dimension), text, upright=(dimension == Y) != kind.sideways)
    if call.secondary is not None:
        _attach(book, diagram, plot, kind, call.secondary)
    if call.colors:
        _paint(diagram, plot, kind, list(map(parse_color, call.colors)))
    if call.labels is not None:
        _label(book, diagram, plot, kind, call.labels)
    if call.trend is not None:
        _trend(model, kind, call.trend)
    if call.legend is not None:
        _legend(diagram, call.legend)
    limits = {name: limit for name, limit in (("Minimum", call.y_min), ("Maximum", call.y_max)) if limit is not None}
    if len(limits) == 2 and limits["Minimum"] >= limits["Maximum"]:
        raise Refusal("`y_min` must be less than `y_max`.")
    if limits:
        rescale(axis_of(diagram, Y), **limits)


def _title_axis(axis: Uno, text: str, *, upright: bool) -> None:
    if title := set_title(axis, text, 9, MUTED):
        title.TextRotation = 90.0 if upright else 0.0


def _attach(book: Book, diagram: Uno, plot: Plot, kind: Kind, wanted: list[str]) -> None:
    names = series_names(book, plot)
    known = list(map(folded, names))
    indexes = set()
    for name in wanted:
        word = folded(name)
        matches = [i for i, own in enumerate(known) if own == word] or [i for i, own in enumerate(known) if word in own]
        if len(matches) != 1:
            raise Refusal(f"{name!r} does not name one series. They are: {', '.join(map(repr, names))}.")
        indexes.add(matches[0])
    if indexes and (kind.is_polar or kind.family in ("Bubble", "CandleStick") or len(indexes) == len(names)):
        raise Refusal("A second axis needs a column, bar, line, area or scatter chart with a series on each axis.")
    for index, series in enumerate(series_of(diagram)):
        series.AttachedAxisIndex = int(index in indexes)
    if not indexes:
        if axis := axis_of(diagram, Y, 1):
            axis.Show = False
            axis.setTitleObject(None)
            if len(names) > 1 and title_of(axis_of(diagram, Y)) in names:
                axis_of(diagram, Y).setTitleObject(None)
        return
    second = assign(
        make("Axis"), CrossoverPosition=enum("chart.ChartAxisPosition", "START" if kind.sideways else "END")
    )
    system_of(diagram).setAxisByDimension(Y, second, 1)
    diagram.GroupBarsPerAxis = False  # Or the columns of one axis hide those of the other.
    for axis, side in ((axis_of(diagram, Y), set(range(len(names))) - indexes), (second, indexes)):
        least = axis.ScaleData.Minimum
        style_value_axis(book, axis, tuple(plot.series[index] for index in sorted(side)), kind)
        if least or "Logarithmic" in getattr(axis.ScaleData.Scaling, "ImplementationName", ""):
            rescale(axis, Minimum=least)
        if len(side) == 1 and not title_of(axis):
            _title_axis(axis, names[min(side)], upright=not kind.sideways)


def _paint(diagram: Uno, plot: Plot, kind: Kind, tints: list[int]) -> None:
    drawn = series_of(diagram)
    if kind.family == "Pie" or (kind.family == "Column" and len(drawn) == 1 and len(tints) > 1):
        for series in drawn:
            for index, tint in enumerate(tints[: plot.length]):
                series.getDataPointByIndex(index).Color = tint
        return
    for series, tint in zip(drawn, tints):
        series.resetAllDataPoints()
        recolor(series, tint)


def _label(book: Book, diagram: Uno, plot: Plot, kind: Kind, shown: bool) -> None:
    is_pie = kind.family == "Pie"
    label = struct("chart2.DataPointLabel", ShowNumber=shown and not is_pie, ShowNumberInPercent=shown and is_pie)
    label.ShowCategoryName = shown and is_pie and not kind.rings and plot.length <= _NAMED_SLICES
    for group in system_of(diagram).ChartTypes:
        is_column = "Column" in group.ChartType
        inside = kind.rings or (is_column and bool(kind.stacking))
        placement = _CENTRE if inside else _OUTSIDE if is_column or is_pie else _ABOVE
        for series in group.DataSeries:
            cells = plot.series[series_of(diagram).index(series)]
            span = max(map(abs, numbers_in(book, cells.values)), default=0)
            for part in [series, *map(series.getDataPointByIndex, series.AttributedDataPoints)]:
                assign(part, Label=label, LabelPlacement=placement, LabelSeparator="\n")
                assign(part, CharColor=WHITE if inside and is_dark(part.Color) else INK)
            if shown and not is_pie:
                assign(series, LinkNumberFormatToSource=False, NumberFormat=rounded_format(book, cells, span))


def _trend(model: Uno, kind: Kind, given: str) -> None:
    word = given.strip().lower().replace(" ", "_").replace("true", "linear")
    if word not in (*_TRENDS, "none", "false", ""):
        raise Refusal(f"`trend` must be one of {', '.join(_TRENDS)} or none; got {given!r:.40}.")
    if word in _TRENDS and (kind.stacking or kind.family not in ("Column", "Line", "Scatter")):
        raise Refusal("Trend lines need a column, bar, line or scatter chart that is not stacked.")
    for series in series_of(model.FirstDiagram):
        for curve in series.RegressionCurves:
            series.removeRegressionCurve(curve)
        if word in _TRENDS:
            curve = make(f"{_TRENDS[word]}RegressionCurve")
            dash(model, assign(curve, LineColor=mix(series.Color, INK, 0.4), LineWidth=45, MovingAveragePeriod=3))
            series.addRegressionCurve(curve)


def _legend(diagram: Uno, place: str) -> None:
    if place == "none":
        diagram.setLegend(None)
        return
    legend = assign(lettering(make("Legend"), 9), AnchorPosition=enum("chart2.LegendPosition", _LEGENDS[place]))
    legend.Expansion = enum("chart.ChartLegendExpansion", "HIGH" if place == "right" else "WIDE")
    assign(legend, FillStyle=enum("drawing.FillStyle", "NONE"), LineStyle=enum("drawing.LineStyle", "NONE"))
    diagram.setLegend(legend)
