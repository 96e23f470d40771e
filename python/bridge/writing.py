"""Typed values into cells, so that one undo restores all of them."""

from __future__ import annotations

from datetime import date, datetime, time
from itertools import groupby
from typing import Sequence

from ..model.addresses import Area
from ..model.values import Error, Formula, Value
from .dates import Calendar
from .formulas import to_calc
from .number_formats import format_key
from .reading import CONTENT
from .transaction import Transaction

_TEXT = 256  # NumberFormat
_FORMATS = {date: "YYYY-MM-DD", datetime: "YYYY-MM-DD HH:MM", time: "HH:MM", bool: "BOOLEAN"}


def put(tx: Transaction, area: Area, rows: Sequence[Sequence[Value]]) -> None:
    """Write `rows` over an area of the same shape, which the caller has claimed. Text stays text."""
    book, cells = tx.book, tx.book.cells(area)
    calendar = Calendar(book.document)

    def constant(value: Value) -> float | str:
        if value is None or isinstance(value, (Formula, Error)):
            return ""
        if isinstance(value, (date, time)):
            return calendar.serial(value)
        return value if isinstance(value, str) else float(value)

    # Undo of `setDataArray` does not empty the cells that were empty, but undo of an array formula does.
    cells.setArrayFormula("=0")
    cells.clearContents(CONTENT)
    cells.setDataArray(tuple(tuple(map(constant, row)) for row in rows))
    # `setDataArray` gives number-like text the format `@`, which its redo forgets.
    for alike in cells.getUniqueCellFormatRanges():
        if book.document.NumberFormats.getByKey(alike.NumberFormat).Type == _TEXT:
            alike.NumberFormat = alike.NumberFormat
    for left, column in enumerate(zip(*rows)):
        top = 0
        for kind, stretch in groupby(column, type):
            values = list(stretch)
            block = area.part(top, left, len(values))
            if kind in _FORMATS and book.cells(block).NumberFormat == 0:
                book.cells(block).NumberFormat = format_key(book, _FORMATS[kind])
            for offset, formula in enumerate(values if kind is Formula else ()):
                cell = block.part(offset, 0)
                text = to_calc(tx, formula.text, cell)
                book.cells(cell).getCellByPosition(0, 0).setFormula(text)
            top += len(values)
