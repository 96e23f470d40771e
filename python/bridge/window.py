"""The user's side of a workbook during an edit: their typing comes first, and a long edit says that it is at work."""

from __future__ import annotations

import time
from contextlib import ExitStack

import unohelper
from com.sun.star.frame import XStatusListener

from ..interop import Uno, service, struct
from ..model.errors import Refusal
from ..model.language import _

LONG_CELLS = 50_000
_LONG_SECONDS = 0.5


class _Status(unohelper.Base, XStatusListener):
    IsEnabled, State = False, None

    def statusChanged(self, event: Uno) -> None:
        self.IsEnabled, self.State = event.IsEnabled, event.State

    def disposing(self, event: Uno) -> None:
        pass


def command_status(controller: Uno, command: str) -> _Status:
    url = service("com.sun.star.util.URLTransformer").parseStrict(struct("util.URL", Complete=command))[1]
    dispatch, status = controller.Frame.queryDispatch(url, "", 0), _Status()
    if dispatch is not None:
        dispatch.addStatusListener(status, url)
        dispatch.removeStatusListener(status, url)
    return status


def is_typing(document: Uno) -> bool:
    """Whether a cell is in edit mode in any of the workbook's windows. Only then is Insert Mode on offer."""
    return any(command_status(controller, ".uno:InsertMode").IsEnabled for controller in document.getControllers())


def check_not_typing(document: Uno) -> None:
    """For what the user does. The agent's edits wait instead."""
    if is_typing(document):
        raise Refusal(_("A cell is being edited. Finish it with Enter or Escape first."))


class Hold(ExitStack):
    """Keeps a workbook from painting. Once the work proves long, it also shows progress and shuts out input.

    Showing progress runs the main loop, where a keystroke would otherwise land inside the open undo step.
    """

    def __init__(self, document: Uno, steps: int, text: str = "") -> None:
        super().__init__()
        self._document, self._steps, self._text = document, steps, text or _("The agent is changing the workbook…")
        self._began, self._done, self._bar = time.monotonic(), 0, None
        document.lockControllers()
        self.callback(document.unlockControllers)
        self._in_step = False
        self.callback(self.end_step)

    def extend_to_undo(self) -> None:
        """Calc records a lock that is taken inside a step, and repeats it around the step's undo and redo."""
        if not self._in_step:
            self._in_step = True
            self._document.lockControllers()

    def end_step(self) -> None:
        if self._in_step:
            self._in_step = False
            self._document.unlockControllers()

    def expect(self, cells: int) -> None:
        if cells >= LONG_CELLS:
            self.show()

    def advance(self) -> None:
        self._done += 1
        if self._bar is not None:
            self._bar.setValue(self._done)
        elif self._done < self._steps and time.monotonic() - self._began > _LONG_SECONDS:
            self.show()

    def show(self) -> None:
        if self._bar is not None:
            return
        for controller in self._document.getControllers():
            window = controller.Frame.ContainerWindow
            if window.isEnabled():
                window.setEnable(False)
                self.callback(window.setEnable, True)
        bar = self._bar = self._document.CurrentController.Frame.createStatusIndicator()
        bar.start(self._text, self._steps)
        self.callback(bar.end)
        bar.setValue(self._done)
