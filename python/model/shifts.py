"""Whole rows or columns that were inserted or deleted, and where that leaves an area."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .addresses import LAST_COLUMN, LAST_ROW, Area


@dataclass(frozen=True)
class Shift:
    """`count` rows or columns came in at `start`, or went from there on if it is negative."""

    rows: bool
    start: int
    count: int

    def band(self, sheet: str) -> Area:
        last = self.start + abs(self.count) - 1
        return (
            Area(sheet, self.start, 0, last, LAST_COLUMN) if self.rows else Area(sheet, 0, self.start, LAST_ROW, last)
        )

    def carry(self, area: Area) -> Area | None:
        """As Calc adjusts a reference. None if nothing of the area is left."""
        first, last, edge = (area.top, area.bottom, LAST_ROW) if self.rows else (area.left, area.right, LAST_COLUMN)
        if (first, last) == (0, edge):
            return area
        if first >= self.start:
            first = max(self.start, first + self.count)
        if self.start <= last < edge:
            last = min(edge, max(self.start - 1, last + self.count))
        if first > last:
            return None
        return replace(area, top=first, bottom=last) if self.rows else replace(area, left=first, right=last)

    def seam(self, sheet: str) -> Area | None:
        """Afterwards: the two rows or columns that a deletion brought together."""
        return Shift(self.rows, self.start - 1, 2).band(sheet) if self.count < 0 < self.start else None
