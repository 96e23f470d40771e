"""`import_file`: a text file's rows, or another workbook's sheets."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Callable, TypeVar

from ...interop import Uno
from ...model import limits
from ...model.addresses import Area, cell_at
from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.import_file import ImportRows, ImportSheets
from ...model.tools.sheet import Sheet
from ...model.transcript import Change
from ...model.values import parse_rows
from .. import files, guards
from ..book import Book
from ..formulas import read_excel_addresses
from ..formulas.indirect import syntax_switch
from ..importing.formulas import Run, read_runs
from ..importing.source import Source
from ..importing.transfer import Transfer
from ..importing.unlinking import is_stale, write_unlinked
from ..looks import together
from ..named_tables import keep_tables_before
from ..number_formats import format_key
from ..previews import cell_count, content_change
from ..reading import hidden_rows
from ..receipts import Receipt, sample_text
from ..relocation import copy_cells
from ..sheets.tabs import delete, fitting_name
from ..targets import new_sheet
from ..transaction import Transaction
from ..widths import fit
from ..writing import put

T = TypeVar("T")
_SHEETS_SHOWN, _CELLS_NAMED = 10, 8
_STAND_IN = "Import"


def look(book: Book, call: ImportSheets) -> str:
    def first_rows(document: Uno) -> str:
        source = Book(document)
        areas = [source.used(name) for name in call.call.sheets or source.sheet_names()]
        shown = (f"{area}\n{sample_text(source, area)}" for area in areas[:_SHEETS_SHOWN])
        return "\n".join([*shown, *map(str, areas[_SHEETS_SHOWN:])])

    return _with_file(Path(call.path).name, Path(call.path).read_bytes(), first_rows)


def preview(book: Book, call: ImportRows | ImportSheets) -> Change:
    if isinstance(call, ImportSheets):
        loss = _("Deletes or replaces what is there by then") if call.range and call.call.overwrite else ""
        return Change(call.label(), call.range or _("As new sheets"), loss)
    height, width = len(call.values), len(call.values[0])
    if not call.range:
        return Change(call.label(), _("As a new sheet: {cells}").format(cells=cell_count(height * width)))
    area = book.area(call.range).part(0, 0, height, width)
    head = parse_rows(call.values[: limits.CHANGES_SHOWN])
    return content_change(book, call.label(), area, head, overwrite=call.overwrite)


def apply(tx: Transaction, call: ImportRows | ImportSheets) -> Receipt:
    return _rows(tx, call) if isinstance(call, ImportRows) else _sheets(tx, call)


def _rows(tx: Transaction, call: ImportRows) -> Receipt:
    book = tx.book
    if call.range:
        corner = book.area(call.range)
    else:
        corner = cell_at(new_sheet(tx, Path(call.file).stem, book.document.Sheets.ElementNames[-1]), 0, 0)
    rows = parse_rows(call.values)
    area = corner.part(0, 0, len(rows), len(rows[0]))
    cells = tx.claim(area, overwrite=call.overwrite, rows=rows)
    put(tx, area, rows, blend=bool(call.range))
    for code in sorted({each.code for each in call.formats}):
        parts = [area.part(s.top, s.column, s.bottom - s.top + 1) for s in call.formats if s.code == code]
        together(book, parts).NumberFormat = format_key(book, code)
    fit(book, area, text=not call.range)
    return Receipt(f"Imported to {area}.", cells)


def _with_file(name: str, content: bytes, work: Callable[[Uno], T]) -> T:
    """From a copy, so that the user's file gets no lock beside it and may be open, or gone by the time of a redo."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write_unlinked(content, path)
        document = files.load(path, hidden=True)
        try:
            if is_stale(path) or not document.isAutomaticCalculationEnabled():
                document.enableAutomaticCalculation(True)
                document.calculateAll()
            return work(document)
        finally:
            document.close(True)


def _frozen_note(runs: list[Run], *, local: bool) -> str:
    first = islice((cell for run in runs for cell in run.frozen_cells()), _CELLS_NAMED)
    cells = ", ".join(cell.local if local else str(cell) for cell in first)
    return cells and (
        f"\n{sum(len(run.frozen) for run in runs):,} formulas came as values, since they need what was not imported "
        f"or would give another result in this workbook: {cells}."
    )


def _sheets(tx: Transaction, call: ImportSheets) -> Receipt:
    book, path = tx.book, Path(call.path)
    guards.check_structure(book)
    if book.document.RecordChanges:  # A stand-in would leave 16,384 tracked deletions, which no undo removes.
        raise Refusal(
            "A workbook cannot be imported while changes are tracked. Ask the user to attach the sheet as CSV, "
            "or to switch off Edit > Track Changes > Record."
        )
    content, transfer, sheets = path.read_bytes(), Transfer(book), book.document.Sheets
    target, count = book.area(call.range) if call.range else None, sheets.Count

    def again() -> None:
        _with_file(path.name, content, lambda file: transfer.bring(Source(file, call.call.sheets, book, target)))

    def bring(file: Uno) -> None:
        source = Source(file, call.call.sheets, book, target)
        transfer.runs = read_runs(source)
        if any("INDIRECT(" in run.texts[0] for run in transfer.runs) and not syntax_switch(file):
            read_excel_addresses(tx)
        keep_tables_before(book, count)
        tx.on_undo(transfer.take_back)
        # Removing a sheet that formulas refer to is recorded even during an undo, which crashes the office. So empty
        # sheets are added for the record: their undo removes whatever then stands in their places.
        for _sheet in source.sheets:
            sheets.insertNewByName(fitting_name(_STAND_IN, [*sheets.ElementNames, *source.sheets]), sheets.Count)
        tx.on_redo(again)
        transfer.bring(source)

    _with_file(path.name, content, bring)
    names = sheets.ElementNames[count:]
    for name in names:
        book.admit(name)
    note = _frozen_note(transfer.runs, local=bool(target))
    if not target:
        return Receipt(
            f"Imported {', '.join(str(book.used(name)) for name in names)}.{note}", book.cells(book.used(names[0]))
        )
    used = book.used(names[0])
    area = Area(target.sheet, target.top, target.left, max(used.bottom, target.top), max(used.right, target.left))
    cells = tx.claim(area, overwrite=call.call.overwrite)
    if hidden_rows(book, area):
        raise Refusal(f"{area} has hidden rows. Show them first, or choose another place.")
    if not copy_cells(book, replace(area, sheet=names[0]), area):
        raise Refusal(f"Calc declined to put the sheet at {area}. Choose another place, or import it as a new sheet.")
    delete(tx, Sheet(action="delete", name=names[0]))
    return Receipt(f"Imported to {area}.{note}", cells)
