"""The panel in one window: its picture, its composer, and the mouse and keys that work them."""

from __future__ import annotations

from ..interop import Uno
from .actions import Actions
from .composing import Composer
from .desk import Desk
from .keyboard import Keyboard
from .pointer import Pointer
from .screen import Screen
from .session import Session

_DRAG_SECONDS = 0.06
_WATCH_SECONDS = 0.5


class PanelWindow:
    def __init__(self, session: Session, desk: Desk, parent: Uno) -> None:
        self.desk, self._session = desk, session
        self.screen = Screen(session, parent)
        self.composer = Composer(session, desk, self.screen)
        actions = Actions(session, desk, self.screen, self.composer)
        Pointer(self.screen, self.composer, actions)
        self._keyboard = Keyboard(desk, self.screen, self.composer, actions)
        self.screen.settled = self._keyboard.proxies.update
        session.watchers.append(self._changed)
        self.composer.follow_workbook()
        self.composer.write(session.chat.unsent)
        session.chat.unsent = ""

    def selection_changed(self) -> None:
        self.screen.soon(self._follow_selection, _DRAG_SECONDS)

    def dispose(self) -> None:
        self._session.chat.unsent = self.screen.view.draft.text
        self._session.watchers.remove(self._changed)
        self._keyboard.dispose()
        self.screen.dispose()

    def _follow_selection(self) -> None:
        self.composer.follow_workbook(selected=True)

    def _changed(self, anew: bool) -> None:
        view = self.screen.view
        if anew:
            view.anchor = view.selected = view.draft.replaces = None
            view.toggled.clear()
        self.screen.soon(self.composer.follow_workbook)
        self.screen.soon(self._watch_cell, _WATCH_SECONDS)

    def _watch_cell(self) -> None:
        chat, view = self._session.chat, self.screen.view
        stepping = chat.busy and any(step.state == "running" for step in chat.turns[-1].steps)
        if view.cell_in_edit != (stepping and self.desk.is_typing()):
            view.cell_in_edit = not view.cell_in_edit
            self.screen.refresh()
        if stepping:
            self.screen.soon(self._watch_cell, _WATCH_SECONDS)
