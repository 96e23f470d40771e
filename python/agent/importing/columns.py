"""The types of a text file's columns. What cannot be typed for certain stays text, and nothing becomes a formula."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import time

from ...model.addresses import letters
from ...model.moments import read_dates
from ...model.numbers import read_numbers, readings
from ...model.tidying import number_code, unit_of
from ...model.values import Value, parse
from .delimited import Delimited

_CODE = re.compile(r"0[0-9]+|[0-9]{16,}")
_TRUTHS = {"true": True, "false": False}


@dataclass
class Typed:
    """`formats` has a number format or "" for each column."""

    columns: list[list[Value]] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def typed(file: Delimited, decimal: str = "", date_order: str = "") -> Typed:
    columns = [list(column) for column in zip(*file.rows, strict=True)]
    marks = {mark for column in columns for mark in _proven_marks(column)}
    result = Typed()
    for number, texts in enumerate(columns):
        # In a file that commas separate, nobody writes 1.234 for a thousand.
        usual = "." if file.delimiter == "," and not any("," in text for text in texts[1:]) else ""
        mark = decimal or (next(iter(marks)) if len(marks) == 1 else usual)
        _add(result, letters(number), texts, mark, date_order)
    return result


def _proven_marks(texts: list[str]) -> set[str]:
    return {mark for text in set(texts[:2000]) if len(found := readings(text)) == 1 for mark in found}


def _add(result: Typed, letter: str, texts: list[str], mark: str, date_order: str) -> None:
    values: list[Value] = [text if text.strip() else None for text in texts]
    result.columns.append(values)
    result.formats.append("")
    numbers = read_numbers(texts, mark)
    left = [text if number is None else "" for text, number in zip(texts, numbers.values, strict=True)]
    dates = read_dates(left, date_order)
    for found, kind, option in ((numbers, "number", "decimal"), (dates, "date", "date_order")):
        if found.ambiguous:
            first = found.ambiguous[0]
            result.notes.append(
                f"Column {letter} stays text: the {kind} {texts[first]!r} in row {first + 1} can be read in two ways. "
                f"Ask the user, then give `{option}` here or to `table` clean."
            )
            return
    if any(_CODE.fullmatch(texts[position].strip()) for position in numbers.failed):
        return  # One ID with a leading zero makes all of them IDs.
    units = Counter(unit_of(text) for text, number in zip(texts, numbers.values, strict=True) if number is not None)
    if len(units.keys() - {""}) > 1:
        result.notes.append(f"Column {letter} stays text: it mixes {' and '.join(sorted(units.keys() - {''}))}.")
        return
    result.formats[-1] = number_code(max(units, default="")) if units[""] <= 1 or "%" not in units else ""
    truths = all(text.strip().lower() in ("", *_TRUTHS) for text in texts[1:])
    for position, (text, number, day) in enumerate(zip(texts, numbers.values, dates.values, strict=True)):
        if number is not None or day is not None:
            values[position] = day or number
        elif truths and text.strip().lower() in _TRUTHS:
            values[position] = _TRUTHS[text.strip().lower()]
        elif text[2:3] == ":":
            values[position] = clock if isinstance(clock := parse(text.strip()), time) else text
