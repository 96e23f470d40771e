"""Workbooks from and to disk."""

from __future__ import annotations

import os
import shutil
import stat
import zipfile
from pathlib import Path
from typing import Callable

import uno
from com.sun.star.uno import Exception as UnoException

from ..interop import Uno, properties, service
from ..model.errors import Refusal

_FILTERS = {
    ".ods": "calc8",
    ".fods": "OpenDocument Spreadsheet Flat XML",
    ".xlsx": "Calc MS Excel 2007 XML",
    ".xlsm": "Calc MS Excel 2007 VBA XML",
    ".xls": "MS Excel 97",
    ".csv": "Text - txt - csv (StarCalc)",
}
_KEEP_MACROS = {".xlsm": (".xlsm",), ".xls": (".xls",), ".ods": (".ods", ".fods"), ".fods": (".ods", ".fods")}
_VBA = "xl/vbaProject.bin"
_VBA_ENTRIES = {
    "[Content_Types].xml": b'<Override PartName="/xl/vbaProject.bin" '
    b'ContentType="application/vnd.ms-office.vbaProject"/>',
    "xl/_rels/workbook.xml.rels": b'<Relationship Id="rIdVba" Target="vbaProject.bin" '
    b'Type="http://schemas.microsoft.com/office/2006/relationships/vbaProject"/>',
}
_CSV_UTF8_FULL_PRECISION = "44,34,76,1,,1033,false,true,false"


def load(path: Path, hidden: bool = False) -> Uno:
    """Open a workbook with no macro run and no link updated. Parts of undo do not work in a hidden one."""
    desktop = service("com.sun.star.frame.Desktop")
    arguments = properties(Hidden=hidden, MacroExecutionMode=0, UpdateDocMode=0)
    try:
        document = desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, arguments)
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


def check_output(document: Uno, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in _FILTERS:
        raise Refusal(f"{path.name} cannot be written. Use one of {', '.join(_FILTERS)}.")
    if not os.access(path.parent, os.W_OK) or path.is_dir():
        raise Refusal(f"{path} cannot be written: its folder is missing or read-only, or it is a folder itself.")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise Refusal(f"{path} is read-only. Choose another output.")
    if suffix == ".csv" and document.Sheets.Count > 1:
        raise Refusal(f"{path.name} would hold only one of the {document.Sheets.Count} sheets. Use .ods or .xlsx.")
    keep = _KEEP_MACROS.get(Path(document.URL).suffix.lower(), (".ods",))
    if suffix not in keep and _has_macros(document):
        raise Refusal(f"{path.name} would lose the workbook's macros. Use {keep[0]}.")


def save(document: Uno, path: Path) -> None:
    """`path` is the old file or the whole new one at every moment."""
    check_output(document, path)
    suffix = path.suffix.lower()
    options = {"FilterOptions": _CSV_UTF8_FULL_PRECISION} if suffix == ".csv" else {}
    # A draft beside the target keeps relative links right, and lets the rename be atomic.
    draft = path.with_name(f".calc-agent-{os.getpid()}{suffix}")
    try:
        document.storeToURL(draft.as_uri(), properties(FilterName=_FILTERS[suffix], **options))
        if suffix == ".xlsm":
            _keep_vba(document, draft)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())  # Or a power cut after the rename could leave neither file.
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except (UnoException, OSError) as error:
        raise Refusal(f"{path} could not be written, and is as it was. Is the disk full? ({error})") from error
    finally:
        draft.unlink(missing_ok=True)


def _parts_of(document: Uno, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """From the file that a workbook was opened from."""
    path = Path(uno.fileUrlToSystemPath(document.URL))
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if wanted(name)}


def _has_macros(document: Uno) -> bool:
    """Calc shows no module for VBA that it did not load, nor for scripts in other languages."""
    libraries = document.BasicLibraries
    modules = any(libraries.getByName(name).hasElements() for name in libraries.ElementNames)
    return modules or bool(_parts_of(document, lambda name: name == _VBA or name.startswith("Scripts/")))


def _keep_vba(document: Uno, draft: Path) -> None:
    """Calc writes VBA anew from the modules that it could load, without forms. The original goes back in its place."""
    original = _parts_of(document, _VBA.__eq__)
    if not original:
        return
    with zipfile.ZipFile(draft) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name, entry in _VBA_ENTRIES.items() if _VBA not in parts else ():
        head, close, tail = parts[name].rpartition(b"</")
        parts[name] = head + entry + close + tail
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**parts, **original}.items():
            archive.writestr(name, content)
