"""The cells that the user has selected, in a few lines however many they are."""

from __future__ import annotations

from ...model.addresses import Area, find_area
from ...model.grid_text import grid_text
from ...model.range_lists import split_ranges
from ..book import Book
from ..occupancy import bounds, filled_blocks
from ..reading import read_values
from ..wording import clipped, example, listed
from .formula_runs import runs_in

_AREAS, _SHOWN_CELLS, _SHOWN_CHARACTERS = 4, 60, 600


def selection_lines(book: Book, selection: str) -> list[str]:
    """`selection` is one address or several. Those on sheets out of scope are passed over."""
    parts = split_ranges(selection) if selection else []
    chosen = {"", *book.sheet_names()}
    areas = [area for area in map(find_area, parts) if area and area.sheet in chosen]
    lines = [_summary(book, book.area(str(area)), len(areas)) for area in areas[:_AREAS]]
    return lines + [f"Also selected: {listed([area.local for area in areas[_AREAS:]], 10)}"] * (len(areas) > _AREAS)


def _summary(book: Book, area: Area, count: int) -> str:
    inside = area.overlap(book.used(area.sheet))
    blocks = filled_blocks(book, inside) if inside else []
    if not blocks:
        return f"Selected: {area}, empty"
    filled = bounds(area.sheet, blocks)
    if area.size == 1:
        formulas = [f" {clipped(run.shown(book), 300)}" for run in runs_in(book, area)]
        return f"Selected: {area} {example(read_values(book, area)[0][0], 200)}{''.join(formulas)}"
    grid = grid_text(filled, read_values(book, filled)) if filled.size <= _SHOWN_CELLS else ""
    if 0 < len(grid) * count <= _SHOWN_CHARACTERS:
        return f"Selected: {area}\n{grid}"
    cells = sum((bottom - top + 1) * (right - left + 1) for top, left, bottom, right in blocks)
    return f"Selected: {area}, {cells:,} filled cells" + f" in {filled.local}" * (filled != area)
