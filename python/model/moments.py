"""Dates that people keep as text: `31.12.2024`, `12/31/24 5:30 PM`, `3 March 2024`. Day and month are never guessed."""

from __future__ import annotations

import re
from datetime import date, datetime, time
from typing import Iterable

from .ambiguity import Settled, settle

_MONTHS = (
    "january januar janvier enero январь января",
    "february februar février febrero февраль февраля",
    "march märz mrz mars marzo март марта",
    "april avril abril апрель апреля",
    "may mai mayo май мая",
    "june juni juin junio июнь июня",
    "july juli juillet julio июль июля",
    "august août agosto август августа",
    "september septembre septiembre сентябрь сентября",
    "october oktober octobre octubre октябрь октября",
    "november novembre noviembre ноябрь ноября",
    "december dezember décembre diciembre декабрь декабря",
)
_TWO_NUMBERS = re.compile(r"[0-9][^0-9]+[0-9]")
_CLOCK = re.compile(r"(?:,? +|T)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.([0-9]{1,6}))?)? ?([ap]m)?$", re.I)
_FIGURES = re.compile(r"([0-9]{1,4})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{1,4})")
_CHINESE = re.compile(r"([0-9]{4})年([0-9]{1,2})月([0-9]{1,2})日")
_DAY, _NAME, _YEAR = (
    r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?",
    r"(?P<name>[^\W\d]{3,})\.?",
    r"(?P<year>[0-9]{4}|[0-9]{2})",
)
_NAMED = (
    re.compile(rf"{_DAY}(?: de |[-/ ]?){_NAME}(?: de |,?[-/ ]?){_YEAR}"),
    re.compile(rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}"),
)
_FIRST_YEAR, _LAST_YEAR, _CENTURY_TURN = 1583, 2200, 50


def read_dates(texts: Iterable[str], order: str = "") -> Settled[date]:
    """`01/02/2024` follows `order` (dmy or mdy), else the order that the other texts agree on, else it is ambiguous."""
    return settle(texts, _readings, order)


def _readings(text: str) -> dict[str, date]:
    """What the text means in each order that fits it. The empty order is for spellings that have only one."""
    if not _TWO_NUMBERS.search(text):
        return {}
    text = " ".join(text.split())
    clock = _CLOCK.search(text)
    found: dict[str, date] = {}
    for order, (year, month, day) in _parts(text[: clock.start()] if clock else text).items():
        number = int(year) + (0 if len(year) > 2 else 2000 if int(year) < _CENTURY_TURN else 1900)
        try:
            moment = date(number, int(month), int(day))
            if _FIRST_YEAR <= number <= _LAST_YEAR or number == date.max.year:
                found[order] = datetime.combine(moment, _time(clock)) if clock else moment
        except ValueError:
            continue
    return found


def _parts(text: str) -> dict[str, tuple[str, str, str]]:
    figures, chinese = _FIGURES.fullmatch(text), _CHINESE.fullmatch(text)
    if chinese:
        return {"": (chinese[1], chinese[2], chinese[3])}
    if figures:
        first, mark, second, last = figures.groups()
        if len(first) == 4 and len(last) <= 2:
            return {"": (first, second, last)}
        # With a short year and short parts, as in 1.2.10, it is more likely a version or a section.
        if len(first) > 2 or len(last) not in (2, 4) or (mark != "/" and len(last) == 2 and len(first + second) < 4):
            return {}
        return {"dmy": (last, second, first), "mdy": (last, first, second)}
    for named in filter(None, (spelling.fullmatch(text) for spelling in _NAMED)):
        word = named["name"].lower()
        months = [number for number, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}"]
        if len(months) == 1:
            return {"": (named["year"], str(months[0]), named["day"])}
    return {}


def _time(clock: re.Match[str]) -> time:
    hour, half = int(clock[1]), (clock[5] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "pm")
    return time(hour, int(clock[2]), int(clock[3] or 0), int((clock[4] or "").ljust(6, "0")))
