"""The map of a workbook: with each question in brief, and for `inspect` in depth."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

from ..model import limits
from ..model.addresses import quote_sheet
from ..model.tidying import folded
from . import journal
from .book import Book
from .survey import features
from .survey.asked import mentions
from .survey.changes import difference
from .survey.selection import selection_lines
from .survey.sheet_maps import Depth, Reach, SheetMap, size
from .wording import listed

_BRIEF = Reach(cells=120_000, tables=8, columns=40, listed=8, rows=3)
_DEEP = Reach(cells=1_100_000, tables=40, columns=200, listed=50, rows=10)
_FEWEST_CELLS = 5_000
_SHEETS_DESCRIBED = 40
_LEAST_ROOM = 150
_QUESTION_CHARACTERS = 10_000
_QUESTIONS_KEPT = 5
"""A column stays in the map for so many questions after one has named it."""
_CHARACTERS_A_CELL = 1
"""The least that a cell of a sheet is taken to cost, to judge unread whether the sheet may fit whole."""
_CUT = "… cut here for length: `inspect` this sheet."

_sent: WeakKeyDictionary[Book, tuple[dict[str, list[str]], list[str]]] = WeakKeyDictionary()
"""The last map, and the questions that shaped it, newest first."""


def brief(book: Book, selection: str, whole: bool, question: str = "") -> str:
    """Unless `whole`, only what differs from the last brief. Sheets and columns that are asked about come first."""
    events = book.journal.take()
    opening, selected = features.workbook_line(book), selection_lines(book, selection)
    known, earlier = (None, []) if whole or events is None else _sent.get(book, (None, []))
    questions = [question[:_QUESTION_CHARACTERS], *earlier][:_QUESTIONS_KEPT]
    # A fixed allowance, so that a new selection does not change how the sheets are described.
    parts = _workbook(book, _BRIEF, limits.MAP_USUAL_CHARACTERS - 1_000, limits.MAP_CHARACTERS - 2_000, questions)
    _sent[book] = parts, questions
    if known is None or events is None:
        lines = [line for part in parts.values() for line in part]
    else:
        lines = [line for name, part in parts.items() for line in difference(known.get(name, []), part)]
        lines.insert(0, "What differs from the last map:" if lines else "The last map still holds.")
        lines[:0] = journal.describe(events).splitlines()
    return "\n".join(_cut([opening, *selected, *lines], limits.MAP_CHARACTERS))


def inspection(book: Book, sheet: str) -> str:
    if not sheet:
        reach = replace(_DEEP, cells=_BRIEF.cells * 2, listed=20, rows=5)
        parts = _workbook(book, reach, limits.MAP_CHARACTERS * 2, limits.READ_CHARACTERS - 1_000, [""])
        lines = [line for part in parts.values() for line in part]
    else:
        found = SheetMap(book, sheet, _DEEP)
        (lines,) = _Fitting([found], limits.MAP_CHARACTERS, limits.READ_CHARACTERS * 10).fit()
    advice = "… cut here for length: `read` or `search` the rest."
    return "\n".join(_cut([features.workbook_line(book), *lines], limits.READ_CHARACTERS, advice))


def _workbook(book: Book, reach: Reach, usual: int, most: int, questions: list[str]) -> dict[str, list[str]]:
    """The lines of each sheet by its name, and under "" those of the workbook."""
    names = book.sheet_names()
    question = folded(questions[0])
    named = [name for name in names if name != book.home and mentions(question, folded(name))]
    ranked = sorted(names, key=lambda name: (name != book.home, name not in named, not book.sheet(name).IsVisible))
    described, rest = ranked[:_SHEETS_DESCRIBED], ranked[_SHEETS_DESCRIBED:]
    general = ["Of the whole workbook", *features.name_lines(book, "", reach.listed * 2)]
    if rest:
        general.append(f"More sheets, not described: {listed([*map(quote_sheet, rest)], 100)}")
    general = _cut(general, most // 4) if general[1:] else []
    # The active sheet is read first. The others share what it leaves, but no less than a quarter.
    spare = max(reach.cells - book.used(book.home).size, reach.cells // 4) // max(1, len(described) - 1)
    others = replace(reach, cells=max(spare, _FEWEST_CELLS))
    maps = [SheetMap(book, name, reach if name == book.home else others, "\n".join(questions)) for name in described]
    fitted = dict(zip(described, _Fitting(maps, usual - size(general), most - size(general)).fit(len(named))))
    return {**{name: fitted[name] for name in names if name in fitted}, "": general}


class _Fitting:
    """Deepens the sheets' maps while they fit. The first sheet's columns and every sheet's headers may take `most`
    characters; all further depth must stay within `usual`, unless it at most doubles a sheet that is asked about."""

    def __init__(self, maps: list[SheetMap], usual: int, most: int) -> None:
        self._maps, self._usual, self._most = maps, usual, most
        self._parts = [each.lines(Depth.NAME) for each in maps]
        self._whole: list[int] = []

    def fit(self, named: int = 0) -> list[list[str]]:
        """So many sheets after the first were asked about."""
        self._parts[0] = _cut(self._maps[0].lines(Depth.COLUMNS), self._most * 3 // 5 if self._maps[1:] else self._most)
        for place in range(1, len(self._maps)):
            self._deepen(place, Depth.HEADERS, self._most)
        self._deepen(0, Depth.ROWS, max(self._usual, min(self._most, size(self._parts[0]) * 2)))
        for place in range(1, len(self._maps)):
            if place > named or not self._deepen(place, Depth.ROWS, self._most):
                self._deepen(place, Depth.FIRST_ROWS, self._most if place <= named else self._usual)
        self._deepen(0, Depth.WHOLE, self._usual * 3 // 4)
        for place in range(1, len(self._maps)):
            self._deepen(place, Depth.ROWS, self._usual) or self._deepen(place, Depth.COLUMNS, self._usual)
        for place in sorted(range(len(self._maps)), key=lambda place: self._maps[place].used.size):
            doubled = sum(map(size, self._parts)) + size(self._parts[place]) if place <= named else 0
            if not self._deepen(place, Depth.WHOLE, max(self._usual, min(self._most, doubled))):
                self._deepen(place, Depth.SHORT_TABLES, self._usual)
        return self._parts

    def _deepen(self, place: int, depth: Depth, budget: int) -> bool:
        if place in self._whole:
            return True
        present = size(self._parts[place])
        room = max(present, budget - sum(map(size, self._parts)) + present)
        sheet = self._maps[place]
        if room < present + _LEAST_ROOM * (depth < Depth.WHOLE) or (
            depth == Depth.WHOLE and room < _CHARACTERS_A_CELL * sheet.filled.size
        ):
            return False
        lines = sheet.lines(depth)
        if size(lines) > room:
            return False
        self._parts[place] = lines
        self._whole += [place] * (depth == Depth.WHOLE)
        return True


def _cut(lines: list[str], characters: int, advice: str = _CUT) -> list[str]:
    if size(lines) <= characters:
        return lines
    kept, room = [], characters - len(advice) - 1
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        kept.append(line)
    return [*kept, advice]
