"""A new workbook, in a window of its own."""

from __future__ import annotations

from ...interop import new_document
from ...model.addresses import cell_at
from ...model.errors import Refusal
from ...model.tools.sheet import Sheet
from ...model.values import Value, parse
from .. import guards
from ..book import Book
from ..carrying import Drift
from ..reading import read_values
from ..transaction import NeedsConsent, Transaction
from ..window import Hold
from ..writing import put
from .tabs import checked_name


def rows_for(book: Book, call: Sheet) -> list[list[Value]]:
    if book.output is not None:
        raise Refusal("There is no window here, so a new workbook could not be saved. Add a sheet to this one instead.")
    if call.range:
        area = book.clip(book.area(call.range))
        guards.check_size(area, area.size)
        return read_values(book, area)
    width = max(map(len, call.values or []), default=0)
    return [[*map(parse, row), *[None] * (width - len(row))] for row in call.values or [] if width]


def open_new(tx: Transaction, call: Sheet) -> str:
    rows, name = rows_for(tx.book, call), call.name and checked_name(call.name)
    document = new_document()
    try:
        if name:
            document.Sheets.getByIndex(0).Name = name
        book = Book(document, editing=True)
        if rows:
            area = cell_at(book.home, 0, 0).part(0, 0, len(rows), len(rows[0]))
            with Hold(document, 1) as hold:
                own = Transaction(book, (), hold, Drift(book))
                own.claim(area, overwrite=False)
                put(own, area, rows)
    except BaseException as error:
        document.close(True)
        if isinstance(error, NeedsConsent):
            raise Refusal("A new workbook cannot have links to the outside. Write their addresses as text.") from None
        raise
    document.UndoManager.clear()
    return (
        f"Opened a new workbook with {len(rows):,} rows in a window of its own. The user has yet to save it. "
        "Your tools still work on the first workbook."
    )
