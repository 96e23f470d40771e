"""Adding, changing and removing charts.

Calc records the adding and removing of a chart, and no change to one. So a change replaces the chart by a copy.
"""

from __future__ import annotations

import uuid
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Iterator

from ...interop import Uno, struct
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.chart import Chart
from .. import guards
from ..book import Book
from ..flags import CONTENT, FORMULAS
from ..occupancy import content_areas
from ..pivots.catalog import find_pivot
from ..reading import count_filtered
from ..recording import clear
from ..shapes import free_name, label
from ..transaction import Transaction
from . import derived
from .catalog import Shown, charts_on, describe, extent, mark
from .choosing import check_fit, fitting_type
from .drawing import add_dashes, bind, dashes_of, draw
from .kinds import DERIVED, Kind, kind_of, type_named
from .options import chosen, defaults, dress, is_crowded, overlaid, series_names
from .parts import Y, assign, axis_of
from .placing import HEIGHT, WIDTH, Box, box_of, content_under, free_box, shapes_on
from .plots import Plot
from .ranges import load_charts

_RIGHT_TO_LEFT = 1  # WritingMode2
_SMALLEST = 3_000
_BAR, _BAR_OF_TWO_LINES, _TALLEST = 480, 1_100, 2 * HEIGHT + 400
_BACKGROUND = ("FillStyle", "FillColor", "FillTransparence", "LineStyle", "LineColor", "LineWidth")


def create(tx: Transaction, call: Chart, plot: Plot, old: Shown | None = None, axis_format: int | None = None) -> str:
    """Draw a chart, in place of `old` if given. Gives the receipt."""
    book = tx.book
    type_name = type_named(call.type) if call.type else fitting_type(book, plot)
    if type_name in ("stock", "candlestick"):
        type_name = "candlestick" if len(plot.series) == 4 else "stock"
    kind = kind_of(type_name)
    name, place = (old.name, (old.sheet, old.box)) if old else (call.name or free_name(book.document, "Chart"), None)
    if old:
        remove(tx, old)
    filtered = 0 if plot.pivot else count_filtered(book, extent(plot))
    if filtered:
        fate = "are included" if type_name in DERIVED else "are left out for as long as it does"
        plot = replace(plot, notes=(*plot.notes, f"The {filtered:,} rows that a filter hides {fate}."))
    if type_name in DERIVED:
        plot = derived.derive(tx, plot, type_name, _surroundings(book, plot))
    check_fit(book, plot, kind)
    options = defaults(book, plot, kind)
    if type_name in DERIVED:
        options = overlaid(options, derived.derived_options(book, plot, type_name))
    bar = _BAR_OF_TWO_LINES if is_crowded(book, plot, kind) else _BAR
    height = min(max(HEIGHT, 2_500 + bar * plot.length), _TALLEST) if kind.sideways else HEIGHT
    sheet, box = _place(book, call, plot, place, Box(0, 0, WIDTH, height))
    with _new_chart(tx, sheet, box, plot, name, mark(type_name, plot.pivot)) as shown:
        draw(book, shown.model, plot, kind)
        dress(book, shown.model, plot, kind, overlaid(options, call))
        derived.finish(book, shown.model.FirstDiagram, plot, type_name)
        if axis_format is not None:
            assign(axis_of(shown.model.FirstDiagram, Y), NumberFormat=axis_format)
        if filtered and type_name not in DERIVED:
            shown.model.Diagram.IncludeHiddenCells = False
    return _receipt("Updated" if old else "Added", shown, plot)


def change(tx: Transaction, call: Chart, old: Shown, plot: Plot | None, before: Plot) -> str:
    """Give a chart that plots `before` the options of `call`, and another `plot` if there is one."""
    book, was = tx.book, old.type_name
    type_name = type_named(call.type) if call.type else was
    same_shape = not plot or (was not in DERIVED and _shape(book, plot) == _shape(book, before))
    if type_name == was and same_shape:
        return _copy(tx, call, old, plot or before, rebind=bool(plot))
    if was in DERIVED:
        if not plot:
            raise Refusal(f"A {was} chart plots figures of its own. Give `data` too to change its type.")
        carried = Chart(name=old.name, title=old.title)
        _clear_figures(tx, old.plot)
    else:
        carried = chosen(book, old.model, before, old.kind)
        carried = _suited(
            carried, type_name, same_series=not plot or series_names(book, plot) == series_names(book, before)
        )
        carried = carried if plot else replace(carried, title=old.title)
    axis_format = None
    if not plot and _same_scale(old.kind, type_name):
        axis = axis_of(old.model.FirstDiagram, Y)
        if call.y_min is None and call.y_max is None:
            carried = replace(carried, y_min=axis.ScaleData.Minimum or None, y_max=axis.ScaleData.Maximum)
        axis_format = None if old.is_ours or axis.LinkNumberFormatToSource else axis.NumberFormat
    return create(tx, replace(overlaid(carried, call), type=type_name), plot or before, old, axis_format)


def _same_scale(was: Kind, type_name: str) -> bool:
    """Whether the limits and the format of an axis of values suit another type."""
    kind = kind_of(type_name)
    is_plain = type_name not in DERIVED and not (was.is_polar or kind.is_polar)
    return is_plain and was.stacking == kind.stacking


def _shape(book: Book, plot: Plot) -> object:
    return plot.x_name, plot.y_name, series_names(book, plot), bool(plot.categories)


