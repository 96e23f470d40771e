"""Replace, clean and split: new values for the cells that hold text. Formulas are never touched."""

from __future__ import annotations

import csv
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Dict, Sequence

from ...model.addresses import Area, cell_at, letters
from ...model.errors import Refusal
from ...model.moments import read_dates
from ...model.numbers import names_code, read_numbers
from ...model.tidying import TEXT_FIXES, currencies_of, number_code, unit_of
from ...model.tools.table import Table as Call
from ...model.values import Formula, Value, is_same, parse, show
from ..book import Book
from ..occupancy import formula_blocks
from ..reading import read_entries, read_values
from ..tables import Table

Column = Dict[int, Value]
"""By sheet row."""

_DELIMITERS = ("\t", ";", "|", ",", "\n", " - ", "/", " ")
_MOST_PARTS = 100


@dataclass
class Rewrite:
    """New values, and the old ones, by row and column. Texts that became numbers have `formats`, for their unit."""

    cells: dict[tuple[int, int], Value] = field(default_factory=dict)
    before: dict[tuple[int, int], Value] = field(default_factory=dict)
    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def set(self, row: int, column: int, old: Value, new: Value) -> None:
        new = None if new == "" else new
        if not is_same(old, new):
            self.before[row, column], self.cells[row, column] = old, new


def _constants(book: Book, area: Area, column: int) -> Column:
    strip = replace(area, left=column, right=column)
    found: Column = {
        row: value for row, (value,) in enumerate(read_values(book, strip), strip.top) if value is not None
    }
    for top, _left, bottom, _right in formula_blocks(book, strip):
        for row in range(top, bottom + 1):
            found.pop(row, None)
    return found


def _texts(book: Book, area: Area, column: int) -> dict[int, str]:
    return {row: value for row, value in _constants(book, area, column).items() if isinstance(value, str)}


def replaced(book: Book, area: Area, columns: Sequence[int], call: Call) -> Rewrite:
    """Text stays text. A number or a date is replaced only as a whole cell, by what `to` spells."""
    pattern = re.compile(re.escape(call.find), 0 if call.match_case else re.IGNORECASE)
    whole, target = parse(call.find), parse(call.to)
    rewrite = Rewrite()
    for column in columns:
        for row, value in _constants(book, area, column).items():
            new = value
            if call.whole_cell and (pattern.fullmatch(value) if isinstance(value, str) else is_same(value, whole)):
                new = call.to if isinstance(target, Formula) else target
            elif isinstance(value, str) and not call.whole_cell:
                new = pattern.sub(lambda match: call.to, value)
            rewrite.set(row, column, value, new)
    return rewrite


def cleaned(book: Book, table: Table, columns: Sequence[int], call: Call, fixes: Sequence[str]) -> Rewrite:
    rewrite = Rewrite()
    for column in columns if table.body else ():
        assert table.body
        constants = _constants(book, table.body, column)
        old = {row: value for row, value in constants.items() if isinstance(value, str)}
        fixed = {text: text for text in old.values()}
        for fix in (fix for name, fix in TEXT_FIXES.items() if name in fixes):
            fixed = {text: fix(new) for text, new in fixed.items()}
        texts = {row: fixed[text] for row, text in old.items()}
        new: Column = {row: text if text.strip() or "blanks" not in fixes else None for row, text in texts.items()}
        for kind in (kind for kind in ("numbers", "dates") if kind in fixes):
            left = {row: text for row, text in texts.items() if isinstance(new[row], str) and text.strip()}
            is_code = names_code(table.headers[column - table.area.left])
            new.update(_converted(kind, left, len(constants) - len(left), column, is_code, call, rewrite))
        for row, value in new.items():
            rewrite.set(row, column, old[row], value)
        for row in (row for row, value in new.items() if isinstance(value, float)):
            unit = unit_of(texts[row])
            # Among numbers that show no currency, the converted ones should show none either.
            rewrite.formats[row, column] = number_code(unit) if unit == "%" or len(old) == len(constants) else ""
    return rewrite


