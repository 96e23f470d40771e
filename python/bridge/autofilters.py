"""The database ranges that hold filters."""

from __future__ import annotations

from ..interop import Uno


def own_filter(document: Uno, sheet: int) -> Uno:
    """The sheet's unnamed range, in which the menu puts an AutoFilter, or None."""
    unnamed = document.getPropertyValue("UnnamedDatabaseRanges")
    return unnamed.getByTable(sheet) if unnamed.hasByTable(sheet) else None


def conditions_of(ranges: Uno) -> list[Uno]:
    """Calc hands out its texts marked as numbers, and would take them back as such."""
    fields = list(ranges.getFilterDescriptor().getFilterFields3())
    for field in fields:
        values = field.Values
        for value in values:
            value.FilterType = value.FilterType or int(not value.IsNumeric)
        field.Values = values
    return fields
