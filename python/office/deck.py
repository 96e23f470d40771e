"""The ways to the panel: the toggle, the cell menu and macros. It imports little, so that the deck starts at once."""

from __future__ import annotations

import threading
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Callable

from ..interop import Uno, service
from ..main_thread import post

if TYPE_CHECKING:
    from ..panel.window import PanelWindow

_DECK = "CalcAgentDeck"

windows: list[PanelWindow] = []
_awaited: list[tuple[Uno, Callable[[PanelWindow], object]]] = []


def toggle() -> None:
    frame = _current_frame()
    if is_open(frame):
        close(frame)
    else:
        show(frame)


def ask(question: str) -> None:
    """An empty question only opens the panel."""
    text = question.strip()
    show(_current_frame(), lambda window: window.composer.ask(text) if text else None)


def ask_about_selection() -> None:
    show(_current_frame(), lambda window: window.composer.about_selection())


def is_open(frame: Uno) -> bool:
    sidebar = frame.Controller.Sidebar
    decks = sidebar.Decks if sidebar.isVisible() else None
    return bool(decks and decks.hasByName(_DECK) and decks.getByName(_DECK).isActive())


def show(frame: Uno, then: Callable[[PanelWindow], object] = lambda window: None) -> None:
    """Open the panel and give it the focus. The sidebar may make it only later."""
    _awaited.append((frame, then))
    post(partial(_open, frame))
    post(serve_awaited)


def close(frame: Uno) -> None:
    frame.Controller.Sidebar.showDecks(False)
    frame.ComponentWindow.setFocus()


def serve_awaited() -> None:
    for window in windows:
        for awaited in [awaited for awaited in _awaited if awaited[0] == window.desk.frame]:
            _awaited.remove(awaited)
            awaited[1](window)
            window.composer.focus()


def _open(frame: Uno) -> None:
    if is_open(frame):  # 7.4 would close it.
        return
    dispatch = service("com.sun.star.frame.DispatchHelper").executeDispatch
    # The office takes 40 ms to build the deck before it asks for the panel, and the panel's imports take as long.
    threading.Thread(target=import_module, args=(".sidebar", __package__), daemon=True).start()
    dispatch(frame, f".uno:SidebarDeck.{_DECK}", "", 0, ())


def _current_frame() -> Uno:
    """A macro may run while the Basic editor is in front."""
    desktop = service("com.sun.star.frame.Desktop")
    for frame in (desktop.ActiveFrame, *reversed(list(desktop.Frames))):
        if frame and hasattr(frame.Controller, "ActiveSheet"):  # A page preview has none.
            return frame
    raise RuntimeError("Calc Agent needs an open spreadsheet.")
