"""Drawn text is invisible to screen readers. Native controls outside the visible area stand in for it."""

from __future__ import annotations

from functools import partial
from typing import Callable

from com.sun.star.awt import XActionListener

from ..interop import Uno
from .layout.display import Action, Target
from .layout.selection import plain_text
from .listeners import listener
from .screen import Screen

_OUT_OF_SIGHT = (-500, 0, 400, 20, 15)


class Proxies:
    """A label for each turn in sight and one for the rest of the panel, and a button for each target."""

    def __init__(self, screen: Screen, perform: Callable[[Action], None], adopt: Callable[[Uno], None]) -> None:
        self._screen, self._perform, self._adopt = screen, perform, adopt
        self._controls: dict[Action | int, Uno] = {}
        self._labels: dict[Action | int, str] = {}

    def update(self) -> None:
        scene = self._screen.scene
        labels: dict[Action | int, str] = {}
        for turn, _, page in scene.placed:
            labels[turn] = plain_text(page.items)
        labels[-1] = plain_text(scene.fixed)
        labels.update({item.action: item.label for item in scene.items if isinstance(item, Target) and item.label})
        for key in self._controls.keys() - labels.keys():
            if self._controls[key].Peer.hasFocus():
                self._screen.surface.input.setFocus()
            self._controls.pop(key).dispose()
        for key, label in labels.items():
            if key not in self._controls:
                self._controls[key] = self._create(key)
            if label != self._labels.get(key):
                self._controls[key].Model.Label = label.replace("~", "~~")
        self._labels = labels

    def focus(self, action: Action) -> None:
        self.update()
        self._controls[action].setFocus()

    def dispose(self) -> None:
        for control in self._controls.values():
            control.dispose()

    def _create(self, key: Action | int) -> Uno:
        surface = self._screen.surface
        control = surface.control("Button" if isinstance(key, Action) else "FixedText", surface.container.Peer)
        control.setPosSize(*_OUT_OF_SIGHT)
        if isinstance(key, Action):
            press = partial(self._perform, key)
            control.addActionListener(listener(XActionListener, actionPerformed=lambda _: self._screen.soon(press)))
            self._adopt(control)
        return control
