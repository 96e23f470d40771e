"""The keys, while the input, the conversation or one of its buttons has the focus."""

from __future__ import annotations

from functools import partial
from typing import Callable

import uno
from com.sun.star.awt import XFocusListener, XKeyHandler
from com.sun.star.awt.KeyModifier import MOD1, MOD2, SHIFT

from ..interop import Uno, struct
from .clipboard import copy
from .composing import Composer
from .desk import Desk
from .layout.display import Action, Target
from .layout.selection import everything, selected_text
from .listeners import listener
from .proxies import Proxies
from .screen import Screen
from .state import Anchor


class _Keys:
    """Importing the group `Key` searches all of `awt`, which would add 4 ms to the first paint."""

    def __getattr__(self, name: str) -> int:
        return int(uno.getConstantByName(f"com.sun.star.awt.Key.{name}"))


Key = _Keys()
_LINE = 40
_READING_ON = {"fold", "show", "copy"}
_UNDOING = {(MOD1, Key.Z): ".uno:Undo", (MOD1, Key.Y): ".uno:Redo", (MOD1 | SHIFT, Key.Z): ".uno:Redo"}
# A key that nothing takes goes on to the sheet, where Delete erases, Ctrl+Shift+Y repeats and Alt+Up shrinks a row.
# So only the keys of the office's windows and files are let through, and those that the input is known to take.
_OFFICE_KEYS = {
    0: {Key.F1, Key.F5, Key.F6, Key.F10},
    SHIFT: {Key.F6, Key.F10},
    MOD1: {Key.N, Key.O, Key.P, Key.Q, Key.S, Key.W, Key.F5, Key.F6},
    MOD1 | SHIFT: {Key.N, Key.O, Key.S},
    MOD2: {*range(Key.F1), Key.F4},  # The letters and digits of any script, for the menus.
}
_MOVING = {Key.LEFT, Key.RIGHT, Key.UP, Key.DOWN, Key.HOME, Key.END, Key.BACKSPACE, Key.DELETE}
_INPUT_KEYS = {MOD1: {*_MOVING, Key.A, Key.C, Key.V, Key.X, Key.Y, Key.Z, Key.INSERT}, MOD1 | SHIFT: _MOVING}


