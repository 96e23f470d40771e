"""Formulas evaluated without leaving a trace.

They stand for a moment in the last rows of a sheet, to the right of its data. A sheet of their own would do harm: its
removal recalculates the whole workbook, and with that go the stored results of functions that this Calc lacks.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Callable, Sequence, TypeVar

from ..interop import Uno, open_inert, properties, service, set_modified
from ..model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..model.errors import Refusal
from ..model.values import Error, Value
from . import guards
from .book import Book
from .flags import CONTENT
from .formulas import Translation
from .formulas.indirect import syntax_switch
from .formulas.results import make_columns, size_formula, size_of
from .reading import read_values
from .undo import unrecorded
from .writing.formats import restore, survey

T = TypeVar("T")

_COLUMNS = 20
_GAP = 30  # Formulas often cover some empty columns, as A:Z does.
_CIRCULAR = Error("Err:522")


@dataclass(frozen=True)
class Result:
    """`rows` are the top-left part of a result of `height` by `width`."""

    rows: list[list[Value]]
    height: int
    width: int


def evaluate(book: Book, formulas: Sequence[Translation], rows: int) -> list[Result]:
    """The formulas were translated as `detached`. Of each result, at most `rows` rows are given."""
    spot = find_spot(book, formulas, rows)
    results = evaluate_at(book, formulas, spot) if spot else []
    # A circle may have come about only because a formula of the workbook covers the spot.
    if results and not any(_CIRCULAR in row for result in results for row in result.rows):
        return results
    copy = _copy(book.document)
    try:
        copy.RecordChanges = False
        name = max(copy.Sheets.ElementNames, key=len) + "_"
        copy.Sheets.insertNewByName(name, copy.Sheets.Count)
        return evaluate_at(Book(copy), formulas, Area(name, 0, 0, rows - 1, _COLUMNS - 1))
    finally:
        copy.close(True)


def find_spot(book: Book, formulas: Sequence[Translation], rows: int) -> Area | None:
    """Free cells in the workbook itself. There are none where changes are tracked or every sheet is protected."""
    used = [area for formula in formulas for area in formula.areas if area.bottom > LAST_ROW - rows]
    for sheet in () if book.document.RecordChanges else book.sheet_names():
        right = _GAP + max(area.right for area in [book.used(sheet), *used] if area.sheet == sheet)
        if book.sheet(sheet).isProtected() or right + _COLUMNS > LAST_COLUMN:
            continue
        spot = Area(sheet, LAST_ROW - rows + 1, right + 1, LAST_ROW, right + _COLUMNS)
        if not guards.merges(book, spot):
            return spot
    return None


def evaluate_at(book: Book, formulas: Sequence[Translation], spot: Area) -> list[Result]:
    document = book.document
    back: list[Callable[[], object]] = [partial(set_modified, document, document.isModified())]
    try:
        for target, name, value in (
            (book, "editing", True),  # The window must not paint or take input meanwhile.
            (document, "IsChangeReadOnlyEnabled", True),
            (document, "IsAdjustHeightEnabled", False),
        ):
            back.append(partial(setattr, target, name, getattr(target, name)))
            setattr(target, name, value)
        switch = syntax_switch(document) if any("INDIRECT" in formula.functions for formula in formulas) else None
        if switch:
            back.append(switch.back)
            switch.again()
        return [_evaluate(book, formula, spot) for formula in formulas]
    finally:
        for undo in reversed(back):
            undo()


def _evaluate(book: Book, formula: Translation, spot: Area) -> Result:
    def enter(area: Area, text: str, read: Callable[[], T]) -> T:
        cells, formats = book.cells(area), survey(book, area)
        try:
            unrecorded(book.document, partial(cells.setPropertyValue, "NumberFormat", 0))
            # Without automatic calculation, only an array formula is calculated when it is read.
            if formula.array or not book.document.isAutomaticCalculationEnabled():
                unrecorded(book.document, partial(cells.setArrayFormula, text))
            else:
                unrecorded(book.document, partial(cells.setFormulaArray, ((text,),)))
            return read()
        finally:
            unrecorded(book.document, partial(cells.clearContents, CONTENT))
            restore(book, formats)

    make_columns(book, formula)
    first, height, width = spot.part(0, 0), 1, 1
    if formula.spills:
        height, width = enter(first, size_formula(formula.text), lambda: size_of(book.cells(first)))
    shown = spot.part(0, 0, min(height, spot.height), min(width, spot.width))
    return Result(enter(shown, formula.text, lambda: read_values(book, shown)), height, width)


def _copy(document: Uno) -> Uno:
    """In memory only, since the workbook may be an encrypted one."""
    stream = service("com.sun.star.comp.MemoryStream")
    document.storeToURL("private:stream", properties(FilterName="calc8", OutputStream=stream.OutputStream))
    stream.seek(0)
    copy = open_inert("private:stream", FilterName="calc8", InputStream=stream.InputStream, Hidden=True)
    if copy is None:
        raise Refusal("Nothing can be calculated in this workbook without changing it. Use run_code on its cells.")
    return copy
