"""Formulas that differ only in their rows and numbers are translated alike, so one translation serves them all."""

from __future__ import annotations

import re
from collections import Counter
from typing import Iterator, NamedTuple

from .. import limits
from .arrays import READ_NUMBERS, READ_RANGES
from .definitions import MARK
from .patterns import REFERENCE_PARTS, literal
from .tokens import Token, tokenize

_NO_DIGITS = str.maketrans("", "", "0123456789")
_DIGITS, _PLAIN_NUMBER = re.compile(r"[0-9]+"), re.compile(r"[0-9.]+")
_ANY_ROW, _ANY_DIGITS = "([1-9][0-9]{0,5})", "([0-9]{1,15})"
_WORTH_A_STENCIL = 5
_RESPELLED_BY_NUMBER = READ_NUMBERS | {"CHAR", "WEEKNUM"}


class _Stencil(NamedTuple):
    given: re.Pattern[str]
    template: str


class Stencils:
    """For the formulas of one sheet, while the workbook's names and sheets stay as they are."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        self._known: dict[str, _Stencil | None] = {}

    def learn(self, given: str, translated: str) -> None:
        """The translation is no array formula."""
        shape = given.translate(_NO_DIGITS)
        self._seen[shape] += 1
        if self._seen[shape] == _WORTH_A_STENCIL:
            self._known[shape] = _stencil(given, translated)

    def translate(self, given: str) -> str | None:
        """None if no stencil fits."""
        stencil = self._known.get(given.translate(_NO_DIGITS))
        match = stencil.given.fullmatch(given) if stencil and len(given) <= limits.FORMULA_CHARACTERS else None
        return stencil.template.format(*match.groups()) if stencil and match else None


def _stencil(given: str, translated: str) -> _Stencil | None:
    tokens = tokenize(given)
    if MARK in translated or any(token.kind == "table" or token.text == ":" for token in tokens):
        return None
    ours, theirs = _cut(tokens), _cut(tokenize(translated, calc=True))
    if ours[1::2] != theirs[1::2]:
        return None
    pattern, template = re.escape(ours[0]), literal(theirs[0])
    for hole, digits, text, its_text in zip(_holes(tokens), ours[1::2], ours[2::2], theirs[2::2]):
        pattern += (hole or digits) + re.escape(text)
        template += ("{}" if hole else digits) + literal(its_text)
    return _Stencil(re.compile(pattern), template)


def _cut(tokens: list[Token]) -> list[str]:
    """Text and digits in turn."""
    pieces = [""]
    for token in tokens:
        done = 0
        for start, end in _digits(token):
            pieces[-1] += token.text[done:start]
            pieces += [token.text[start:end], ""]
            done = end
        pieces[-1] += token.text[done:]
    return pieces


def _digits(token: Token) -> list[tuple[int, int]]:
    if token.kind == "reference":
        return [part.span(3) for part in REFERENCE_PARTS.finditer(token.text) if part[3]]
    is_plain = token.kind == "number" and _PLAIN_NUMBER.fullmatch(token.text)
    return [part.span() for part in _DIGITS.finditer(token.text)] if is_plain else []


def _holes(tokens: list[Token]) -> Iterator[str]:
    """For each run of digits, what may stand in its place. Nothing where it bears on the translation."""
    names = [token.text.upper().rpartition(".")[2] if token.kind == "function" else "" for token in tokens]
    calls = [""]
    for before, token in zip(["", *names], tokens):
        if token.text == "(":
            calls.append(before or calls[-1])
        elif token.text == ")":
            calls.pop()
        if token.kind == "reference":
            hole = "" if ":" in token.local and not READ_RANGES.isdisjoint(names) else _ANY_ROW
        else:
            hole = "" if calls[-1] in _RESPELLED_BY_NUMBER else _ANY_DIGITS
        yield from [hole] * len(_digits(token))
