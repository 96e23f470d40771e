"""The formulas that a transaction turned into errors or repaired, wherever in the workbook they are."""

from __future__ import annotations

from collections import defaultdict
from typing import Iterator

from ..interop import Uno
from ..model.addresses import Area, whole_sheet
from .book import Book
from .flags import ERROR_RESULTS
from .occupancy import SLICE_CELLS, strips
from .reading import error_name

_PLACES_NAMED = 8
_MEANINGS = {
    502: "an argument is out of range, or a text that Calc cannot read as a date",
    504: "wrong arguments",
    511: "an argument is missing",
    522: "circular reference",
    523: "does not converge",
    538: "array too large",
}


class ErrorWatch:
    """Calc moves the ranges that a query found along with their cells, so old errors stay known past an insert."""

    def __init__(self, book: Book, *, is_idle: bool) -> None:
        self._book, self._is_idle = book, is_idle
        self._old = self._query()

    def _query(self) -> dict[str, list[Uno]]:
        book, found = self._book, {}
        for sheet in () if self._is_idle else book.document.Sheets:
            used = book.used_on(sheet)
            parts = [sheet] if used.size <= SLICE_CELLS else map(book.cells, strips(used))
            answers = (part.queryFormulaCells(ERROR_RESULTS) for part in parts)
            found[used.sheet] = [ranges for ranges in answers if ranges.Count]
        return found

    def follow(self, old: str, new: str) -> None:
        """A sheet was renamed, or deleted if `new` is empty."""
        self._old[new] = self._old.pop(old, [])

    def report(self, reordered: bool) -> str:
        """Ranges do not follow a sort, so after one only a rise or fall in a sheet's errors counts."""
        book, fresh, gone = self._book, [], 0
        visible = set(book.sheet_names())
        for name, present in self._query().items():
            earlier = self._old.get(name, [])
            if _spelled(present) == _spelled(earlier):
                continue
            sheet = whole_sheet(name)
            now, old = (
                [area for ranges in found for area in book.areas_in(sheet, ranges)] for found in (present, earlier)
            )
            new = sorted(_without(now, old)) if not reordered or _count(now) > _count(old) else []
            fresh += new
            if name in visible:
                gone += _count(old) - _count(now) + (0 if reordered else _count(new))
        lines = [f"Errors gone: {gone:,}." if gone > 0 else "", self._named(fresh, visible) if fresh else ""]
        return "\n".join(filter(None, lines))

    def _named(self, fresh: list[Area], visible: set[str]) -> str:
        book = self._book
        named = [area for area in fresh if area.sheet in visible]
        places = [f"{area} {_explained(book.cell(area).getError())}" for area in named[:_PLACES_NAMED]]
        if len(named) > _PLACES_NAMED:
            places.append(f"{_count(named[_PLACES_NAMED:]):,} more")
        if _count(fresh) > _count(named):
            places.append(f"{_count(fresh) - _count(named):,} on sheets that the user has not chosen")
        return f"New errors ({_count(fresh):,}): {'; '.join(places)}."


def _explained(code: int) -> str:
    return error_name(code) + (f" ({_MEANINGS[code]})" if code in _MEANINGS else "")


def _spelled(found: list[Uno]) -> list[str]:
    return [ranges.RangeAddressesAsString for ranges in found]


def _count(areas: list[Area]) -> int:
    return sum(area.size for area in areas)


def _without(areas: list[Area], others: list[Area]) -> Iterator[Area]:
    """The parts of `areas` that `others` leave uncovered, column by column."""
    known = _by_column(others)
    for column, stretches in _by_column(areas).items():
        waiting = known[column][::-1]
        for top, bottom in stretches:
            while top <= bottom:
                while waiting and waiting[-1][1] < top:
                    waiting.pop()
                start, end = waiting[-1] if waiting else (bottom + 1, bottom)
                if start > top:
                    yield Area(areas[0].sheet, top, column, min(bottom, start - 1), column)
                top = end + 1


def _by_column(areas: list[Area]) -> defaultdict[int, list[tuple[int, int]]]:
    columns = defaultdict(list)
    for area in sorted(areas):
        for column in range(area.left, area.right + 1):
            columns[column].append((area.top, area.bottom))
    return columns
