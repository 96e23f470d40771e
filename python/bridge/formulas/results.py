"""What only calculation tells of a formula: the size of its result, and whether Calc could make sense of it."""

from __future__ import annotations

from functools import partial
from typing import Iterable, Iterator

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..book import Book
from ..occupancy import error_areas
from ..undo import unrecorded
from .translation import Translation

_ROW_WEIGHT = LAST_COLUMN + 2
_CIRCULAR = 522
FAULTS = {
    **dict.fromkeys((508, 509, 510, 511, 520), "gives a function too few or too many arguments"),
    512: "is too long for Calc; put parts of it into other cells",
    _CIRCULAR: "refers to its own cell, directly or through others",
}
BLOCKS_TRIED = 50
_COUNTING = frozenset(("COUNTA", "COUNTBLANK", "SUBTOTAL", "AGGREGATE"))


def make_columns(book: Book, translation: Translation, across: int = 0) -> None:
    """In columns that were never used, 7.4 counts the cells of the last used one. `across` is how far it is filled."""
    for area in translation.areas if translation.functions & _COUNTING else ():
        column = min(area.left + across, LAST_COLUMN)
        if column > book.used(area.sheet).right:
            cell = book.sheet(area.sheet).getCellByPosition(column, LAST_ROW)
            unrecorded(book.document, partial(cell.setFormula, ""))


def size_formula(text: str) -> str:
    """An array formula for one cell, which `size_of` reads."""
    return f"=ROWS({text[1:]})*{_ROW_WEIGHT}+COLUMNS({text[1:]})"


def size_of(cells: Uno) -> tuple[int, int]:
    """Height and width. ROWS fails on a single value or an error."""
    size = cells.getDataArray()[0][0]
    height, width = divmod(int(size), _ROW_WEIGHT) if isinstance(size, float) else (1, 1)
    return max(height, 1), max(width, 1)


def faults(book: Book, cells: Iterable[Area]) -> Iterator[tuple[Area, int]]:
    """Those of the cells whose error is not one of their data."""
    for cell in cells:
        code = book.cell(cell).getError()
        if code in FAULTS:
            yield cell, code


def ends(blocks: Iterable[Area]) -> list[Area]:
    corners = ((block.part(0, 0), block.part(block.height - 1, block.width - 1)) for block in blocks)
    return list(dict.fromkeys(cell for pair in corners for cell in pair))


def is_handed_on(book: Book, code: int, translation: Translation, own: Area) -> bool:
    """Whether a cell outside `own` that the formula uses has the same error. In a circle that proves nothing."""
    errors = [block for area in translation.areas for block in error_areas(book, book.clip(area))]
    others = ends(block for block in errors[:BLOCKS_TRIED] if not own.contains(block))
    return code != _CIRCULAR and any(found == code for _, found in faults(book, others))
