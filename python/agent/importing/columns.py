"""The types of a text file's columns. What cannot be typed for certain stays text, and nothing becomes a formula."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import time

from ...model.addresses import letters
from ...model.moments import read_dates
from ...model.numbers import read_numbers, readings
from ...model.tidying import number_code, unit_of
from ...model.values import Value, parse
from .delimited import Delimited

_CODE = re.compile(r"\s*(?:0[0-9]+|[0-9]{16,})\s*")
_ROWS_FOR_MARK = 2_000
_TRUTHS = {"true": True, "false": False}


@dataclass
class Typed:
    """`formats` has a number format or "" for each column."""

    columns: list[list[Value]] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def typed(file: Delimited, decimal: str = "", date_order: str = "") -> Typed:
    columns = list(zip(*file.rows, strict=True))
    marks = {mark for column in columns for mark in _proven_marks(column)}
    result = Typed()
    for number, texts in enumerate(columns):
        # In a file that commas separate, nobody writes 1.234 for a thousand.
        usual = "." if file.delimiter == "," and "," not in "".join(texts[1:]) else ""
        mark = decimal or (next(iter(marks)) if len(marks) == 1 else usual)
        found: dict[str, Value] = {}
        try:
            found, code = _read(texts, mark, date_order)
        except _StaysText as cause:
            code = ""
            result.notes.append(f"Column {letters(number)} stays text: {cause}")
        found |= {text: None for text in set(texts) if not text.strip()}
        result.columns.append(list(map(found.get, texts, texts)))
        result.formats.append(code)
    return result


class _StaysText(Exception):
    pass


def _proven_marks(texts: Sequence[str]) -> set[str]:
    marked = (text for text in set(texts[:_ROWS_FOR_MARK]) if "." in text or "," in text)
    return {mark for text in marked if len(found := readings(text)) == 1 for mark in found}


def _read(texts: Sequence[str], mark: str, date_order: str) -> tuple[dict[str, Value], str]:
    """The value of each text that has one, and the column's number format."""
    distinct = list(dict.fromkeys(texts))
    as_numbers = read_numbers(distinct, mark)
    words = [distinct[position] for position in as_numbers.failed]
    as_dates = read_dates(words, date_order)
    for among, read, kind, option in (
        (distinct, as_numbers, "number", "decimal"),
        (words, as_dates, "date", "date_order"),
    ):
        if read.ambiguous:
            first = among[read.ambiguous[0]]
            raise _StaysText(
                f"the {kind} {first!r} in row {texts.index(first) + 1} can be read in two ways. "
                f"Ask the user, then give `{option}` here or to `table` clean."
            )
    if any(map(_CODE.fullmatch, words)):
        return {}, ""  # One ID with a leading zero makes all of them IDs.
    numbers = {text: number for text, number in zip(distinct, as_numbers.values, strict=True) if number is not None}
    found: dict[str, Value] = {text: day for text, day in zip(words, as_dates.values, strict=True) if day}
    found |= {text: clock for text in words if text[2:3] == ":" and isinstance(clock := parse(text.strip()), time)}
    truths = {text: _TRUTHS[word] for text in words if (word := text.strip().lower()) in _TRUTHS}
    if truths and _are_all_below_headings(texts, truths):
        found |= truths
    return found | numbers, _format(texts, numbers)


def _are_all_below_headings(texts: Sequence[str], kind: Collection[str]) -> bool:
    """Whether a column has nothing else, but for fewer lines above: its header, and perhaps a title."""
    filled = [text in kind for text in texts if text.strip()]
    above = filled.index(True)
    return all(filled[above:]) and above <= len(filled) - above


def _format(texts: Sequence[str], numbers: Collection[str]) -> str:
    units = {unit_of(text) for text in numbers} - {""} if unit_of(" ".join(numbers)) else set()
    if len(units) > 1:
        raise _StaysText(f"it mixes {' and '.join(sorted(units))}.")
    if "%" in units and sum(text in numbers and not unit_of(text) for text in texts) > 1:
        return ""
    return number_code(max(units, default=""))
