"""What only calculation tells of a formula: the size of its result, and whether Calc could make sense of it."""

from __future__ import annotations

from typing import Sequence

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, Area
from ...model.errors import Refusal
from ..book import Book
from ..reading import error_areas
from .translation import Translation

_ROW_WEIGHT = LAST_COLUMN + 2
_CIRCULAR = 522
FAULTS = {
    **dict.fromkeys((508, 509, 510, 511, 520), "gives a function too few or too many arguments"),
    512: "is too long for Calc; put parts of it into other cells",
    _CIRCULAR: "refers to its own cell, directly or through others",
}
_BLOCKS_TRIED = 50


def size_formula(text: str) -> str:
    """An array formula for one cell, which `size_of` reads."""
    return f"=ROWS({text[1:]})*{_ROW_WEIGHT}+COLUMNS({text[1:]})"


def size_of(cells: Uno) -> tuple[int, int]:
    """Height and width. ROWS fails on a single value or an error."""
    size = cells.getDataArray()[0][0]
    height, width = divmod(int(size), _ROW_WEIGHT) if isinstance(size, float) else (1, 1)
    return max(height, 1), max(width, 1)


def check_results(book: Book, given: str, translation: Translation, errors: Sequence[Area], own: Area) -> None:
    """Refuse a formula whose `errors` are faults of its own. `own` is all that was written with it."""
    for code, cell in _codes(book, errors).items():
        if code in FAULTS and not any(_has(book, area, code, own) for area in translation.areas):
            raise Refusal(f"{cell}: {given:.120} {FAULTS[code]} (Err:{code}).")


def _codes(book: Book, errors: Sequence[Area]) -> dict[int, Area]:
    ends = [cell for block in errors[:_BLOCKS_TRIED] for cell in (block.part(0, 0), _last(block))]
    return {book.cells(cell).getCellByPosition(0, 0).getError(): cell for cell in reversed(ends)}


def _last(area: Area) -> Area:
    return area.part(area.height - 1, area.width - 1)


def _has(book: Book, area: Area, code: int, own: Area) -> bool:
    """Whether the error may only have been handed on. All cells of a new circle show it, so there it proves nothing."""
    errors = [block for block in error_areas(book, book.clip(area)) if not block.overlap(own)]
    return code != _CIRCULAR and code in _codes(book, errors)
