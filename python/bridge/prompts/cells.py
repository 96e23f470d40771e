"""Finding prompt cells, and learning what each one asks.

Calc does not tell a function which cell calls it, and cannot be asked to calculate only one cell. So a cell's formula
is entered again, outside the undo history, and the calls that follow are that cell's.
"""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass
from typing import Iterator

from ...interop import Uno, set_modified
from ...model.addresses import Area, cell_at
from ..flags import FORMULAS
from ..undo import unrecorded
from .answers import STORED, known_answers
from .function import Call, overheard

_CALL = "ORG.CALCAGENT.PROMPT.PROMPT("


@dataclass(frozen=True)
class PromptCell:
    """`calls` is None for one that could not be calculated again."""

    area: Area
    formula: str
    calls: list[Call] | None


def is_prompt(formula: str) -> bool:
    return _CALL in formula.upper()


def find_cells(document: Uno) -> Iterator[Area]:
    """On all sheets, column by column."""
    for sheet in document.Sheets:
        for block in sheet.queryContentCells(FORMULAS):
            corner = block.RangeAddress
            for column, formulas in enumerate(zip(*block.getFormulaArray()), corner.StartColumn):
                rows = [row for row, formula in enumerate(formulas, corner.StartRow) if is_prompt(formula)]
                yield from (cell_at(sheet.Name, row, column) for row in rows)


@contextmanager
def unnoticed(document: Uno) -> Iterator[None]:
    """Nothing is painted meanwhile, and the workbook does not count as changed by it."""
    modified = document.isModified()
    document.lockControllers()
    try:
        yield
    finally:
        document.unlockControllers()
        set_modified(document, modified)


def calculate(document: Uno, area: Area) -> PromptCell:
    sheet = document.Sheets.getByName(area.sheet)
    cell = sheet.getCellByPosition(area.left, area.top)
    formula = cell.getFormula()
    is_array = formula.startswith("{")
    if not is_prompt(formula) or not document.isAutomaticCalculationEnabled() or (is_array and sheet.isProtected()):
        return PromptCell(area, formula, None)
    cell.getValue()  # Calculates the cells that it rests on, whose calls are not its own.
    with overheard() as calls:
        if is_array:
            array = sheet.createCursorByRange(cell)
            array.collapseToCurrentArray()
            unrecorded(document, lambda: array.setArrayFormula(formula[1:-1]))
        else:
            unrecorded(document, lambda: cell.setFormula(formula))
        cell.getValue()
    # A volatile cell that it rests on is calculated yet again, and its calls come first.
    return PromptCell(area, formula, calls if is_array else calls[-formula.upper().count(_CALL) :])


def drop_unused_answers(document: Uno) -> None:
    """Before a save. While it is unknown what some cell asks, every answer stays."""
    if STORED.is_newer(document):
        return
    known = known_answers(document)
    with unnoticed(document):
        cells = [calculate(document, area) for area in find_cells(document)]
        used = {call.key for cell in cells for call in cell.calls or ()}
        is_sure = all(cell.calls is not None for cell in cells)
        STORED.write(document, {key: answer for key, answer in known.items() if key in used or not is_sure})
