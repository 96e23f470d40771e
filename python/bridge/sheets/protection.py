"""Locked cells, and the protection of a sheet or of the workbook's structure. Passwords are the user's alone."""

from __future__ import annotations

from contextlib import suppress

from com.sun.star.lang import IllegalArgumentException

from ...interop import Uno
from ...model.errors import Refusal
from ...model.language import _
from ...model.range_lists import name_ranges
from ...model.tools.sheet import STRUCTURE, Sheet
from .. import guards
from ..book import Book
from ..excel_parts import has_structure_password
from ..look_undo import Restyling
from ..transaction import Transaction
from .places import areas


def lock(tx: Transaction, call: Sheet) -> str:
    book, locked = tx.book, call.action == "lock"
    found = areas(book, call)
    for area in found:
        guards.check_unprotected(book, area.sheet)
        with Restyling(tx, area):
            # The same property says whether a cell's formula or value is hidden.
            for alike in book.cells(area).getUniqueCellFormatRanges():
                protection = alike.CellProtection
                if protection.IsLocked != locked:
                    protection.IsLocked = locked
                    alike.CellProtection = protection
    return (
        f"{'Locked' if locked else 'Unlocked'} {name_ranges(found)}. Locks count once the sheet is protected, "
        "and every cell is locked until it is unlocked."
    )


def _target(book: Book, call: Sheet) -> tuple[Uno, str]:
    if call.name == STRUCTURE:
        return book.document, "The workbook's structure"
    sheet = book.sheet(call.name or "")
    return sheet, f"The sheet {sheet.Name!r}"


def protect(tx: Transaction, call: Sheet) -> str:
    target, what = _target(tx.book, call)
    if target.isProtected():
        return f"Nothing to do: {what} is protected already."
    target.protect("")
    if not target.isProtected():
        raise Refusal(f"{what} could not be protected.")
    return f"{what} is protected, without a password. The user can set one in the Tools menu."


def unprotect(tx: Transaction, call: Sheet) -> str:
    target, what = _target(tx.book, call)
    if not target.isProtected():
        return f"Nothing to do: {what} is not protected."
    if call.name == STRUCTURE:
        tx.require("unprotect", _("Sheets can then be added, renamed and deleted."))
    else:
        tx.require("unprotect", _("The locked cells of {sheet} can then be changed.").format(sheet=target.Name))
    if not (call.name == STRUCTURE and has_structure_password(target)):
        with suppress(IllegalArgumentException):
            target.unprotect("")
    if target.isProtected():
        raise Refusal(
            f"{what} is protected by a password. Do not ask for it: the user can lift the protection in the Tools menu."
        )
    return f"{what} is no longer protected."
