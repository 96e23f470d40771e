"""Texts in formulas that Calc reads in the office's locale. Where decimals have a comma, English ones mislead it."""

from __future__ import annotations

import re

from ...model.formulas.tokens import text_constant, text_in
from ..number_formats import LITERAL, office_code

_DECIMAL_CRITERION = re.compile(r'"([<>=]{0,2})(-?[0-9,]*\.[0-9]+%?)"')
_ENGLISH_CODE = re.compile(r"yy|d|#,##|[0#]\.(?!##0|[0#]+,)[0#]", re.IGNORECASE)


def local_criterion(text: str, *, in_array: bool = False) -> str:
    """From a quoted text. A number that is joined to its operator holds in every locale, but cannot be in an array."""
    criterion = _DECIMAL_CRITERION.fullmatch(text)
    if not (criterion and _has_decimal_comma()):
        return text
    operator, number = criterion[1], criterion[2].replace(",", "")
    return f'"{operator}{number.replace(".", ",")}"' if in_array else f'"{operator}"&{number}'


def local_code(text: str) -> str:
    """From a quoted number format. One that the model has read in this workbook is a local one already."""
    code = text_in(text)
    is_english = _ENGLISH_CODE.search(re.sub(LITERAL, "", code))
    return text_constant(office_code(code)) if is_english and _has_decimal_comma() else text


def _has_decimal_comma() -> bool:
    return office_code("0.0") == "0,0"