def _converted(
    kind: str, texts: dict[int, str], typed: int, column: int, is_code: bool, call: Call, rewrite: Rewrite
) -> Column:
    """Unless it was named, a column is converted only if it is mostly of that kind and holds no codes such as 007.

    Where its heading says that it `is_code`, so is any text that a number would spell otherwise, such as 1.10.
    """
    rows, listed = list(texts), list(texts.values())
    found = read_numbers(listed, call.decimal or "") if kind == "numbers" else read_dates(listed, call.date_order or "")
    failed = [listed[position] for position in found.failed]
    if len(failed) == len(listed) and not (call.by and listed and not typed):
        return {}
    respelled = (text for text, value in zip(listed, found.values) if value is not None and show(value) != text.strip())
    has_codes = any(text.strip().isdigit() for text in failed) or (is_code and any(respelled))
    if not call.by and kind == "numbers" and has_codes:
        rewrite.notes.append(f"Column {letters(column)} holds codes, so it stays text.")
        return {}
    if not call.by and len(failed) * 2 > len(listed) + typed:
        return {}
    units = currencies_of(listed, found.values)
    if len(units) > 1:
        rewrite.notes.append(f"Column {letters(column)} mixes {' and '.join(units)}, so it stays text.")
        return {}

    def note(positions: list[int], reason: str) -> None:
        cells = ", ".join(f"{letters(column)}{rows[each] + 1} {listed[each]!r:.30}" for each in positions[:5])
        if positions:
            rewrite.notes.append(f"{len(positions):,} left as text, {reason}: {cells}.")

    note(found.failed, f"not {kind}")
    note(found.ambiguous, "ambiguous without `decimal`" if kind == "numbers" else "ambiguous without `date_order`")
    return {row: value for row, value in zip(rows, found.values) if value is not None}


def split(book: Book, table: Table, column: int, call: Call) -> tuple[Area, Rewrite]:
    """The area right of the column that the parts need, and the new cells. A column of only numbers becomes numbers."""
    texts = _texts(book, table.body, column) if table.body else {}
    delimiter = {"tab": "\t", "\\t": "\t", "\\n": "\n", "space": " "}.get(call.delimiter, call.delimiter)
    delimiter = delimiter or _delimiter(list(texts.values()), f"Column {letters(column)} of {table.area}")
    parts = {row: _parts(text, delimiter) for row, text in texts.items()}
    width = max(map(len, parts.values()), default=0)
    if not 1 < width <= _MOST_PARTS:
        raise Refusal(
            f"{delimiter!r} gives {width} parts in column {letters(column)}; a split needs 2 to {_MOST_PARTS}."
        )
    rewrite = Rewrite(notes=[f"Split at {delimiter!r} into {width} columns."])
    for offset in range(width):
        pieces = {row: each[offset] if offset < len(each) else "" for row, each in parts.items()}
        typed = {row: parse(piece) for row, piece in pieces.items()}
        alike = all(isinstance(value, (float, date)) or not pieces[row] for row, value in typed.items())
        # Where 1.10 and 1.1 both occur, they are codes.
        alike = alike and len(set(typed.values())) == len(set(pieces.values()))
        strip = replace(table.area, left=column + offset, right=column + offset)
        old = {row: value for row, (value,) in enumerate(read_entries(book, strip), strip.top)}
        for row, piece in pieces.items():
            rewrite.set(row, column + offset, old.get(row), typed[row] if alike else piece)
    top = table.header.bottom if table.header else table.area.top
    if table.header:
        heading = table.headers[column - table.area.left]
        names = _parts(heading, delimiter)
        names = names if len(names) == width else [heading, *(f"{heading} {number}" for number in range(2, width + 1))]
        for offset, name in enumerate(names):
            rewrite.set(top, column + offset, None if offset else heading, name)
    return cell_at(table.area.sheet, top, column).part(0, 1, max(texts) - top + 1, width - 1), rewrite


def _parts(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return text.split()
    if len(delimiter) == 1 and '"' in text and "\n" not in text and delimiter != '"':
        return [part.strip() for part in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]
    return [part.strip() for part in text.split(delimiter)]


def _delimiter(texts: list[str], place: str) -> str:
    """The first of the usual ones that most cells hold."""
    counts = Counter(delimiter for text in texts for delimiter in _DELIMITERS if delimiter in text.strip())
    for delimiter in _DELIMITERS:
        if counts[delimiter] * 2 > len(texts):
            return delimiter
    raise Refusal(f"{place} has no delimiter that most of its texts share. Give `delimiter`.")
