"""Texts in formulas that Calc reads in the office's locale. Where decimals have a comma, English ones mislead it."""

from __future__ import annotations

import re

from ..number_formats import LITERAL, office_code

_CRITERIA = re.compile(r"(?:COUNT|SUM|AVERAGE|MAX|MIN)IFS?")
_DECIMAL_CRITERION = re.compile(r'"([<>=]{1,2})(-?[0-9]*\.[0-9]+)"')
_ENGLISH_CODE = re.compile(r"yy|d|#,##|[0#]\.(?!##0|[0#]+,)[0#]", re.IGNORECASE)


def local_text(function: str, place: int, text: str) -> str:
    """A quoted text that is a whole argument, at `place` counted from 0, as the office needs it."""
    if _CRITERIA.fullmatch(function):
        criterion = _DECIMAL_CRITERION.fullmatch(text)
        return f'"{criterion[1]}"&{criterion[2]}' if criterion and _has_decimal_comma() else text
    code = text[1:-1].replace('""', '"')
    # A code that the model has read in this workbook is a local one already.
    if (function, place) != ("TEXT", 1) or not _ENGLISH_CODE.search(re.sub(LITERAL, "", code)):
        return text
    return '"' + office_code(code).replace('"', '""') + '"' if _has_decimal_comma() else text


def _has_decimal_comma() -> bool:
    return office_code("0.0") == "0,0"
