"""The plot of a pivot table."""

from __future__ import annotations

from dataclasses import replace

from ...interop import struct
from ...model.errors import Refusal
from ..headings import are_periods
from ..pivots.catalog import Found
from ..pivots.fields import fields_of
from .plots import Plot, Series, check_size, values_in

_TOTAL = 2  # DataResultFlags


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
    check_size(*((figures.height, figures.width) if across else (figures.width, figures.height)))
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
        or are_periods(values_in(book, categories)),
        adds_up=len(measures) == 1 and next(iter(measures.values())).Function.value in ("SUM", "COUNT"),
        pivot=pivot.name,
    )
