"""Totals, and what else covers the same records, when rows or columns are inserted at their edge.

Calc extends a range only by what is inserted inside it. Here an empty row joins wherever that changes no result.
"""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice
from typing import Iterator

from ...model.addresses import LAST_COLUMN, Area, cell_at, quote_sheet
from ...model.formulas.patterns import pattern_of
from ...model.formulas.tokens import Token, references, tokenize
from ..book import Book
from ..charts.ranges import plotted_areas
from ..dependents import Uses
from ..flags import FORMULAS
from ..formulas.names import reaches_outside
from ..looks import stands_out
from ..occupancy import content_areas
from ..survey.formula_runs import runs_in
from ..tables import tables_on
from ..transaction import Transaction
from ..wording import listed, places
from ..writing.rewriting import rewrite, standing_in

_REACH = 500
"""A section's total is looked for so many rows around the new ones."""
_RUNS_TRIED = 6
_AGGREGATE = re.compile(r"\b(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|COUNTA?|MIN|MAX|NPV|IRR)\(")


def extend_totals(tx: Transaction, new: Area, band: Area) -> list[str]:
    """`band` is the part of the new rows that lies among the used cells. Gives notes for the model."""
    book = tx.book
    spans = {replace(new, top=area.top, bottom=area.bottom) for area in _lists_at(book, band)}
    if not spans:
        return _skipping(book, band)
    joined, left = _extend_formulas(tx, spans, new)
    joined += _extend_names(book, spans, new)
    if any(_fits(area, spans, new) for area in plotted_areas(book.document)):
        left.append("a chart")
    notes = [f"These now take in the new rows: {listed(joined, 20)}."] if joined else []
    return (
        notes + [f"These cover the same records, but do not: {listed(left, 10)}."] * bool(left) + _skipping(book, band)
    )


def _lists_at(book: Book, band: Area) -> Iterator[Area]:
    """Whole lists of figures that end or start at the new rows, and that a formula in their column sums up."""
    if is_record(book, band.part(-1, 0, 1, band.width)) and is_record(book, band.part(band.height, 0, 1, band.width)):
        return
    uses, used = Uses(book), book.used(band.sheet)
    near = replace(band, top=max(0, band.top - _REACH), bottom=min(band.bottom + _REACH, used.bottom))
    feet = [table.total for table in tables_on(book, band.sheet) if table.total] if near.bottom < used.bottom else []
    for run in (run for part in (near, *feet) for run in runs_in(book, part) if _AGGREGATE.search(run.text)):
        for area in uses.of(run.text, band.sheet, run.area.top) if run.area.height == 1 else ():
            is_own = (
                area.sheet == band.sheet and area.left == area.right == run.area.left and not area.overlap(run.area)
            )
            if is_own and (area.bottom + 1 == band.top or area.top - 1 == band.bottom):
                # The last three months of a longer list are no list of their own.
                beyond = area.top - 1 if area.top < band.top else area.bottom + 1
                if area.top == 0 or "NPV(" in run.text or not is_record(book, cell_at(band.sheet, beyond, area.left)):
                    yield area


def is_record(book: Book, row: Area) -> bool:
    """Whether cells have a figure, and are no heading or total."""
    cells = book.cells(row)
    formulas = enumerate(cells.getFormulaArray()[0], row.left)
    if not any(type(value) is float for value in cells.getDataArray()[0]) or stands_out(book, row):
        return False
    return not any(
        area.left == area.right == column and not area.sheet
        for column, formula in formulas
        for area in (references(formula, calc=True) if _AGGREGATE.search(formula) else ())
    )


