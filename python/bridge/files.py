"""Workbooks from and to disk."""

from __future__ import annotations

import os
import shutil
import stat
from dataclasses import replace
from pathlib import Path
from typing import Iterator
from weakref import WeakKeyDictionary

from com.sun.star.uno import Exception as UnoException

from ..interop import Uno, file_of, open_inert, properties
from ..model.addresses import LAST_COLUMN, LAST_ROW, Area
from ..model.errors import Refusal
from ..model.formulas.tokens import references
from ..model.requests import Save
from ..model.tools.import_file import TEXT_FILES
from . import excel_parts
from .book import Book
from .csv_output import csv_bytes
from .dependents import all_runs

_FILTERS = {
    ".ods": "calc8",
    ".fods": "OpenDocument Spreadsheet Flat XML",
    ".xlsx": "Calc MS Excel 2007 XML",
    ".xlsm": "Calc MS Excel 2007 VBA XML",
    ".xls": "MS Excel 97",
    **dict.fromkeys(TEXT_FILES, "Text - txt - csv (StarCalc)"),
}
_KEEP_MACROS = {".xlsm": (".xlsm",), ".xls": (".xls",), ".ods": (".ods", ".fods"), ".fods": (".ods", ".fods")}
_XLS_ROWS, _XLS_COLUMNS = 65_536, 256
_originals: WeakKeyDictionary[Book, excel_parts.Original] = WeakKeyDictionary()


def load(path: Path, hidden: bool = False) -> Uno:
    """Open a workbook with no macro run and no link updated. Parts of undo do not work in a hidden one."""
    try:
        document = open_inert(path.as_uri(), Hidden=hidden)
    except UnoException:
        document = None
    cause = "it is damaged, has a password, or is not a spreadsheet"
    if document is not None:
        if any(argument.Name == "FilterName" and argument.Value == _FILTERS[".csv"] for argument in document.Args):
            cause = "it is plain text. Rename it to .csv"  # Calc's reading drops leading zeros and runs formulas.
        elif document.supportsService("com.sun.star.sheet.SpreadsheetDocument"):
            return document
        document.close(True)
    raise Refusal(f"{path.name} cannot be opened: {cause}.")


def load_for_editing(path: Path) -> Uno:
    document = load(path)
    if not document.isAutomaticCalculationEnabled():  # Formulas with no stored result would read 0, as would TRUE.
        document.enableAutomaticCalculation(True)
        document.calculate()
        document.enableAutomaticCalculation(False)
    if excel_parts.structure_lock(document) and not document.isProtected():
        document.protect("")
        document.UndoManager.clear()
    return document


def _check_output(book: Book, path: Path) -> None:
    document, suffix = book.document, path.suffix.lower()
    if suffix not in _FILTERS:
        raise Refusal(f"{path.name} cannot be written. Use one of {', '.join(_FILTERS)}.")
    if not os.access(path.parent, os.W_OK) or path.is_dir():
        raise Refusal(f"{path} cannot be written: its folder is missing or read-only, or it is a folder itself.")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise Refusal(f"{path} is read-only. Choose another output.")
    if suffix in TEXT_FILES and document.Sheets.Count > 1:
        raise Refusal(f"{path.name} would hold only one of the {document.Sheets.Count} sheets. Use .ods or .xlsx.")
    for lost, cause in _beyond_xls(book) if suffix == ".xls" else ():
        raise Refusal(
            f"{path.name} would lose {lost}: it holds {_XLS_ROWS:,} rows and {_XLS_COLUMNS} columns, and {cause}. "
            "Use .ods or .xlsx."
        )
    keep = _KEEP_MACROS.get(Path(document.URL).suffix.lower(), (".ods",))
    if suffix not in keep and _has_macros(document):
        raise Refusal(f"{path.name} would lose the workbook's macros. Use {keep[0]}.")


def _beyond_xls(book: Book) -> Iterator[tuple[str, str]]:
    """What would be lost, and why. Calc writes #REF! into a cell's formula, and wraps a name's range around."""

    def fits(area: Area) -> bool:
        return (area.bottom < _XLS_ROWS or area.whole_columns) and area.right < _XLS_COLUMNS

    def cut(area: Area) -> Area:
        """The sheet's last row and column wrap around to the last ones of an xls file."""
        bottom = _XLS_ROWS - 1 if area.bottom == LAST_ROW and area.top < _XLS_ROWS else area.bottom
        right = _XLS_COLUMNS - 1 if area.right == LAST_COLUMN and area.left < _XLS_COLUMNS else area.right
        return replace(area, bottom=bottom, right=right)

    document = book.document
    for used in map(book.used_on, document.Sheets):
        if used.bottom >= _XLS_ROWS or used.right >= _XLS_COLUMNS:
            yield "cells", f"a sheet uses {used.local}"
    for run in all_runs(book.unrestricted()):
        place = f"the formula in {run.area}" if run.area.sheet in book.sheet_names() else "a formula"
        for text in (run.text, run.at(run.area.bottom, run.area.left)):
            yield from (("references", f"{place} uses {a.local}") for a in references(text, calc=True) if not fits(a))
    for names in (document.NamedRanges, *(sheet.NamedRanges for sheet in document.Sheets)):
        for name in map(names.getByName, names.ElementNames):
            place = "a name" if book.restricted else f"the name {name.Name}"
            areas = references(name.Content, calc=True)
            yield from (("references", f"{place} uses {area.local}") for area in areas if not fits(cut(area)))


def save(book: Book, request: Save) -> None:
    """The output is the old file or the whole new one at every moment."""
    path = Path(request.path)
    _check_output(book, path)
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm") and book not in _originals:  # A command checks its output before the first edit.
        _originals[book] = excel_parts.Original(book)
    if request.check_only:
        return
    # A draft beside the target keeps relative links right, and lets the rename be atomic.
    draft = path.with_name(f".calc-agent-{os.getpid()}{suffix}")
    try:
        if suffix in TEXT_FILES:
            draft.write_bytes(csv_bytes(book, request.dialect, suffix))
        else:
            book.document.storeToURL(draft.as_uri(), properties(FilterName=_FILTERS[suffix]))
        losses = excel_parts.mend(book, _originals[book], draft) if suffix in (".xlsx", ".xlsm") else []
        source = file_of(book.document)
        if losses and source and path.exists() and path.samefile(source):
            raise Refusal(f"{path.name} is left as it was: {'; '.join(losses)}. Give --output another name.")
        with draft.open("r+b") as written:
            os.fsync(written.fileno())  # Or a power cut after the rename could leave neither file.
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except (UnoException, OSError) as error:
        raise Refusal(f"{path} could not be written, and is as it was. Is the disk full? ({error})") from error
    finally:
        draft.unlink(missing_ok=True)


def _has_macros(document: Uno) -> bool:
    """Calc shows no module for VBA that it did not load, nor for scripts in other languages."""
    libraries = document.BasicLibraries
    modules = any(libraries.getByName(name).hasElements() for name in libraries.ElementNames)
    return modules or bool(
        excel_parts.parts_of(document, lambda name: name == excel_parts.VBA or name.startswith("Scripts/"))
    )
