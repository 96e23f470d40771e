"""The panel as an element of LibreOffice's sidebar."""

from __future__ import annotations

import logging
from contextlib import suppress

import unohelper
from com.sun.star.document import XDocumentEventListener
from com.sun.star.lang import DisposedException, XComponent
from com.sun.star.ui import XSidebarPanel, XToolPanel, XUIElement
from com.sun.star.ui.UIElementType import TOOLPANEL
from com.sun.star.view import XSelectionChangeListener

from ..interop import Uno, struct
from ..main_thread import post
from ..panel.listeners import listener
from ..panel.window import PanelWindow
from ..user_profile import speak_office_language
from .deck import serve_awaited, windows
from .desk import CalcDesk
from .workbooks import chat_of

log = logging.getLogger(__name__)

_NARROWEST = 300
_REFOCUS_SECONDS = 0.05
_SAVES = ("OnSave", "OnSaveAs", "OnCopyTo")
_HEIGHTS = {"Minimum": 200, "Maximum": -1, "Preferred": 400}


def create(url: str, arguments: tuple[Uno, ...]) -> Uno:
    given = {argument.Name: argument for argument in arguments}
    try:
        speak_office_language()
        return _Element(url, given["Frame"].Value, given["ParentWindow"].Value)
    except Exception:
        from .logs import keep_logs

        keep_logs()
        log.exception("The panel could not be made")  # The sidebar would stay closed without a word.
        raise


class _Element(unohelper.Base, XUIElement, XToolPanel, XSidebarPanel, XComponent):
    Type = TOOLPANEL

    def __init__(self, url: str, frame: Uno, parent: Uno) -> None:
        self.Frame, self.ResourceURL = frame, url
        self._controller = frame.Controller
        self._window = PanelWindow(chat_of(self._controller.Model), CalcDesk(frame), parent)
        self.Window = self._window.screen.surface.container
        self._selecting = listener(
            XSelectionChangeListener, selectionChanged=lambda _: self._window.selection_changed()
        )
        self._controller.addSelectionChangeListener(self._selecting)
        self._document, self._had_focus = self._controller.Model, False
        self._saving = listener(XDocumentEventListener, documentEventOccured=self._keep_focus)
        self._document.addDocumentEventListener(self._saving)
        windows.append(self._window)
        post(serve_awaited)

    def getRealInterface(self) -> Uno:
        return self

    def createAccessible(self, parent: Uno) -> Uno:
        return self.Window

    def getHeightForWidth(self, width: int) -> Uno:
        return struct("ui.LayoutSize", **_HEIGHTS)

    def getMinimalWidth(self) -> int:
        return round(_NARROWEST * self._window.screen.surface.painter.scale)

    def dispose(self) -> None:
        windows.remove(self._window)
        self._window.dispose()
        with suppress(DisposedException):
            self._controller.removeSelectionChangeListener(self._selecting)
            self._document.removeDocumentEventListener(self._saving)

    def _keep_focus(self, event: Uno) -> None:
        """On 26.8 no window has the keyboard after a save, and keeping a version is one."""
        if event.EventName in _SAVES:
            self._had_focus = self._window.screen.view.typing
        elif event.EventName in (f"{save}Done" for save in _SAVES) and self._had_focus:
            self._window.screen.soon(self._window.composer.focus, _REFOCUS_SECONDS)

    def addEventListener(self, listener: Uno) -> None:
        """The sidebar disposes of the panel itself, and listens for nothing."""

    removeEventListener = addEventListener
