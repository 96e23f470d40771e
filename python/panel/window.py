"""The panel in one window: its picture, its composer, and the mouse and keys that work them.

The first picture waits for none of the session, the actions and the messages, whose imports would double its time.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from ..interop import Uno
from .composing import Composer
from .desk import Desk
from .keyboard import Keyboard
from .pointer import Pointer
from .screen import Screen
from .state import Chat, Draft

if TYPE_CHECKING:
    from .actions import Actions
    from .layout.display import Action

_AFTER_FIRST_PAINT_SECONDS = 0.1
_DRAG_SECONDS = 0.06
_WATCH_SECONDS = 0.5


class PanelWindow:
    def __init__(self, chat: Chat, desk: Desk, parent: Uno) -> None:
        self.desk, self._chat = desk, chat
        self.screen = Screen(chat, parent)
        self.composer = Composer(desk, self.screen)
        Pointer(self.screen, self.composer, self._perform)
        self._keyboard = Keyboard(desk, self.screen, self.composer, self._perform)
        self.screen.settled = self._keyboard.proxies.update
        chat.watchers.append(self._changed)
        self.composer.follow_workbook()
        self._take_up_unsent()
        self.screen.soon(desk.session, _AFTER_FIRST_PAINT_SECONDS)

    def selection_changed(self) -> None:
        self.screen.soon(self._follow_selection, _DRAG_SECONDS)

    def dispose(self) -> None:
        self._chat.unsent = self.screen.view.draft
        self._chat.watchers.remove(self._changed)
        self._keyboard.dispose()
        self.screen.dispose()

    @cached_property
    def _actions(self) -> Actions:
        from .actions import Actions

        return Actions(self.desk, self.screen, self.composer)

    def _perform(self, action: Action) -> None:
        self.composer.touched = False
        self._actions.perform(action)

    def _take_up_unsent(self) -> None:
        self.composer.take_up(self._chat.unsent)
        self._chat.unsent = Draft()

    def _follow_selection(self) -> None:
        self.composer.follow_workbook(selected=True)

    def _changed(self, anew: bool) -> None:
        view = self.screen.view
        if anew:
            view.anchor = view.selected = view.draft.replaces = None
            view.toggled.clear()
            if self._chat.unsent.text and not view.draft.text:  # From the workbook that a version has replaced.
                self._take_up_unsent()
        self.screen.soon(self.composer.follow_workbook)
        self.screen.soon(self._watch_cell, _WATCH_SECONDS)

    def _watch_cell(self) -> None:
        chat, view = self._chat, self.screen.view
        stepping = chat.busy and any(step.state == "running" for step in chat.turns[-1].steps)
        if view.cell_in_edit != (stepping and self.desk.is_typing()):
            view.cell_in_edit = not view.cell_in_edit
            self.screen.refresh()
        if stepping:
            self.screen.soon(self._watch_cell, _WATCH_SECONDS)
