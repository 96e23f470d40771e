"""Following the open workbooks: each has a session, which hears of Save As and of closing."""

from __future__ import annotations

from functools import lru_cache

import uno
from com.sun.star.document import XDocumentEventListener

from ..interop import Uno
from ..model.commands import Attend
from ..panel.listeners import listener
from ..panel.session import Session
from . import functions
from .engine import link
from .spelling import OfficeSpelling

_sessions: dict[str, Session] = {}


def session_of(document: Uno) -> Session:
    _follow_office()
    if document.RuntimeUID not in _sessions:
        _sessions[document.RuntimeUID] = Session(link(), _attend(document), OfficeSpelling(document))
        functions.follow(document)
    return _sessions[document.RuntimeUID]


def _attend(document: Uno) -> Attend:
    encrypted = any(option.Name in ("Password", "EncryptionData") and option.Value for option in document.Args)
    return Attend(document.RuntimeUID, document.URL, encrypted)


@lru_cache(maxsize=None)
def _follow_office() -> None:
    events = uno.getComponentContext().getValueByName("/singletons/com.sun.star.frame.theGlobalEventBroadcaster")
    events.addDocumentEventListener(listener(XDocumentEventListener, documentEventOccured=_happened))


def _happened(event: Uno) -> None:
    book = getattr(event.Source, "RuntimeUID", "") if event.EventName in ("OnSaveAsDone", "OnUnload") else ""
    if event.EventName == "OnSaveAsDone" and book in _sessions:
        _sessions[book].moved(_attend(event.Source))
    elif event.EventName == "OnUnload" and book in _sessions:
        _sessions.pop(book).close()
