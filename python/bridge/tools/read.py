"""`read`: cells as a grid, a page at a time."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterable

from ...model import limits
from ...model.addresses import Area
from ...model.grid_text import letters_line, row_lines
from ...model.tools.read import Read
from ...model.values import Formula, Value
from ..book import Book
from ..formulas import to_excel
from ..grid.lines import each_hidden_row
from ..occupancy import bounds, filled_blocks
from ..reading import paced, read_values
from ..survey import features
from ..survey.details import detail_lines
from ..survey.formula_runs import Run, run_line, runs_in, widened

_PAGE_COLUMNS = 400
_SPELLED_OUT = 5
"""A longer run of like formulas is shown once."""
_REPEAT = Formula("=^")
_ROOM, _HEADING = limits.READ_CHARACTERS - 400, 200


def look(book: Book, call: Read) -> str:
    asked = book.source(call.range)
    area = asked if call.show == "details" and asked.size <= limits.READ_CELLS else _content(book, asked)
    if area is None and call.show != "details":
        return f"{asked} is empty."
    area = area or book.clip(asked).part(0, 0)
    width = area.width if area.size <= limits.READ_CELLS else min(area.width, _PAGE_COLUMNS)
    page = area.part(0, 0, min(area.height, limits.READ_CELLS // width), width)
    rows = read_values(book, page)
    page, text = _page_text(book, page, rows, call.show)
    while len(text) > _ROOM and page.size > 1:
        share = _ROOM / len(text) * 0.98
        height = max(1, int(page.height * share))
        page = page.part(0, 0, height, page.width if page.height > 1 else max(1, int(page.width * share)))
        page, text = _page_text(book, page, [row[: page.width] for row in rows[:height]], call.show)
    if len(text) > _ROOM:
        text = f"{text[:_ROOM]}\nThis cell is too long to show whole. `calculate` with MID gives the rest."
    return "\n".join([text, *_remarks(asked, area, page)])


def _content(book: Book, asked: Area) -> Area | None:
    """The part of a range that is worth reading. Only where a page could be empty are the cells looked for."""
    area = asked.overlap(book.used(asked.sheet))
    if area is None or (area.width <= _PAGE_COLUMNS and filled_blocks(book, area.part(0, 0, 1, area.width))):
        return area
    blocks = filled_blocks(book, area)
    return bounds(area.sheet, blocks) if blocks else None


def _page_text(book: Book, page: Area, rows: list[list[Value]], show: str) -> tuple[Area, str]:
    """The page ends where its grid fills the room. With its notes it may still be too long."""
    runs = [] if show == "values" else widened(runs_in(book, page))
    hidden = set(each_hidden_row(book, page))
    lines = _fitting(row_lines(page, _with_formulas(book, page, rows, runs) if show == "formulas" else rows, hidden))
    if len(lines) < page.height:
        page = page.part(0, 0, len(lines), page.width)
        if runs:
            return _page_text(book, page, rows[: page.height], show)
    notes = []
    if show == "formulas":
        repeated = [run.area.local for run in runs if run.area.size > _SPELLED_OUT]
        if repeated:
            notes.append(f"=^ stands for the first formula of its range, filled: {', '.join(repeated)}")
    elif show != "values":
        notes += ["Formulas:", *(run_line(book, run) for run in paced(book, runs))] if runs else ["No formulas."]
    if show == "details":
        notes += detail_lines(book, page)
    grid = [letters_line(page), *filter(None, lines)]
    return page, "\n".join([str(page), *grid, *notes, *features.hidden_lines(book, page)])


def _fitting(lines: Iterable[str]) -> list[str]:
    """At least one."""
    kept: list[str] = []
    room = _ROOM - _HEADING
    for line in lines:
        room -= len(line) + 1
        if room < 0 and kept:
            break
        kept.append(line)
    return kept


def _with_formulas(book: Book, page: Area, values: list[list[Value]], runs: list[Run]) -> list[list[Value]]:
    rows = [list(row) for row in values]
    for run in paced(book, runs):
        area = run.area
        for row in range(area.top, area.bottom + 1):
            for column in range(area.left, area.right + 1):
                shown = area.size <= _SPELLED_OUT or (row, column) == (area.top, area.left)
                formula = Formula(to_excel(book, run.at(row, column), area.sheet)) if shown else _REPEAT
                rows[row - page.top][column - page.left] = formula
    return rows


def _remarks(asked: Area, area: Area, page: Area) -> list[str]:
    if page == area:
        return [f"The rest of {asked.local} is empty."] if area != asked else []
    below = replace(area, top=page.bottom + 1, right=page.right)
    beside = replace(area, left=page.right + 1)
    rest = " and ".join(str(part) for part in (below, beside) if part.height > 0 and part.width > 0)
    return [
        f"Shown: {page.size:,} of {area.size:,} cells; one read holds {limits.READ_CELLS:,} cells and "
        f"{limits.READ_CHARACTERS:,} characters. Continue with {rest}, or work on all of it with formulas or code."
    ]
