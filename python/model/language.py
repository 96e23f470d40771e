"""The language of what people read. What the model reads stays English."""

from __future__ import annotations

import gettext
from pathlib import Path
from string import Formatter

DOMAIN, FOLDER = "calc_agent", Path(__file__).parent / "locale"
_GROUPING_BY_COMMA = ("en", "zh")
_NARROW_SPACE = "\u202f"

_catalog = gettext.NullTranslations()
_thousands = ","
_language = "en"


def speak(language: str) -> None:
    """Use the catalog for a tag such as `de-AT` or `zh-CN`, or English where there is none, as for `zh-TW`."""
    global _catalog, _thousands, _language
    _language = language
    _catalog = gettext.translation(DOMAIN, str(FOLDER), [language.replace("-", "_")], fallback=True)
    # 1,234 is a fraction in Germany and Spain, and 1.234 is one in Switzerland and Mexico. A space misleads nobody.
    _thousands = "," if language.partition("-")[0] in _GROUPING_BY_COMMA else _NARROW_SPACE


def spoken() -> str:
    return _language


def _(text: str) -> str:
    return _with_counts(_catalog.gettext(text))


def ngettext(one: str, many: str, count: int) -> str:
    return _with_counts(_catalog.ngettext(one, many, count))


def _with_counts(text: str) -> str:
    """Other texts stay plain `str`, since they go into cells and messages as they are."""
    return _Counting(text) if ":,}" in text else text


class _Counting(str):
    """A text whose `{count:,}` sets thousands apart in the reader's way."""

    def format(self, *args: object, **values: object) -> str:
        return _Grouping().vformat(self, args, values)


class _Grouping(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace(",", _thousands) if format_spec == "," else text
