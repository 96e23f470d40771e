"""Where a sheet has content, found without reading it."""

from __future__ import annotations

from operator import itemgetter
from typing import Iterator, List

from ..model.addresses import Area, runs
from .book import Block, Book, blocks_in
from .flags import CONTENT, ERROR_RESULTS, FORMULAS, NUMBER_RESULTS, NUMBERS, TEXT_RESULTS, TEXTS
from .number_formats import LOGICAL, format_kind

Blocks = List[Block]

ROWS, COLUMNS = 0, 1
SLICE_CELLS = 20_000
"""As many as are read at one go."""
TRUTHS = {"=TRUE()": True, "=FALSE()": False}
"""As Calc loads the booleans of an Excel file. They count as constants."""

_NEAR_COLUMNS = 256


def filled_blocks(book: Book, area: Area, kinds: int = CONTENT) -> Blocks:
    """For an area of any size and raggedness, with the window kept alive."""
    return [block for _strip, blocks in _by_strip(book, area, kinds) for block in blocks]


def content_areas(book: Book, area: Area, kinds: int = CONTENT) -> list[Area]:
    return [Area(area.sheet, *block) for block in filled_blocks(book, area, kinds)]


def filled_areas(book: Book, area: Area) -> list[Area]:
    """Of an area that may reach far beyond the used cells."""
    return content_areas(book, book.clip(area))


def error_areas(book: Book, area: Area) -> list[Area]:
    return _result_areas(book, area, ERROR_RESULTS)


def number_areas(book: Book, area: Area) -> list[Area]:
    """Typed or calculated, and dates too."""
    return content_areas(book, area, NUMBERS) + _result_areas(book, area, NUMBER_RESULTS)


def text_areas(book: Book, area: Area) -> list[Area]:
    """Typed or calculated."""
    return content_areas(book, area, TEXTS) + _result_areas(book, area, TEXT_RESULTS)


def _result_areas(book: Book, area: Area, results: int) -> list[Area]:
    found = []
    for strip in strips(area):
        found += book.areas_in(strip, book.cells(strip).queryFormulaCells(results))
        book.breathe()
    return found


def formula_blocks(book: Book, area: Area) -> Blocks:
    """The formulas that are no mere TRUE or FALSE."""
    found: Blocks = []
    for strip, blocks in _by_strip(book, area, FORMULAS):
        formats = book.cells(strip).getUniqueCellFormatRanges() if blocks else ()
        if not any(format_kind(book, alike.NumberFormat) & LOGICAL for alike in formats):
            found += blocks
            continue
        for block in (Area(area.sheet, *block) for block in blocks):
            for column, texts in enumerate(zip(*book.cells(block).getFormulaArray()), block.left):
                rows = [row for row, text in enumerate(texts, block.top) if text not in TRUTHS]
                found += [(top, column, bottom, column) for top, bottom in runs(rows)]
    return found


def clumps(book: Book, area: Area) -> Blocks:
    """Far fewer blocks than `filled_blocks`, in which the same rows and columns are empty: neighbours are joined."""
    done: Blocks = []
    edge: Blocks = []
    for strip, blocks in _by_strip(book, area, CONTENT):
        if strip.width > 1:
            done += blocks
            continue
        joined: Blocks = []
        for top, left, bottom, right in sorted(edge + blocks):
            if joined and top <= joined[-1][2]:
                last = joined[-1]
                joined[-1] = (last[0], min(left, last[1]), max(bottom, last[2]), strip.left)
            else:
                joined.append((top, left, bottom, right))
        done += [block for block in joined if block[3] < strip.left]
        edge = [block for block in joined if block[3] == strip.left]
    return done + edge


def _by_strip(book: Book, area: Area, kinds: int) -> Iterator[tuple[Area, Blocks]]:
    for strip in strips(area):
        found = book.cells(strip).queryContentCells(kinds)
        book.breathe()
        blocks = blocks_in(strip, found)
        book.breathe()
        yield strip, blocks


def strips(area: Area) -> Iterator[Area]:
    """Calc joins the blocks of one column in linear time, but those of several in quadratic time."""
    left = area.left
    while left <= area.right:
        # Sheets that are both this tall and this wide are almost empty.
        width = max(1, SLICE_CELLS // area.height, left - area.left - _NEAR_COLUMNS)
        yield Area(area.sheet, area.top, left, area.bottom, min(left + width - 1, area.right))
        left += width


def split(blocks: Blocks, axis: int, gap: int = 1) -> list[Blocks]:
    """The groups of blocks that `gap` empty `ROWS` or `COLUMNS` keep apart, in order."""
    groups: list[Blocks] = []
    end = -gap - 1
    for block in sorted(blocks, key=itemgetter(axis)):
        if block[axis] > end + gap:
            groups.append([])
        groups[-1].append(block)
        if block[axis + 2] > end:
            end = block[axis + 2]
    return groups


def bounds(sheet: str, blocks: Blocks) -> Area:
    tops, lefts, bottoms, rights = zip(*blocks)
    return Area(sheet, min(tops), min(lefts), max(bottoms), max(rights))


def hull(areas: list[Area]) -> Area:
    """The least area that holds all these, which are on one sheet."""
    return bounds(areas[0].sheet, [(area.top, area.left, area.bottom, area.right) for area in areas])
