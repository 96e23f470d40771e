"""When a version of a workbook is kept, and how it is written and opened again."""

from __future__ import annotations

import logging
import shutil
import tempfile
import time
import uuid
import zipfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Callable

import uno
import unohelper
from com.sun.star.document import XDocumentEventListener
from com.sun.star.uno import Exception as UnoException

from ...interop import Uno, desktop, file_of, open_inert, properties, service
from ...model.errors import Refusal
from ...model.language import _
from ...model.requests import Version, VersionKind
from ...user_profile import own_folder
from ..window import LONG_CELLS, Hold
from . import bundles
from .shelf import BUNDLE, WHOLE, Entry, Shelf
from .trail import Trail

log = logging.getLogger(__name__)

_ODS = "calc8"
_OPEN_DOCUMENT = (".ods", ".fods")
_WHOLE_WORKBOOKS = (*_OPEN_DOCUMENT, ".xlsx", ".xlsm", ".xls")
"""Formats that hold all sheets and formulas. A workbook in any other is kept as ODS."""
_AS_THE_USER_OPENS = {"MacroExecutionMode": 3, "UpdateDocMode": 2}  # USE_CONFIG, ACCORDING_TO_CONFIG
_SAVED = ("OnSaveDone", "OnSaveAsDone")


class Keeper(unohelper.Base, XDocumentEventListener):
    """Writes nothing and listens to nothing before `switch_on`."""

    def __init__(self, document: Uno) -> None:
        self.trail = Trail(document)
        self._document = document
        self.name = ""
        self._stamp, self._was_saved = 0.0, False
        self._before_answer: int | None = None

    def switch_on(self, name: str = "") -> None:
        """`name` stands for the workbook while it has no file."""
        if not self.name:
            self.name = self._document.URL or name or uuid.uuid4().hex
            self._stamp = self._file_stamp()
            self._document.addDocumentEventListener(self)

    @property
    def shelf(self) -> Shelf:
        return Shelf(own_folder() / "versions", self.name)

    def entries(self) -> list[Entry]:
        return self.shelf.entries() if self.name else []

    def begin_answer(self) -> None:
        self._before_answer = None

    def before_edit(self) -> int:
        """The number of the version from before this answer's first edit, or 0. An edit can be undone without one."""
        if self.name and self._before_answer is None:
            self._before_answer = self._try_to_keep("agent")
        return self._before_answer or 0

    def documentEventOccured(self, event: Uno) -> None:
        if event.EventName not in _SAVED:
            return
        try:
            self.trail.drop()
            self._was_saved = True
            former, self.name, self._stamp = self.shelf, self._document.URL, self._file_stamp()
            self._drop_readable(former)
            former.hand_over(self.shelf)
            self._drop_readable(self.shelf)
            if self._is_its_file():
                self._try_to_keep("save")
        except Exception:  # A UNO callback.
            log.exception("The versions could not follow a save")

    def disposing(self, event: Uno) -> None:
        pass

    def keep(self, kind: VersionKind, label: str = "") -> Version:
        encrypted, shelf = self._is_encrypted(), self.shelf
        suffix, filter_name = self._format()
        if encrypted and self._arguments().get("FilterName") != _ODS:
            raise Refusal(_("A workbook with a password has versions only in the ODS format."))
        version = Version(shelf.next_number(), time.time(), kind, label)
        try:
            entry, write = self._cheapest_way(Entry(version, suffix, filter_name, encrypted, ""))
            shelf.add(entry, write)
            self._drop_readable(shelf)
            if kind != "restore":  # The version that is about to be opened may be the oldest.
                shelf.prune()
        except (OSError, UnoException) as error:
            raise Refusal(
                _("The version could not be written. Is the disk full? ({error})").format(error=error)
            ) from None
        # Edits would lie unencrypted beside the file, and a small workbook is saved in no time.
        if entry.format == WHOLE and not encrypted and _used_cells(self._document) >= LONG_CELLS:
            undo = self._document.UndoManager
            as_opened = bool(entry.base) and not (self._was_saved or undo.isUndoPossible() or undo.isRedoPossible())
            self.trail.start(version.number, lossless=as_opened or suffix in _OPEN_DOCUMENT)
        return version

    def _cheapest_way(self, entry: Entry) -> tuple[Entry, Callable[[Path], object]]:
        """What the note is to say, and what writes the file."""
        file = file_of(self._document)
        if file and self._is_its_file():
            return replace(entry, base=file.as_uri()), partial(shutil.copyfile, file)
        origin = self.shelf.find(self.trail.origin) if entry.version.kind != "restore" else None
        if origin and self.trail.leads_here(self.shelf.file(origin)):
            pack = partial(bundles.pack, self.shelf.file(origin), self.trail.messages)
            return replace(entry, base=origin.base, format=BUNDLE), pack
        return entry, partial(self._store, self._document, entry.filter)

    def open(self, entry: Entry | None, stack: ExitStack) -> Uno:
        """A version, or else the workbook's file, unseen. It is closed with `stack`."""
        file, folder, document = self.shelf.file(entry) if entry else file_of(self._document), None, None
        assert file
        with suppress(UnoException, zipfile.BadZipFile):
            if entry and entry.format == BUNDLE:
                stack.enter_context(Hold(self._document, 1, _("Rebuilding a version of the workbook…"))).show()
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                file = bundles.unpack(file, folder)
            base = entry.base if entry else self._document.URL
            document = open_inert(file.as_uri(), Hidden=True, DocumentBaseURL=base, ReadOnly=not folder, **self._key())
        if document is None:
            raise Refusal(_("This version cannot be opened: it is damaged, or has another password."))
        stack.callback(document.close, True)
        if folder:
            bundles.complete(document, folder)
        return document

    def restore(self, number: int) -> Uno:
        """Gives the new document. The workbook's file stays as it is until the user saves."""
        entry = self.shelf.find(number)
        if entry is None:
            raise Refusal(_("This version is no longer kept."))
        url = self._document.URL
        entry = self._prepared(entry)
        self.keep("restore")
        # Under the file's name, a version in another format would be saved in it; an encrypted one fails on 7.4.
        if url and (entry.encrypted or entry.filter != self._arguments().get("FilterName")):
            return self._load(entry, desktop(), "_blank", AsTemplate=True)
        frame = self._document.CurrentController.Frame
        for other in [view.Frame for view in self._document.getControllers() if view.Frame != frame]:
            other.close(True)
        return self._load(entry, frame, "_self", **({"SalvagedFile": url} if url else {"AsTemplate": True}))

    def _load(self, entry: Entry, loader: Uno, target: str, **origin: object) -> Uno:
        handler = service("com.sun.star.task.InteractionHandler")
        options = properties(InteractionHandler=handler, **_AS_THE_USER_OPENS, **origin, **self._key())
        blank = None
        if target == "_self":  # The workbook is closed first, or it would take the new lock on its file with it.
            self._document.setModified(False)
            blank = loader.loadComponentFromURL("private:factory/scalc", target, 0, ())
        restored = loader.loadComponentFromURL(self.shelf.file(entry).as_uri(), target, 0, options)
        if restored is None or restored == blank:
            raise Refusal(_("The version could not be loaded. Open the workbook again to find all its versions."))
        restored.setModified(True)
        return restored

    def _try_to_keep(self, kind: VersionKind) -> int:
        try:
            return self.keep(kind).number
        except Refusal as refusal:
            log.warning("No version was kept: %s", refusal)
            return 0

    def _store(self, document: Uno, filter_name: str, target: Path) -> None:
        """Links to other files must hold after going back.

        Without a base, ODS has them in full. Excel's formats make them relative to where the file is written.
        """
        file = file_of(self._document) if target.suffix not in _OPEN_DOCUMENT else None
        draft = file.with_name(f".calc-agent-{uuid.uuid4().hex}{target.suffix}") if file else target
        options = properties(FilterName=filter_name, DocumentBaseURL="", **self._key())
        with Hold(self._document, 1, _("Keeping a version of the workbook…")) as hold:
            hold.expect(_used_cells(document))
            if file:
                hold.callback(draft.unlink, missing_ok=True)
            document.storeToURL(draft.as_uri(), options)
            shutil.move(str(draft), target)

    def _prepared(self, entry: Entry) -> Entry:
        """Prove that a version opens, and make it a whole file. Under another name ODS would misread relative links."""
        with ExitStack() as stack:
            document = self.open(entry, stack)
            if entry.format == WHOLE and not (entry.base and entry.suffix in _OPEN_DOCUMENT):
                return entry
            draft, whole = self.shelf.folder / f"draft{entry.suffix}", replace(entry, base="", format=WHOLE)
            self._store(document, entry.filter, draft)
        self.shelf.add(whole, draft.replace)
        if entry.format == BUNDLE:
            self.shelf.file(entry).unlink()
        return whole

    def _is_its_file(self) -> bool:
        """Whether the file holds the workbook as it is, so that a copy can spare the full save."""
        file = file_of(self._document)
        if not file or file.suffix.lower() not in _WHOLE_WORKBOOKS or self._document.isModified():
            return False
        return self._file_stamp() == self._stamp

    def _file_stamp(self) -> float:
        file = file_of(self._document)
        return file.stat().st_mtime if file else 0

    def _format(self) -> tuple[str, str]:
        suffix = Path(self._document.URL).suffix.lower()
        return (suffix, self._arguments()["FilterName"]) if suffix in _WHOLE_WORKBOOKS else (".ods", _ODS)

    def _arguments(self) -> dict[str, Any]:
        return {argument.Name: argument.Value for argument in self._document.getArgs()}

    def _is_encrypted(self) -> bool:
        return any(map(self._arguments().get, ("EncryptionData", "Password")))

    def _key(self) -> dict[str, object]:
        arguments = self._arguments()
        if arguments.get("EncryptionData"):
            return {"EncryptionData": uno.Any("[]com.sun.star.beans.NamedValue", arguments["EncryptionData"])}
        return {"Password": arguments["Password"]} if arguments.get("Password") else {}

    def _drop_readable(self, shelf: Shelf) -> None:
        """Once a workbook has a password, the versions from before it had one go."""
        for entry in shelf.entries() if self._is_encrypted() else ():
            if not entry.encrypted:
                shelf.remove(entry)


def _used_cells(document: Uno) -> int:
    count = 0
    for sheet in document.Sheets:
        cursor = sheet.createCursor()
        cursor.gotoEndOfUsedArea(False)
        count += (cursor.RangeAddress.EndRow + 1) * (cursor.RangeAddress.EndColumn + 1)
    return count
