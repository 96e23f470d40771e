"""`=PROMPT()` itself. It only looks an answer up: it sends nothing and starts no process."""

from __future__ import annotations

import hashlib
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Iterator

import uno
import unohelper
from com.sun.star.lang import XLocalizable, XServiceName

from ...interop import Uno, struct
from ...model.prompts import PENDING, QUESTION_CHARACTERS, TOO_LONG, question_text
from .answers import Answer, known_answers

XPrompt: Uno = uno.getClass("org.calcagent.XPrompt")  # From oxt/Prompt.idl.

_KEY_DIGITS = 24
_listeners: list[list[Call]] = []


@dataclass(frozen=True)
class Call:
    """`state` is blank, waiting (for another prompt cell), long, pending or answered. Only the last two have a key."""

    state: str
    result: Answer
    key: str = ""
    instruction: str = ""
    tables: tuple[Any, ...] = ()


class Function(unohelper.Base, XPrompt, XServiceName, XLocalizable):
    def prompt(self, document: Uno, instruction: str, ranges: tuple[Any, ...]) -> Answer:
        call = _look_up(document, instruction, tuple(map(_table, ranges)))
        for calls in _listeners:
            calls.append(call)
        return call.result

    def getServiceName(self) -> str:
        return "org.calcagent.Prompt"

    def setLocale(self, locale: Uno) -> None:
        pass

    def getLocale(self) -> Uno:
        return struct("lang.Locale", Language="en", Country="US")


@contextmanager
def overheard() -> Iterator[list[Call]]:
    """The calls that Calc makes meanwhile."""
    _listeners.append([])
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()


def steady_form(value: Answer) -> Answer:
    """The same after any save: a file keeps 15 digits, and 26.8 hands over xlsx cells without line breaks."""
    return value.replace("\n", "") if isinstance(value, str) else float(f"{value:.15g}")


def _table(argument: Any) -> list[tuple[Answer, ...]]:
    """Without its empty rows. Calc hands over a lone empty cell as 0."""
    rows = argument if isinstance(argument, tuple) else ((argument or "",),)
    return [row for row in rows if row.count("") < len(row)]


def _look_up(document: Uno, instruction: str, tables: tuple[Any, ...]) -> Call:
    if not instruction.strip() or (tables and not any(tables)):
        return Call("blank", "")
    text = question_text(instruction, tables)
    if len(text) > QUESTION_CHARACTERS:
        return Call("long", TOO_LONG)
    if PENDING in text or TOO_LONG in text:
        return Call("waiting", PENDING)
    steady = [[[*map(steady_form, row)] for row in table] for table in (((instruction,),), *tables)]
    key = hashlib.sha256(ascii(steady).encode()).hexdigest()[:_KEY_DIGITS]
    answer = known_answers(document).get(key)
    return Call("pending", PENDING, key, instruction, tables) if answer is None else Call("answered", answer, key)
