"""Following the open workbooks: each has a chat, and soon a session, which hears of Save As and of closing."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import uno
from com.sun.star.document import XDocumentEventListener

from ..interop import Uno
from ..panel.listeners import listener
from ..panel.state import Chat
from .spelling import OfficeSpelling

if TYPE_CHECKING:
    from ..panel.session import Session

_chats: dict[str, Chat] = {}
_sessions: dict[str, Session] = {}


def chat_of(document: Uno) -> Chat:
    _follow_office()
    if document.RuntimeUID not in _chats:
        _chats[document.RuntimeUID] = Chat(OfficeSpelling(document))
    return _chats[document.RuntimeUID]


def session_of(document: Uno) -> Session:
    from ..panel.session import Session
    from .engine import link
    from .functions import follow
    from .undoing import follow_undo

    if document.RuntimeUID not in _sessions:
        _sessions[document.RuntimeUID] = Session(link(), document, chat_of(document))
        follow(document)
        follow_undo(document, chat_of(document))
    return _sessions[document.RuntimeUID]


@lru_cache(maxsize=None)
def _follow_office() -> None:
    events = uno.getComponentContext().getValueByName("/singletons/com.sun.star.frame.theGlobalEventBroadcaster")
    events.addDocumentEventListener(listener(XDocumentEventListener, documentEventOccured=_happened))


def _happened(event: Uno) -> None:
    book = getattr(event.Source, "RuntimeUID", "") if event.EventName in ("OnSaveAsDone", "OnUnload") else ""
    if event.EventName == "OnSaveAsDone" and book in _sessions:
        _sessions[book].moved()
    elif event.EventName == "OnUnload":
        _chats.pop(book, None)
        if book in _sessions:
            _sessions.pop(book).close()
