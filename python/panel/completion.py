"""Completing the names of sheets, columns and functions while a question is typed."""

from __future__ import annotations

import re
from typing import Iterable

_MOST = 4
_FEWEST_LETTERS = 2
_LAST_WORD = re.compile(r"\w[\w.]*$")


def begun(text: str) -> str:
    """The word that `text` ends in, if it is long enough to go by."""
    match = _LAST_WORD.search(text[-80:])
    return match[0] if match and len(match[0]) >= _FEWEST_LETTERS else ""


def completions(text: str, names: Iterable[str]) -> list[str]:
    """Functions, whose names end in a bracket, are offered only for capitals or in a formula.

    Otherwise every other word of a sentence would bring up a list.
    """
    word = begun(text)
    formula = word.isupper() or text[: -len(word)].endswith(("=", "("))
    found = dict.fromkeys(
        name
        for name in names
        if word and name.casefold().startswith(word.casefold()) and (formula or not name.endswith("("))
    )
    return [name for name in found if name.casefold() != word.casefold()][:_MOST]
