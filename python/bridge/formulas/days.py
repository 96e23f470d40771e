"""Whether a formula gives a date or a number of days. Calc takes what EDATE and its like give for a plain number."""

from __future__ import annotations

from ...model.addresses import Area
from ...model.formulas.definitions import MARK
from ...model.formulas.tokens import Token, tokenize
from ...model.formulas.tree import Node, parse
from ..book import Book
from ..number_formats import DATE, format_kind
from .functions import excel_name

UNTYPED_DATES = frozenset(("EDATE", "EOMONTH", "WORKDAY", "WORKDAY.INTL"))
_GIVE_DATES = UNTYPED_DATES | {"DATE", "DATEVALUE", "NOW", "TODAY"}
_FIRST_RESULT = {"IF": 1, "IFERROR": 0, "IFNA": 0, "MAX": 0, "MIN": 0}
"""These give one of their arguments from this place on."""


def dates_in(book: Book, formula: str, sheet: str) -> int | None:
    """The dates that a translation adds, less those that it takes off: 1 for a date, 0 for days. None if unknown."""
    tokens = tokenize(formula[1:], calc=True)
    return _dates(book, sheet, tokens, parse(tokens).root)


def _dates(book: Book, sheet: str, tokens: list[Token], node: Node) -> int | None:
    token = tokens[node.start]
    if node.kind == "number":
        return 0
    if node.kind == "reference":
        first = Area(token.area.sheet or sheet, token.area.top, token.area.left, token.area.top, token.area.left)
        return int(bool(format_kind(book, book.cells(first).NumberFormat) & DATE))
    name = excel_name(book.document, token.text) if node.kind == "function" else ""
    if name in _GIVE_DATES:
        return 1
    if name == "CHOOSE" and node.children[1:] and tokens[node.children[0].start].text.startswith(MARK):
        return _dates(book, sheet, tokens, node.children[1])
    if name in _FIRST_RESULT or node.kind == "group":
        results = [child for child in node.children[_FIRST_RESULT.get(name, 0) :] if child.kind != "text"]
        found = {_dates(book, sheet, tokens, child) for child in results}
        return found.pop() if len(found) == 1 else None
    if node.kind != "operation":
        return None
    total, end = 0, node.start
    for child in node.children:
        sign = "".join(token.text.strip() for token in tokens[end : child.start])
        count, end = _dates(book, sheet, tokens, child), child.end
        if count is None or sign not in ("", "+", "-"):
            return None
        total += -count if sign == "-" else count
    return total
