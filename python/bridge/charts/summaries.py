"""The chart that goes with a new summary table."""

from __future__ import annotations

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.chart import Chart
from ..pivots.catalog import find_pivot
from ..transaction import Transaction
from .catalog import Shown, all_charts
from .choosing import check_fit, fitting_type
from .kinds import KINDS
from .making import create
from .plots import plot_of

_MOST_ROWS = 60


def chart_summary(tx: Transaction, area: Area) -> str:
    """Add the fitting chart beside a table or pivot, and give its receipt. Nothing, where none fits or it has one.

    Call it after the last edit of a message, so that a chart which the model asks for itself comes first.
    """
    book = tx.book
    if area.width < 2 or area.height < 3 or area.height > 2 * _MOST_ROWS or book.sheet(area.sheet).isProtected():
        return ""
    if any(_plots(shown, area) for shown in all_charts(book)):
        return ""
    try:
        plot = plot_of(book, str(area), None, None)
        check_fit(book, plot, KINDS[fitting_type(book, plot)])
    except Refusal:
        return ""
    if not plot.categories or not 1 < plot.length <= _MOST_ROWS:
        return ""
    return create(tx, Chart(data=str(area)), plot)


def _plots(shown: Shown, area: Area) -> bool:
    pivot = find_pivot(shown.book, shown.pivot)
    try:
        return any(map(area.overlap, [*shown.plot.areas, *([pivot.area] if pivot else [])]))
    except Refusal:
        return False
