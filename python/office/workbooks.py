"""Following the open workbooks: each has a session, and "Ask the agent" in the cell menu of its windows."""

from __future__ import annotations

from functools import lru_cache

import uno
from com.sun.star.document import XDocumentEventListener
from com.sun.star.ui import XContextMenuInterceptor

from ..interop import Uno, service
from ..model.commands import Attend
from ..model.language import _
from ..panel.listeners import listener
from ..panel.session import Session
from . import functions
from .engine import link

_CELL_MENUS = {f"private:resource/popupmenu/{name}" for name in ("cell", "colheader", "rowheader")}

_sessions: dict[str, Session] = {}


def is_calc(controller: Uno) -> bool:
    """A page preview is not."""
    return hasattr(controller, "ActiveSheet")


def session_of(document: Uno) -> Session:
    _follow_office()
    if document.RuntimeUID not in _sessions:
        _sessions[document.RuntimeUID] = Session(link(), _attend(document))
        functions.follow(document)
    return _sessions[document.RuntimeUID]


def _attend(document: Uno) -> Attend:
    encrypted = any(option.Name in ("Password", "EncryptionData") and option.Value for option in document.Args)
    return Attend(document.RuntimeUID, document.URL, encrypted)


@lru_cache(maxsize=None)
def _follow_office() -> None:
    """From the panel's first use on. To do it earlier, every start of Calc would have to start Python."""
    events = uno.getComponentContext().getValueByName("/singletons/com.sun.star.frame.theGlobalEventBroadcaster")
    events.addDocumentEventListener(listener(XDocumentEventListener, documentEventOccured=_happened))
    for frame in service("com.sun.star.frame.Desktop").Frames:
        _extend_menu(frame.Controller)


def _happened(event: Uno) -> None:
    book = getattr(event.Source, "RuntimeUID", "") if event.EventName in ("OnSaveAsDone", "OnUnload") else ""
    if event.EventName == "OnViewCreated":
        _extend_menu(event.ViewController)
    elif event.EventName == "OnSaveAsDone" and book in _sessions:
        _sessions[book].moved(_attend(event.Source))
    elif event.EventName == "OnUnload" and book in _sessions:
        _sessions.pop(book).close()


def _extend_menu(controller: Uno) -> None:
    if is_calc(controller):
        controller.registerContextMenuInterceptor(
            listener(XContextMenuInterceptor, notifyContextMenuExecute=_add_entry)
        )


def _add_entry(event: Uno) -> Uno:
    menu = event.ActionTriggerContainer
    if menu.getName() not in _CELL_MENUS:
        return uno.Enum("com.sun.star.ui.ContextMenuInterceptorAction", "IGNORED")
    entry = menu.createInstance("com.sun.star.ui.ActionTrigger")
    entry.setPropertyValue("Text", _("Ask the agent"))
    entry.setPropertyValue("CommandURL", "service:org.calcagent.Sidebar?selection")
    menu.insertByIndex(menu.Count, menu.createInstance("com.sun.star.ui.ActionTriggerSeparator"))
    menu.insertByIndex(menu.Count, entry)
    return uno.Enum("com.sun.star.ui.ContextMenuInterceptorAction", "CONTINUE_MODIFIED")
