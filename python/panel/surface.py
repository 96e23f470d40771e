"""The panel's native windows: two canvases that show one picture, and the input."""

from __future__ import annotations

from typing import Sequence

import uno

from ..interop import Uno, service, struct
from ..model.language import _
from .layout.display import Rect
from .layout.scene import Scene
from .menus import Entry, pop_up
from .painter import Painter, appearance, rectangle

_SHOW = 1
_WHOLE_PLACE = 15
_WHEEL_ALWAYS = 2


class Surface:
    """UNO has no wheel events, but a spin field turns those of its children into steps.

    So the upper canvas lies in one. The input must not, or screen readers would not find it: it lies in the lower.
    """

    def __init__(self, parent: Uno) -> None:
        self.toolkit = service("com.sun.star.awt.Toolkit")
        self.container = self.control("Container", parent)
        self.lower = self._child("window", self.container.Peer)
        self.wheel = self._child("spinfield", self.container.Peer)
        # Also without the focus. A spin field of 26.8 takes this only from its parent.
        self.container.Peer.setProperty("MouseWheelBehavior", _WHEEL_ALWAYS)
        self.upper = self._child("window", self.wheel)
        self.input = self.control("Edit", self.lower, MultiLine=True, Border=0, AutoVScroll=True)
        self.input.Peer.setProperty("AccessibleName", _("Question for the agent"))
        self.painter = Painter(self.upper)
        self.split = 0
        self._places: dict[str, tuple[int, int, int, int]] = {}
        self._recolor()

    @property
    def area(self) -> Rect:
        size, scale = self.container.PosSize, self.painter.scale
        return Rect(0, 0, size.Width / scale, size.Height / scale)

    def control(self, kind: str, parent: Uno, **settings: object) -> Uno:
        model = service(f"com.sun.star.awt.UnoControl{kind}Model")
        for name, value in settings.items():
            model.setPropertyValue(name, value)
        control = service(f"com.sun.star.awt.UnoControl{kind}")
        control.setModel(model)
        control.createPeer(self.toolkit, parent)
        return control

    def follow_theme(self) -> bool:
        """Returns whether it has changed."""
        changed = appearance(self.upper) != self.painter.appearance
        if changed:
            self.painter = Painter(self.upper)
            self._recolor()
        return changed

    def arrange(self, scene: Scene) -> None:
        width, height = self.painter.pixels(self.area)[2:]
        self.painter.resize(width, height)
        self.split = self.painter.pixels(scene.viewport._replace(y=scene.viewport.bottom))[1]
        x, y, field_width, field_height = self.painter.pixels(scene.field)
        places = {
            "wheel": (0, 0, width, self.split),
            "upper": (0, 0, width, self.split),
            "lower": (0, self.split, width, height - self.split),
            "input": (x, y - self.split, field_width, field_height),
        }
        for name, place in places.items():
            if place != self._places.get(name):
                getattr(self, name).setPosSize(*place, _WHOLE_PLACE)
        if self._places and places["input"][2:] != self._places["input"][2:]:
            # The input scrolled to keep its caret in sight while it was smaller, and does not scroll back by itself.
            selection, self.input.Selection = self.input.Selection, struct("awt.Selection")
            self.input.Selection = selection
        self._places = places

    def present(self, area: Rect) -> None:
        """Copy a part of the painter's buffer to the screen."""
        x, y, width, height = self.painter.pixels(area)
        for name, top in (("upper", 0), ("lower", self.split)):
            visible = self.painter.region((0, 0, *self._places[name][2:]))
            if name == "lower":  # A window's drawing covers its children.
                visible.excludeRectangle(rectangle(self._places["input"]))
            graphics = getattr(self, name).createGraphics()
            graphics.setClipRegion(visible)
            graphics.copy(self.painter.buffer, x, y, width, height, x, y - top, width, height)

    def point(self, event: Uno) -> tuple[float, float]:
        """Where in the layout a mouse event happened."""
        return event.X / self.painter.scale, (event.Y + self.split * (event.Source == self.lower)) / self.painter.scale

    def pop_up(self, beside: Rect, entries: Sequence[Entry]) -> bool:
        place = rectangle(self.painter.pixels(beside))
        return pop_up(self.container.Peer, place, entries, upwards=self.split < place.Y)

    def dispose(self) -> None:
        for window in (self.input, self.upper, self.wheel, self.lower, self.container):
            window.dispose()

    def _recolor(self) -> None:
        page = self.painter.colors["page"]
        self.input.Model.BackgroundColor = page
        for canvas in (self.upper, self.lower):
            canvas.setBackground(page)

    def _child(self, kind: str, parent: Uno) -> Uno:
        simple = uno.Enum("com.sun.star.awt.WindowClass", "SIMPLE")
        return self.toolkit.createWindow(
            struct("awt.WindowDescriptor", Type=simple, WindowServiceName=kind, Parent=parent, WindowAttributes=_SHOW)
        )
