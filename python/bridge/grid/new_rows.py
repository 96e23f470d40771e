"""Rows inserted at the head or foot of a table's data. Calc gives the first the header's look, and totals miss both."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice
from typing import Iterator

from ...model.addresses import LAST_COLUMN, LAST_ROW, Area, cell_at, quote_sheet
from ...model.formulas.patterns import pattern_of
from ...model.formulas.tokens import Token, references, tokenize
from .. import looks
from ..book import Book
from ..charts.ranges import plotted_areas
from ..dependents import Uses
from ..formulas.names import reaches_outside
from ..look_undo import Restyling
from ..survey.formula_runs import runs_in
from ..tables import tables_on
from ..transaction import Transaction
from ..wording import listed, places
from ..writing.rewriting import rewrite, standing_in

_FOOT_ROWS = 6
"""Totals are looked for so far below the new rows."""
_AGGREGATES = re.compile(r"\b(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|COUNTA?|MIN|MAX)\(")


def welcome(tx: Transaction, new: Area, copied: Area | None = None) -> list[str]:
    """Make rows that were just inserted part of the data around them. Gives notes for the model.

    Rows that were `copied` there have their look, and join only the data that they came from.
    """
    book, used = tx.book, tx.book.used(new.sheet)
    band = new.overlap(replace(used, right=min(used.right, max(used.left, new.left) + looks.WIDEST_TABLE)))
    if not (band and used.top < new.top <= new.bottom < min(used.bottom, LAST_ROW)):
        return []
    above, below = band.part(-1, 0, 1, band.width), band.part(band.height, 0, 1, band.width)
    if not looks.stands_out(book, above):
        totals = [replace(below, bottom=min(below.bottom + _FOOT_ROWS, used.bottom))]
    elif looks.stands_out(book, below):
        return []
    else:
        if not copied:
            with Restyling(tx, band):
                looks.copy(book, below, band)
        totals = [table.total for table in tables_on(book, new.sheet) if table.total and table.area.overlap(below)]
    spans = {span for total in totals for span in _summed(book, total, new)}
    spans = {span for span in spans if not copied or span.overlap(copied)}
    return [*_extend(tx, spans, new), *_skipping(book, below, above)]


def _summed(book: Book, foot: Area, new: Area) -> Iterator[Area]:
    """The rows next to the new ones that a formula of the foot sums up in its own column, as wide as the new ones."""
    uses = Uses(book)
    for row, formulas in enumerate(book.cells(foot).getFormulaArray(), foot.top):
        for column, formula in enumerate(formulas, foot.left):
            for area in uses.of(formula, foot.sheet, row) if formula[:1] == "=" and _AGGREGATES.search(formula) else ():
                is_above = (
                    area.sheet == foot.sheet and area.left == area.right == column and area.top < area.bottom < row
                )
                if is_above and (area.bottom + 1 == new.top or area.top - 1 == new.bottom):
                    yield replace(new, top=area.top, bottom=area.bottom)


def _extend(tx: Transaction, spans: set[Area], new: Area) -> list[str]:
    """All formulas and names over the rows of a total go along, or they would disagree with it."""
    book, changed = tx.book, []
    for sheet in [name for name in book.sheet_names() if spans and not book.sheet(name).isProtected()]:
        for found in list(standing_in(book, book.used(sheet), lambda text: ":" in text)):
            area = found.area
            last = pattern_of(found.text, area.top, area.left, calc=True).at(area.bottom + 1, area.left)
            # Among the records, and in a column of like formulas, a range without `$` means something else in each row.
            is_alone = found.whole or (area.height == 1 and not any(map(area.overlap, spans)))
            text = _extended(found.text, found.text if is_alone else last, sheet, spans, new)
            if text != found.text:
                tx.claim(area, overwrite=True)
                rewrite(tx, found._replace(text=text))
                changed.append(area.local if sheet == new.sheet else str(area))
    for owner in (book.document, book.sheet(new.sheet)) if spans and not book.document.isProtected() else ():
        for name in list(owner.NamedRanges):
            text = _extended(name.Content, name.Content, "", spans, new)
            if text != name.Content:
                name.setContent(text)
                changed += [] if reaches_outside(book, text, new.sheet) else [name.Name]
    notes = [f"These now take in the new rows: {listed(changed, 20)}."] if changed else []
    if spans and any(_fits(area, spans, new) for area in plotted_areas(book.document)):
        notes.append("A chart of these records does not; give it its `data` anew.")
    return notes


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
    pairs = [pair for pair in zip(tokens, tokenize(next_one, calc=True)) if pair[0].kind == "reference"]
    ending = [
        token
        for token, later in pairs
        if token == later
        and not token.sheets[1:]
        and _fits(replace(token.area, sheet=token.area.sheet or sheet), spans, new)
    ]
    heights = {token.area.height for token in ending}
    if any(token not in ending and token.area.height in heights for token, _later in pairs):
        return formula

    def longer(token: Token) -> str:
        area = replace(token.area, top=min(token.area.top, new.top), bottom=max(token.area.bottom, new.bottom))
        return (f"${quote_sheet(area.sheet)}." if token.sheets else "") + token.moved(area).local

    return "".join(longer(token) if token in ending else token.text for token in tokens)


def _skipping(book: Book, below: Area, above: Area) -> list[str]:
    """As a running balance does once a row is inserted into it."""
    cells = [
        cell.local
        for cell, formula in zip(below.cells(), book.cells(below).getFormulaArray()[0])
        if formula.startswith("=") and cell_at("", above.top, cell.left) in references(formula, calc=True)
    ]
    note = (
        f"{listed(cells, 5)} refers past the new rows to row {above.top + 1}. For a running balance, fill it in anew."
    )
    return [note] if cells else []


def short_totals(book: Book, new: Area) -> list[str]:
    """After columns were inserted. They may hold more amounts, or something else, such as shares."""
    beside = book.clip(replace(new, left=new.right + 1, right=min(new.right + 1, LAST_COLUMN)))
    short = [
        run.area
        for run in islice(runs_in(book, beside), _FOOT_ROWS)
        for area in references(run.text, calc=True)
        if _AGGREGATES.search(run.text)
        and area.top == area.bottom == run.area.top
        and area.left < area.right == new.left - 1
    ]
    return (
        [f"The totals in {places(short, 5)} end before the new columns. Rewrite them to count those."] if short else []
    )
