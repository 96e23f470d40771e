"""Numbers, dates and text into an empty block."""

from __future__ import annotations

import math
import re
from datetime import date, time
from functools import lru_cache, partial
from typing import Any

from ...model.addresses import Area, cell_at
from ...model.errors import Refusal
from ...model.values import Formula, Value
from ..dates import Calendar
from ..look_undo import fit_rows
from ..transaction import Transaction
from .blocks import around, commented, cut, set_commented

_LONGEST_TEXT = 32_767  # Saving as .xlsx cuts the rest off in silence.
_AS_IT_IS = {float, str}
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def set_constants(tx: Transaction, area: Area, data: list[list[float | str]]) -> None:
    """`data` are `stored` columns."""
    book = tx.book
    text = "".join([value for column in data for value in column if type(value) is str])
    if not text.isascii() and _HALF_CHARACTER.search(text):
        raise Refusal("A text holds half of a character, a lone surrogate such as \\ud83d. Send whole characters.")
    notes = commented(book, area)
    for block in around(area, notes):
        part = cut(data, area, block)
        if any(value != "" for column in part for value in column):
            book.cells(block).setDataArray(tuple(zip(*part)))
    for row, column in sorted(notes):
        value = data[column - area.left][row - area.top]
        if value != "":
            cell = cell_at(area.sheet, row, column)
            set_commented(tx, cell, "setString" if isinstance(value, str) else "setValue", value)
    if "\n" in text or book.cells(area).getPropertyState("IsTextWrapped").value != "DEFAULT_VALUE":
        tx.on_redo(partial(fit_rows, book, area))  # The bulk setter's redo does not.
        if notes:  # Nor do the setters of single cells.
            fit_rows(book, area)


def check_lengths(top: Area, column: list[Value]) -> None:
    overlong = [value for value in column if type(value) is str and len(value) > _LONGEST_TEXT]
    if overlong:
        raise Refusal(
            f"The text for {top.part(column.index(overlong[0]), 0)} has {len(overlong[0]):,} characters, and a saved "
            f"cell may keep only {_LONGEST_TEXT:,}. Spread it over several cells."
        )


def stored(calendar: Calendar, column: list[Any]) -> list[float | str]:
    """As Calc keeps the values. The places of formulas stay empty."""

    def one(value: Value) -> float | str:
        if isinstance(value, (date, time)):
            return calendar.serial(value)
        if isinstance(value, (int, float)):
            return float(value)
        return value if isinstance(value, str) else ""

    kinds = set(map(type, column))
    if float in kinds and not all(map(math.isfinite, [value for value in column if type(value) is float])):
        raise Refusal("A cell cannot hold an infinite or undefined number. Leave it blank.")
    if kinds <= _AS_IT_IS:
        return column
    convert = one if Formula in kinds else lru_cache(maxsize=None)(one)  # Days repeat; formulas are slow to hash.
    return [value if type(value) in _AS_IT_IS else convert(value) for value in column]
