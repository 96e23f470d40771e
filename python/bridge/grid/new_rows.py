"""Rows inserted at the head or foot of a table's data. Calc gives the first the header's look, and totals miss both."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import LAST_ROW, Area
from ...model.formulas.tokens import tokenize
from .. import headings, looks
from ..book import Book
from ..look_undo import Restyling
from ..tables import tables_on
from ..transaction import Transaction


def welcome(tx: Transaction, new: Area) -> list[str]:
    """Make rows that were just inserted part of the data around them. Gives notes on the formulas that it changed."""
    book, used = tx.book, tx.book.used(new.sheet)
    if not used.top < new.top <= new.bottom < min(used.bottom, LAST_ROW):
        return []
    band = replace(new, left=used.left, right=min(used.right, used.left + looks.WIDEST_TABLE))
    above, below = band.part(-1, 0, 1, band.width), band.part(band.height, 0, 1, band.width)
    if not looks.stands_out(book, above):
        return _extend_totals(book, below, new)
    if looks.stands_out(book, below):
        return []
    with Restyling(tx, band):
        looks.copy(book, below, band)
    totals = [table.total for table in tables_on(book, new.sheet) if table.total and table.area.overlap(below)]
    return [note for total in totals for row in total.slices(1) for note in _extend_totals(book, row, new)]


def _extend_totals(book: Book, row: Area, new: Area) -> list[str]:
    cells, changed = book.cells(row), []
    for left, formula in enumerate(cells.getFormulaArray()[0]):
        if not (formula.startswith("=") and headings.sums_above(formula, row.top, row.left + left)):
            continue
        parts = []
        for token in tokenize(formula, calc=True):
            area = token.area if token.kind == "reference" and not token.sheets else None
            if area and area.height > 1 and (area.bottom + 1 == new.top or area.top - 1 == new.bottom):
                token = token.moved(replace(area, top=min(area.top, new.top), bottom=max(area.bottom, new.bottom)))
            parts.append(token.text)
        if "".join(parts) != formula:
            cells.getCellByPosition(left, 0).setFormula("".join(parts))
            changed.append(row.part(0, left).local)
    return [f"The totals in {', '.join(changed)} now take in the new rows."] if changed else []
