"""`write`: values, formulas, fills and clearing."""

from __future__ import annotations

from dataclasses import replace

from ...model import limits
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.formulas.patterns import pattern_of
from ...model.formulas.tokens import tokenize
from ...model.tools.write import Write
from ...model.transcript import Change
from ...model.values import Error, Formula, Value, parse, parse_rows
from .. import guards
from ..book import Book
from ..flags import FORMULAS
from ..formulas import to_excel, translate
from ..occupancy import content_areas, error_areas, filled_areas
from ..previews import content_change, removal, shown_part
from ..reading import read_entries, read_values
from ..receipts import Receipt
from ..recording import clear
from ..transaction import Transaction
from ..wording import listed
from ..writing import fill, put
from ..writing.remarks import remarks
from ..writing.units import cells_with_units, unit_notes


def apply(tx: Transaction, call: Write) -> Receipt:
    book = tx.book
    area = book.area(call.range)
    if not (call.values or call.formula):
        for block in _to_clear(book, area):
            clear(tx.claim(block, overwrite=call.overwrite))
        return Receipt(f"Cleared {area}.")
    formula = _formula(call)
    area, rows = (area, None) if formula else _rows(book, call, area)
    former = _array_from(book, area) if call.overwrite and not _is_written_back(book, area, rows) else None
    if former:
        clear(tx.claim(former, overwrite=True))
    tx.claim(area, overwrite=call.overwrite, rows=rows or _filled(area))
    with_units = cells_with_units(book, area)
    spills = put(tx, area, rows) if rows else fill(tx, area, formula, array=_is_one_array(book, area, formula))
    notes = [f"The array formula in {former.local} is gone."] if former else []
    notes += unit_notes(book, with_units)
    if spills:
        places = listed([spill.local for spill in spills], 5)
        notes.append(f"The result is an array formula in {places}. It keeps that size when its data changes.")
        bottom, right = max(spill.bottom for spill in spills), max(spill.right for spill in spills)
        area = replace(area, bottom=max(bottom, area.bottom), right=max(right, area.right))
    elif book.cells(area.part(0, 0)).getArrayFormula():
        notes.append("Stored as an array formula, which gives Excel's result.")
    return Receipt(
        " ".join([f"Wrote {area}.", *notes, *remarks(book, area, rows or [[Formula(formula)]])]), book.cells(area)
    )


def preview(book: Book, call: Write) -> Change:
    area = book.area(call.range)
    if not (call.values or call.formula):
        blocks = _to_clear(book, area)
        for block in blocks:
            guards.check_content(book, block, overwrite=call.overwrite)
        return removal(book, call.label(), blocks)
    formula = _formula(call)
    if formula:
        pattern, shown = pattern_of(formula, area.top, area.left), shown_part(area)
        columns = range(shown.left, shown.right + 1)
        rows: list[list[Value]] = [
            [Formula(pattern.at(row, column)) for column in columns] for row in range(shown.top, shown.bottom + 1)
        ]
    else:
        area, rows = _rows(book, call, area)
    _check_formulas(book, shown_part(area), rows)
    former = _array_from(book, area) if call.overwrite else None
    if former:
        area = replace(area, bottom=max(area.bottom, former.bottom), right=max(area.right, former.right))
        rows = [*rows, *[[]] * (min(area.height, limits.CHANGES_SHOWN) - len(rows))]
    return content_change(book, call.label(), area, rows, overwrite=call.overwrite)


def _check_formulas(book: Book, area: Area, rows: list[list[Value]]) -> None:
    """So that nobody is asked to approve what is bound to be refused."""
    for top, (old, new) in enumerate(zip(read_entries(book, area), rows)):
        for left, (entry, value) in enumerate(zip(old, new)):
            if isinstance(value, Formula) and value != entry:
                translate(book, value.text, area.part(top, left))


def _formula(call: Write) -> str:
    """Empty if the call gives values, or a constant to fill with."""
    text = (call.formula or "").strip()
    if isinstance(parse(text), Formula):
        return text
    kinds = {token.kind for token in tokenize(text)}
    lacks_sign = not text.startswith("'") and ("function" in kinds or {"reference", "operator"} <= kinds)
    return f"={text}" if lacks_sign else ""


def _rows(book: Book, call: Write, area: Area) -> tuple[Area, list[list[Value]]]:
    if not call.values:
        guards.check_size(area, area.size)
        return area, [[parse(call.formula)] * area.width] * area.height
    height, width = len(call.values), max(map(len, call.values))
    # Whole columns and rows say where the values start, and not how many there are.
    fits = (area.whole_columns or height == area.height) and (area.whole_rows or width == area.width)
    if area.size > 1 and not fits:
        raise Refusal(
            f"The values are {height} by {width} (rows by columns), but {area} is {area.height} by {area.width}. "
            "Make them agree, or give only the top-left cell."
        )
    area = area.part(0, 0, height, width)
    guards.check_size(area, area.size)
    rows = parse_rows(call.values)
    for row in rows:
        row += [None] * (width - len(row))
    _keep_errors(book, area, rows)
    _keep_arrays(book, area, rows)
    return area, rows


def _keep_errors(book: Book, area: Area, rows: list[list[Value]]) -> None:
    """The name of an error, written back to the cell that shows it, is not meant as text."""
    for block in error_areas(book, area):
        for top, (shown, entries) in enumerate(zip(read_values(book, block), read_entries(book, block)), block.top):
            row = rows[top - area.top]
            for left, (error, entry) in enumerate(zip(shown, entries), block.left - area.left):
                if isinstance(error, Error) and row[left] == error.name:
                    row[left] = entry


def _keep_arrays(book: Book, area: Area, rows: list[list[Value]]) -> None:
    """`read` shows an array formula in braces, and `put` knows an unchanged one without them."""
    for block in content_areas(book, area, FORMULAS):
        for top, texts in enumerate(book.cells(block).getFormulaArray(), block.top):
            row = rows[top - area.top]
            for left, text in enumerate(texts, block.left - area.left):
                if text[0] == "{" and row[left] == Formula(shown := to_excel(book, text, area.sheet)):
                    row[left] = Formula(shown[1:-1])


def _filled(area: Area) -> list[list[Value]]:
    guards.check_size(area, area.size)
    return [[Formula("=")] * area.width] * area.height


def _to_clear(book: Book, area: Area) -> list[Area]:
    clipped = book.clip(area)
    return [clipped] if clipped.size <= limits.TRANSACTION_CELLS else filled_areas(book, clipped)


def _is_one_array(book: Book, area: Area, formula: str) -> bool:
    """Braces over several cells are Ctrl+Shift+Enter, unless the result is one value that is meant to be filled."""
    return formula.startswith("{") and area.size > 1 and translate(book, formula, area.part(0, 0)).spills


def _is_written_back(book: Book, area: Area, rows: list[list[Value]] | None) -> bool:
    return bool(rows and isinstance(rows[0][0], Formula) and read_entries(book, area.part(0, 0))[0][0] == rows[0][0])


def _array_from(book: Book, area: Area) -> Area | None:
    """An array that starts where `area` does and reaches out of it. As in Excel, its first cell stands for it."""
    if not book.cells(area.part(0, 0)).getFormulaArray()[0][0].startswith("{"):
        return None
    array = book.array_at(area.part(0, 0))
    return array if (array.top, array.left) == (area.top, area.left) and not area.contains(array) else None
