"""Cell values, and the spelling in which the model reads and writes them. `parse(show(value))` gives the value back."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache
from typing import Union

from .codec import Scalar
from .errors import Refusal


@dataclass(frozen=True)
class Formula:
    """A formula in Excel's syntax, with its `=`. An array formula may stand in braces."""

    text: str


@dataclass(frozen=True)
class Error:
    """The result of a formula that failed, such as `#DIV/0!`."""

    name: str

    @property
    def formula(self) -> str:
        """Calc can hold an error only as a formula, and has none for its own codes."""
        return f"={self.name}" if self.name.startswith("#") else "=#VALUE!"


Value = Union[None, bool, float, str, date, datetime, time, Formula, Error]

# Integers of over 15 digits would lose some, and `12E3` is more often a part number than 12,000.
_NUMBER = re.compile(r"-?(?:(?:0|[1-9][0-9]*)\.[0-9]+(?:[eE][-+]?[0-9]+)?|0|[1-9][0-9]{0,14}|[1-9][eE][-+][0-9]+)")
_CLOCK = r"[0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{3})?)?"
_MOMENT = re.compile(rf"([0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})(?:[T ]({_CLOCK}))?|({_CLOCK})")
_TYPED_STARTS = frozenset("={'-0123456789")
_WORDS: dict[str, Value] = {"": None, "TRUE": True, "FALSE": False}


def is_same(one: Value, other: Value) -> bool:
    """TRUE is not 1."""
    return type(one) is type(other) and one == other


def parse(given: Scalar) -> Value:
    """Type one element of `values`."""
    if isinstance(given, str):
        return _parse_text(given)
    if isinstance(given, float) and math.isfinite(given):
        return given
    if given is None or isinstance(given, bool):
        return given
    if isinstance(given, int):
        return float(given) if abs(given) < 10**15 else str(given)
    raise Refusal(f"A cell cannot hold the number {given}. Write an empty string to leave it blank.")


def parse_rows(rows: list[list[Scalar]]) -> list[list[Value]]:
    """As `parse` for each element, but faster. A float is passed as it is."""
    text = lru_cache(maxsize=None)(_parse_text)
    return [[v if type(v) is float else text(v) if type(v) is str else parse(v) for v in row] for row in rows]


def _parse_text(text: str) -> Value:
    first = text[:1]
    if first not in _TYPED_STARTS:
        return _WORDS.get(text, text)
    if (first == "=" and len(text) > 1) or (text.startswith("{=") and text.endswith("}")):
        return Formula(text)
    if first == "'":
        return text[1:] or None
    if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    moment = _MOMENT.fullmatch(text)
    if not moment:
        return text
    try:
        if moment[3]:
            return time.fromisoformat(text)
        return datetime.fromisoformat(text) if moment[2] else date.fromisoformat(text)
    except ValueError:
        return text


def show(value: Value) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else float.__repr__(value)
    if isinstance(value, str):
        return value if not value or _parse_text(value) == value else "'" + value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return show(float(value))
    if isinstance(value, (datetime, time)):
        precision = "milliseconds" if value.microsecond else "seconds" if value.second else "minutes"
        return value.isoformat(timespec=precision).replace("T", " ")
    if isinstance(value, date):
        return value.isoformat()
    return value.text if isinstance(value, Formula) else value.name
