"""Number formats that were there before a write, and give its numbers a unit that they may not have."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from itertools import islice
from typing import Sequence

from ...model.addresses import Area
from ...model.formulas.tokens import tokenize
from ...model.values import Formula
from ..book import Book
from ..flags import FORMULAS, NUMBERS
from ..number_formats import CURRENCY, PERCENT, TEXT, format_code, format_kind, is_general
from ..reading import read_entries

_LANGUAGE = re.compile(r"\[\$-[^\]]*\]")
_TRIED, _FORMATS_OF_AN_INPUT = 10, 100
_LEAST_ODD_SHARE = 2


def cells_with_units(book: Book, area: Area) -> list[Area]:
    """The first cells of the blocks that are formatted as money, percent or text."""
    formats = islice(book.cells(area).getUniqueCellFormatRanges(), _TRIED)
    blocks = [block for alike in formats if _unit(book, alike.NumberFormat) for block in book.areas_in(area, alike)]
    return sorted(block.part(0, 0) for block in blocks)[:_TRIED]


def unit_notes(book: Book, cells: Sequence[Area]) -> list[str]:
    """After the write, of what `cells_with_units` gave before it. One note at most."""
    for place in cells:
        cell = book.cell(place)
        ((number,),), unit = cell.getDataArray(), _unit(book, cell.NumberFormat)
        if type(number) is not float:
            continue
        if unit == TEXT:
            return [f"{place.local} is formatted as text, but now holds a number. For text, write a leading '."]
        shown = f"The format that {place.local} already had shows it as {cell.String}"
        if unit == PERCENT and abs(number) >= _LEAST_ODD_SHARE:
            return [f"{shown}."]
        if unit == CURRENCY and _computes_from_plain_numbers(book, place):
            return [f"{shown}, though none of its inputs is formatted as money."]
    return []


def _unit(book: Book, key: int) -> int:
    """`CURRENCY`, `PERCENT`, `TEXT` or 0. To Calc, a code with a sign in quotes is a plain number."""
    if is_general(key):
        return 0
    signs = map(unicodedata.category, _LANGUAGE.sub("", format_code(book, key)))
    return CURRENCY if "Sc" in signs else format_kind(book, key) & (CURRENCY | PERCENT | TEXT)


def _computes_from_plain_numbers(book: Book, cell: Area) -> bool:
    """Not if the formula has inputs whose place it does not spell out."""
    ((entry,),) = read_entries(book, cell)
    tokens = list(tokenize(entry.text)) if isinstance(entry, Formula) else []
    sheets = book.sheet_names()
    if any(token.kind in ("name", "table", "external") or set(token.sheets).difference(sheets) for token in tokens):
        return False
    keys = set()
    for token in (token for token in tokens if token.kind == "reference"):
        source = book.area(str(replace(token.area, sheet=token.area.sheet or cell.sheet)))
        formats = islice(book.cells(source).getUniqueCellFormatRanges(), _FORMATS_OF_AN_INPUT)
        keys |= {alike.NumberFormat for alike in formats if alike.queryContentCells(NUMBERS | FORMULAS).Count}
    return bool(keys) and all(_unit(book, key) != CURRENCY for key in keys)
