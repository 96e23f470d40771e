"""The formulas of imported sheets. One that would not give here what it gave in its file comes as its value."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Iterable, Iterator

from ...model.addresses import Area
from ...model.formulas.patterns import like_runs
from ...model.values import Error
from ..book import Book
from ..flags import FORMULAS
from ..occupancy import content_areas
from ..undo import unrecorded
from ..writing.blocks import around, commented
from .results import Result, Results, agree, read_results
from .source import Source

_CHUNK_ROWS = 500
_CHANGING = re.compile(r"(?:RAND[A-Z.]*|\b(?:NOW|CELL|INFO|SHEETS?))\(")
"""Functions that are meant to give something else at another time or place."""


@dataclass
class Run:
    """Like formulas in a column, or one array formula. The lists have an entry for each cell, column after column.

    `saved` is what the file showed. `frozen` are positions in the lists.
    """

    area: Area
    texts: list[str]
    saved: list[Result]
    frozen: set[int] = field(default_factory=set)

    @property
    def is_array(self) -> bool:
        return self.texts[0].startswith("{")

    def wrong(self, found: list[Result]) -> set[int]:
        wrong = {at for at, pair in enumerate(zip(found, self.saved)) if not agree(*pair)}
        return set(range(self.area.size)) if wrong and self.is_array else wrong

    def as_values(self) -> Run:
        return replace(self, frozen=set(range(self.area.size)))

    def frozen_cells(self) -> Iterator[Area]:
        return (self.area.part(*divmod(position, self.area.height)[::-1]) for position in sorted(self.frozen))


def read_runs(source: Source) -> list[Run]:
    return [run for sheet in source.sheets for run in _runs(source, sheet)]


def _runs(source: Source, sheet: str) -> Iterator[Run]:
    book, saved = source.book, source.results(sheet)
    blocks = content_areas(book, book.used(sheet), FORMULAS)
    for column in (block.part(0, offset, block.height) for block in blocks for offset in range(block.width)):
        texts = [text for (text,) in book.cells(column).getFormulaArray()]
        for top, length, _pattern in like_runs(texts, column.top, column.left, calc=True):
            like = texts[top - column.top : top - column.top + length]
            stands = all(source.stands(text.strip("{}")) for text in {like[0], like[-1]})
            for area, own in _parts(book, replace(column, top=top, bottom=top + length - 1), like):
                run = Run(area, [*map(source.spelled, own)], saved.of(area))
                yield run if stands else run.as_values()


def _parts(book: Book, area: Area, texts: list[str]) -> Iterator[tuple[Area, list[str]]]:
    """Like plain formulas stay together. Of arrays, those are given whose first cell is here."""
    if not texts[0].startswith("{"):
        yield area, texts
        return
    for offset, text in enumerate(texts):
        array = book.array_at(area.part(offset, 0))
        if array.part(0, 0) == area.part(offset, 0):
            yield array, [text]


def enter(book: Book, runs: Iterable[Run]) -> None:
    """Into empty cells, or over what an earlier call put there."""
    columns: list[tuple[Area, list[str]]] = []
    for run in runs:
        if run.is_array:
            unrecorded(book.document, partial(book.cells(run.area).clearContents, FORMULAS))
        if run.is_array and not run.frozen:
            unrecorded(book.document, partial(book.cells(run.area).setArrayFormula, run.texts[0][1:-1]))
            continue
        texts = [_constant(value) if at in run.frozen else run.texts[at] for at, value in enumerate(run.saved)]
        for offset in range(run.area.width):
            height = run.area.height
            _join(columns, run.area.part(0, offset, height), texts[offset * height : (offset + 1) * height])
    for area, texts in reversed(columns):
        _enter_column(book, area, texts)


def _constant(result: Result) -> str:
    if isinstance(result, Error):
        return result.formula
    return repr(result) if isinstance(result, float) else result and f"'{result}"


def _join(columns: list[tuple[Area, list[str]]], area: Area, texts: list[str]) -> None:
    """Runs that follow each other in a column are set together."""
    if columns and columns[-1][0].part(columns[-1][0].height, 0) == area.part(0, 0):
        above, earlier = columns.pop()
        earlier += texts
        area, texts = replace(area, top=above.top), earlier
    columns.append((area, texts))


def _enter_column(book: Book, area: Area, texts: list[str]) -> None:
    """Long runs of like formulas are quick only in pieces, from the bottom up."""
    noted = commented(book, area)
    for chunk in reversed([chunk for block in around(area, noted) for chunk in block.slices(_CHUNK_ROWS)]):
        rows = tuple((text,) for text in texts[chunk.top - area.top : chunk.bottom - area.top + 1])
        unrecorded(book.document, partial(book.cells(chunk).setFormulaArray, rows))
    for row, _column in noted:
        cell = book.cells(area).getCellByPosition(0, row - area.top)
        unrecorded(book.document, partial(cell.setFormula, texts[row - area.top]))


def freeze_wrong(book: Book, runs: list[Run]) -> None:
    """Of runs that were just entered. Settings, calendars and the texts of INDIRECT can each change a result.

    A formula that only passes on a wrong result stays. So each is tried while the other suspects hold their values.
    """
    changing = [run for run in runs if not run.frozen and _CHANGING.search(run.texts[0])]
    enter(book, [run.as_values() for run in changing])
    book.catch_up()
    found = {sheet: Results(book, sheet) for sheet in {run.area.sheet for run in runs}}
    steady = (run for run in runs if not run.frozen and not _CHANGING.search(run.texts[0]))
    suspects = [run for run in steady if run.wrong(found[run.area.sheet].of(run.area))]
    enter(book, [run.as_values() for run in suspects])
    for run in suspects:
        enter(book, [run])
        book.catch_up()
        run.frozen = run.wrong([value for column in read_results(book, run.area) for value in column])
        if run.frozen:
            enter(book, [run])
    enter(book, changing)
