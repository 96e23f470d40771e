"""`sheet`: sheets, names, printing, protection, notes and a new workbook."""

from __future__ import annotations

from dataclasses import replace

from ...model.language import _, ngettext
from ...model.tools.sheet import Sheet
from ...model.transcript import CellChange, Change
from ..book import Book
from ..previews import cell_count, removal
from ..receipts import Receipt
from ..sheets import gridlines, names, notes, printing, protection, tabs, workbooks
from ..transaction import Transaction

_ACTIONS = {
    "add": tabs.add,
    "rename": tabs.rename,
    "copy": tabs.copy,
    "move": tabs.move,
    "hide": tabs.set_visible,
    "show": tabs.set_visible,
    "color": tabs.color,
    "delete": tabs.delete,
    "define": names.define,
    "undefine": names.undefine,
    "print": printing.set_up,
    "lock": protection.lock,
    "unlock": protection.lock,
    "protect": protection.protect,
    "unprotect": protection.unprotect,
    "note": notes.note,
    "new_workbook": workbooks.open_new,
    "hide_gridlines": gridlines.set_shown,
    "show_gridlines": gridlines.set_shown,
}


def apply(tx: Transaction, call: Sheet) -> Receipt:
    return Receipt(_ACTIONS[call.action](tx, call))


def preview(book: Book, call: Sheet) -> Change:
    title, name = call.label(), call.name or ""
    if call.action == "delete":
        return _deletion(book, title, book.sheet_name(name))
    if call.action in ("define", "undefine"):
        old = names.existing(book, name)[1]
        loss = _("Drops the present definition") if old else ""
        return Change(title, loss=loss, cells=[CellChange(name, old, call.range or call.text or "")])
    if call.action == "note":
        cell, old = notes.noted(book, call)
        loss = _("Drops the present note") if old else ""
        return Change(title, loss=loss, cells=[CellChange(str(cell), old, call.text or "")])
    if call.action == "new_workbook":
        return Change(title, cell_count(sum(map(len, workbooks.rows_for(book, call)))))
    return Change(title, " · ".join(filter(None, [call.new_name, call.color, call.range, call.page])))


def _deletion(book: Book, title: str, name: str) -> Change:
    count = sum(run.area.size for run in tabs.check_delete(book, name))
    change = removal(book, title, [book.used(name)])
    breaks = ngettext("{count:,} formula refers to it", "{count:,} formulas refer to it", count).format(count=count)
    return replace(change, loss=" · ".join(filter(None, [change.loss, breaks if count else ""])))