def _extend_formulas(tx: Transaction, spans: set[Area], new: Area) -> tuple[list[str], list[str]]:
    """The places of those that now take in the new rows, and of those that would give another result by that."""
    book, joined, left = tx.book, [], []
    for sheet in [name for name in book.sheet_names() if not book.sheet(name).isProtected()]:
        for found in list(standing_in(book, book.used(sheet), lambda text: ":" in text)):
            area = found.area
            last = pattern_of(found.text, area.top, area.left, calc=True).at(area.bottom + 1, area.left)
            # Among the records, and in a column of like formulas, a range without `$` means something else in each row.
            is_alone = found.whole or (area.height == 1 and not any(map(area.overlap, spans)))
            text = _extended(found.text, found.text if is_alone else last, sheet, spans, new)
            if text == found.text:
                continue
            place = area.local if sheet == new.sheet else str(area)
            if found.whole and area.size > 1:  # It would keep its size.
                left.append(place)
                continue
            book.catch_up()
            before = tx.claim(area, overwrite=True).getDataArray()
            rewrite(tx, found._replace(text=text))
            if book.cells(area).getDataArray() == before:
                joined.append(place)
            else:
                rewrite(tx, found)
                left.append(place)
    return joined, left


def _extend_names(book: Book, spans: set[Area], new: Area) -> list[str]:
    def results() -> list[object]:
        book.catch_up()
        used = map(book.used_on, book.document.Sheets)
        return [book.cells(block).getDataArray() for area in used for block in content_areas(book, area, FORMULAS)]

    owners = () if book.document.isProtected() else (book.document, book.sheet(new.sheet))
    names = [(name, name.Content) for owner in owners for name in owner.NamedRanges]
    longer = [(name, old, text) for name, old in names if (text := _extended(old, old, "", spans, new)) != old]
    before = results() if longer else []
    for name, _old, text in longer:
        name.setContent(text)
    if longer and results() != before:
        for name, old, _text in longer:
            name.setContent(old)
        return []
    return [name.Name for name, _old, text in longer if not reaches_outside(book, text, new.sheet)]


def _fits(area: Area, spans: set[Area], new: Area) -> bool:
    """Whether it has just the rows of a span, perhaps with the header."""
    return any(
        area.bottom == span.bottom and area.top in (span.top, span.top - (span.top < new.top))
        for span in spans
        if area.sheet == span.sheet and span.left <= area.left and area.right <= span.right
    )


def _extended(formula: str, next_one: str, sheet: str, spans: set[Area], new: Area) -> str:
    """`next_one` is the formula as it reads further down. Ranges of one height go together, or not at all."""
    tokens = tokenize(formula, calc=True)
    pairs = zip(tokens, tokenize(next_one, calc=True))
    ranges = [(token, later) for token, later in pairs if token.kind == "reference" and ":" in token.local]
    fixed = [token for token, later in ranges if token == later and not token.sheets[1:]]
    ending = [token for token in fixed if _fits(replace(token.area, sheet=token.area.sheet or sheet), spans, new)]
    heights = {token.area.height for token in ending}
    if any(token not in ending and token.area.height in heights for token, _later in ranges):
        return formula

    def longer(token: Token) -> str:
        area = replace(token.area, top=min(token.area.top, new.top), bottom=max(token.area.bottom, new.bottom))
        return (f"${quote_sheet(area.sheet)}." if token.sheets else "") + token.moved(area).local

    return "".join(longer(token) if token in ending else token.text for token in tokens)


def _skipping(book: Book, band: Area) -> list[str]:
    """Formulas that refer past the new rows, as a running balance does once a row is inserted into it."""
    below = band.part(band.height, 0, 1, band.width)
    cells = [
        cell.local
        for cell, formula in zip(below.cells(), book.cells(below).getFormulaArray()[0])
        if formula.startswith("=") and not _AGGREGATE.search(formula)
        if cell_at("", band.top - 1, cell.left) in references(formula, calc=True)
    ]
    note = f"{listed(cells, 5)} refers past the new rows to row {band.top}. For a running balance, fill it in anew."
    return [note] if cells else []


def short_totals(book: Book, new: Area) -> list[str]:
    """After columns were inserted. They may hold more amounts, or something else, such as shares."""
    beside = book.clip(replace(new, left=min(new.right + 1, LAST_COLUMN), right=min(new.right + 1, LAST_COLUMN)))
    short = [
        run.area
        for run in islice(runs_in(book, beside), _RUNS_TRIED)
        for area in (references(run.text, calc=True) if _AGGREGATE.search(run.text) else ())
        if area.top == area.bottom == run.area.top and area.left < area.right == new.left - 1
    ]
    note = f"The totals in {places(short, 5)} end before the new columns. Rewrite them to count those."
    return [note] if short else []
