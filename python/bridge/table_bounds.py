"""Where one table of a sheet ends and the next begins."""

from __future__ import annotations

from dataclasses import replace

from ..interop import Uno
from ..model.addresses import Area
from ..model.values import Value
from . import headings
from .book import Book
from .colors import NO_COLOR
from .looks import BOLD
from .occupancy import COLUMNS, ROWS, Blocks, bounds, clumps, split
from .reading import paced, read_values

STRAY_ROWS = 3
"""The most empty rows in a row that a table may have inside it."""
EXAMINED = 300
"""So many blocks and gaps of a sheet are looked into. The rest are judged by their shape alone."""
FOOTER_ROWS = 8
"""So many rows of text under a wider table may be its notes."""
_HEAD_ROWS = 12


def named_tables(book: Book, sheet: str) -> list[tuple[Uno, Area]]:
    """Calc's database ranges, which are Excel's tables."""
    found = ((table, book.area_of(table.DataArea)) for table in paced(book, book.document.DatabaseRanges))
    return [(table, area) for table, area in found if area.sheet == sheet]


def emphasis(book: Book, cell: Area) -> tuple[bool, int]:
    """Whether a cell is bold, and its fill. Both are false if it is plain."""
    cells = book.cells(cell)
    return cells.CharWeight >= BOLD, cells.CellBackColor - NO_COLOR


