"""An edit's before and after, as a person sees them on a card and under an answer."""

from __future__ import annotations

from itertools import zip_longest
from typing import Sequence

from ..model import limits
from ..model.addresses import Area
from ..model.language import ngettext
from ..model.transcript import CellChange, Change
from ..model.values import show
from . import guards
from .book import Book
from .guards import Rows
from .occupancy import filled_areas
from .reading import read_entries

_CELLS_COMPARED = 2_000


def content_change(book: Book, title: str, area: Area, after: Rows | None = None, *, overwrite: bool = True) -> Change:
    """Setting an area's content. `after` holds its new rows, or only the first of them; None empties it."""
    guards.check_content(book, area, overwrite=overwrite, rows=after)
    if after is None:
        return removal(book, title, [area])
    listed = shown_part(area.part(0, 0, min(len(after), area.height) or 1, area.width))
    filled = sum(block.size for block in filled_areas(book, area))
    return Change(
        title, cell_count(area.size), cells_replaced(filled), compare(listed, read_entries(book, listed), after)
    )


def removal(book: Book, title: str, areas: Sequence[Area]) -> Change:
    """Deleting all that lies in some areas, which may be whole rows, columns or sheets."""
    cells: list[CellChange] = []
    blocks = sorted(block for area in areas for block in filled_areas(book, area))
    for block in blocks:
        if len(cells) < limits.CHANGES_SHOWN:
            listed = shown_part(block)
            cells += compare(listed, read_entries(book, listed), [])
    filled = sum(block.size for block in blocks)
    loss = ngettext("Deletes {count:,} filled cell", "Deletes {count:,} filled cells", filled).format(count=filled)
    return Change(title, loss=loss if filled else "", cells=cells[: limits.CHANGES_SHOWN])


def cell_count(count: int) -> str:
    return ngettext("{count:,} cell", "{count:,} cells", count).format(count=count)


def cells_replaced(count: int) -> str:
    text = ngettext("Replaces {count:,} filled cell", "Replaces {count:,} filled cells", count)
    return text.format(count=count) if count else ""


def rows_deleted(count: int) -> str:
    return ngettext("Deletes {count:,} row", "Deletes {count:,} rows", count).format(count=count) if count else ""


def shown_part(area: Area, cells: int = limits.CHANGES_SHOWN) -> Area:
    """The first rows of an area, as far as a list of changes has room for them."""
    width = min(area.width, cells)
    return area.part(0, 0, min(area.height, cells // width), width)


def compare(area: Area, before: Rows, after: Rows) -> list[CellChange]:
    """The cells of an area that differ. What `after` leaves out is empty."""
    found = []
    for row, (old, new) in enumerate(zip_longest(before, after[: area.height], fillvalue=())):
        for column, (was, now) in enumerate(zip_longest(map(show, old), map(show, new[: area.width]), fillvalue="")):
            if was != now:
                found.append(CellChange(str(area.part(row, column)), was, now))
    return found


class BeforeImage:
    """The cells that one edit claims, as they were, as far as a list of changes has room for them."""

    def __init__(self, book: Book) -> None:
        self._areas: list[Area] = []
        self._book = book
        self._kept: list[tuple[Area, Rows]] = []
        self._room = _CELLS_COMPARED

    def add(self, area: Area, *, empty: bool) -> None:
        if any(known.contains(area) for known in self._areas[-1:]):
            return
        self._areas.append(area)
        if self._room > 0:
            part = shown_part(area, limits.CHANGES_SHOWN if empty else self._room)
            self._room -= part.size
            self._kept.append((part, [] if empty else read_entries(self._book, part)))

    def change(self, title: str) -> Change:
        """What the edit has made of them. Where not all were compared, the count is of the cells that it set."""
        cells = [cell for area, old in self._kept for cell in compare(area, old, read_entries(self._book, area))]
        claimed = sum(area.size for area in self._areas)
        count = len(cells) if claimed == _CELLS_COMPARED - self._room else claimed
        return Change(title, cell_count(count) if self._areas else "", cells=cells[: limits.CHANGES_SHOWN])
