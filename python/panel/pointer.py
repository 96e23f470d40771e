"""The mouse: hovering, clicking, selecting text and scrolling."""

from __future__ import annotations

from functools import partial
from typing import Callable

from com.sun.star.awt import XMouseListener, XMouseMotionListener, XSpinListener

from ..interop import Uno, service
from ..model.language import _
from .clipboard import clipboard_text, copy
from .composing import Composer
from .layout.display import Action, Rect, Text
from .layout.selection import caret_at, everything, selected_text, word_at
from .listeners import listener
from .menus import Entry
from .screen import Screen
from .state import Caret

_LEFT_BUTTON, _RIGHT_BUTTON = 1, 2
_ARROW, _TEXT, _HAND = 0, 3, 28
_NOTCH = 60
_SLACK = 4
_SCROLL_BAR = Action("scroll")


class Pointer:
    def __init__(self, screen: Screen, composer: Composer, perform: Callable[[Action], None]) -> None:
        self._screen, self._view, self._composer, self._perform = screen, screen.view, composer, perform
        self._pressed: Action | None = None
        self._origin = (0.0, 0.0)
        self._from: Caret | None = None
        self._shape = service("com.sun.star.awt.Pointer")
        for canvas in (screen.surface.upper, screen.surface.lower):
            canvas.addMouseListener(
                listener(XMouseListener, mousePressed=self._press, mouseReleased=self._release, mouseExited=self._leave)
            )
            canvas.addMouseMotionListener(
                listener(XMouseMotionListener, mouseMoved=self._move, mouseDragged=self._drag)
            )
        screen.surface.wheel.addSpinListener(
            listener(XSpinListener, up=lambda _: screen.scroll(-_NOTCH), down=lambda _: screen.scroll(_NOTCH))
        )

    def _move(self, event: Uno) -> None:
        x, y = self._screen.surface.point(event)
        scene = self._screen.scene
        action = self._action_at(x, y)
        selectable = (item for item in scene.scrolled if isinstance(item, Text) and item.joint is not None)
        on_text = scene.viewport.holds(x, y) and any(item.rect.holds(x, y) for item in selectable)
        on_field = scene.field.y <= y < scene.field.bottom
        self._shape.Type = _HAND if action and action != _SCROLL_BAR else _TEXT if on_text or on_field else _ARROW
        event.Source.setPointer(self._shape)
        self._hover(action)

    def _leave(self, event: Uno) -> None:
        self._hover(None)

    def _hover(self, action: Action | None) -> None:
        if action != self._view.hover:
            self._view.hover = action
            self._screen.refresh()

    def _press(self, event: Uno) -> None:
        x, y = self._origin = self._screen.surface.point(event)
        if event.PopupTrigger and event.X < 0:  # The menu key, which has no place.
            self._screen.soon(partial(self._context_menu, Rect(x, y, 1, 1)))
        if event.PopupTrigger or event.Buttons != _LEFT_BUTTON:  # A right click is followed by such a left one.
            return
        self._pressed, self._from = self._action_at(x, y), None
        self._view.selected = self._view.focus = None
        if self._pressed == _SCROLL_BAR:
            self._scroll_to(y)
        elif self._screen.scene.viewport.holds(x, y) and self._screen.chat.turns:
            self._from = self._caret(x, y)
            if not self._pressed:
                self._screen.surface.upper.setFocus()
                if self._from and event.ClickCount > 1:
                    self._view.selected = word_at(self._screen.transcript, self._from)
        elif not self._pressed:
            self._composer.focus()
        self._screen.refresh()

    def _drag(self, event: Uno) -> None:
        x, y = self._screen.surface.point(event)
        if self._pressed == _SCROLL_BAR:
            self._scroll_to(y)
        elif self._from and (self._view.selected or abs(x - self._origin[0]) + abs(y - self._origin[1]) > _SLACK):
            viewport, self._pressed = self._screen.scene.viewport, None
            self._view.selected = (self._from, self._caret(x, y) or self._from)
            self._screen.surface.upper.setFocus()
            self._screen.scroll(y - min(max(y, viewport.y), viewport.bottom))

    def _release(self, event: Uno) -> None:
        action, self._pressed, self._from = self._pressed, None, None
        if event.Buttons == _RIGHT_BUTTON:  # A menu that opened on the press could be closed by a quick release.
            self._screen.soon(partial(self._context_menu, Rect(*self._screen.surface.point(event), 1, 1)))
        if action and action != _SCROLL_BAR and action == self._action_at(*self._screen.surface.point(event)):
            self._composer.focus()
            self._screen.soon(partial(self._perform, action))

    def _action_at(self, x: float, y: float) -> Action | None:
        target = self._screen.scene.target_at(x, y)
        return target.action if target else None

    def _caret(self, x: float, y: float) -> Caret | None:
        scene = self._screen.scene
        return caret_at(scene.placed, x, y - scene.viewport.y, self._screen.transcript.measure)

    def _scroll_to(self, y: float) -> None:
        transcript, viewport = self._screen.transcript, self._screen.scene.viewport
        share = min(max((y - viewport.y) / viewport.height * 1.1 - 0.05, 0), 1)
        self._view.anchor = transcript.at_share(share * transcript.share(transcript.end(viewport.height)))
        self._screen.scroll(1 if share == 1 else 0)

    def _context_menu(self, place: Rect) -> None:
        if place.y > self._screen.scene.viewport.bottom:  # An empty input is too narrow to be hit.
            self._screen.surface.pop_up(place, [Entry(_("Paste"), lambda: self._composer.insert(clipboard_text()))])
            self._composer.focus()
        elif self._screen.chat.turns:
            self._offer_copy(place)

    def _offer_copy(self, place: Rect) -> None:
        transcript, selected = self._screen.transcript, self._view.selected

        def select_all() -> None:
            self._view.selected = everything(transcript)
            self._screen.surface.upper.setFocus()
            self._screen.refresh()

        copy_it = partial(copy, selected_text(transcript, selected)) if selected else None
        self._screen.surface.pop_up(place, [Entry(_("Copy"), copy_it), Entry(_("Select all"), select_all)])
