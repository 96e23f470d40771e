"""The agent's edits since a workbook's last full version, and whether they can stand in for the next full save."""

from __future__ import annotations

import re
import zipfile
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Iterator

from com.sun.star.util import XModifyListener

from ...interop import Uno
from ...model.calls import Consent, Tool
from ...model.codec import dumps
from ...model.tools.import_file import ImportSheets
from ...model.trail import Made
from ..undo import UndoListener

if TYPE_CHECKING:
    from ..book import Book

_MOST_MESSAGES = 50
_LONGEST_EXCEL_SHEET = 31
_ZIPPED = (".ods", ".xlsx", ".xlsm")
_MACROS = re.compile(r"^(?:Basic|Scripts)/|vbaProject")
_CELL_TOOLS = ("write", "format", "run_code", "import_file")
"""They bring their own values, and need nothing that a file format could lose."""
_UNREPEATABLE = ("note", "freeze", "hide_gridlines", "show_gridlines")
_VOLATILE = ("RAND", "RANDBETWEEN", "RANDARRAY", r"\.NV", "NOW", "TODAY", "CELL", "INFO", "WEBSERVICE", "DDE")
# Looking back from each bracket is many times faster than trying the names at each byte.
_CALLS_VOLATILE = re.compile(r"\((?:{})".format("|".join(rf"(?<={name}\()" for name in _VOLATILE)).encode(), re.I)
_CHUNK_BYTES, _OVERLAP_BYTES = 1 << 20, 16


class Trail(UndoListener, XModifyListener):
    """The agent's transactions since version `origin`. That is 0 once anything else has changed the workbook."""

    def __init__(self, document: Uno) -> None:
        self.origin = 0
        self._document = document
        self._book: Book | None = None
        self.messages: list[Made] = []
        self._lossless = False
        self._steady: bool | None = None

    def start(self, origin: int, *, lossless: bool) -> None:
        """`lossless` if opening that version gives the workbook as it is now, with nothing lost to its format."""
        self.drop()
        self.origin, self._lossless, self._steady = origin, lossless, None
        self._document.addModifyListener(self)
        self._document.UndoManager.addUndoManagerListener(self)

    def drop(self) -> None:
        if self.origin:
            self._document.removeModifyListener(self)
            self._document.UndoManager.removeUndoManagerListener(self)
        self.origin, self.messages = 0, []

    def modified(self, event: Uno) -> None:
        if not (self._book and self._book.editing):
            self.drop()

    undoActionAdded = leftContext = modified  # Calc may flag a change to a drawing only later.

    @contextmanager
    def recording(self, book: Book, edits: list[Tool], consents: list[Consent]) -> Iterator[None]:
        """Around a transaction. One that raises has been taken back."""
        self._book, message = book, Made(edits, consents, book.home, book.scope and list(book.scope))
        yield
        if len(self.messages) == _MOST_MESSAGES or not all(map(_is_repeatable, edits)):
            self.drop()
        elif self.origin and not edits[0].stands_alone():
            self.messages.append(message)

    def leads_here(self, file: Path) -> bool:
        """Whether making the edits again in the origin's `file` gives the workbook as it is."""
        if file.suffix not in _ZIPPED or not self._can_be_edited_again():
            return False
        if file.suffix != ".ods" and max(map(len, self._document.Sheets.ElementNames)) > _LONGEST_EXCEL_SHEET:
            return False
        with zipfile.ZipFile(file) as archive:
            if any(map(_MACROS.search, archive.namelist())):  # They would not run.
                return False
            if all(edit.tool() in _CELL_TOOLS for message in self.messages for edit in message.edits):
                return True
            if not self._lossless or _CALLS_VOLATILE.search(dumps(self.messages).encode()):
                return False
            if self._steady is None:  # A sort by RAND, or a filter by TODAY, would come out otherwise the next time.
                self._steady = not any(_calls_volatile(archive, name) for name in archive.namelist())
        return self._steady

    def _can_be_edited_again(self) -> bool:
        """Tracked changes carry their time, and some workbooks open read-only."""
        settings = self._document.createInstance("com.sun.star.sheet.DocumentSettings")
        return not (self._document.RecordChanges or settings.LoadReadonly or settings.ModifyPasswordInfo)


def _is_repeatable(edit: Tool) -> bool:
    """An attached workbook may be gone by then, a note carries its date, and some settings belong to the window."""
    return not isinstance(edit, ImportSheets) and getattr(edit, "action", "") not in _UNREPEATABLE


def _calls_volatile(archive: zipfile.ZipFile, name: str) -> bool:
    with archive.open(name) as part:
        text = b""
        while name.endswith(".xml") and (chunk := part.read(_CHUNK_BYTES)):
            text = text[-_OVERLAP_BYTES:] + chunk
            if _CALLS_VOLATILE.search(text):
                return True
    return False
