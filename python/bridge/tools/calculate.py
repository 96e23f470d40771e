"""`calculate`: formulas evaluated aside from the workbook's cells."""

from __future__ import annotations

from ...model import limits
from ...model.addresses import Area
from ...model.errors import OutOfScope, Refusal
from ...model.grid_text import cell_text
from ...model.tools.calculate import Calculate
from ...model.values import Error, Value
from ..book import Book
from ..evaluation import Result, evaluate
from ..formulas import Translation, translate
from ..formulas.results import FAULTS
from ..formulas.settings import differences

_ROWS = 200
_ECHOED = 60


def look(book: Book, call: Calculate) -> str:
    """One formula that is refused does not spoil the others."""
    home = Area(book.sheet_name(""), 0, 0, 0, 0)
    translated = [_translate(book, formula, home) for formula in call.formulas]
    good = [found for found in translated if isinstance(found, Translation)]
    if not good:
        raise Refusal(" ".join(dict.fromkeys(map(str, translated))))
    results = iter(evaluate(book, good, _ROWS))
    room = limits.READ_CHARACTERS // len(call.formulas)
    lines = [
        f"{_shortened(formula, _ECHOED)} → "
        + (f"refused: {found}" if isinstance(found, Refusal) else _text(next(results), room))
        for formula, found in zip(call.formulas, translated)
    ]
    if not book.document.isAutomaticCalculationEnabled():
        lines.append("Automatic calculation is off, so the workbook's own formulas may hold old results.")
    return "\n".join([*lines, *differences(book.document, call.formulas)])


def _translate(book: Book, formula: str, home: Area) -> Translation | Refusal:
    try:
        return translate(book, formula, home, detached=True)
    except OutOfScope:
        raise
    except Refusal as refusal:
        return refusal


def _text(result: Result, room: int) -> str:
    if result.height * result.width == 1:
        return _shortened(_value(result.rows[0][0]), room)
    lines: list[str] = []
    for row in result.rows:
        lines.append(_shortened("|".join(map(cell_text, row)), room))
        room -= len(lines[-1]) + 1
        if room <= 0:
            break
    shown = (len(lines), len(result.rows[0]))
    cut = (
        ""
        if shown == (result.height, result.width)
        else " (the first {:,} by {:,}; use INDEX for others)".format(*shown)
    )
    return "\n".join([f"{result.height:,} rows by {result.width:,} columns{cut}:", *lines])


def _value(value: Value) -> str:
    if isinstance(value, Error) and value.name[4:].isdigit() and int(value.name[4:]) in FAULTS:
        return f"{value.name}: it, or a formula that it uses, {FAULTS[int(value.name[4:])]}"
    return cell_text(value) or '""'


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
