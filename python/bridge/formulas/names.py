"""What a defined name stands for, and which sheets a reference covers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...interop import Uno
from ...model.errors import Refusal
from ...model.formulas.tokens import Token, tokenize

if TYPE_CHECKING:
    from ..book import Book

NAME = re.compile(r"(?!(?i:[a-z]{1,3}[0-9]+|r[0-9]*c?[0-9]*|c[0-9]*|true|false)$)[^\W\d]\w{0,254}")
_ROW_OR_COLUMN = re.compile(r"\$?([A-Z]+|[0-9]+)")


def find_name(book: Book, token: Token, sheet: str) -> tuple[str, Uno]:
    """The sheet that owns a name used on `sheet` (empty for the workbook), and the name itself or None."""
    sheets, local = book.document.Sheets, token.local
    before, _, after = local.partition(".")
    if token.sheets:
        sheet = token.sheets[0]
    elif after and sheets.hasByName(before) and sheets.getByName(before).NamedRanges.hasByName(after):
        sheet, local = before, after
    if sheets.hasByName(sheet) and sheets.getByName(sheet).NamedRanges.hasByName(local):
        return sheet, sheets.getByName(sheet).NamedRanges.getByName(local)
    names = book.document.NamedRanges
    return "", names.getByName(local) if names.hasByName(local) else None


def spanned(book: Book, sheets: list[str]) -> list[str]:
    """The named sheets and all that lie between them."""
    every = list(book.document.Sheets.ElementNames)
    places = [every.index(sheet) for sheet in sheets if sheet in every]
    return every[min(places) : max(places) + 1] if places else []


def check_chosen(book: Book, sheets: list[str], what: str) -> None:
    """Unlike `Book.sheet_name`, this does not name the sheet, of which the model may not know."""
    if book.scope is not None and not set(sheets) <= set(book.scope):
        raise Refusal(f"{what} reaches a sheet that the user has not chosen. Ask them to choose all sheets.")


def reaches_outside(book: Book, formula: str, sheet: str, within: tuple[str, ...] = ()) -> bool:
    """Whether Calc's text on `sheet` leads to a sheet that is not chosen. `within` are the names that led here."""
    return book.scope is not None and any(
        is_outside(book, token, sheet, within) for token in tokenize(formula, calc=True)
    )


def is_outside(book: Book, token: Token, sheet: str, within: tuple[str, ...] = ()) -> bool:
    if not (token.sheets or token.kind in ("name", "table")) or token.text in within:
        return False
    chosen = set(book.sheet_names())
    if not chosen.issuperset(token.sheets):
        return True
    table, tables = token.text.partition("[")[0], book.document.DatabaseRanges
    if tables.hasByName(table):
        return book.area_of(tables.getByName(table).DataArea).sheet not in chosen
    if token.kind != "name":
        return False
    owner, name = find_name(book, token, sheet)
    if name is None:
        return token.local.partition(".")[0] in book.unchosen()
    return bool(owner and owner not in chosen) or reaches_outside(book, name.Content, sheet, (*within, token.text))


def anchored(token: Token) -> str:
    """A name with a relative reference would mean other cells wherever it is used."""
    if token.kind != "reference":
        return token.text
    corners = (part.rpartition(".") for part in re.findall(r"(?:'(?:[^']|'')*'|[^:'])+", token.text))
    return ":".join(sheet + dot + _ROW_OR_COLUMN.sub(r"$\1", cell) for sheet, dot, cell in corners)
