"""The types of a text file's columns. What cannot be typed for certain stays text, and nothing becomes a formula."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ...model.addresses import letters, runs
from ...model.moments import read_dates
from ...model.numbers import looks_like_number, names_code, read_numbers, readings
from ...model.tidying import number_code, unit_of
from ...model.tools.import_file import Stretch
from ...model.values import Value
from .delimited import Delimited

_CODE = re.compile(r"\s*(?:0[0-9]+|[0-9]{16,})\s*")
_ENDS_IN_ZERO = re.compile(r"\s*[0-9]+\.[0-9]*[1-9]0+\s*")
_PHONE = re.compile(r"\s*\+(?: ?[0-9]){7,15}\s*")
_WHOLE = "-?(?:0|[1-9][0-9]{0,14})"
_BARE = {"": re.compile(_WHOLE), **{mark: re.compile(f"{_WHOLE}(?:[{mark}][0-9]+)?") for mark in ".,"}}
"""By decimal mark. Most numbers are such: they need none of the slower care, and tell nothing about the others."""
_ROWS_FOR_MARK, _ROWS_FOR_HEADER = 2_000, 50
_TRUTHS = {"true": True, "false": False}


@dataclass
class Typed:
    columns: list[list[Value]] = field(default_factory=list)
    formats: list[Stretch] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _StaysText(Exception):
    """`cause` has {} for the text and its row."""

    def __init__(self, cause: str, text: str = "") -> None:
        self.cause, self.text = cause, text


def typed(file: Delimited, decimal: str = "", date_order: str = "") -> Typed:
    columns, header = list(zip(*file.rows, strict=True)), _header_row(file.rows[:_ROWS_FOR_HEADER])
    marks = {mark for column in columns for mark in _proven_marks(column[header:])}
    result = Typed()
    for number, column in enumerate(columns):
        texts, name = column[header:], f"Column {letters(number)}"
        # In a file that commas separate, nobody writes 1.234 for a thousand.
        usual = "." if file.delimiter == "," and "," not in "".join(texts[1:]) else ""
        mark = decimal or (next(iter(marks)) if len(marks) == 1 else usual)
        try:
            _check_codes(texts)
            found, units = _read(texts, mark, date_order)
        except _StaysText as stop:
            found, units = {}, {}
            place = stop.text and f"{stop.text!r} in row {column.index(stop.text, header) + 1}"
            result.notes.append(f"{name} stays text: {stop.cause.format(place)}")
        if "%" in units.values() and (bare := _first_without_unit(texts, found, units)):
            place = f"{bare!r} in row {column.index(bare, header) + 1}"
            result.notes.append(f"{name} has percentages, but {place} has no % and came as it is. Tell the user.")
        values = [_read_alone(text, mark, date_order) for text in column[:header]]
        units |= _units(text for text, value in zip(column, values, strict=False) if type(value) is float)
        values += [found.get(text, text) if text.strip() else None for text in texts]
        result.columns.append(values)
        result.formats += _formats(number, column, values, units)
    return result


def _header_row(rows: list[list[str]]) -> int:
    """The first row of only words that is as wide as the table, below an empty or a narrower one. Else 0."""
    widths = [sum(bool(text.strip()) for text in row) for row in rows]
    usual = max(Counter(filter(None, widths)).items(), key=lambda seen: seen[0] * seen[1], default=(0, 0))[0]
    for at, row in enumerate(rows):
        is_words = not any(looks_like_number(text) or _CODE.fullmatch(text) for text in row)
        if widths[at] >= usual and is_words and len(read_dates(row).failed) == widths[at]:
            return at if at and widths[at - 1] < widths[at] else 0
    return 0


def _read_alone(text: str, mark: str, date_order: str) -> Value:
    """Above the header, a text has nothing to do with the column under it."""
    try:
        return _read([text], mark, date_order)[0].get(text, text) if text.strip() else None
    except _StaysText:
        return text


def _check_codes(texts: Sequence[str]) -> None:
    """Version 1.10 is not version 1.1."""
    for text in filter(_ENDS_IN_ZERO.fullmatch, texts) if names_code(texts[0]) else ():
        raise _StaysText("its heading names codes, and {} would lose a 0.", text)


def _proven_marks(texts: Sequence[str]) -> set[str]:
    marked = (text for text in set(texts[:_ROWS_FOR_MARK]) if "." in text or "," in text)
    return {mark for text in marked if len(found := readings(text)) == 1 for mark in found}


def _read(texts: Sequence[str], mark: str, date_order: str) -> tuple[dict[str, Value], dict[str, str]]:
    """The value of each text that has one, and the unit of each number that has one."""
    distinct = list(dict.fromkeys(texts))
    drops_plus = _has_signed_amounts(distinct)
    found: dict[str, Value] = {text: float(text.replace(",", ".")) for text in filter(_BARE[mark].fullmatch, distinct)}
    rest = [text for text in distinct if text not in found]
    as_numbers = read_numbers([text.strip().removeprefix("+") for text in rest] if drops_plus else rest, mark)
    words = [rest[position] for position in as_numbers.failed]
    as_dates = read_dates(words, date_order)
    for among, read, kind, option in (
        (rest, as_numbers, "number", "decimal"),
        (words, as_dates, "date", "date_order"),
    ):
        if read.ambiguous:
            cause = (
                f"the {kind} {{}} can be read in two ways. Ask the user, then give `{option}` here or to `table` clean."
            )
            raise _StaysText(cause, among[read.ambiguous[0]])
    if any(map(_CODE.fullmatch, words)):
        return {}, {}  # One ID with a leading zero makes all of them IDs.
    numbers = {text: number for text, number in zip(rest, as_numbers.values, strict=True) if number is not None}
    units = _units(numbers)
    if len(mixed := set(units.values())) > 1:
        raise _StaysText(f"it mixes {' and '.join(sorted(mixed))}.")
    found |= {text: day for text, day in zip(words, as_dates.values, strict=True) if day}
    clocks = [text for text in words if ":" in text[1:3]]
    moments = zip(clocks, read_dates(f"2000-01-01 {text}" for text in clocks).values, strict=True)
    found |= {text: moment.time() for text, moment in moments if isinstance(moment, datetime)}
    truths = {text: _TRUTHS[word] for text in words if (word := text.strip().lower()) in _TRUTHS}
    if truths and _are_all_below_headings(texts, truths):
        found |= truths
    return found | numbers, units


def _units(numbers: Iterable[str]) -> dict[str, str]:
    return {text: unit for text in numbers if (unit := unit_of(text))}


def _has_signed_amounts(texts: list[str]) -> bool:
    """`+4930123` is a phone number, and so are the others in its column, unless that has negative numbers too."""
    phone = next((text for text in texts if "+" in text and _PHONE.fullmatch(text)), "")
    if phone and not any(number < 0 for text in texts if "-" in text for number in readings(text).values()):
        raise _StaysText("{} looks like a phone number.", phone)
    return bool(phone)


def _are_all_below_headings(texts: Sequence[str], kind: Collection[str]) -> bool:
    """Whether a column has nothing else, but for fewer lines above: its header, and perhaps a title."""
    filled = [text in kind for text in texts if text.strip()]
    above = filled.index(True)
    return all(filled[above:]) and above <= len(filled) - above


def _first_without_unit(texts: Sequence[str], found: dict[str, Value], units: dict[str, str]) -> str:
    """Among percentages, a number other than 0 may be meant as one too."""
    return next((text for text in texts if text not in units and type(found.get(text)) is float and found[text]), "")


def _formats(column: int, texts: Sequence[str], values: list[Value], units: dict[str, str]) -> list[Stretch]:
    """Each number shows the unit that it had. Texts and blanks in between are included, to have few stretches."""
    stretches = []
    for unit in sorted(set(units.values())):
        own = {row for row, text in enumerate(texts) if units.get(text) == unit}
        rows = (row for row in range(min(own), max(own) + 1) if row in own or isinstance(values[row], str | None))
        stretches += [Stretch(number_code(unit), column, top, bottom) for top, bottom in runs(rows)]
    return stretches
