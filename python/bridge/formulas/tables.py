"""Structured references, such as `Sales[Amount]` and `[@Amount]`, as the cells that they stand for.

Calc's API and ODS files turn them into plain references anyway, and Calc cannot read all of Excel's forms.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...interop import Uno
from ...model.addresses import Area, letters
from ...model.errors import Refusal
from ...model.formulas.tokens import Token
from ...model.tidying import folded
from ...model.values import show
from .names import check_chosen

if TYPE_CHECKING:
    from ..book import Book

_ITEM = re.compile(r"\[((?:'.|[^\]'])*)\]")
_ESCAPED = re.compile(r"'(.)")


def table_reference(book: Book, text: str, at: Area) -> Token:
    name, _, inside = text[:-1].partition("[")
    table = _find(book, name, at)
    area = book.area_of(table.DataArea)
    check_chosen(book, [area.sheet], f"The table {name}")
    parts = {item.strip().lower() for item in _items(text) if item.startswith("#")}
    columns = columns_named(book, table, text)
    left, right = (min(columns), max(columns)) if columns else (area.left, area.right)
    if inside.lstrip().startswith("@") or "#this row" in parts:
        if not area.top <= at.top <= area.bottom:
            raise Refusal(f"{text} means the formula's own row, but {at} is not in a row of the table at {area}.")
        first, last = (f"${letters(column)}{at.top + 1}" for column in (left, right))
    else:
        top, bottom = _rows(table, area, parts or {"#data"}, text)
        first, last = f"${letters(left)}${top + 1}", f"${letters(right)}${bottom + 1}"
    sheets = () if area.sheet == at.sheet else (area.sheet,)
    return Token("reference", text, sheets, first if first == last else f"{first}:{last}")


def columns_named(book: Book, table: Uno, text: str) -> list[int]:
    area = book.area_of(table.DataArea)
    return [_column(book, table, area, item) for item in _items(text) if item and not item.startswith("#")]


def _items(text: str) -> list[str]:
    inside = text[:-1].partition("[")[2]
    return _ITEM.findall(inside) or [inside.lstrip("@")]


def _find(book: Book, name: str, at: Area) -> Uno:
    tables = book.document.DatabaseRanges
    if name and tables.hasByName(name):
        return tables.getByName(name)
    for table in () if name else tables:
        area = book.area_of(table.DataArea)
        if area.sheet == at.sheet and area.top <= at.top <= area.bottom and area.left <= at.left <= area.right + 1:
            return table
    missing = f"There is no table {name!r}" if name else f"{at} is not in a named table"
    raise Refusal(f"{missing}. Use plain references, such as B2 or $B$2:$B$9.")


def _column(book: Book, table: Uno, area: Area, item: str) -> int:
    cells = book.cells(area.part(0, 0, 1, area.width))
    headers = [show(value) if isinstance(value, float) else value or "" for value in cells.getDataArray()[0]]
    wanted = folded(_ESCAPED.sub(r"\1", item))
    for offset, header in enumerate(headers):
        if wanted in (folded(header), folded(cells.getCellByPosition(offset, 0).String)):
            return area.left + offset
    raise Refusal(f"The table {table.Name} has no column {item!r}. Its columns are: {', '.join(headers):.400}.")


def _rows(table: Uno, area: Area, parts: set[str], text: str) -> tuple[int, int]:
    first, last = area.top + table.ContainsHeader, area.bottom - table.TotalsRow
    spans = {"#all": (area.top, area.bottom), "#data": (first, last)}
    spans.update({"#headers": (area.top, first - 1), "#totals": (last + 1, area.bottom)})
    rows = [row for part in parts if part in spans and spans[part][0] <= spans[part][1] for row in spans[part]]
    if not rows or parts - set(spans):
        raise Refusal(f"The table {table.Name} at {area} has no such rows as {text} names.")
    return min(rows), max(rows)
