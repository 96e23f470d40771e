"""`chart`: add, change and remove charts."""

from __future__ import annotations

from dataclasses import replace

from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.chart import Chart
from ...model.transcript import Change
from ..book import Book
from ..charts.catalog import Shown, all_charts, find_chart
from ..charts.kinds import kind_of, type_named
from ..charts.making import change, create, remove
from ..charts.plots import Plot
from ..charts.range_plots import plot_of
from ..pivots.catalog import find_pivot
from ..receipts import Receipt
from ..targets import provide_sheet
from ..transaction import Transaction


def apply(tx: Transaction, call: Chart) -> Receipt:
    book = tx.book
    old = _existing(book, call)
    if old and not (old.is_ours or call.overwrite):
        raise Refusal(
            f"The user made the chart {old.title or old.name!r} on {old.sheet!r}. Set overwrite to change it, or use "
            "another title for a new chart."
        )
    if old and call.remove:
        text = f"Removed the chart {old.title or old.name!r} from {old.sheet!r}."
        remove(tx, old)
        return Receipt(text)
    plot = None if call.remove else _plot(book, call, old)
    provide_sheet(tx, call.target)
    if old:
        return Receipt(_update(tx, call, old, plot))
    if plot:
        return Receipt(create(tx, call, plot))
    known = ", ".join(repr(shown.title or shown.name) for shown in all_charts(book)) or "none"
    advice = "" if call.remove else " Give `data` to add one."
    raise Refusal(f"There is no chart {call.name or call.title!r}.{advice} The charts are: {known:.2000}.")


def _update(tx: Transaction, call: Chart, old: Shown, plot: Plot | None) -> str:
    try:
        before = old.plot
    except Refusal:
        if not plot:
            raise
        return create(tx, replace(call, title=call.title or old.title, type=call.type or old.type_name), plot, old)
    return change(tx, call, old, plot, before)


def _existing(book: Book, call: Chart) -> Shown | None:
    wanted = call.name or call.title
    return find_chart(book, wanted) if wanted else None


def _plot(book: Book, call: Chart, old: Shown | None) -> Plot | None:
    """The data to plot, or None where the chart's own will do."""
    type_name = type_named(call.type) if call.type else old.type_name if old else ""
    data = call.data
    if old and not data:
        regrouped = call.series_in or kind_of(type_name).is_xy != old.kind.is_xy
        if old.pivot and (call.series_in or type_name != old.type_name) and find_pivot(book, old.pivot):
            data = old.pivot
        elif regrouped:
            raise Refusal("That changes what the series are, so give `data` too.")
    return plot_of(book, data, call.series_in, type_name) if data else None


def preview(book: Book, call: Chart) -> Change:
    old = _existing(book, call)
    if old and call.remove:
        return Change(call.label(), loss=_("The chart on {sheet} is deleted.").format(sheet=old.sheet))
    detail = _("Data: {range}").format(range=call.data) if call.data else ""
    is_users = old and not old.is_ours
    return Change(call.label(), detail, _("A chart that you made is changed.") if is_users else "")