def _suited(carried: Chart, type_name: str, *, same_series: bool) -> Chart:
    """Without the options that another type, or other series, cannot take."""
    kind = kind_of(type_name)
    has_axes = kind.family in ("Column", "Line", "Scatter") and type_name not in DERIVED
    if not (has_axes and same_series):
        carried = replace(carried, secondary=None)
    if not has_axes or kind.stacking:
        carried = replace(carried, trend=None)
    return replace(carried, x_title=None, y_title=None, colors=None) if kind.is_polar else carried


def _clear_figures(tx: Transaction, plot: Plot) -> None:
    """The table of a derived chart makes way for its successor, unless someone has typed over its formulas."""
    typed = CONTENT & ~FORMULAS
    if not any(content_areas(tx.book, series.values, typed) for series in plot.series):
        clear(tx.claim(extent(plot), overwrite=True))


def _copy(tx: Transaction, call: Chart, old: Shown, plot: Plot, *, rebind: bool) -> str:
    """Keeps all that was set by hand."""
    book, model, kind, type_name = tx.book, old.model, old.kind, old.type_name
    if model.DrawPage.Count > 1:
        raise Refusal(f"The chart {old.name!r} has drawings in it, which would be lost. Add a new chart instead.")
    diagram, title = (part and part.createClone() for part in (model.FirstDiagram, model.getTitleObject()))
    background = {name: model.PageBackground.getPropertyValue(name) for name in _BACKGROUND}
    dashes, shows_hidden = dashes_of(model), diagram.IncludeHiddenCells
    name, place = old.name, (old.sheet, old.box)
    description = mark(type_name, plot.pivot) if old.is_ours else old.shape.Description
    remove(tx, old)
    sheet, box = _place(book, call, plot, place, place[1])
    with _new_chart(tx, sheet, box, plot, name, description) as shown:
        add_dashes(shown.model, dashes)
        shown.model.setFirstDiagram(diagram)
        shown.model.setTitleObject(title)
        assign(shown.model.PageBackground, **background)
        if rebind:
            check_fit(book, plot, kind)
            bind(book, shown.model, plot, kind)
        if not shows_hidden:
            shown.model.Diagram.IncludeHiddenCells = False
        dress(book, shown.model, plot, kind, call)
        if call.labels is not None:
            derived.finish(book, diagram, plot, type_name)
    return _receipt("Updated", shown, plot)


def remove(tx: Transaction, shown: Shown) -> None:
    guards.check_unprotected(tx.book, shown.sheet)
    charts = tx.book.sheet(shown.sheet).Charts
    if not charts.hasByName(shown.shape.PersistName):
        raise Refusal(f"{shown.name!r} is one of LibreOffice's own pivot charts, which only the user can change.")
    tx.on_undo(partial(load_charts, tx.book.document))
    charts.removeByName(shown.shape.PersistName)


def _surroundings(book: Book, plot: Plot) -> Area:
    """The plot's cells with their totals and neighbours."""
    pivot = find_pivot(book, plot.pivot) if plot.pivot else None
    area = extent(plot)
    if pivot and pivot.area.overlap(area):
        return pivot.area
    return replace(book.region(area), top=area.top)


def _place(book: Book, call: Chart, plot: Plot, former: tuple[str, Box] | None, size: Box) -> tuple[str, Box]:
    data = _surroundings(book, plot)
    sheet, wanted = former or (data.sheet, None)
    size = wanted or size
    is_new = plot.pivot or plot.is_derived  # Such cells may have come to lie under the chart.
    if named := book.sheet_meant(call.target or ""):
        sheet, wanted = named, None
    elif call.target:
        area = book.area(call.target)
        sheet, wanted = area.sheet, box_of(book.cells(area))
        if area.whole_columns or area.whole_rows or min(wanted.width, wanted.height) < _SMALLEST:
            wanted = replace(size, x=wanted.x, y=wanted.y)
        if call.overwrite:
            return sheet, wanted
    elif former and not (sheet == data.sheet and is_new and size.meets(box_of(book.cells(data)))):
        return former
    if wanted and not (content_under(book, sheet, wanted) or any(map(wanted.meets, shapes_on(book, sheet)))):
        return sheet, wanted
    ours = [shown.box for shown in charts_on(book, sheet) if shown.is_ours]
    return sheet, free_box(book, sheet, data if sheet == data.sheet else None, wanted or size, ours)


@contextmanager
def _new_chart(tx: Transaction, sheet: str, box: Box, plot: Plot, name: str, description: str) -> Iterator[Shown]:
    book = tx.book
    guards.check_unprotected(book, sheet)
    page, stored = book.sheet(sheet), f"Chart{uuid.uuid4().hex[:12]}"
    x = -box.x - box.width if page.TableLayout == _RIGHT_TO_LEFT else box.x
    rectangle = struct("awt.Rectangle", X=x, Y=box.y, Width=box.width, Height=box.height)
    page.Charts.addNewByName(stored, rectangle, [book.cells(area).RangeAddress for area in plot.areas], True, True)
    tx.on_redo(partial(load_charts, book.document))
    shape: Uno = page.DrawPage.getByIndex(page.DrawPage.Count - 1)
    label(book.document, shape, Name=name, Description=description)
    model = shape.Model
    model.lockControllers()
    try:
        yield Shown(book, sheet, shape)
    finally:
        model.unlockControllers()


def _receipt(verb: str, shown: Shown, plot: Plot) -> str:
    names = ", ".join(series_names(shown.book, plot))
    content = f"Series: {names:.400}; {plot.length:,} points{f' by {plot.x_name}' if plot.x_name else ''}."
    return " ".join([f"{verb} {describe(shown)}.", content, *plot.notes])
