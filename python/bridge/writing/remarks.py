"""What the model should know of cells that it has just written."""

from __future__ import annotations

from itertools import islice
from typing import Iterator, Sequence

from ...model.addresses import LAST_ROW, Area, cell_at
from ...model.formulas.tokens import references
from ...model.numbers import looks_like_number
from ...model.values import Formula, Value, parse
from ..book import Book
from ..formulas.settings import differences
from ..headings import sums_above
from ..wording import listed
from .validation import broken_rules

_NAMED = 3
_TEXTS_TRIED, _ROWS_TRIED = 2_000, 100


def remarks(book: Book, area: Area, rows: Sequence[Sequence[Value]]) -> list[str]:
    formulas = (value.text for row in rows[:_ROWS_TRIED] for value in row if isinstance(value, Formula))
    notes = [
        _numbers_as_text(area, rows),
        *_invalid(book, area),
        _counted_twice(book, area),
        *differences(book.document, formulas),
    ]
    return list(filter(None, notes))


def _counted_twice(book: Book, area: Area) -> str:
    """A sum in the last row that was written, which the sum right below takes in."""
    pair = Area(area.sheet, area.bottom, area.left, min(area.bottom + 1, LAST_ROW), area.right)
    rows = book.cells(pair).getFormulaArray()
    for column, (upper, lower) in enumerate(zip(rows[0], rows[-1]), area.left):
        if lower.startswith("=SUM(") and upper.startswith("=SUM(") and sums_above(upper, pair.top, column):
            own = cell_at("", pair.top, column)
            if any(used.height > 1 and used.contains(own) for used in references(lower, calc=True)):
                return f"The total in {own.part(1, 0).local} now counts the sum in {own.local} too."
    return ""


def _invalid(book: Book, area: Area) -> Iterator[str]:
    for cells, allowed in islice(broken_rules(book, area), _NAMED):
        named = listed([cell.local for cell in cells[:_NAMED]], _NAMED, total=len(cells))
        yield f"Written, but against the cell's validation rule ({allowed}): {named}."


def _numbers_as_text(area: Area, rows: Sequence[Sequence[Value]]) -> str:
    """Text that needed a leading `'` is text on purpose."""
    texts = list(dict.fromkeys([value for row in rows for value in row if type(value) is str]))[:_TEXTS_TRIED]
    odd = {text for text in texts if looks_like_number(text) and parse(text) == text}
    if not odd:
        return ""
    found = [(top, left) for top, row in enumerate(rows) for left, value in enumerate(row) if value in odd]
    named = listed(
        [f"{area.part(top, left).local} {rows[top][left]!r}" for top, left in found[:_NAMED]], _NAMED, total=len(found)
    )
    return f"Stored as text, though it looks like a number: {named}. For a number, write it plainly, as 0.12."
