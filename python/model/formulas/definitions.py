"""A workbook's own functions as text. Calc has no LAMBDA, so a cell holds a call written out:

    MARGIN(D2;E2)  is  CHOOSE(fn_MARGIN;(D2-E2)/D2;D2;E2)

The name `fn_MARGIN` equals 1 and carries the definition. The arguments after the body are never calculated.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Callable, Optional

from .. import limits
from ..errors import Refusal
from .tokens import Token, text_in, tokenize
from .tree import parse

MARK = "fn_"

_HEAD = 'CHOOSE(1;1;"Calc Agent function, format 1";'
_STORED = re.compile(re.escape(_HEAD) + r'"([^"]*)";(.*)\)', re.DOTALL)
_PIECE = 120  # Excel allows a text 255 UTF-16 units.
_DEEPEST = 20


@dataclass(frozen=True)
class Definition:
    """`body` has no `=`. Unless said otherwise it is in the syntax of Calc's API, with its own calls not expanded."""

    name: str
    parameters: tuple[str, ...]
    body: str

    @property
    def signature(self) -> str:
        return f"{self.name}({','.join(self.parameters)})"

    def stored(self) -> str:
        """The content of its name. References and names stay outside the quotes, where Calc keeps them current."""
        own, parts = {"TRUE", "FALSE", *map(str.upper, self.parameters)}, []

        def is_live(token: Token) -> bool:
            return token.kind in ("reference", "name") and token.text.upper() not in own

        for live, tokens in groupby(tokenize(self.body, calc=True), is_live):
            text = "".join(token.text for token in tokens)
            pieces = (text[start : start + _PIECE].replace('"', '""') for start in range(0, len(text), _PIECE))
            parts += [text] if live else [f'"{piece}"' for piece in pieces]
        return f'{_HEAD}"{",".join(self.parameters)}";{"&".join(parts)})'

    def applied(self, arguments: list[str], *, calc: bool = True) -> str:
        given = {name.upper(): _enclosed(text, calc) for name, text in zip(self.parameters, arguments)}
        tokens = tokenize(self.body, calc=calc)
        return "".join(given.get(t.text.upper(), t.text) if t.kind == "name" else t.text for t in tokens)


Find = Callable[[str], Optional[Definition]]
"""Takes a name in capitals."""


@lru_cache(maxsize=256)
def from_stored(name: str, content: str) -> Definition | None:
    stored = _STORED.fullmatch(content)
    if not stored:
        return None
    tokens = (token for token in tokenize(stored[2], calc=True) if token.text != "&")
    body = "".join(text_in(token.text) if token.kind == "text" else token.text for token in tokens)
    with suppress(Refusal):
        parse(tokenize(body, calc=True))
        return Definition(name, tuple(filter(None, stored[1].split(","))), body)
    return None


def expand(formula: str, find: Find, *, calc: bool = True, within: tuple[str, ...] = ()) -> str:
    """Each call written out. Without `calc`, the formula and the bodies are in Excel's syntax."""

    def written_out(name: str, arguments: list[str]) -> str | None:
        function = find(name)
        if function is None:
            return None
        if name in within:
            raise Refusal(f"A function cannot call itself, as here: {' → '.join([*within, name])}.")
        if len(within) > _DEEPEST:
            raise Refusal(f"{within[0]} rests on more than {_DEEPEST} other functions.")
        if len(arguments) != len(function.parameters) or not all(arguments):
            raise Refusal(f"{function.signature} needs each of its arguments, and no more.")
        body = expand(function.applied(arguments, calc=calc), find, calc=calc, within=(*within, name))
        text = f"CHOOSE({';'.join([MARK + name, body, *arguments])})"
        if len(text) > limits.FORMULA_CHARACTERS:
            raise Refusal(f"Written out, this call of {name} is too long. Put its arguments into other cells.")
        return text

    return _rewrite(formula, written_out, calc)


def collapse(formula: str, find: Find) -> str:
    """The reverse of `expand`. What was edited by hand, and so no longer follows the definition, stays as it is."""

    def as_call(name: str, parts: list[str]) -> str | None:
        marked = name == "CHOOSE" and len(parts) > 1 and parts[0].startswith(MARK)
        function, arguments = find(parts[0][len(MARK) :].upper()) if marked else None, parts[2:]
        if function is None or len(arguments) != len(function.parameters):
            return None
        follows = _essence(parts[1]) == _essence(function.applied(arguments))
        return f"{function.name}({';'.join(arguments)})" if follows else None

    return _rewrite(formula, as_call, True) if MARK in formula else formula


def calls_in(formula: str, find: Find) -> list[str]:
    """The calls that are not written out."""
    found: list[str] = []
    _rewrite(formula, lambda name, given: found.append(f"{name}({';'.join(given)})") if find(name) else None, True)
    return found


def uses(formula: str, name: str) -> bool:
    """Whether a call of the function is written out in it."""
    return MARK in formula and any(token.text == MARK + name for token in tokenize(formula, calc=True))


def _enclosed(argument: str, calc: bool) -> str:
    first, *rest = tokenize(argument, calc=calc) or [Token("text", "")]
    return f"({argument})" if rest or first.kind == "text" else argument


def _essence(formula: str) -> list[object]:
    """Without what Calc spells in its own way: spaces, case and digits, and parentheses around one token."""
    found: list[object] = []
    for kind, text, *_ in tokenize(formula, calc=True):
        if text == ")" and found[-2:-1] == ["("]:
            del found[-2]
        elif kind == "number":
            found.append(f"{float(text):.15g}")
        elif kind != "space":
            found.append(text if kind == "text" else text.upper())
    return found


def _rewrite(formula: str, change: Callable[[str, list[str]], str | None], calc: bool) -> str:
    """Offers each call to `change`, the innermost first. The text may be a user's, so nothing in it is refused."""
    parts: list[str] = []
    opened: list[tuple[int, bool]] = []
    previous = ""
    for token in tokenize(formula, calc=calc):
        parts.append(token.text)
        if token.text in ("(", "{"):
            opened.append((len(parts) - 1 - (previous == "function"), previous == "function"))
        elif token.text in (")", "}") and opened:
            start, is_call = opened.pop()
            changed = change(parts[start].upper(), _arguments(parts[start + 2 : -1])) if is_call else None
            parts[start:] = [changed or "".join(parts[start:])]
        previous = token.kind
    return "".join(parts)


def _arguments(parts: list[str]) -> list[str]:
    arguments = [""]
    for part in parts:
        if part in (",", ";"):
            arguments.append("")
        else:
            arguments[-1] += part
    return [] if not "".join(parts).strip() else [argument.strip() for argument in arguments]
