"""Texts in formulas that Calc reads in the office's locale. Where decimals have a comma, English ones mislead it."""

from __future__ import annotations

import re
from functools import lru_cache

from com.sun.star.util import MalformedNumberFormatException

from ...interop import Uno, service, struct

_CRITERIA = re.compile(r"(?:COUNT|SUM|AVERAGE|MAX|MIN)IFS?")
_DECIMAL_CRITERION = re.compile(r'"([<>=]{1,2})(-?[0-9]*\.[0-9]+)"')
_LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'
_ENGLISH_CODE = re.compile(r"yy|d|#,##|[0#]\.(?!##0|[0#]+,)[0#]", re.IGNORECASE)
_SLASH = re.compile(rf"{_LITERAL}|[AM]/P|(/)", re.IGNORECASE)


def local_text(function: str, place: int, text: str) -> str:
    """A quoted text that is a whole argument, at `place` counted from 0, as the office needs it."""
    if _CRITERIA.fullmatch(function):
        criterion = _DECIMAL_CRITERION.fullmatch(text)
        return f'"{criterion[1]}"&{criterion[2]}' if criterion and _has_decimal_comma() else text
    code = text[1:-1].replace('""', '"')
    # A code that the model has read in this workbook is a local one already.
    if (function, place) != ("TEXT", 1) or not _ENGLISH_CODE.search(re.sub(_LITERAL, "", code)):
        return text
    if not _has_decimal_comma():
        return text
    if "?" not in code:  # A bare slash would turn into the locale's date separator.
        code = _SLASH.sub(lambda found: "\\/" if found[1] else found[0], code)
    return '"' + _converted(code).replace('"', '""') + '"'


def _has_decimal_comma() -> bool:
    return _converted("0.0") == "0,0"


def _converted(code: str) -> str:
    formats = _supplier().NumberFormats
    english, office = struct("lang.Locale", Language="en", Country="US"), struct("lang.Locale")
    try:
        return str(formats.getByKey(formats.addNewConverted(code, english, office)).FormatString)
    except MalformedNumberFormatException:
        return code


@lru_cache(maxsize=None)
def _supplier() -> Uno:
    return service("com.sun.star.util.NumberFormatsSupplier")
