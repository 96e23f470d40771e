"""The language of what people read. What the model reads stays English."""

from __future__ import annotations

import gettext
from pathlib import Path

_catalog = gettext.NullTranslations()


def speak(language: str) -> None:
    """Use the catalog for a tag such as `de` or `zh-CN`, or English where there is none."""
    global _catalog
    folder = Path(__file__).parent / "locale"
    _catalog = gettext.translation("calc_agent", str(folder), [language.replace("-", "_")], fallback=True)


def _(text: str) -> str:
    return _catalog.gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalog.ngettext(one, many, count)
