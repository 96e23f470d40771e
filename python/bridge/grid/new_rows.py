"""Rows inserted at the head or foot of a table's data. Calc gives the first the header's look, and totals miss both."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import LAST_ROW, Area
from .. import looks
from ..look_undo import Restyling
from ..transaction import Transaction
from .totals import extend_totals, is_record


def welcome(tx: Transaction, new: Area, source: Area | None = None) -> list[str]:
    """Make empty rows that were just inserted part of the data around them. Gives notes for the model.

    Rows that are to be filled from a `source` will have its look, and join only if it is a record.
    """
    book, used = tx.book, tx.book.used(new.sheet)
    band = new.overlap(replace(used, right=min(used.right, max(used.left, new.left) + looks.WIDEST_TABLE)))
    if not (band and used.top < new.top <= new.bottom < min(used.bottom, LAST_ROW)):
        return []
    if source:
        rows = book.clip(source)
        are_records = all(is_record(book, replace(rows, top=row, bottom=row)) for row in (rows.top, rows.bottom))
        return extend_totals(tx, new, band) if are_records else []
    above, below = band.part(-1, 0, 1, band.width), band.part(band.height, 0, 1, band.width)
    if looks.stands_out(book, above) and not looks.stands_out(book, below):
        with Restyling(tx, band):
            looks.copy(book, below, band)
    return extend_totals(tx, new, band)
