"""A version without a full save: the last version's file, and the agent's edits since, to be made again on opening."""

from __future__ import annotations

import json
import re
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Iterator

from com.sun.star.util import XModifyListener

from ...interop import Uno
from ...model.calls import Consent, Tool
from ...model.codec import decode, dumps
from ...model.errors import Refusal
from ...model.language import _
from ...model.requests import Apply
from ...model.tools.import_file import ImportSheets
from ...model.tools.run_code import CodeEdit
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
_VOLATILE = ("RAND", "RANDBETWEEN", "RANDARRAY", r"\.NV", "NOW", "TODAY", "CELL", "INFO", "WEBSERVICE", "DDE")
# Looking back from each bracket is many times faster than trying the names at each byte.
_CALLS_VOLATILE = re.compile(r"\((?:{})".format("|".join(rf"(?<={name}\()" for name in _VOLATILE)).encode(), re.I)
_CHUNK_BYTES, _OVERLAP_BYTES = 1 << 20, 16
_EDITS = "edits.json"


class Trail(UndoListener, XModifyListener):
    """The agent's transactions since version `origin`. That is 0 once anything else has changed the workbook."""

    def __init__(self, document: Uno) -> None:
        self.origin = 0
        self._document = document
        self._book: Book | None = None
        self._messages: list[Made] = []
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
        self.origin, self._messages = 0, []

    def modified(self, event: Uno) -> None:
        if not (self._book and self._book.editing):
            self.drop()

    undoActionAdded = leftContext = modified  # Calc may flag a change to a drawing only later.

    @contextmanager
    def recording(self, book: Book, edits: list[Tool], consents: list[Consent]) -> Iterator[None]:
        """Around a transaction. One that raises has been taken back."""
        self._book, message = book, Made(edits, consents, book.home, book.scope and list(book.scope))
        yield
        if len(self._messages) == _MOST_MESSAGES or not all(map(_is_repeatable, edits)):
            self.drop()
        elif self.origin and not edits[0].stands_alone():
            self._messages.append(message)

    def leads_here(self, file: Path) -> bool:
        """Whether making the edits again in the origin's `file` gives the workbook as it is."""
        if file.suffix not in _ZIPPED or not self._can_be_edited_again():
            return False
        with zipfile.ZipFile(file) as archive:
            if any(map(_MACROS.search, archive.namelist())):  # They would not run.
                return False
            if all(edit.tool() in _CELL_TOOLS for message in self._messages for edit in message.edits):
                return self._lossless or max(map(len, self._document.Sheets.ElementNames)) <= _LONGEST_EXCEL_SHEET
            if not self._lossless or _CALLS_VOLATILE.search(dumps(self._messages).encode()):
                return False
            if self._steady is None:  # A sort by RAND, or a filter by TODAY, would come out otherwise the next time.
                self._steady = not any(_calls_volatile(archive, name) for name in archive.namelist())
        return self._steady

    def write(self, file: Path, target: Path) -> None:
        """With a copy of the origin's `file`, so that each version can be pruned or moved by itself."""
        with zipfile.ZipFile(target, "w") as bundle:
            bundle.write(file, f"workbook{file.suffix}")
            bundle.writestr(_EDITS, dumps(self._messages))

    def _can_be_edited_again(self) -> bool:
        """Tracked changes carry their time, and some workbooks open read-only."""
        settings = self._document.createInstance("com.sun.star.sheet.DocumentSettings")
        return not (self._document.RecordChanges or settings.LoadReadonly or settings.ModifyPasswordInfo)


def _is_repeatable(edit: Tool) -> bool:
    """An attached workbook may be gone by then, a note carries its date, and freezing depends on the window."""
    return not isinstance(edit, ImportSheets) and getattr(edit, "action", "") not in ("note", "freeze")


def _calls_volatile(archive: zipfile.ZipFile, name: str) -> bool:
    with archive.open(name) as part:
        text = b""
        while name.endswith(".xml") and (chunk := part.read(_CHUNK_BYTES)):
            text = text[-_OVERLAP_BYTES:] + chunk
            if _CALLS_VOLATILE.search(text):
                return True
    return False


def unpack(bundle: Path, folder: str) -> tuple[Path, list[Made]]:
    """The workbook of what `Trail.write` wrote, as a file in `folder`, and the edits that it lacks."""
    with zipfile.ZipFile(bundle) as archive:
        file = Path(archive.extract(archive.namelist()[0], folder))
        return file, [decode(Made, message) for message in json.loads(archive.read(_EDITS))]


def replay(document: Uno, messages: list[Made]) -> None:
    from .. import editing  # Both import this module.
    from ..book import Book

    book = Book(document)
    for message in messages:
        book.home, book.scope = message.home, message.scope
        edits = [_trusting(book, edit) if isinstance(edit, CodeEdit) else edit for edit in message.edits]
        outcomes = editing.apply(book, Apply(document.RuntimeUID, edits, message.consents)).outcomes
        if not outcomes[0].ok:
            reason = max((outcome.text for outcome in outcomes), key=len)
            raise Refusal(_("This version cannot be rebuilt. Go to an earlier one. ({cause})").format(cause=reason))


def _trusting(book: Book, edit: CodeEdit) -> CodeEdit:
    """The code's result holds, though its inputs may have lost a digit to the file, or been recalculated."""
    from ..code_inputs import digest, locate

    seen = [replace(each, digest=digest(book, locate(book, each.range, edit.header))) for each in edit.seen]
    return replace(edit, seen=seen)
