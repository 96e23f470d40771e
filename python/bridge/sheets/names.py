"""Named ranges and named formulas."""

from __future__ import annotations

from ...interop import Uno
from ...model.addresses import cell_at
from ...model.errors import Refusal
from ...model.formulas.tokens import tokenize
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..formulas import to_calc, to_excel
from ..formulas.names import NAME, anchored, check_chosen, spanned
from ..transaction import Transaction


def define(tx: Transaction, call: Sheet) -> str:
    book, name = tx.book, call.name or ""
    guards.check_structure(book)
    names, old = existing(book, name)
    if not old and (not NAME.fullmatch(name) or book.document.DatabaseRanges.hasByName(name)):
        raise Refusal(
            f"{name!r:.60} cannot be a name. Use letters, digits and _, beginning with a letter, "
            "and nothing that reads as a cell (such as Q1) or is a table's name."
        )
    origin = cell_at(book.home, 0, 0)
    formula = f"={book.area(call.range)}" if call.range else call.text or ""
    content = "".join(map(anchored, tokenize(to_calc(tx, formula, origin, qualify=True)[1:], calc=True)))
    if any(token.kind == "name" and token.text.casefold() == name.casefold() for token in tokenize(content, calc=True)):
        raise Refusal(f"The name {name!r} cannot be defined by itself.")
    if old:
        names.getByName(name).setContent(content)
    else:
        names.addNewByName(name, content, book.corner(origin), 0)
    was = f" It was ={old}." if old else ""
    return f"{name} is ={to_excel(book, names.getByName(name).Content)}.{was}"


def undefine(tx: Transaction, call: Sheet) -> str:
    book, name = tx.book, call.name or ""
    guards.check_structure(book)
    names, old = existing(book, name)
    if not old:
        raise Refusal(f"There is no name {name!r:.60}. `inspect` lists the names.")
    if book.restricted:
        raise Refusal(f"Sheets that the user has not chosen may use {name}. Ask them to choose all sheets.")
    names.removeByName(name)
    return f"Removed the name {name}, which was ={old}."


def existing(book: Book, name: str) -> tuple[Uno, str]:
    """The list that holds a name, the home sheet's before the workbook's, and what the name stands for, if anything."""
    local = book.sheet("").NamedRanges
    names = local if local.hasByName(name) else book.document.NamedRanges
    if not names.hasByName(name):
        return names, ""
    content = names.getByName(name).Content
    for token in tokenize(content, calc=True):
        check_chosen(book, spanned(book, list(token.sheets)), f"The name {name}")
    return names, to_excel(book, content)
