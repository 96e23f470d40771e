"""Room for rows or columns that move within their list, so that a total over the list keeps them."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import Area
from ...model.errors import Refusal
from ..book import Book
from ..charts.ranges import plotted_areas
from ..dependents import Uses, all_runs
from ..relocation import move_cells
from ..table_bounds import named_tables
from .lines import lines
from .shifting import is_vertical, make_room, pivot_sources


def make_way(book: Book, source: Area, target: Area, shift: str | None) -> None:
    """Leave `target` empty for `source`.

    A range grows only by what is inserted inside it. So at the edge of one that holds the source, the room is made one
    line further in, and the line at the edge changes places with it.
    """
    vertical = is_vertical(target, shift)

    def ends(area: Area) -> tuple[int, int]:
        return (area.top, area.bottom) if vertical else (area.left, area.right)

    def across(first: int, last: int, area: Area = target) -> Area:
        return replace(area, top=first, bottom=last) if vertical else replace(area, left=first, right=last)

    first, last = ends(target)
    ranges = _ranges_on(book, target.sheet) if across(first, last, source) == target else set()
    ranges = {area for area in ranges if len(set(ends(area))) > 1 and target.contains(across(first, last, area))}

    def holds_source(end: int, edge: int) -> bool:
        # A row at the head of a section belongs to its subtotal too, but a column of IDs never joins a row's total.
        holds = [area.overlap(source) for area in ranges if ends(area)[end] == edge]
        return any(holds) and (vertical or all(holds))

    if holds_source(0, first):
        room, edge, place = across(first + 1, last + 1), across(first, first), across(last + 1, last + 1)
    elif holds_source(1, first - 1):
        room, edge, place = across(first - 1, last - 1), across(last, last), across(first - 1, first - 1)
    else:
        make_room(book, target, shift)
        return
    make_room(book, room, shift)
    if not move_cells(book, edge, place):
        raise Refusal(f"LibreOffice declined to make room at {target}: it would cut merged cells or an array formula.")
    if target.whole_rows or target.whole_columns:
        _hand_over_size(book, edge, place)


def _ranges_on(book: Book, sheet: str) -> set[Area]:
    whole = book.unrestricted()
    uses = Uses(whole)
    found = [area for run in all_runs(whole) for pair in uses.of_run(run) for area in pair]
    found += [
        *plotted_areas(book.document),
        *pivot_sources(book),
        *(area for _table, area in named_tables(book, sheet)),
    ]
    return {area for area in found if area.sheet == sheet}


def _hand_over_size(book: Book, edge: Area, place: Area) -> None:
    """A move leaves a line's size and hiding behind."""
    old, new = (lines(book, area).getByIndex(0) for area in (edge, place))
    is_visible = old.IsVisible
    if not is_visible:
        old.IsVisible = True
    if edge.whole_columns:
        new.Width = old.Width
    elif not old.OptimalHeight:
        new.Height = old.Height
    if new.IsVisible != is_visible:
        new.IsVisible = is_visible
