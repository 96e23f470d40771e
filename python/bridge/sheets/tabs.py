"""Adding, renaming, ordering and removing sheets."""

from __future__ import annotations

import re
from itertools import count

from ...model.errors import Refusal
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..colors import parse_color, show_color
from ..dependents import Run
from ..referring import referring, restore_on_undo
from ..transaction import Transaction

_LONGEST_NAME = 31  # In an xlsx file.
_FORBIDDEN = re.compile(r"[\[\]*?:/\\\x00-\x1f]|^'|'$")


def checked_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or _FORBIDDEN.search(name):
        raise Refusal(
            f"{name!r:.60} cannot name a sheet. Use 1 to {_LONGEST_NAME} characters, "
            "without [ ] * ? : / \\ and with no ' at either end."
        )
    return name


def _free_name(book: Book, name: str) -> str:
    name = checked_name(name)
    if book.document.Sheets.hasByName(name):
        raise Refusal(f"The name {name!r} is taken. Choose another.")
    return name


def _numbered(book: Book, pattern: str, stem: str) -> str:
    names = (pattern.format(stem[: _LONGEST_NAME - len(pattern.format("", n))], n) for n in count(2))
    return next(name for name in names if not book.document.Sheets.hasByName(name))


def _index(book: Book, position: int, others: list[str]) -> int:
    """The model counts only the sheets in scope. A position past the last means the end."""
    if position < 1:
        raise Refusal(f"`position` counts from 1; got {position}.")
    every = list(book.document.Sheets.ElementNames)
    return every.index(others[position - 1]) if position <= len(others) else len(every)


def _admit(tx: Transaction, call: Sheet, name: str) -> str:
    tx.book.admit(name)
    if call.color:
        tx.book.sheet(name).TabColor = parse_color(call.color)
    return f"{name!r} as sheet {tx.book.sheet_names().index(name) + 1}"


def add(tx: Transaction, call: Sheet) -> str:
    book, sheets = tx.book, tx.book.document.Sheets
    guards.check_structure(book)
    name = _free_name(book, call.name) if call.name else _numbered(book, "{}{}", "Sheet")
    index = sheets.Count if call.position is None else _index(book, call.position, book.sheet_names())
    sheets.insertNewByName(name, index)
    return f"Added {_admit(tx, call, name)}. A range without a sheet still means {book.home!r}."


def copy(tx: Transaction, call: Sheet) -> str:
    book, source = tx.book, tx.book.sheet(call.name or "")
    guards.check_structure(book)
    name = _free_name(book, call.new_name) if call.new_name else _numbered(book, "{} ({})", source.Name)
    after = source.RangeAddress.Sheet + 1
    index = after if call.position is None else _index(book, call.position, book.sheet_names())
    original = source.Name
    book.document.Sheets.copyByName(original, name, index)
    return f"Copied {original!r} to {_admit(tx, call, name)}."


def rename(tx: Transaction, call: Sheet) -> str:
    book, old = tx.book, tx.book.sheet_name(call.name or "")
    guards.check_structure(book)
    new = checked_name(call.new_name or "")
    sheet = book.sheet(old)
    sheet.Name = new if new.casefold() == old.casefold() else _free_name(book, new)
    if sheet.Name != new:
        raise Refusal(f"LibreOffice declined to rename {old!r} to {new!r}.")
    book.follow(old, new)
    return f"Renamed {old!r} to {new!r}. References followed."


def move(tx: Transaction, call: Sheet) -> str:
    book, name = tx.book, tx.book.sheet_name(call.name or "")
    guards.check_structure(book)
    index = _index(book, call.position or 0, [other for other in book.sheet_names() if other != name])
    if index - book.sheet(name).RangeAddress.Sheet not in (0, 1):
        book.document.Sheets.moveByName(name, index)
    return f"The sheets are now: {', '.join(book.sheet_names())}."


def set_visible(tx: Transaction, call: Sheet) -> str:
    book, sheet, visible = tx.book, tx.book.sheet(call.name or ""), call.action == "show"
    guards.check_structure(book)
    if not visible:
        _check_not_last(book, sheet.Name)
    sheet.IsVisible = visible
    if sheet.IsVisible != visible:
        raise Refusal(f"LibreOffice declined to {call.action} the sheet {sheet.Name!r}.")
    return f"The sheet {sheet.Name!r} is {'shown' if visible else 'hidden'}."


def color(tx: Transaction, call: Sheet) -> str:
    sheet = tx.book.sheet(call.name or "")
    guards.check_structure(tx.book)
    guards.check_unprotected(tx.book, sheet.Name)
    sheet.TabColor = parse_color(call.color or "")
    return f"The colour of the tab {sheet.Name!r} is {show_color(sheet.TabColor)}."


def _check_not_last(book: Book, name: str) -> None:
    if not any(sheet.IsVisible and sheet.Name != name for sheet in book.document.Sheets):
        raise Refusal(f"{name!r} is the only sheet that shows, and a workbook needs one. Add or show another first.")


def check_delete(book: Book, name: str) -> list[Run]:
    """Gives the formulas of other sheets that refer to it."""
    guards.check_structure(book)
    guards.check_unprotected(book, name)
    _check_not_last(book, name)
    if book.sheet_names() == [name]:
        raise Refusal(f"{name!r} is the only sheet that the user chose. Add another first.")
    runs = referring(book, name)
    if not {run.area.sheet for run in runs} <= set(book.sheet_names()):
        raise Refusal(f"Sheets that the user has not chosen depend on {name!r}. Ask them to choose all sheets.")
    return runs


def delete(tx: Transaction, call: Sheet) -> str:
    book, name = tx.book, tx.book.sheet_name(call.name or "")
    restore_on_undo(tx, check_delete(book, name))
    book.document.Sheets.removeByName(name)
    if book.scope is not None:
        book.scope = [other for other in book.scope if other != name]
    if book.home != name:
        return f"Deleted the sheet {name!r}."
    book.home = book.sheet_names()[0]
    return f"Deleted the sheet {name!r}. A range without a sheet now means {book.home!r}."
