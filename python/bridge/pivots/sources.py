"""The records that a pivot table sums up."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Sequence

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area, cell_at
from ...model.errors import Refusal
from ...model.tidying import folded
from ...model.tools.pivot import Selection
from ..book import Book
from ..occupancy import filled_blocks, number_areas, text_areas
from ..subtotals import subtotals_in, typed_subtotals
from ..tables import Table, table_among, tables_on
from .catalog import all_pivots


@dataclass(frozen=True)
class Source:
    """`area` is one header row and the records. `grows` says that no record lies below it."""

    book: Book
    table: Table
    area: Area
    grows: bool

    def header(self, column: int) -> str:
        return " ".join(self.book.cell(self._column(column).part(-1, 0)).String.split())

    def first_number(self, column: int) -> Uno:
        """The first cell of a column that holds a number or a date, if any does."""
        blocks = number_areas(self.book, self._column(column))
        return self.book.cell(min(blocks)) if blocks else None

    def smallest(self, column: int) -> float:
        return min(value for value in self._values(column) if type(value) is float)

    def text_note(self, column: int) -> str:
        """A warning of the text in a column of numbers, or nothing."""
        cells = self._column(column)
        if not text_areas(self.book, cells):
            return ""
        rows = enumerate(self.book.cells(cells).getDataArray())
        texts = [(row, value) for row, (value,) in rows if isinstance(value, str) and value.strip()]
        if not texts:
            return ""
        example = f"{cells.part(texts[0][0], 0)} = {texts[0][1]!r:.40}"
        return (
            f"Warning: {len(texts):,} cells of {self.header(column)!r} hold text and are left out of the figures, "
            f"such as {example}."
        )

    def empty_note(self, column: int) -> str:
        """For a field whose item for empty cells is hidden."""
        count = self._values(column).count("")
        advice = "To count them, make the pivot anew with overwrite."
        return f"Warning: it leaves out {count:,} rows that have no {self.header(column)!r}. {advice}" * bool(count)

    def check_grouped(self, column: int, counted: Sequence[int], filters: Sequence[tuple[int, Selection]]) -> None:
        """Calc leaves a record that has no number or date to be grouped by out of the total too.

        That is right where it has nothing in the `counted` columns, or the `filters` of columns leave it out anyway.
        """
        cells = self._column(column)
        is_whole = sum(block.size for block in number_areas(self.book, cells)) == cells.size
        wanted = [(each, {folded(value) for value in chosen.values}) for each, chosen in filters if chosen.values]
        if is_whole or column in dict(wanted):
            return
        rows = {row for row, value in enumerate(self._values(column)) if type(value) is not float}
        rows &= {row for each in counted for row, value in enumerate(self._values(each)) if value != ""}
        for each, names in wanted:
            labels = enumerate(self._values(each))
            rows -= {row for row, label in labels if label and type(label) is str and folded(label) not in names}
        if rows:
            header = self.header(column)
            raise Refusal(
                f"{len(rows):,} records have no number or date in {header!r}, such as {cells.part(min(rows), 0)}, and "
                "a grouped pivot would leave them out of its total. To count them, correct them or add a column of "
                'group names such as =IF(ISNUMBER(A2),TEXT(A2,"yyyy-mm"),"none") and use that field. To leave them '
                f"out, name the wanted groups of {header!r} in `filters`."
            )

    def _values(self, column: int) -> list[object]:
        return [value for (value,) in self.book.cells(self._column(column)).getDataArray()]

    def check_no_subtotals(self, column: int) -> None:
        cells = self._column(column)
        typed = typed_subtotals(self.book, replace(self.area, top=cells.top))
        for cell in [*subtotals_in(self.book, cells), *(cell_at(cells.sheet, row, column) for row in typed)]:
            raise Refusal(
                f"{cell} is a subtotal, which a pivot would count as one more record. Use SUMIFS, or pivot a copy of "
                "the records without such rows."
            )

    def _column(self, column: int) -> Area:
        return replace(self.area, top=self.area.top + 1, left=column, right=column)


def source_at(book: Book, area: Area, *, grow: bool = False) -> Source:
    """Without title, total rows and empty edges. With `grow`, down to the end of the table."""
    table_at = partial(table_among, book, tables_on(book, area.sheet))
    table = table_at(area)
    whole = table if area.size == 1 else table_at(table.area.part(0, 0))
    if grow:
        table = table_at(replace(table.area, bottom=max(table.area.bottom, whole.area.bottom)))
    if not table.header and whole.header and whole.header.bottom + 1 == table.area.top:
        table = table_at(replace(table.area, top=whole.header.top))
    if not table.header:
        first = book.cells(table.area.part(0, 0, 1, table.area.width)).getDataArray()[0]
        if whole.header or not all(isinstance(value, str) for value in first):
            raise Refusal(f"A pivot's source must start with a row of headers, and {table.area} does not.")
        table = table_at(table.area, header=True)
    if not (table.header and table.body):
        raise Refusal(f"{table.area} has no records below its headers.")
    records = replace(table.body, top=table.header.bottom)
    return Source(book, table, records, records.bottom >= (whole.body or records).bottom)


def unshared(book: Book, area: Area) -> Area:
    """`area`, or where a pivot reads just that, the same with an empty edge.

    Pivots with equal sources share one snapshot of the data and one set of groups: the new one would show the old
    figures, and be grouped as the other is.
    """
    taken = {found.stored_source for found in all_pivots(book)}
    if area not in taken:
        return area
    for extra in range(1, len(taken) + 1):
        taller = replace(area, bottom=area.bottom + extra)
        if taller.bottom > LAST_ROW or filled_blocks(book, replace(taller, top=area.bottom + 1)):
            break
        if taller not in taken:
            return taller
    # A further column only adds a field that the pivot does not use.
    wider = (replace(area, right=right) for right in range(area.right + 1, LAST_COLUMN + 1))
    return next((other for other in wider if other not in taken), area)
