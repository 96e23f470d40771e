"""Formulas and names as the model may see them when the user has chosen only some sheets."""

from __future__ import annotations

from ...model.formulas.tokens import Token, tokenize
from ..book import Book
from ..formulas import to_excel
from ..formulas.names import find_name

_UNCHOSEN = "[not chosen]"


def spelled(book: Book, formula: str, sheet: str) -> str:
    """As `to_excel` for a formula on `sheet`, but names and tables that lead out of scope are masked too."""
    if book.scope is not None:
        formula = "".join(
            _UNCHOSEN if token.kind != "reference" and _is_outside(book, token, sheet, ()) else token.text
            for token in tokenize(formula, calc=True)
        )
    return to_excel(book, formula)


def reaches_outside(book: Book, formula: str, sheet: str, within: tuple[str, ...] = ()) -> bool:
    """`within` are the names that led here, which may form a circle."""
    return book.scope is not None and any(
        _is_outside(book, token, sheet, within) for token in tokenize(formula, calc=True)
    )


def _is_outside(book: Book, token: Token, sheet: str, within: tuple[str, ...]) -> bool:
    chosen = set(book.sheet_names()) if token.sheets or token.kind in ("name", "table") else None
    if chosen is None or token.text in within:
        return False
    if not chosen.issuperset(token.sheets):
        return True
    table, tables = token.text.partition("[")[0], book.document.DatabaseRanges
    if tables.hasByName(table):
        return book.area_of(tables.getByName(table).DataArea).sheet not in chosen
    owner, name = find_name(book, token, sheet) if token.kind == "name" else ("", None)
    if name is None:
        return False
    return bool(owner and owner not in chosen) or reaches_outside(book, name.Content, sheet, (*within, token.text))
