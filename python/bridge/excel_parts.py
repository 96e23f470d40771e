"""What Calc passes over when it loads or saves an xlsx file: it is taken from the file, and put back into it."""

from __future__ import annotations

import re
import zipfile
from html import unescape
from pathlib import Path
from typing import Callable

from ..interop import Uno, file_of
from .book import Book
from .pivots.catalog import all_pivots
from .pivots.xlsx import with_shares

VBA = "xl/vbaProject.bin"
_WORKBOOK = "xl/workbook.xml"
_VBA_ENTRIES = {
    "[Content_Types].xml": b'<Override PartName="/xl/vbaProject.bin" '
    b'ContentType="application/vnd.ms-office.vbaProject"/>',
    "xl/_rels/workbook.xml.rels": b'<Relationship Id="rIdVba" Target="vbaProject.bin" '
    b'Type="http://schemas.microsoft.com/office/2006/relationships/vbaProject"/>',
}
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
    text = parts_of(document, _WORKBOOK.__eq__).get(_WORKBOOK, b"").decode("utf-8", "replace")
    return [dict(_ATTRIBUTE.findall(found)) for found in re.findall(rf"<(?:\w+:)?{tag}\s[^>]*>", text)]


def structure_lock(document: Uno) -> dict[str, str]:
    """Empty if the file's structure is not protected."""
    return next(
        (each for each in _given(document, "workbookProtection") if each.get("lockStructure") in ("1", "true")), {}
    )


def has_structure_password(document: Uno) -> bool:
    return not {"workbookPassword", "workbookHashValue"}.isdisjoint(structure_lock(document))


def mend(book: Book, draft: Path) -> None:
    """`draft` is the workbook as Calc has saved it."""
    document = book.document
    with zipfile.ZipFile(draft) as archive:
        saved = {name: archive.read(name) for name in archive.namelist()}
    parts = {name: _TRUTH.sub(b't="b">', part) if "/worksheets/" in name else part for name, part in saved.items()}
    parts[_WORKBOOK] = _with_settings(document, parts[_WORKBOOK].decode()).encode()
    pivots = all_pivots(book)
    for name in (name for name in saved if name.startswith("xl/pivotTables/pivotTable")):
        parts[name] = with_shares(pivots, parts[name].decode()).encode()
    # Calc writes VBA anew from the modules that it could load, without forms.
    vba = parts_of(document, VBA.__eq__) if draft.suffix == ".xlsm" else {}
    for name, entry in _VBA_ENTRIES.items() if vba and VBA not in parts else ():
        head, close, tail = parts[name].rpartition(b"</")
        parts[name] = head + entry + close + tail
    parts.update(vba)
    if parts != saved:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)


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
