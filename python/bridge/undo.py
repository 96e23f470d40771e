"""Undo for changes that Calc does not record, and a step that can be taken back whole."""

from __future__ import annotations

import logging
from contextlib import ExitStack, contextmanager
from typing import Callable, Iterator, TypeVar

import unohelper
from com.sun.star.document import XUndoAction, XUndoManagerListener
from com.sun.star.util import InvalidStateException

from ..interop import Uno, configuration, desktop
from ..main_thread import post
from ..model.errors import Refusal

T = TypeVar("T")
log = logging.getLogger(__name__)

_ALL_FORMATS = 0  # NumberFormat
_NO_UNDO = (
    "Undo is switched off in LibreOffice, so an edit could not be taken back. The user can set "
    "org.openoffice.Office.Common/Undo/Steps to 100 in the expert configuration, and open the workbook again."
)


_repairs: list[Callable[[], object]] = []


def unrecorded(document: Uno, call: Callable[[], T]) -> T:
    """Make ONE call without an undo entry. The lock is lost as soon as the call paints.

    Most calls record before they paint. But one that changes content, hides rows or moves a sheet paints first where a
    conditional format depends on those cells, and one that changes a database range does so on 26.8.
    """
    document.UndoManager.lock()
    try:
        return call()
    finally:
        document.UndoManager.unlock()


def never_recorded(document: Uno) -> ExitStack:
    """A context in which nothing is recorded, whatever paints. During an undo or redo it would hang the office."""
    manager, stack = document.UndoManager, ExitStack()
    check_undo(document)
    manager.enterUndoContext("")  # Switching undo off empties the innermost context, else the user's whole history.
    stack.callback(manager.leaveUndoContext)
    document.IsUndoEnabled = False
    stack.callback(setattr, document, "IsUndoEnabled", True)
    stack.callback(setattr, document, "IsUndoEnabled", False)  # After an `unrecorded`, drawings would else stay off.
    return stack


def after_undo(document: Uno, repair: Callable[[], object]) -> None:
    """From within an undo or redo: run `repair` once that has ended, unless another one or an edit comes first."""
    titles = document.UndoManager.getAllUndoActionTitles
    expected = titles()
    _repairs.append(lambda: titles() == expected and repair())
    post(_repair)


def _repair() -> None:
    while _repairs:
        _repairs.pop(0)()


def undo_top(document: Uno) -> None:
    with in_front(document):
        document.UndoManager.undo()
    _repair()


class Reversal(unohelper.Base, XUndoAction):
    """Anything that Calc records during `back` crashes the office. See `unrecorded` for the calls that are safe.

    Neither action may hold a bound UNO method. pyuno frees one on a thread of its own that keeps Python's lock while it
    waits for the office's, and so hangs the office.
    """

    Title = ""

    def __init__(self, back: Callable[[], object], again: Callable[[], object]) -> None:
        self._back, self._again = back, again

    def undo(self) -> None:
        self._run(self._back)

    def redo(self) -> None:
        self._run(self._again)

    @staticmethod
    def _run(action: Callable[[], object]) -> None:
        try:
            action()
        except Exception:  # An exception that reached the office would empty the user's undo stack.
            log.exception("An undo action failed")


class UndoListener(unohelper.Base, XUndoManagerListener):
    """Hears nothing but what a subclass asks for."""

    def _ignore(self, event: Uno) -> None:
        pass

    undoActionAdded = actionUndone = actionRedone = allActionsCleared = redoActionsCleared = resetAll = _ignore
    enteredContext = leftContext = enteredHiddenContext = leftHiddenContext = cancelledContext = disposing = _ignore


class Recording(UndoListener):
    """An empty context leaves no entry, and a blind undo would then take back the user's own last step."""

    recorded = False

    def leave(self, manager: Uno) -> None:
        manager.addUndoManagerListener(self)
        manager.leaveUndoContext()
        manager.removeUndoManagerListener(self)

    def leftContext(self, event: Uno) -> None:
        self.recorded = self.recorded or event.UndoContextDepth == 0


@contextmanager
def in_front(document: Uno) -> Iterator[None]:
    """Calc undoes changes to sheets in the active view, even if that shows another workbook."""
    former, frame = desktop().ActiveFrame, document.CurrentController.Frame
    frame.activate()
    try:
        yield
    finally:
        if former is not None and former != frame and desktop().ActiveFrame == frame:
            former.activate()


def check_undo(document: Uno) -> None:
    manager = document.UndoManager
    # With the setting at 0, an undo can crash the office.
    if configuration("/org.openoffice.Office.Common/Undo").Steps and document.IsUndoEnabled and not manager.isLocked():
        return
    raise Refusal(_NO_UNDO)


@contextmanager
def one_step(document: Uno, title: str) -> Iterator[Recording]:
    """All that happens inside is one undo step. If it raises, nothing has happened."""
    check_undo(document)
    manager, recording = document.UndoManager, Recording()
    formats = _format_keys(document)
    manager.enterUndoContext(title)
    try:
        # A workbook that was opened while undo was off records nothing, and shows that in no other way.
        manager.enterUndoContext(title)
        manager.leaveUndoContext()
    except InvalidStateException:
        raise Refusal(_NO_UNDO) from None
    try:
        yield recording
    except BaseException:
        recording.leave(manager)
        if recording.recorded:
            undo_top(document)
            manager.clearRedo()
        for key in _format_keys(document) - formats:
            if document.NumberFormats.getByKey(key).UserDefined:
                document.NumberFormats.removeByKey(key)
        raise
    recording.leave(manager)


def _format_keys(document: Uno) -> set[int]:
    return set(document.NumberFormats.queryKeys(_ALL_FORMATS, document.CharLocale, True))
