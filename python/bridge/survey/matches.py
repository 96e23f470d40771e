"""Cells by their text. It is compared here, so that nothing in a query is a wildcard and hidden rows count too."""

from __future__ import annotations

import re
from itertools import chain
from typing import Any, Callable, Iterator, Sequence

from ...model.addresses import Area
from ...model.tidying import text_of
from ...model.values import Value
from ..book import Book
from ..occupancy import COLUMNS, ROWS, SLICE_CELLS, bounds, clumps, split
from ..reading import read_values

_DENSE_CELLS = 3_000_000
_FAR_APART = 1_000
_MAY_BE_NO_TEXT = re.compile(r"[-+0-9.:e ]+|#.*|err:[0-9]*|true|false|n/a|div/0!?")


def bands(book: Book, area: Area) -> Iterator[Area]:
    """Slices that hold all content of an area. One stray cell far out does not make the space between be read."""
    parts = [area]
    if area.size > _DENSE_CELLS:
        groups = split(clumps(book, area), COLUMNS, _FAR_APART // 10)
        parts = sorted(bounds(area.sheet, part) for group in groups for part in split(group, ROWS, _FAR_APART))
    for part in parts:
        for band in part.slices(SLICE_CELLS):
            yield band
            book.breathe()


def containing(book: Book, area: Area, query: str) -> Iterator[tuple[int, int, Value]]:
    """The row, column and value of each cell that holds `query` in any case, from the top."""
    wanted = query.casefold()
    if _MAY_BE_NO_TEXT.fullmatch(wanted):
        yield from matching(book, area, lambda text: wanted in text.casefold())
        return
    for band in bands(book, area):
        rows = book.cells(band).getDataArray()
        texts = [value for value in set(chain.from_iterable(rows)) if type(value) is str]
        if wanted in "\0".join(texts).casefold():
            yield from _cells(band, rows, {text for text in texts if wanted in text.casefold()})


def matching(book: Book, area: Area, test: Callable[[str], bool]) -> Iterator[tuple[int, int, Value]]:
    """As `containing`, for any test. Numbers, dates and errors are tested as `read` spells them."""
    for band in bands(book, area):
        for row, values in enumerate(read_values(book, band), band.top):
            for column, value in enumerate(values, band.left):
                if value is not None and test(text_of(value)):
                    yield row, column, value


def _cells(band: Area, rows: Sequence[Sequence[Any]], texts: set[str]) -> Iterator[tuple[int, int, Value]]:
    for row, values in enumerate(rows, band.top):
        if not texts.isdisjoint(values):
            yield from ((row, column, value) for column, value in enumerate(values, band.left) if value in texts)
