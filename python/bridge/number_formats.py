"""Number formats between the model's en-US codes and the workbook's locale."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from com.sun.star.util import MalformedNumberFormatException

from ..interop import Uno, service, struct
from ..model.errors import Refusal

if TYPE_CHECKING:
    from .book import Book

DATE, TIME, CURRENCY, PERCENT, TEXT, LOGICAL = 2, 4, 8, 128, 256, 1024  # NumberFormat
_USER_DEFINED = 1

_CODES = {
    "general": "General",
    "text": "@",
    "number": "#,##0.00",
    "integer": "#,##0",
    "percent": "0.0%",
    "percentage": "0.0%",
    "scientific": "0.00E+00",
    "duration": "[h]:mm",
    "usd": "[$$-409]#,##0.00",
    "gbp": "[$£-809]#,##0.00",
    "eur": "#,##0.00 [$€-407]",
}
_LOCAL = {"date": 21, "time": 39, "datetime": 47}  # NumberFormatIndex
_ADVICE = "Use an en-US code such as #,##0.00 or 0% or yyyy-mm-dd, with any text in quotes, or one of: " + ", ".join(
    ["currency", *_LOCAL, *_CODES]
)

LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'
_KEYWORD = r"general|boolean|am/pm|a/p|(?<=[0#?.])e[-+]"
_WORD = re.compile(rf"{LITERAL}|{_KEYWORD}|([^\W\d_]+)", re.IGNORECASE)
_SLASH = re.compile(rf"{LITERAL}|{_KEYWORD}|(/)", re.IGNORECASE)
_DATE_WORD = re.compile(r"(?:y{2,4}|m{1,5}|d{1,4}|h{1,2}|s{1,2}|q{1,2}|ww|n{2,4}|a{3,4}|(?<=d)t(?=h))+", re.IGNORECASE)


def format_key(book: Book, code: str) -> int:
    """The workbook's key for an en-US code, or for a plain word such as `currency` or `date`."""
    formats, locale, word = book.document.NumberFormats, book.document.CharLocale, code.strip().lower()
    if word == "currency":
        return int(formats.getStandardFormat(CURRENCY, locale))
    if word in _LOCAL:
        return int(formats.getFormatIndex(_LOCAL[word], locale))
    if word in ("", "general"):
        return 0
    try:
        return int(formats.addNewConverted(_spelled_out(_CODES.get(word, code), locale), _english(), locale))
    except MalformedNumberFormatException:
        raise Refusal(f"{code!r:.80} is not a number format. {_ADVICE}.") from None


def format_code(book: Book, key: int) -> str:
    """The en-US code of one of the workbook's formats."""
    found = book.document.NumberFormats.getByKey(key)
    code = _converted(found.FormatString, found.Locale, _english())
    return _replace_slashes(code, _date_separator(found.Locale)) if found.Type & DATE else code


def office_code(code: str) -> str:
    """An en-US code as the TEXT function needs it, which reads it in the office's locale."""
    return _converted(code if "?" in code else _replace_slashes(code, "\\/"), _english(), struct("lang.Locale"))


def _converted(code: str, source: Uno, target: Uno) -> str:
    formats = _scratch().NumberFormats  # A conversion adds a format to its table, so not the workbook's.
    try:
        return str(formats.getByKey(formats.addNewConverted(code, source, target)).FormatString)
    except MalformedNumberFormatException:
        return code


def format_kind(book: Book, key: int) -> int:
    """`DATE`, `PERCENT` and so on. A date with a time is `DATE | TIME`."""
    return int(book.document.NumberFormats.getByKey(key).Type) & ~_USER_DEFINED


def is_general(key: int) -> bool:
    """Each locale in a workbook has a General format of its own, at the start of its block of keys."""
    return key % 10_000 == 0


def _spelled_out(code: str, locale: Uno) -> str:
    """Calc takes nearly any text for a code: `money` would show a month and a year, and `0 m` is no length."""
    bare = re.sub(LITERAL, "", code)
    if '"' in bare or re.search(r"\.[#0]*,[#0]", bare):
        raise Refusal(f"{code!r:.80} is not an en-US number format. {_ADVICE}.")
    if re.search(r"[0#?]", re.sub(r"(?i)s\]?\.0+", "", bare)) and not re.search(r"(?i)yy|dd|mm", bare):
        return _WORD.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], code)
    if any(word.isascii() and not _DATE_WORD.fullmatch(word) for word in _WORD.findall(code) if word):
        raise Refusal(f"{code!r:.80} is not a number format. {_ADVICE}.")
    # A bare slash would turn into the locale's separator.
    return code if _date_separator(locale) == "/" else _replace_slashes(code, "\\/")


def _replace_slashes(code: str, separator: str) -> str:
    return _SLASH.sub(lambda found: separator if found[1] else found[0], code)


def _date_separator(locale: Uno) -> str:
    return str(service("com.sun.star.i18n.LocaleData").getLocaleItem(locale).dateSeparator)


def _english() -> Uno:
    return struct("lang.Locale", Language="en", Country="US")


@lru_cache(maxsize=None)
def _scratch() -> Uno:
    return service("com.sun.star.util.NumberFormatsSupplier")
