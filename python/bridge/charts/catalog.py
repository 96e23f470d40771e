"""The charts of a workbook, and what each of them shows."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...interop import Uno
from ...model.addresses import Area, cell_at
from ...model.errors import Refusal
from ...model.tidying import folded
from ..book import Book
from ..occupancy import hull
from .kinds import DERIVED, KINDS, Kind
from .parts import PERCENTS, X, Y, area_of, axis_of, series_of, system_of, title_of
from .placing import Box, box_of, cells_under
from .plots import Plot, Series, axis_name, names_of, text_of

_CHART_CLASS = "12dcae26-281f-416f-a234-c3086127382e"
_MARK = re.compile(r"(\w+) chart(?: of the pivot table (.+))?, made by Calc Agent", re.DOTALL)


def mark(type_name: str, pivot: str) -> str:
    """The alternative text of the agent's charts. No other note on a chart survives both ods and xlsx."""
    return f"{type_name} chart{pivot and ' of the pivot table ' + pivot}, made by Calc Agent"


@dataclass(frozen=True)
class Shown:
    book: Book
    sheet: str
    shape: Uno

    @property
    def name(self) -> str:
        return str(self.shape.Name or self.shape.PersistName)

    @property
    def model(self) -> Uno:
        return self.shape.Model

    @property
    def title(self) -> str:
        return title_of(self.model)

    @property
    def box(self) -> Box:
        return box_of(self.shape)

    @property
    def is_ours(self) -> bool:
        return bool(_MARK.fullmatch(self.shape.Description))

    @property
    def pivot(self) -> str:
        """The name of the pivot table that it follows, if any."""
        marked = _MARK.fullmatch(self.shape.Description)
        return (marked and marked[2]) or ""

    @property
    def type_name(self) -> str:
        kind, marked = self.kind, _MARK.fullmatch(self.shape.Description)
        if marked and marked[1] in DERIVED and KINDS[DERIVED[marked[1]]] == kind:
            return marked[1]
        alike = [name for name, other in KINDS.items() if other.family == kind.family]
        return max(alike, key=lambda name: sum(a == b for a, b in zip(vars(KINDS[name]).values(), vars(kind).values())))

    @property
    def kind(self) -> Kind:
        diagram = self.model.FirstDiagram
        drawn = series_of(diagram)
        if not drawn:
            return KINDS["column"]
        system = system_of(diagram)
        group, first = system.ChartTypes[0], drawn[0]
        family = group.ChartType.rpartition(".")[2].replace("ChartType", "")
        is_line = family in ("Line", "Scatter", "Net")
        is_percent = axis_of(diagram, Y).ScaleData.AxisType == PERCENTS
        return Kind(
            family,
            "" if first.StackingDirection.value != "Y_STACKING" else "percent" if is_percent else "stacked",
            sideways=bool(system.SwapXAndYAxis),
            markers=is_line and bool(first.Symbol) and first.Symbol.Style.value != "NONE",
            joined=is_line and first.LineStyle.value != "NONE",
            curve=group.CurveStyle.value if family in ("Line", "Scatter") else "LINES",
            rings=family == "Pie" and group.UseRings,
            exploded=family == "Pie" and bool(first.Offset),
            combo=family == "Column" and len(system.ChartTypes) > 1,
            opens=family == "CandleStick" and group.ShowFirst,
        )

    @property
    def plot(self) -> Plot:
        """Refused where it is not plain ranges that the model may see."""
        model, book = self.model, self.book
        provider = model.getDataProvider()
        is_ranged = (
            book.sheet(self.sheet).Charts.hasByName(self.shape.PersistName) and not model.hasInternalDataProvider()
        )
        pairs = [pair for series in series_of(model.FirstDiagram) for pair in series.DataSequences] if is_ranged else []
        names = [pair for pair in pairs if pair.Values.Role == "values-x"] or [
            axis_of(model.FirstDiagram, X).ScaleData.Categories if pairs else None
        ]
        lines = [_series(provider, pair) for pair in pairs if pair.Values.Role != "values-x"]
        series = tuple(filter(None, lines))
        categories = area_of(provider, names[0].Values) if names[0] else None
        if not series or len(series) < len(lines) or (names[0] and not categories):
            raise Refusal(f"The chart {self.name!r} does not plot plain ranges. Give `data` to draw it anew.")
        plot = Plot(series, categories, pivot=self.pivot)
        if not {area.sheet for area in plot.areas} <= set(book.sheet_names()):
            raise Refusal(f"The chart {self.name!r} plots a sheet that the user has not chosen. Ask them to add it.")
        y_name = series[0].typed or text_of(book, series[0].label) if len(series) == 1 else ""
        x_name = axis_name(book, _heading(plot), names_of(plot))
        return Plot(series, categories, x_name, y_name, pivot=self.pivot)


def _series(provider: Uno, pair: Uno) -> Series | None:
    values, spelled = area_of(provider, pair.Values), pair.Label.SourceRangeRepresentation if pair.Label else ""
    if not values:
        return None
    if spelled.startswith('"'):
        return Series(values, typed=" ".join(pair.Label.TextualData))
    return Series(values, area_of(provider, pair.Label))


def _heading(plot: Plot) -> Area | None:
    """The cell that names the categories is in line with the labels of the series."""
    label, categories = plot.series[0].label, plot.categories
    if not (label and categories):
        return None
    if plot.series[0].values.width == 1:
        return cell_at(categories.sheet, label.bottom, categories.right)
    return cell_at(categories.sheet, categories.bottom, label.right)


def extent(plot: Plot) -> Area:
    """The block around a plot's cells on the sheet of its first series."""
    return hull([area for area in plot.areas if area.sheet == plot.series[0].values.sheet])


def charts_on(book: Book, sheet: str) -> list[Shown]:
    shapes = [shape for shape in book.sheet(sheet).DrawPage if shape.ShapeType == "com.sun.star.drawing.OLE2Shape"]
    return [Shown(book, sheet, shape) for shape in shapes if shape.CLSID.lower() == _CHART_CLASS]


def all_charts(book: Book) -> list[Shown]:
    return [shown for sheet in book.sheet_names() for shown in charts_on(book, sheet)]


def find_chart(book: Book, text: str) -> Shown | None:
    """By its name, or else its title, in any case and spacing. `Sheet!` may stand before a name."""
    charts, words = all_charts(book), folded(text)
    found = [shown for shown in charts if words in (folded(shown.name), folded(f"{shown.sheet}!{shown.name}"))]
    found = found or [shown for shown in charts if folded(shown.title) == words]
    if len(found) > 1:
        named = ", ".join(repr(f"{shown.sheet}!{shown.name}") for shown in found)
        raise Refusal(f"{text!r} fits several charts. Give one of these as `name`: {named}.")
    return found[0] if found else None


def list_charts(book: Book, sheet: str) -> list[str]:
    """A line for each chart of a sheet in scope."""
    return [describe(shown) for shown in charts_on(book, book.sheet_name(sheet))]


def describe(shown: Shown) -> str:
    place = cells_under(shown.book, shown.sheet, shown.box)
    line = f"{shown.type_name} chart {shown.title!r} (name {shown.name!r}) at {place}"
    try:
        plot = shown.plot
    except Refusal:
        return f"{line}, of data that is not shown"
    return f"{line} of {f'the pivot {plot.pivot!r} in ' if plot.pivot else ''}{extent(plot)}"
