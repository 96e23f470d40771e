"""Repairs to one text. Each leaves alone what only looks like its kind of fault."""

from __future__ import annotations

import re
from typing import Callable, Iterable

from .values import Value, show

_SPACES = re.compile(r"[^\S\n]+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")
# Only at the end of a word or a sentence, so that `[2024] plan` and `a[1]b` stay.
_FOOTNOTE = re.compile(r"(?<=\S) ?(?:\[(?:[0-9]{1,3}|[a-z]|(?:note|nb|n) [0-9]{1,3}|citation needed)\]|[†‡])+(?!\w)")
_WORD = re.compile(r"\w+(?:['’]\w{1,2}\b)?")
_NOT_UNIT = re.compile(r"(?<=[0-9])[eE](?=[-+0-9])|[-+−–()0-9.,'’\s]+")
_UPPER_HALF = {byte: bytes([byte]) for byte in range(0x80, 0xA0)}


def trimmed(text: str) -> str:
    """Line breaks inside stay."""
    return "\n".join(line.strip() for line in _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip().split("\n"))


def folded(text: str) -> str:
    """What is left to compare when case and spacing do not count."""
    return " ".join(text.split()).casefold()


def text_of(value: Value) -> str:
    """As `show`, but text stays as it is."""
    return value if isinstance(value, str) else show(value)


def titled(text: str) -> str:
    """A word in mixed case, such as McDonald or iPhone, is taken to be meant."""
    return _WORD.sub(lambda word: word[0].capitalize() if word[0].isupper() or word[0].islower() else word[0], text)


def without_footnotes(text: str) -> str:
    return _FOOTNOTE.sub("", text)


def reencoded(text: str) -> str:
    """UTF-8 that was read as a Windows code page: `CafÃ©`. Sound text almost never decodes as UTF-8 that way."""
    if text.isascii():
        return text
    for page in ("cp1252", "cp1251"):
        try:
            # The code pages leave a few bytes undefined, which arrive as control characters.
            raw = b"".join(_UPPER_HALF.get(ord(letter)) or letter.encode(page) for letter in text)
            repaired = raw.decode("utf-8")
        except UnicodeError:
            continue
        if all(map(_is_usual, repaired)):
            return repaired
    return text


def _is_usual(letter: str) -> bool:
    """`É…` and `ß“` do decode, but to rare letters."""
    code = ord(letter)
    return code < 0x180 or 0x386 <= code < 0x460 or 0x5D0 <= code < 0x660 or code >= 0xE00


TEXT_FIXES: dict[str, Callable[[str], str]] = {
    "encoding": reencoded,
    "footnotes": without_footnotes,
    "trim": trimmed,
    "upper": str.upper,
    "lower": str.lower,
    "title": titled,
}
"""In the order in which they are made."""


def unit_of(number: str) -> str:
    """What a number that is kept as text carries besides its digits: a currency, `%` or nothing."""
    return _NOT_UNIT.sub("", number)


def currencies_of(texts: Iterable[str], values: Iterable[object]) -> list[str]:
    """Of those texts that were read as numbers."""
    return sorted({unit_of(text) for text, value in zip(texts, values) if isinstance(value, float)} - {"", "%"})


def number_code(unit: str) -> str:
    """The number format that shows a unit again once the text has become a number."""
    if unit in ("", "%"):
        return unit and "0.00%"
    return with_unit("#,##0.00", unit, '"')


def with_unit(digits: str, currency: str, quote: str = "") -> str:
    shown = quote + currency + quote
    return shown + digits if currency[-1] in "$€£¥₹" else f"{digits} {shown}"
