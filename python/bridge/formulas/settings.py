"""Settings of a workbook under which Calc compares text otherwise than Excel. They are the user's, and stay."""

from __future__ import annotations

import re
from typing import Iterable

from ...interop import Uno

_TEXT = re.compile(r'"(?:[^"]|"")*"')
_COMPARES_WORD = re.compile(r'(?:.=|<>) *"a"|"a" *(?:=|<>)')
_SEARCHES = re.compile(r"\b(?:\w+IFS?|[VH]?LOOKUP|MATCH|SEARCH)\(", re.IGNORECASE)


def differences(document: Uno, formulas: Iterable[str]) -> list[str]:
    """Notes for the model on those settings that bear on its formulas."""
    formulas = list(formulas)
    searches = [formula for formula in formulas if _SEARCHES.search(formula)]
    texts = "".join(text for formula in searches for text in _TEXT.findall(formula))
    notes = []
    if not document.IgnoreCase and any(_COMPARES_WORD.search(_TEXT.sub(_kind, formula)) for formula in formulas):
        notes.append("In this workbook = and <> tell upper from lower case; use LOWER where that is not wanted.")
    if searches and document.RegularExpressions:
        notes.append("In this workbook criteria and lookup keys are regular expressions, not wildcards.")
    elif not document.Wildcards and set(texts) & set("*?"):
        notes.append("In this workbook * and ? in criteria are no wildcards; use LEFT, RIGHT or FIND.")
    if searches and not document.MatchWholeCell:
        notes.append("In this workbook criteria and lookup keys also match a part of a cell.")
    return notes


def _kind(text: re.Match[str]) -> str:
    return '""' if text[0].lower() == text[0].upper() else '"a"'
