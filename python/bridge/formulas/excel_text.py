"""Calc's formulas as the model reads them."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Sequence

from ...model.addresses import Area
from ...model.formulas.definitions import collapse
from ...model.formulas.patterns import like_runs, pattern_of
from ...model.formulas.tokens import Token, tokenize
from .functions import excel_name
from .names import is_outside
from .own_functions import find_function

if TYPE_CHECKING:
    from ..book import Book

_PUNCTUATION = {";": ",", "|": ";", "!": " "}


def to_excel(book: Book, formula: str, sheet: str = "") -> str:
    """Text for the model, from a cell, name or rule on `sheet` or the home sheet. An array formula keeps its braces.

    Sheets that are not chosen lose their names, and so do the names and tables that lead to them.
    """
    document, scope, parts = book.document, book.scope, []
    if scope is not None:
        formula = "".join(
            "[not chosen]" if token.kind != "reference" and is_outside(book, token, sheet or book.home) else token.text
            for token in tokenize(formula, calc=True)
        )
    for token in tokenize(collapse(formula, partial(find_function, document)), calc=True):
        if token.kind in ("reference", "name"):
            parts.append((token if scope is None else _masked(token, scope)).excel())
        elif token.kind == "function":
            parts.append(excel_name(document, token.text))
        elif token.kind == "table":
            parts.append(token.text.replace("];[", "],["))
        elif token.kind == "error":
            parts.append("#REF!" if "#REF!" in token.text else token.text)
        elif token.text == ")" and parts[-2:] in (["TRUE", "("], ["FALSE", "("]):
            parts.pop()
        else:
            parts.append(_PUNCTUATION.get(token.text, token.text))
    return "".join(parts)


def _masked(token: Token, scope: list[str]) -> Token:
    return token._replace(sheets=tuple(sheet if sheet in scope else "(not chosen)" for sheet in token.sheets))


def column_to_excel(book: Book, formulas: Sequence[str], first: Area) -> list[str]:
    """As `to_excel` for the formulas from a cell downwards, but a run of like ones is translated once."""
    found: list[str] = []
    for row, length, _pattern in like_runs(formulas, first.top, first.left, calc=True):
        found.append(to_excel(book, formulas[row - first.top], first.sheet))
        if length > 1:
            pattern = pattern_of(found[-1], row, first.left)
            found += [pattern.at(later, first.left) for later in range(row + 1, row + length)]
    return found
