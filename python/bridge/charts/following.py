"""Keeping charts in step with the pivot table whose cells they plot."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.chart import Chart
from ..pivots.catalog import Found
from ..transaction import Transaction
from .catalog import Shown, all_charts, charts_on, extent
from .kinds import DERIVED
from .making import change
from .pivot_plots import pivot_plot
from .placing import box_of
from .plots import Plot


def followers(pivot: Found) -> list[tuple[Shown, Plot]]:
    """The charts in scope that show all of a pivot's figures, each with what it plots now."""
    found = []
    for shown in all_charts(pivot.book):
        with suppress(Refusal):
            plot = shown.plot
            if shown.type_name in DERIVED and shown.pivot == pivot.name:
                found.append((shown, plot))
            elif pivot.area.contains(extent(plot)) or (shown.pivot == pivot.name and pivot.area.overlap(extent(plot))):
                whole = pivot_plot(pivot, _direction(plot))
                # After a refresh from Calc's menu, a chart that was made for the pivot still starts where it does.
                sides = 2 if shown.pivot == pivot.name else 4
                if _margins(plot, pivot.area)[:sides] == _margins(whole, pivot.needed)[:sides]:
                    found.append((shown, replace(plot, x_name=whole.x_name, y_name=whole.y_name)))
    return found


def _direction(plot: Plot) -> str | None:
    return "rows" if plot.series[0].values.width > 1 else None


def _margins(plot: Plot, area: Area) -> tuple[int, ...]:
    first, last = plot.series[0].values, plot.series[-1].values
    return first.top - area.top, first.left - area.left, area.bottom - last.bottom, area.right - last.right


def follow(tx: Transaction, pivot: Found, charts: list[tuple[Shown, Plot]]) -> list[str]:
    """After a pivot has changed: point its charts at its new figures, and move the agent's charts off it."""
    lines = []
    for shown, before in charts:
        try:
            lines.append(_repoint(tx, pivot, shown, before))
        except Refusal as refusal:
            raise Refusal(f"A chart of this pivot cannot follow; change or remove it first. {refusal}") from None
    covered = box_of(tx.book.cells(pivot.area))
    for shown in charts_on(tx.book, pivot.sheet):
        if shown.box.meets(covered) and shown.is_ours:
            lines.append(change(tx, Chart(name=shown.name, target=pivot.sheet), shown, None, shown.plot))
        elif shown.box.meets(covered):
            lines.append(f"The chart {shown.title or shown.name!r} lies over the pivot.")
    return lines


def _repoint(tx: Transaction, pivot: Found, shown: Shown, before: Plot) -> str:
    plot = pivot_plot(pivot, _direction(before) if before.series[0].label else None)
    if (plot.areas, plot.x_name, plot.y_name) == (before.areas, before.x_name, before.y_name):
        return ""
    has_left = shown.sheet == extent(before).sheet != pivot.sheet
    return change(tx, Chart(name=shown.name, target=pivot.sheet if has_left else None), shown, plot, before)