class Keyboard:
    """Only a handler for the whole office can keep a key from the sheet, so the focus brings one with it."""

    def __init__(self, desk: Desk, screen: Screen, composer: Composer, perform: Callable[[Action], None]) -> None:
        self._desk, self._screen, self._view, self._composer = desk, screen, screen.view, composer
        self._perform = perform
        self._taking = False
        self._handler = listener(XKeyHandler, keyPressed=lambda event: self._taking and self._pressed(event))
        # A Python object keeps its UNO identity only while UNO holds it. Without that, removing it can fail.
        self._hold: Uno = struct("lang.EventObject", Source=self._handler)
        self._focus = listener(XFocusListener, focusGained=self._gained, focusLost=self._lost)
        self.proxies = Proxies(screen, perform, lambda control: control.addFocusListener(self._focus))
        for window in (screen.surface.input, screen.surface.upper):
            window.addFocusListener(self._focus)
        # The sidebar hands the focus to the first child that it finds.
        for window in (screen.surface.wheel, screen.surface.lower):
            window.addFocusListener(listener(XFocusListener, focusGained=partial(self._pass_on, window)))

    def dispose(self) -> None:
        self._take_keys(False)
        self._hold = None
        self.proxies.dispose()

    def _take_keys(self, take: bool) -> None:
        toolkit = self._screen.surface.toolkit
        if take != self._taking:
            self._taking = take
            (toolkit.addKeyHandler if take else toolkit.removeKeyHandler)(self._handler)

    def _pass_on(self, window: Uno, event: Uno) -> None:
        if window.hasFocus():
            self._screen.soon(self._composer.focus)

    def _gained(self, event: Uno) -> None:
        if self._hold is None:  # Disposing of the windows hands the focus from one to the next.
            return
        self._take_keys(True)
        self._view.typing = event.Source == self._screen.surface.input
        if self._view.typing:
            self._view.focus = None
            self._composer.follow_workbook()
        self._screen.refresh()

    def _lost(self, event: Uno) -> None:
        self._take_keys(False)
        self._view.typing, self._view.focus, self._composer.touched = False, None, False
        self._screen.refresh()

    def _pressed(self, event: Uno) -> bool:
        """Returns whether the key is used up."""
        key, modifiers, character = event.KeyCode, event.Modifiers, event.KeyChar.value
        view = self._view
        self._screen.refresh()
        # Windows reports AltGr as Ctrl+Alt, with the character that it makes.
        if (modifiers, key) == (MOD1 | MOD2, Key.A) and character in "\0\1aA":
            self._screen.soon(self._desk.close_panel)
        elif view.typing and view.completions and not modifiers and key in (Key.TAB, Key.UP, Key.DOWN, Key.ESCAPE):
            self._completing(key)
        elif key == Key.ESCAPE:
            self._escape()
        elif key == Key.TAB and not modifiers & ~SHIFT:
            self._step_focus(-1 if modifiers else 1)
        elif key in (Key.PAGEUP, Key.PAGEDOWN):
            self._screen.scroll((self._screen.scene.viewport.height - _LINE) * (-1 if key == Key.PAGEUP else 1))
        elif (modifiers, key) in _UNDOING and not (view.typing and (view.draft.text or self._composer.touched)):
            self._screen.soon(partial(self._desk.dispatch, _UNDOING[modifiers, key]))
        elif (modifiers, key) == (MOD1, Key.RETURN) and self._screen.chat.card and not view.draft.text:
            self._perform(Action("decide", "apply"))
        elif key in _OFFICE_KEYS.get(modifiers, ()):
            return False
        elif view.typing:
            return self._typing(key, modifiers, character)
        else:
            self._reading(key, modifiers, character)
        return True

    def _completing(self, key: int) -> None:
        view = self._view
        if key == Key.TAB:
            self._composer.complete(view.completions[view.completion])
        elif key == Key.ESCAPE:
            view.completions = []
        else:
            view.completion = (view.completion + (1 if key == Key.DOWN else -1)) % len(view.completions)

    def _escape(self) -> None:
        if not self._view.typing:
            self._composer.focus()
        elif self._view.draft.replaces is not None:
            self._composer.clear()
        elif not self._view.draft.text:
            self._screen.soon(self._desk.close_panel)

    def _typing(self, key: int, modifiers: int, character: str) -> bool:
        if key == Key.RETURN and modifiers == SHIFT:
            self._composer.insert("\n")
        elif key == Key.RETURN:
            self._composer.send()
        else:
            return not _input_takes(key, modifiers, character)
        return True

    def _reading(self, key: int, modifiers: int, character: str) -> None:
        view, screen = self._view, self._screen
        if view.focus and key in (Key.RETURN, Key.SPACE):
            screen.soon(partial(self._perform, view.focus))
            if view.focus.name not in _READING_ON:
                self._composer.focus()
        elif modifiers == MOD1 and key in (Key.C, Key.INSERT) and view.selected:
            copy(selected_text(screen.transcript, view.selected))
        elif (modifiers, key) == (MOD1, Key.A):
            view.selected = everything(screen.transcript)
        elif key in (Key.UP, Key.DOWN):
            screen.scroll(_LINE if key == Key.DOWN else -_LINE)
        elif key in (Key.HOME, Key.END):
            view.anchor = Anchor(0, 0) if key == Key.HOME else None
            screen.scroll(0)
        elif not modifiers & ~SHIFT and character.isprintable():
            self._composer.focus()
            self._composer.insert(character)

    def _step_focus(self, step: int) -> None:
        """Round the ring of the input, the controls below it, the header and the conversation."""
        screen, transcript = self._screen, self._screen.transcript
        fixed = [item for item in screen.scene.fixed if isinstance(item, Target) and item.label]
        header = [target for target in fixed if target.rect.y < screen.scene.viewport.y]
        above = [target for target in fixed if screen.scene.viewport.y <= target.rect.y < screen.scene.field.y]
        below = [target for target in fixed if target.rect.y >= screen.scene.field.y]
        scrolled = {
            item.action: (index, item.rect)
            for index in range(len(transcript))
            for item in transcript.page(index).items
            if isinstance(item, Target)
        }
        ring = [None, *(t.action for t in below + header), *scrolled, *(t.action for t in above)]
        now = ring.index(self._view.focus) if self._view.focus in ring else 0
        action = ring[(now + step) % len(ring)]
        if action is None:
            self._composer.focus()
            return
        if action in scrolled:
            screen.reveal(*scrolled[action])
        self.proxies.focus(action)
        self._view.focus = action


def _input_takes(key: int, modifiers: int, character: str) -> bool:
    held = modifiers & ~SHIFT
    if held in (MOD1, MOD2):
        return key in _INPUT_KEYS.get(modifiers, ())
    return character.isprintable() if held else not Key.F1 <= key <= Key.F26
