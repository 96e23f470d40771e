"""Rows inserted at the head or foot of a table's data. Calc gives the first the header's look, and totals miss both."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import LAST_ROW, Area, quote_sheet
from ...model.formulas.tokens import Token, tokenize
from .. import headings, looks
from ..book import Book
from ..dependents import all_runs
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
    spans: set[tuple[int, int]] = set()
    for left, formula in enumerate(cells.getFormulaArray()[0]):
        if not (formula.startswith("=") and headings.sums_above(formula, row.top, row.left + left)):
            continue
        tokens = tokenize(formula, calc=True)
        ending = [token for token in _ranges(tokens) if not token.sheets and _ends_at(token.area, new)]
        if ending:
            cells.getCellByPosition(left, 0).setFormula(_extended(tokens, ending, new))
            changed.append(row.part(0, left).local)
            spans.update((token.area.top, token.area.bottom) for token in ending)
    changed += _extend_others(book, spans, new) if spans else []
    return [f"The totals in {', '.join(changed):.300} now take in the new rows."] if changed else []


def _extend_others(book: Book, spans: set[tuple[int, int]], new: Area) -> list[str]:
    """Formulas on other sheets all of whose ranges have the rows of such a total would else disagree with it."""
    changed = []
    for run in [run for run in all_runs(book) if run.area.sheet != new.sheet and run.text.startswith("=")]:
        tokens = tokenize(run.text, calc=True)
        ranges, last = _ranges(tokens), _ranges(tokenize(run.at(run.area.bottom, run.area.left), calc=True))
        fits = (token.sheets == (new.sheet,) and (token.area.top, token.area.bottom) in spans for token in ranges)
        if ranges and ranges == last and all(fits) and not book.sheet(run.area.sheet).isProtected():
            for cell in run.area.cells():
                text = _extended(tokenize(run.at(cell.top, cell.left), calc=True), ranges, new)
                book.cell(cell).setFormula(text)
            changed.append(str(run.area))
    return changed


def _ranges(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind == "reference" and token.area.height > 1]


def _ends_at(area: Area, new: Area) -> bool:
    return area.bottom + 1 == new.top or area.top - 1 == new.bottom


def _extended(tokens: list[Token], ranges: list[Token], new: Area) -> str:
    def longer(token: Token) -> str:
        area = replace(token.area, top=min(token.area.top, new.top), bottom=max(token.area.bottom, new.bottom))
        sheet = f"${quote_sheet(area.sheet)}." if token.sheets else ""
        return sheet + token.moved(area).local

    return "".join(longer(token) if token in ranges else token.text for token in tokens)
