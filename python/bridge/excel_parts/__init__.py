"""What Calc passes over when it loads or saves an xlsx file: it is taken from the file, and put back into it."""

from __future__ import annotations

import re
import zipfile
from html import unescape
from pathlib import Path
from typing import Callable, Iterator
from urllib.parse import unquote

from ...interop import Uno, file_of
from ..book import Book
from ..pivots.catalog import all_pivots
from ..pivots.xlsx import mend_pivot
from .archive import WORKBOOK, Parts
from .chart_sheets import mend_chart_sheet
from .links import lost_links, mend_links
from .results import mend_results, readings
from .spelling import mend_spills, mend_words, unknown_words
from .tables import mend_tables

VBA = "xl/vbaProject.bin"
_VBA_TYPES = "application/vnd.ms-office.vbaProject", "http://schemas.microsoft.com/office/2006/relationships/vbaProject"
_ATTRIBUTE = re.compile(r'''([\w:]+)="([^"]*)"''')
_TRUTH = re.compile(rb't="b"><f aca="false">(?:TRUE|FALSE)\(\)</f>')


def parts_of(document: Uno, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """From the file that a workbook was opened from."""
    path = file_of(document)
    if not (path and zipfile.is_zipfile(path)):
        return {}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if wanted(name)}


def _given(document: Uno, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element in that file's workbook part."""
    text = parts_of(document, WORKBOOK.__eq__).get(WORKBOOK, b"").decode("utf-8", "replace")
    return [dict(_ATTRIBUTE.findall(found)) for found in re.findall(rf"<(?:\w+:)?{tag}\s[^>]*>", text)]


def structure_lock(document: Uno) -> dict[str, str]:
    """Empty if the file's structure is not protected."""
    return next(
        (each for each in _given(document, "workbookProtection") if each.get("lockStructure") in ("1", "true")), {}
    )


def has_structure_password(document: Uno) -> bool:
    return not {"workbookPassword", "workbookHashValue"}.isdisjoint(structure_lock(document))


class Original:
    """A workbook's file as it was before any edit. A save in place replaces it, and more may follow."""

    def __init__(self, book: Book) -> None:
        document, self.path = book.document, file_of(book.document)
        self.parts = Parts(parts_of(document, lambda name: name.startswith("xl/") and name.endswith((".xml", ".rels"))))
        self.words = unknown_words(document, self.parts)
        self.formulas = readings(book) if self.words else {}
        self.chart_sheets = [
            (sheet, sheet.Name, sheet.Charts.ElementNames, part)
            for name, part in self.parts.sheets("chartsheet").items()
            for sheet in document.Sheets
            if sheet.Name == name
        ]


def mend(book: Book, original: Original, draft: Path) -> list[str]:
    """`draft` is the workbook as Calc has saved it. Gives the cause of each loss that could not be made good."""
    document, saved = book.document, Parts.read(draft)
    parts = Parts(
        {name: _TRUTH.sub(b't="b">', part) if "/worksheets/" in name else part for name, part in saved.items()}
    )
    parts[WORKBOOK] = _with_settings(document, parts.text(WORKBOOK)).encode()
    pivots = all_pivots(book)
    for name in (name for name in saved if name.startswith("xl/pivotTables/pivotTable")):
        parts[name] = mend_pivot(pivots, parts.text(name)).encode()
    # Calc writes VBA anew from the modules that it could load, without forms.
    for vba in parts_of(document, VBA.__eq__).values() if draft.suffix == ".xlsm" else ():
        parts.add(VBA, vba, *_VBA_TYPES)
    losses = list(_put_back(book, original, parts, draft))
    if parts != saved:
        parts.write(draft)
    return losses


def _put_back(book: Book, original: Original, parts: Parts, draft: Path) -> Iterator[str]:
    if not (original.path and original.parts):
        return
    mend_links(original.parts, original.path, parts, draft)
    for target in lost_links(original.parts, parts):
        what = "a file" if book.restricted else unquote(target)
        yield f"LibreOffice breaks the formulas that use {what}, whose folder Excel did not store"
    mend_words(original.words, parts)
    mend_spills(original.parts, parts)
    mend_tables(book, original.parts, parts)  # It copies formulas from the cells, as they are spelled by now.
    if original.words and (cause := mend_results(book, original.formulas, original.parts, parts)):
        yield cause
    for sheet, first_name, charts, part in original.chart_sheets:
        # A UNO sheet follows its new names, but comes to mean its neighbour when it is deleted.
        name = sheet.Name if any(map(sheet.Charts.hasByName, charts)) else first_name
        if name in parts.sheets() and not mend_chart_sheet(original.parts.root(part), parts, name):
            what = f"the chart sheet {name!r}" if name in book.sheet_names() else "a chart sheet"
            yield f"{what} would become an ordinary sheet, since it is no longer just one chart"


def _with_settings(document: Uno, workbook: str) -> str:
    def put(start: str, attributes: dict[str, str]) -> str:
        def joined(element: re.Match[str]) -> str:
            pairs = {**dict(_ATTRIBUTE.findall(element[0])), **attributes}.items()
            return " ".join([f"<{start}", *(f'{name}="{value}"' for name, value in pairs)]) + "/>"

        return re.sub(rf"<{start}\b[^>]*/>", joined, workbook) if attributes else workbook

    if document.isProtected():
        workbook = put("workbookProtection", structure_lock(document) or {"lockStructure": "1"})
    calculation = {} if document.isAutomaticCalculationEnabled() else {"calcMode": "manual"}
    workbook = put("calcPr", {**calculation, **({"fullPrecision": "0"} if document.CalcAsShown else {})})
    unlisted = {unescape(each["name"]) for each in _given(document, "sheet") if each.get("state") == "veryHidden"}
    return re.sub(
        r'(<sheet name="([^"]*)"[^>]*state=")hidden"',
        lambda sheet: f'{sheet[1]}veryHidden"' if unescape(sheet[2]) in unlisted else sheet[0],
        workbook,
    )
