"""What Calc does not write of a pivot to an xlsx file. It computes the pivot without that when the file is opened."""

from __future__ import annotations

import re
from html import unescape
from itertools import count
from pathlib import PurePath

from ...model.addresses import Area
from ...model.errors import Refusal
from ..book import Book
from .catalog import Found, all_pivots
from .fields import kept_items, placed_fields, read_layout

_SHARES = {"percent": "percentOfTotal", "row_percent": "percentOfRow", "column_percent": "percentOfCol"}
_TOP = "Use `sort` to see the items and name them in `filters`, or write the list with formulas or run_code"
_SHOW = "Leave it out and compute it with formulas beside the pivot, or write the table with SUMIFS"


def _is_xlsx(path: str) -> bool:
    return PurePath(path).suffix.lower() in (".xlsx", ".xlsm", ".xltx", ".xltm")


def _goes_to_xlsx(book: Book) -> bool:
    return _is_xlsx(book.document.URL if book.output is None else book.output)


def _lost(pivot: Found) -> tuple[str, str] | None:
    """The first setting whose loss would change the figures, and the way to do without it."""
    layout = read_layout(pivot.table)
    values, groups = layout.values or [], [field.GroupInfo for field in placed_fields(pivot.table).values()]
    if layout.top:
        return "`top`", _TOP
    mended = () if pivot.book.output is None else _SHARES
    if any(value.show and value.show not in mended for value in values):
        return "`show`", _SHOW
    if any(value.function == "median" for value in values):
        return "median", "Write the table with MEDIAN(IF()) formulas or run_code"
    if any(group and group.Step and not group.GroupBy for group in groups):
        return "groups of numbers", "Add a column such as =INT(B2/10)*10 to the source and use that field"
    return None


def mend_pivot(every: list[Found], definition: str) -> str:
    """A pivot's part of a file that the command line saves, with the percentages that Calc left out.

    Calc also saves the item for empty cells as hidden where only an empty row has it. New records would go missing.
    """
    name = unescape(re.findall(r'<pivotTableDefinition[^>]*? name="([^"]*)"', definition)[0])
    pivots = [pivot for pivot in every if pivot.name == name]
    values = iter(read_layout(pivots[0].table).values or () if len(pivots) == 1 else ())

    def shown(field: re.Match[str]) -> str:
        share = _SHARES.get(getattr(next(values, None), "show", ""))
        is_missing = share and "showDataAs" not in field[0]
        return f'<dataField showDataAs="{share}" baseField="0" baseItem="0"{field[1]}' if is_missing else field[0]

    def unhidden(field: re.Match[str]) -> str:
        index = next(indexes)
        is_ours = ' h="1"' in field[0] and len(pivots) == 1 and pivots[0].is_ours
        fields = pivots[0].table.DataPilotFields if is_ours else None
        is_whole = fields and index < fields.Count and not kept_items(fields.getByIndex(index))
        return field[0].replace(' h="1"', "") if is_whole else field[0]

    indexes = count()
    definition = re.sub(r"<pivotField\b[^>]*?(?:/>|>.*?</pivotField>)", unhidden, definition)
    return re.sub(r"<dataField( [^>]*)", shown, definition)


def check_kept(pivot: Found) -> None:
    if _goes_to_xlsx(pivot.book) and (lost := _lost(pivot)):
        raise Refusal(
            f"This workbook is saved as xlsx, where LibreOffice drops a pivot's {lost[0]}, so its figures would be "
            f"wrong once reopened. {lost[1]}. An ods file keeps it."
        )


def check_conversion(book: Book) -> None:
    """Before a workbook of another format is saved as xlsx."""
    for pivot in all_pivots(book) if _goes_to_xlsx(book) and not _is_xlsx(book.document.URL) else ():
        if lost := _lost(pivot):
            raise Refusal(f"An xlsx file would lose the {lost[0]} of the pivot {pivot.name!r}. Use .ods.")


def check_order_kept(pivot: Found, part: Area) -> None:
    """For a chart of some rows of a pivot."""
    rows = part.overlap(pivot.figures)
    is_part = rows and (rows.top > pivot.figures.top or rows.bottom < pivot.figures.bottom - 1)
    if is_part and _goes_to_xlsx(pivot.book) and read_layout(pivot.table).sort:
        raise Refusal(
            f"This workbook is saved as xlsx, where LibreOffice drops a pivot's `sort`, so {part} would hold other "
            "items once reopened. Name the wanted items in the pivot's `filters`, and chart the whole pivot."
        )
