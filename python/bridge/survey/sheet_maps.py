"""One sheet's part of the map, at any of several depths."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import Iterable, Iterator, Sequence

from ...model.addresses import Area, letters, quote_sheet
from ...model.grid_text import cell_text, grid_text, letters_line, row_line
from ...model.values import Value
from ..book import Book
from ..grid.lines import each_hidden_row
from ..number_formats import is_general
from ..occupancy import hull
from ..reading import paced, read_values
from ..table_bounds import emphasis
from ..tables import Table, part_in, tables_on
from ..wording import clipped, counted, example, listed, places, rounded, row_spans, rows_named
from . import features
from .asked import asked_columns
from .column_lines import FORMULA_CHARACTERS, RUNS, column_line, flaws, label, short_format, spaces_line
from .formula_runs import run_line, runs_in, widened
from .profiles import Column, Profile, profile

_UNREAD = "not described"
_MARGIN = 30
"""Formats may run on to the edge of the sheet. They matter only so far from its content."""
_SMALL_TABLE_CELLS = 60
_CELL_CHARACTERS = 60
_HEADERS_CHARACTERS = 600


class Depth(IntEnum):
    NAME = 0
    HEADERS = 1
    FIRST_ROWS = 2
    COLUMNS = 3
    ROWS = 4
    SHORT_TABLES = 5
    WHOLE = 6


@dataclass(frozen=True)
class Reach:
    """How much of a sheet is looked at: cells read, tables and columns described, and things named in a list."""

    cells: int
    tables: int
    columns: int
    listed: int
    rows: int


class SheetMap:
    def __init__(self, book: Book, sheet: str, reach: Reach, asked: str = "") -> None:
        """`asked` is what the user has written: the columns that it names are described however wide their table."""
        self._book, self._reach, self._asked = book, reach, asked
        self.used = book.used(sheet)
        self._profiles: dict[Table, Profile] = {}
        self._summaries: dict[Table, list[str]] = {}

    def lines(self, depth: Depth) -> list[str]:
        if depth == Depth.NAME:
            return [self._opening(_UNREAD)]
        if not self._tables:
            return [self._opening("empty"), *self._features]
        if depth == Depth.WHOLE:
            return [self._opening("all cells shown"), *self._whole(), *self._features]
        lines = [line for table in self._described for line in self._table(table, depth)]
        said = self._opening({Depth.HEADERS: "headers only", Depth.FIRST_ROWS: "first rows only"}.get(depth, ""))
        return [said, *lines, *self._rest(), *self._features]

    def _opening(self, remark: str) -> str:
        sheet = self._book.sheet(self.used.sheet)
        remarks = ["hidden" * (not sheet.IsVisible), "protected" * sheet.isProtected(), remark]
        place = "" if remark == "empty" else f" {(self.used if remark == _UNREAD else self.filled).local}"
        return f"Sheet {quote_sheet(self.used.sheet)}{place}" + "".join(f", {text}" for text in remarks if text)

    @cached_property
    def _tables(self) -> list[Table]:
        return tables_on(self._book, self.used.sheet)

    @cached_property
    def filled(self) -> Area:
        """The used area without the cells that only have a format."""
        areas = [area for table in self._tables for area in (table.area, table.above) if area]
        return hull(areas) if areas else self.used.part(0, 0)

    @cached_property
    def _described(self) -> list[Table]:
        largest = sorted((table for table in self._tables if not table.is_note), key=lambda table: -table.area.size)
        return sorted(largest[: self._reach.tables], key=lambda table: table.area)

    @cached_property
    def _features(self) -> list[str]:
        near = replace(self.used, bottom=self.filled.bottom + _MARGIN, right=self.filled.right + _MARGIN)
        return list(features.sheet_lines(self._book, self.used.overlap(near) or self.used, self._reach.listed))

    def _profile(self, table: Table) -> Profile:
        if table not in self._profiles:
            self._profiles[table] = self._part_profile(table, 0, min(table.area.width, self._reach.columns))
        return self._profiles[table]

    def _part_profile(self, table: Table, start: int, width: int) -> Profile:
        """Every part of a table is read in the same rows."""
        share = max(self._reach.cells * table.area.size // sum(other.area.size for other in self._described), 2_000)
        part = part_in(table, table.area.part(0, start, table.area.height, width))
        assert part is not None
        return profile(self._book, part, share // min(table.area.width, self._reach.columns), RUNS)

    def _table(self, table: Table, depth: Depth) -> Iterator[str]:
        asked = asked_columns(table, self._asked)
        if depth == Depth.HEADERS:
            yield table_line(table)
            yield from _header_list(table, 0, asked)
            return
        if depth == Depth.FIRST_ROWS:
            yield table_line(table)
            yield from self._grid(
                [table.area.part(0, 0, min(table.header_rows + 2, table.area.height), table.area.width)]
            )
            yield from _header_list(table, self._reach.columns, asked)
            return
        yield table_line(table, self._oddities(table))
        if table.area.size <= _SMALL_TABLE_CELLS or not table.body:
            yield from self._cells(table)
            return
        if table not in self._summaries:
            self._summaries[table] = list(self._summary(table, asked))
        sample = self._grid(self._sample(table, table.body, depth))
        lines = [*(sample if depth >= Depth.ROWS or table.header_rows != 1 else ()), *self._summaries[table]]
        may_fit = table.area.size < size(lines) and table.area.width <= self._reach.columns
        cells = list(self._cells(table)) if depth == Depth.SHORT_TABLES and may_fit else []
        yield from cells if 0 < size(cells) <= size(lines) * 2 else lines

    def _cells(self, table: Table) -> Iterator[str]:
        yield from self._grid([table.area])
        yield from self._formulas(table.area)
        yield from self._flaws(table.area, [self._profile(table)])

    def _summary(self, table: Table, asked: Sequence[int]) -> Iterator[str]:
        found = self._profile(table)
        # These come first, lest they be cut for length.
        far = [self._part_profile(table, offset, 1).columns[0] for offset in asked if offset >= len(found.columns)]
        columns = [*far, *found.columns]
        yield from (column_line(self._book, column, len(found.empty_rows)) for column in columns)
        yield from spaces_line(columns)
        yield from _header_list(table, len(found.columns))
        for part in (table.above, table.header, table.total):
            yield from self._formulas(part) if part else ()

    def _oddities(self, table: Table) -> Iterator[str]:
        found = self._profile(table)
        tops = [rows.part(0, 0) for rows in (table.header, table.body) if rows and _may_lack_header(found.columns)]
        if tops[1:] and emphasis(self._book, tops[0]) == emphasis(self._book, tops[1]):
            yield "the header looks like the rest and may be an entry"
        if found.sampled:
            yield f"SAMPLED, so what is said of the columns holds only for rows {rows_named(found.rows, 10)}"
        if found.subtotals:
            yield f"subtotals in rows {rows_named(found.subtotals, 8)}"
        if found.empty_rows:
            yield f"{counted(len(found.empty_rows), 'empty row')} ({rows_named(found.empty_rows, 5)})"
        repeats = sorted(found.repeats.keys() - found.subtotals)
        if repeats and table.header and len(found.columns) == table.area.width > 1:
            row, first = repeats[0], found.repeats[repeats[0]]
            yield f"{counted(len(repeats), 'duplicate row')} (row {row + 1} repeats {first + 1})"

    def _sample(self, table: Table, body: Area, depth: Depth) -> list[Area]:
        """The header, the first rows, the last row and the totals."""
        first = min(table.header_rows + (self._reach.rows if depth >= Depth.ROWS else 1), table.area.height)
        head = table.area.part(0, 0, first, table.area.width)
        foot = replace(table.area, top=max(body.bottom, head.bottom + 1))
        return [head, foot] if depth >= Depth.ROWS and foot.height > 0 else [head]

    def _grid(self, parts: list[Area]) -> Iterator[str]:
        parts = [replace(part, right=min(part.right, part.left + self._reach.columns - 1)) for part in parts]
        yield letters_line(parts[0])
        for part in parts:
            hidden = set(each_hidden_row(self._book, part))
            for row, values in enumerate(read_values(self._book, part), part.top):
                yield from filter(None, [row_line(row, part.left, [*map(_short, values)], row in hidden)])

    def _whole(self) -> Iterator[str]:
        found = [self._profile(table) for table in self._described]
        yield from (table_line(table, self._oddities(table)) for table in self._described)
        rows = ([*map(rounded, row)] for row in read_values(self._book, self.filled))
        yield from grid_text(self.filled, rows, set(each_hidden_row(self._book, self.filled))).split("\n")
        yield from self._formulas(self.filled, self._reach.listed * 4)
        yield from self._flaws(self.filled, found)

    def _formulas(self, area: Area, most: int = 0) -> Iterator[str]:
        runs = widened(run for run in islice(runs_in(self._book, area), RUNS * 5) if not run.is_constant)
        most = most or self._reach.listed
        yield from (run_line(self._book, run, FORMULA_CHARACTERS * 2) for run in runs[:most])
        if runs[most:]:
            yield f"More formulas from {runs[most].area.local} on are not shown"

    def _flaws(self, area: Area, profiles: list[Profile]) -> Iterator[str]:
        """What the cells themselves do not show at a glance."""
        columns = [column for found in profiles for column in found.columns]
        for column in columns:
            said = "; ".join(flaws(column))
            if said:
                yield f"{label(column)}: {said}"
        yield from spaces_line(columns)
        yield from self._formats(area, {key for column in columns for key in column.numbers})

    def _formats(self, area: Area, in_use: set[int]) -> Iterator[str]:
        """With their exact places, since an empty cell may be the one to write. Those that numbers have come first."""
        blocks: dict[int, list[Area]] = {}
        for alike in paced(self._book, self._book.cells(area).getUniqueCellFormatRanges()):
            if not is_general(alike.NumberFormat):
                blocks.setdefault(alike.NumberFormat, []).extend(self._book.areas_in(area, alike))
        codes: dict[str, list[Area]] = {}
        for key in sorted(blocks, key=lambda key: key not in in_use):
            codes.setdefault(short_format(self._book, key), []).extend(blocks[key])
        if codes:
            said = [f"{code} in {places(areas, self._reach.listed)}" for code, areas in codes.items()]
            yield f"Formats: {listed(said, self._reach.listed, '; ')}"

    def _rest(self) -> Iterator[str]:
        """Loose cells, and the tables that were not described."""
        most = self._reach.listed * 2
        notes = [table.area for table in self._tables if table.is_note]
        for area in notes[:most]:
            area = replace(area, right=min(area.right, area.left + self._reach.columns - 1))
            yield f"Loose {area.local}: " + "|".join(_short(value, 160) for value in read_values(self._book, area)[0])
            yield from self._formulas(area, 2)
        described = set(self._described)
        left_out = [*notes[most:], *(each.area for each in self._tables if not each.is_note and each not in described)]
        if left_out:
            first = [area.local for area in sorted(left_out)[:most]]
            yield f"Not described: {listed(first, most, total=len(left_out))}"


def size(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)


def _may_lack_header(columns: list[Column]) -> bool:
    """A list of words, or labels beside both words and figures."""
    if len(columns) == 1:
        return not columns[0].numbers
    return len(columns) == 2 and not columns[0].numbers and bool(columns[1].numbers and columns[1].blemishes.spellings)


def _short(value: Value, length: int = _CELL_CHARACTERS) -> str:
    return cell_text(clipped(value, length)) if isinstance(value, str) else example(value)


def _header_list(table: Table, start: int, first: Sequence[int] = ()) -> Iterator[str]:
    """The headers from an offset on. If they do not all fit, those at the offsets `first` lead."""
    named = {
        offset: f"{letters(table.area.left + offset)} {example(header)}"
        for offset, header in enumerate(table.headers[start:], start)
        if header
    }
    text = ", ".join(named.values())
    if len(text) > _HEADERS_CHARACTERS:
        text = ", ".join(named[offset] for offset in sorted(named, key=lambda offset: offset not in first))
    rest = f"{letters(table.area.left + start)}:{letters(table.area.right)}"
    if start < table.area.width and (start or named):
        yield f"Columns {rest}{' (headers only)' * bool(start)}: {clipped(text, _HEADERS_CHARACTERS)}"


def table_line(table: Table, remarks: Iterable[str] = ()) -> str:
    parts = []
    if table.above:
        parts.append(f"under {example(table.title, 120)} in {_rows(table.above)}")
    parts.append(f"header {_rows(table.header)}" if table.header else "no header")
    parts.append(f"data {_rows(table.body)}" if table.body else "no data")
    if table.total:
        parts.append(f"total {_rows(table.total)}")
    return f"Table {table.area.local}: {'; '.join([*parts, *remarks])}"


def _rows(area: Area) -> str:
    return f"{'row' if area.height == 1 else 'rows'} {row_spans([(area.top, area.bottom)])[0]}"
