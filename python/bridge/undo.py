"""Undo for changes that Calc does not record, and a step that can be taken back whole."""

from __future__ import annotations

import logging
from contextlib import contextmanager
from typing import Callable, Iterator, TypeVar

import unohelper
from com.sun.star.document import XUndoAction, XUndoManagerListener

from ..interop import Uno

T = TypeVar("T")
log = logging.getLogger(__name__)


def unrecorded(document: Uno, call: Callable[[], T]) -> T:
    """Make ONE call without an undo entry. The lock does not hold beyond one editing call."""
    document.UndoManager.lock()
    try:
        return call()
    finally:
        document.UndoManager.unlock()


class Reversal(unohelper.Base, XUndoAction):
    """Every editing call in `back` and `again` must go through `unrecorded`, or the office crashes."""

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


class _Watcher(unohelper.Base, XUndoManagerListener):
    """An empty context leaves no entry, and a blind undo would then take back the user's own last step."""

    recorded = False

    def leftContext(self, event: Uno) -> None:
        self.recorded = self.recorded or event.UndoContextDepth == 0

    def _ignore(self, event: Uno) -> None:
        pass

    undoActionAdded = actionUndone = actionRedone = allActionsCleared = redoActionsCleared = resetAll = _ignore
    enteredContext = enteredHiddenContext = leftHiddenContext = cancelledContext = disposing = _ignore


@contextmanager
def one_step(document: Uno, title: str) -> Iterator[None]:
    """All that happens inside is one undo step. If it raises, nothing has happened."""
    manager, watcher, modified = document.UndoManager, _Watcher(), document.isModified()
    manager.enterUndoContext(title)
    try:
        yield
    except BaseException:
        manager.addUndoManagerListener(watcher)
        manager.leaveUndoContext()
        manager.removeUndoManagerListener(watcher)
        if watcher.recorded:
            manager.undo()
            manager.clearRedo()
        if document.isModified() != modified:
            document.setModified(modified)
        raise
    manager.leaveUndoContext()
