"""`search`: each kind gives its matches as lines, and one place bounds them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Callable, Iterator

from ...model import limits
from ...model.addresses import Area, cell_at, quote_sheet
from ...model.calls import Tool
from ...model.formulas.patterns import pattern_of
from ...model.tidying import text_of
from ...model.tools.search import MatchedSearch, Search
from ...model.values import Value
from ..book import Book
from ..reading import paced, read_values
from ..survey import causes, matches
from ..survey.audit import audit
from ..survey.column_lines import label
from ..survey.comments import comment_lines
from ..survey.duplicates import keyed, repeats
from ..survey.findings import Fault, Finding
from ..survey.formula_runs import run_line, runs_in, widened
from ..survey.profiles import gaps, profile
from ..survey.sheet_maps import table_line
from ..tables import Table, part_in, table_at, tables_on
from ..wording import clipped, counted, example, listed, places, rows_named

_PLACES, _MATCH_CHARACTERS = 20, 120
_INEXACT = " (apart from case and spaces)"
_FAULTS = {
    Fault.CIRCLE: "circular reference: {found}",
    Fault.ERROR: "error: {found}",
    Fault.TYPED: "typed value {found} among like formulas, which here would be {expected}",
    Fault.ODD: "odd formula {found} among like formulas, which here would be {expected}",
    Fault.SHORT: "range stops short: {found}, but the data fills {expected}",
    Fault.TEXT_NUMBER: "number stored as text, such as {found}",
    Fault.MISSING: "empty cell among like formulas, which here would be {expected}",
    Fault.TEXT_DATE: "date stored as text, such as {found}",
    Fault.EMPTY_SOURCE: "{found} calculates with the empty cell {expected}",
    Fault.VARIANT: "near-duplicate spelling {found} of {expected}",
    Fault.SPACES: "stray spaces, such as {found}",
}


@dataclass(frozen=True)
class _Hits:
    """The first lines, each with the place it speaks of, and how many there are in all."""

    lines: list[tuple[Area, str]]
    total: int
    summary: str


def look(book: Book, call: Search) -> str:
    areas = _areas(book, call)
    hits = _KINDS[call.kind](book, areas, call)
    lines, room = [], limits.READ_CHARACTERS - 600
    for _place, line in hits.lines[: limits.SEARCH_MATCHES]:
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    where = str(book.source(call.range)) if call.range else listed([quote_sheet(area.sheet) for area in areas], 8)
    said = [f"{hits.summary} in {where}{':' if lines else '.'}", *lines]
    if len(lines) < hits.total:
        said.append(f"Shown: {len(lines)} of {hits.total:,}. {_way_on(call, areas, hits.lines[len(lines)][0])}")
    return "\n".join(said)


def fetch(book: Book, call: Search, staged: list[Tool]) -> list[str]:
    """The distinct texts against which the engine tries a pattern."""
    texts: set[str] = set()
    for band in (band for area in _areas(book, call) for band in matches.bands(book, area)):
        texts.update(text_of(value) for row in read_values(book, band) for value in row)
    return list(texts - {""})


def _areas(book: Book, call: Search) -> list[Area]:
    if not call.range:
        return [book.used(name) for name in book.sheet_names()]
    return [book.clip(book.source(call.range))]


def _way_on(call: Search, areas: list[Area], following: Area) -> str:
    if call.kind in ("audit", "errors", "duplicates", "gaps"):
        return "Narrow the `range` to see the others."
    place = [area.sheet for area in areas].index(following.sheet)
    later = [quote_sheet(area.sheet) for area in areas[place + 1 :]]
    rest = replace(areas[place], top=max(following.top, areas[place].top))
    return f"Continue with range {rest}" + (f", then with {listed(later, 8)}." if later else ".")


def _collected(lines: Iterator[tuple[Area, str]], noun: str, plural: str = "") -> _Hits:
    found = list(lines)
    return _Hits(found, len(found), counted(len(found), noun, plural))


def _text(book: Book, areas: list[Area], call: Search) -> _Hits:
    def cells(area: Area) -> Iterator[tuple[int, int, Value]]:
        if isinstance(call, MatchedSearch):
            return matches.matching(book, area, set(call.texts).__contains__)
        return matches.containing(book, area, call.query)

    found = ((area.sheet, *cell) for area in areas for cell in cells(area))
    lines = []
    for sheet, row, column, value in islice(found, limits.SEARCH_MATCHES + 1):
        cell = cell_at(sheet, row, column)
        lines.append((cell, f"{cell} {example(_around(value, call.query), _MATCH_CHARACTERS)}"))
    total = len(lines) + sum(1 for _cell in found)
    return _Hits(lines, total, counted(total, "match", "matches"))


def _around(value: Value, query: str) -> Value:
    """Of a long text, the part that starts shortly before the match."""
    if not isinstance(value, str) or len(value) <= _MATCH_CHARACTERS:
        return value
    start = max(0, value.lower().find(query.lower()) - _MATCH_CHARACTERS // 3)
    end = start + _MATCH_CHARACTERS - 2
    return "…" * bool(start) + value[start:end] + "…" * (end < len(value))


def _errors(book: Book, areas: list[Area], call: Search) -> _Hits:
    found, blocks = causes.causes(book, areas)
    total = sum(block.size for block in blocks)
    lines = []
    for cause in found[: limits.SEARCH_MATCHES + 1]:
        first = cause.first.area
        formula = clipped(cause.first.shown(book), 300)
        meaning = " (a circular reference)" * (cause.error in causes.CIRCULAR)
        many = f" ({len(cause.cells):,} cells, the first is)" * (len(cause.cells) > 1)
        passed = f"; passed on to {_qualified(cause.affected)}" if cause.affected else ""
        line = f"{cause.error}{meaning} arises in {_qualified(cause.cells, limits.SEARCH_MATCHES // len(found))}"
        lines.append((first, f"{line}{many} {formula}{passed}"))
    traced = f" (the first {causes.EXAMINED:,} were traced)" * (total > causes.EXAMINED)
    return _Hits(
        lines, len(found), counted(total, "error") + f" from {counted(len(found), 'cause')}{traced}" * bool(total)
    )


def _qualified(cells: list[Area], most: int = 0) -> str:
    sheets = dict.fromkeys(cell.sheet for cell in cells)
    return "; ".join(
        f"{quote_sheet(sheet)}!{places([cell for cell in cells if cell.sheet == sheet], max(most, _PLACES))}"
        for sheet in sheets
    )


def _formulas(book: Book, areas: list[Area], call: Search) -> _Hits:
    """A query is looked for in the formulas of every cell, though a run is shown by its first."""
    wanted = call.query.casefold()

    def lines() -> Iterator[tuple[Area, str]]:
        for run in paced(book, (run for area in areas for run in widened(runs_in(book, area)))):
            area = run.area
            first = run.shown(book)
            if wanted in first.casefold():
                yield area, f"{quote_sheet(area.sheet)}!{run_line(book, run, 600)}"
            elif area.size > 1:
                pattern = pattern_of(first, area.top, area.left)
                cells = product(range(area.top, area.bottom + 1), range(area.left, area.right + 1))
                for row, column in paced(book, cells):
                    if wanted in pattern.at(row, column).casefold():
                        cell = cell_at(area.sheet, row, column)
                        yield cell, f"{cell} {clipped(pattern.at(row, column), 600)}"

    return _collected(lines(), "formula or run of like formulas", "formulas or runs of like formulas")


def _tables(book: Book, areas: list[Area], call: Search) -> list[Table]:
    if call.range and (call.kind == "duplicates" or book.source(call.range).size == 1):
        given = book.source(call.range)
        if given != book.used(given.sheet):
            return [table_at(book, given)]
    found = (part_in(table, area) for area in areas for table in tables_on(book, area.sheet) if not table.is_note)
    return [table for table in found if table and table.body]


def _duplicates(book: Book, areas: list[Area], call: Search) -> _Hits:
    groups = [
        group for table in keyed(_tables(book, areas, call), call.query) for group in repeats(book, table, call.query)
    ]
    lines = [
        (group.first, f"{group.first} is repeated in rows {rows_named(group.rows, _PLACES)}{_INEXACT * group.inexact}")
        for group in groups[: limits.SEARCH_MATCHES + 1]
    ]
    return _Hits(lines, len(groups), counted(sum(len(group.rows) for group in groups), "duplicate row"))


def _gaps(book: Book, areas: list[Area], call: Search) -> _Hits:
    lines, count = [], 0
    for table in _tables(book, areas, call):
        found = profile(book, table, runs=0)
        if found.empty_rows:
            count += len(found.empty_rows) * table.area.width
            lines.append((table.area, f"{table.area} has the empty rows {rows_named(found.empty_rows, 50)}"))
        for column, cells in gaps(book, found):
            size = sum(cell.size for cell in cells)
            count += size
            lines.append((column.area, f"{_qualified(cells, 50)} ({size:,} in column {label(column)})"))
    return _Hits(lines, len(lines), f"{counted(count, 'empty cell')} within tables")


def _data_areas(book: Book, areas: list[Area], call: Search) -> _Hits:
    lines = (
        (
            table.area,
            f"{quote_sheet(area.sheet)}: {f'Loose {table.area.local}' if table.is_note else table_line(table)}",
        )
        for area in areas
        for table in paced(book, tables_on(book, area.sheet))
        if table.area.overlap(area)
    )
    return _collected(lines, "data area")


def _comments(book: Book, areas: list[Area], call: Search) -> _Hits:
    # A comment may stand on a cell outside the used area.
    wholes = [book.source(call.range or f"{quote_sheet(area.sheet)}!A:XFD") for area in areas]
    lines = (
        (cell, f"{quote_sheet(cell.sheet)}!{line}")
        for area in wholes
        for cell, line in sorted(comment_lines(book, area))
        if call.query.casefold() in line.casefold()
    )
    return _collected(lines, "comment")


def _audit(book: Book, areas: list[Area], call: Search) -> _Hits:
    found = audit(book, areas)
    lines = [(finding.cells[0], _finding_line(finding)) for finding in found[: limits.SEARCH_MATCHES + 1]]
    return _Hits(lines, len(found), counted(len(found), "likely mistake", "likely mistakes, gravest first,"))


def _finding_line(finding: Finding) -> str:
    size = sum(cell.size for cell in finding.cells)
    what = _FAULTS[finding.fault].format(found=clipped(finding.found, 300), expected=clipped(finding.expected, 300))
    return f"{_qualified(finding.cells)}{f' ({size:,} cells)' * (size > 1)}: {what}"


_KINDS: dict[str, Callable[[Book, list[Area], Search], _Hits]] = {
    "text": _text,
    "pattern": _text,
    "errors": _errors,
    "formulas": _formulas,
    "duplicates": _duplicates,
    "gaps": _gaps,
    "areas": _data_areas,
    "comments": _comments,
    "audit": _audit,
}