class Layout:
    """Cuts a sheet at its empty columns, and at those empty rows that do not lie inside a table."""

    def __init__(self, book: Book, sheet: str) -> None:
        self._book, self._used = book, book.used(sheet)
        self._sheet = self._used.sheet
        self._looks = EXAMINED
        declared = (area for table, area in named_tables(book, self._sheet) if table.ContainsHeader)
        self._named_headers = [replace(area, bottom=area.top) for area in declared]

    def head(self, area: Area) -> list[list[Value]]:
        return read_values(self._book, area.part(0, 0, min(area.height, _HEAD_ROWS), area.width))

    def header(self, area: Area, head: list[list[Value]]) -> tuple[int, int]:
        """As `find_header`, but a named table has the header that it declares."""
        skipped, count = headings.find_header(head, lambda row: self._is_bold(area, row))
        declared = self._declared_header(area, head)
        if declared is None and (skipped, count) == (0, 1) and self._is_form(area, head):
            return 0, 0
        if declared is None or (count and declared == skipped + count - 1):
            return skipped, count
        # A range that was defined over the records alone starts under a full header, with a row like the others.
        is_record = (
            count and declared == skipped + count and not headings.contrasts(head[declared], head[declared + 1 :])
        )
        return (skipped, count) if is_record and None not in head[declared - 1] else (declared, 1)

    def _is_form(self, area: Area, head: list[list[Value]]) -> bool:
        """Labels beside their values. Where the words do not tell, the labels share a look that the values lack."""
        if area.width != 2 or not headings.is_word(head[0][0]):
            return False
        label, value, below = (emphasis(self._book, area.part(*place)) for place in ((0, 0), (0, 1), (1, 0)))
        if value == label != below:
            return False
        return headings.are_pairs(head) or (len(head) > 1 and any(label) and below == label != value)

    def _declared_header(self, area: Area, head: list[list[Value]]) -> int | None:
        """Calc says of any new database range that it has a header, so a row with figures is not believed."""
        for header in sorted(filter(None, map(area.overlap, self._named_headers))):
            row = header.top - area.top
            if row <= STRAY_ROWS and header.width * 2 > area.width:
                names = head[row][header.left - area.left :][: header.width]
                if all(isinstance(name, str) for name in names):
                    return row
        return None

    def _is_bold(self, area: Area, row: int) -> bool:
        cells = (area.part(row, column) for column in {area.width // 2, area.width - 1})
        return row >= area.height or all(emphasis(self._book, cell)[0] for cell in cells)

    def areas(self) -> list[Area]:
        areas, pending = [], split(clumps(self._book, self._used), COLUMNS)
        while pending:
            group = pending.pop()
            stacked = self._stack(split(group, ROWS))
            stacked = stacked if stacked[1:] else self._cut_inside(group)
            if len(stacked) == 1:
                areas.append(bounds(self._sheet, group))
            else:
                pending += [part for table in stacked for part in split(table, COLUMNS)]
            self._book.breathe()
        return sorted(areas)

    def _cut_inside(self, group: Blocks) -> list[Blocks]:
        """Before a timeline that starts another table, or a note in the last row."""
        area = bounds(self._sheet, group)
        if area.height <= STRAY_ROWS or area.width == 1 or self._looks <= 0:
            return [group]
        self._looks -= 1
        (last,) = read_values(self._book, replace(area, top=area.bottom))
        if headings.is_remark(last) and headings.opens_a_note(last[0]):
            start = area.bottom
        else:
            start = area.top + (headings.timeline_under_figures(self.head(area)) if area.width > STRAY_ROWS else 0)
        parts = replace(area, bottom=start - 1), replace(area, top=start)
        return [clumps(self._book, part) for part in parts] if start > area.top else [group]

    def _stack(self, strips: list[Blocks]) -> list[Blocks]:
        if len(strips) == 1:
            return strips
        tables: list[Blocks] = []
        labels: list[Blocks] = []  # Lone words after a table: its section headings, if it goes on below them.
        span = None
        for strip in strips:
            area = bounds(self._sheet, strip)
            is_label = span and area.size == 1 and len(labels) < 2 and self._are_words(area)
            if span and span.width > 1 and (is_label or (strip is strips[-1] and self._is_footer(area, span))):
                labels.append(strip)
                continue
            if span and self._continues(span, area, len(labels)):
                tables[-1] += [block for part in [*labels, strip] for block in part]
                span = Area(self._sheet, span.top, min(span.left, area.left), area.bottom, max(span.right, area.right))
            else:
                tables += [*labels, list(strip)]
                span = area
            labels = []
            self._book.breathe()
        return tables + labels

    def _is_footer(self, area: Area, table: Area) -> bool:
        if area.height > FOOTER_ROWS or area.width >= table.width:
            return False
        return self._are_words(area) if area.width == 1 else headings.opens_a_note(self._book.cell(area).String)

    def _are_words(self, column: Area) -> bool:
        self._looks -= 1
        return self._looks > 0 and all(headings.is_word(value) for (value,) in self._book.cells(column).getDataArray())

    def _continues(self, upper: Area, lower: Area, labels: int) -> bool:
        shared = min(upper.right, lower.right) - max(upper.left, lower.left) + 1
        gap = lower.top - upper.bottom - 1 - 2 * labels
        if gap > STRAY_ROWS or shared * 2 <= lower.width:
            return False
        self._looks -= 1
        if self._looks <= 0:
            return True
        left = min(upper.left, lower.left)
        wide = Area(self._sheet, 0, left, 0, max(upper.right, lower.right))
        last = replace(wide, top=max(upper.top, upper.bottom - _HEAD_ROWS), bottom=upper.bottom)
        above = read_values(self._book, last)
        block = replace(wide, top=lower.top, bottom=lower.bottom)
        below = self.head(block)
        if upper.size == 1 and headings.is_word(above[0][upper.left - left]):
            return lower.width == 1 and not headings.is_word(below[0][lower.left - left])
        if self._declared_header(lower, [row[lower.left - left :] for row in below]) is not None:
            return False
        skipped, header_rows = headings.find_header(below, lambda row: self._is_bold(lower, row))
        if not header_rows:
            return True
        first, rest = below[skipped], below[skipped + 1 :]
        data = above[1:] if last.top == upper.top else above
        if headings.contrasts(first, rest) or headings.contrasts(first, data):
            return False
        if headings.is_axis(first, rest) and headings.is_axis(first, data or rest):
            return False
        # Words above and words below: only the look of the row, or a wider gap, tells of a new table.
        stands_out = self._is_bold(lower, skipped) and not self._is_bold(upper, upper.height - 1)
        return gap <= 1 + (shared == upper.width == lower.width) and not stands_out and first != above[0]
