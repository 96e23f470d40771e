"""The cells that a `sheet` call means."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import Area, find_area
from ...model.range_lists import split_ranges
from ...model.tools.sheet import Sheet
from ..book import Book


def areas(book: Book, call: Sheet) -> list[Area]:
    """A range without a sheet lies on the sheet that the call names."""

    def resolve(text: str) -> Area:
        area = find_area(text)
        return replace(area, sheet=book.sheet_name(call.name or "")) if area and not area.sheet else book.area(text)

    return [resolve(text) for text in split_ranges(call.range)] if call.range else []
