"""What the columns of a table hold, from all of its rows or from an even sample."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Collection, Iterator, Sequence

from ...model.addresses import Area, letters
from ...model.addresses import runs as stretches
from .. import headings
from ..book import Book
from ..flags import FORMULAS
from ..occupancy import SLICE_CELLS, filled_blocks
from ..reading import paced
from ..tables import Table
from .blemishes import Blemishes, examine
from .formula_runs import Run, runs_in

_SAMPLE_BANDS = 10
_STEP = 20_000


@dataclass
class Column:
    """`cells` are as UNO gives them, one for each of `rows`: "" is empty and None an error.

    `numbers` are counted for each number format. `runs` are cut off after the number that was asked for.
    """

    area: Area
    header: str
    rows: Sequence[int]
    cells: list[Any] = field(default_factory=list)
    texts: Counter[str] = field(default_factory=Counter)
    numbers: dict[int, Counter[float]] = field(default_factory=dict)
    blanks: int = 0
    errors: int = 0
    runs: list[Run] = field(default_factory=list)
    blemishes: Blemishes = field(default_factory=Blemishes)

    @property
    def letter(self) -> str:
        return letters(self.area.left)

    @property
    def number_count(self) -> int:
        return len(self.cells) - self.blanks - self.errors - sum(self.texts.values())

    @cached_property
    def sums(self) -> set[int]:
        """The rows in which a formula of its own sums up cells above it."""
        single = (run for run in self.runs if run.area.height == 1)
        return {run.area.top for run in single if headings.sums_above(run.text, run.area.top, run.area.left)}

    def count(self, texts: Collection[str]) -> int:
        return sum(map(self.texts.__getitem__, texts))

    def rows_with(self, values: Collection[object]) -> list[int]:
        wanted = set(values)
        return [row for row, value in zip(self.rows, self.cells) if value in wanted]

    def cell(self, row: int) -> Area:
        return replace(self.area, top=row, bottom=row)


@dataclass
class Profile:
    """The body of a table. `repeats` gives, for each row that is equal to an earlier one, the first such row."""

    table: Table
    rows: list[int]
    columns: list[Column]
    empty_rows: list[int]
    repeats: dict[int, int]

    @property
    def sampled(self) -> bool:
        return bool(self.table.body and len(self.rows) < self.table.body.height)

    @cached_property
    def subtotals(self) -> list[int]:
        """Rows inside the body that sum up others, by their formula or by their label and figures."""
        summed = Counter(row for column in self.columns for row in column.sums)
        lone = [(run, column) for column in self.columns for run in column.runs if run.area.height == 1]
        summed.update(
            run.area.top for run, column in lone if run.area.top not in column.sums and self._sums_beside(run)
        )
        single = Counter(run.area.top for run, _column in lone)
        found = {row for row in summed if headings.only_sums(self._record(row), summed[row], single[row])}
        labels = [(column, headings.total_labels(column.texts)) for column in self.columns]
        start = 0
        for row in sorted({row for column, texts in labels if texts for row in column.rows_with(texts)}):
            place = bisect_left(self.rows, row)
            if headings.is_total_label(self._record(row)) or any(_adds_up(each, start, place) for each in self.columns):
                found.add(row)
            start = place + 1
        return sorted(found)

    def _sums_beside(self, run: Run) -> bool:
        summed = headings.columns_summed(run.text, run.area.top)
        return bool(summed) and headings.sums_beside(summed, self._record(run.area.top), self.table.area.left)

    def _record(self, row: int) -> list[Any]:
        place = bisect_left(self.rows, row)
        return [None if column.cells[place] == "" else column.cells[place] for column in self.columns]


def gaps(book: Book, found: Profile) -> Iterator[tuple[Column, list[Area]]]:
    """The empty cells of each column, apart from empty rows and subtotals. A formula that shows nothing is no gap."""
    passed = {*found.empty_rows, *found.subtotals}
    for column in (column for column in found.columns if column.blanks):
        formulas = filled_blocks(book, column.area, FORMULAS)
        rows = set(column.rows_with([""])) - passed
        rows.difference_update(*(range(top, bottom + 1) for top, _left, bottom, _right in formulas))
        if rows:
            yield column, [replace(column.area, top=first, bottom=last) for first, last in paced(book, stretches(rows))]


def _adds_up(column: Column, start: int, place: int) -> bool:
    figure = column.cells[place]
    if type(figure) is not float or not figure:
        return False
    return math.isclose(figure, sum(value for value in column.cells[start:place] if type(value) is float))


def profile(book: Book, table: Table, most_rows: int | None = None, runs: int | None = None) -> Profile:
    """Reads about `most_rows` rows and at most `runs` runs of formulas a column; without these limits, everything."""
    body = table.body
    bands = _bands(body, most_rows) if body else []
    rows = [row for band in bands for row in range(band.top, band.bottom + 1)]
    columns = [
        Column(replace(body, left=index, right=index), header, rows)
        for index, header in enumerate(table.headers, table.area.left)
        if body
    ]
    found = Profile(table, rows, columns, [], {})
    first_rows: dict[tuple[Any, ...], int] = {}
    empty = ("",) * table.area.width
    for piece in (piece for band in bands for piece in band.slices(SLICE_CELLS)):
        data = book.cells(piece).getDataArray()
        for row, record in enumerate(data, piece.top):
            if record == empty:
                found.empty_rows.append(row)
            elif first_rows.setdefault(record, row) != row:
                found.repeats[row] = first_rows[record]
        for column, values in zip(columns, zip(*data)):
            column.cells += values
        book.breathe()
    formulas = filled_blocks(book, body, FORMULAS) if body else []
    if found.empty_rows:
        found.empty_rows = sorted(set(found.empty_rows).difference(*(range(b[0], b[2] + 1) for b in formulas)))
    for column in columns:
        _count(book, column, bands)
        strips = [replace(band, left=column.area.left, right=column.area.left) for band in bands if formulas]
        column.runs = list(islice((run for strip in strips for run in runs_in(book, strip)), runs))
        book.breathe()
    return found


def _bands(body: Area, most_rows: int | None) -> list[Area]:
    """The whole body, or bands of rows spread evenly from its first row to its last."""
    height = body.height if most_rows is None else max(2, most_rows // _SAMPLE_BANDS)
    if height * _SAMPLE_BANDS >= body.height:
        return [body]
    tops = ((body.height - height) * number // (_SAMPLE_BANDS - 1) for number in range(_SAMPLE_BANDS))
    return [body.part(top, 0, height, body.width) for top in tops]


def _count(book: Book, column: Column, bands: list[Area]) -> None:
    figures: Counter[Any] = Counter()
    for start in range(0, len(column.cells), _STEP):
        figures.update(column.cells[start : start + _STEP])
        book.breathe()
    column.texts = Counter({text: figures.pop(text) for text in [value for value in figures if type(value) is str]})
    column.blanks = column.texts.pop("", 0)
    column.errors = figures.pop(None, 0)
    column.blemishes = examine(paced(book, column.texts))
    if not figures:
        return
    cells = book.cells(column.area)
    # The state tells only of direct formats. Where the styles differ, their name is empty.
    if cells.getPropertyState("NumberFormat").value != "AMBIGUOUS_VALUE" and cells.CellStyle:
        column.numbers = {cells.NumberFormat: figures}
        return
    offset = 0
    for piece in (piece for band in bands for piece in band.slices(_STEP * band.width // 4)):
        strip = replace(column.area, top=piece.top, bottom=piece.bottom)
        values = column.cells[offset : offset + strip.height]
        for alike in book.cells(strip).getUniqueCellFormatRanges():
            parts = (values[part.top - strip.top : part.bottom - strip.top + 1] for part in book.areas_in(strip, alike))
            numbers = [value for part in parts for value in part if type(value) is float]
            if numbers:
                column.numbers.setdefault(alike.NumberFormat, Counter()).update(numbers)
        offset += strip.height
        book.breathe()
