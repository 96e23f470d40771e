"""Keeps the picture in one window true to the state."""

from __future__ import annotations

from typing import Callable

from com.sun.star.awt import XPaintListener, XWindowListener

from ..interop import Uno
from ..main_thread import post
from .icons import SPINNER_PHASES
from .layout.display import Icon, Rect
from .layout.scene import Scene, lay_out
from .layout.transcript import Transcript
from .listeners import listener
from .state import Anchor, Chat, View
from .surface import Surface

_NARROWEST, _LOWEST = 160, 120
_SPINNER_SECONDS = 0.09
_SETTLE_SECONDS = 0.3


class Screen:
    """`settled` is called a moment after the picture changed, for work that need not keep up with a stream."""

    def __init__(self, chat: Chat, parent: Uno) -> None:
        self.chat, self.view, self.surface = chat, View(), Surface(parent)
        self.settled: Callable[[], object] = lambda: None
        self.transcript = Transcript(self.chat, self.view, self.surface.painter.measure, 0)
        self.scene = self._lay_out()
        self.surface.arrange(self.scene)
        self._due: set[Callable[[], object]] = set()
        self._phase = 0
        self._alive = True
        self.surface.container.addWindowListener(listener(XWindowListener, windowResized=lambda _: self.draw()))
        for canvas in (self.surface.upper, self.surface.lower):
            canvas.addPaintListener(listener(XPaintListener, windowPaint=self._exposed))

    def soon(self, work: Callable[[], object], delay: float = 0) -> None:
        """Once, however often it is asked for meanwhile, and not after the window is gone."""

        def run() -> None:
            self._due.discard(work)
            if self._alive:
                work()

        if work not in self._due:
            self._due.add(work)
            post(run, delay)

    def refresh(self) -> None:
        self.soon(self.draw)

    def draw(self) -> None:
        self.surface.follow_theme()
        self.scene = self._lay_out()
        self.surface.arrange(self.scene)
        self._paint(self.surface.area)
        self.soon(self._spin, _SPINNER_SECONDS)
        self.soon(self.settled, _SETTLE_SECONDS)

    def scroll(self, by: float) -> None:
        self.view.anchor = self.transcript.scrolled(self.view.anchor, by, self.scene.viewport.height)
        self.refresh()

    def reveal(self, turn: int, rect: Rect) -> None:
        """Scroll a part of a turn's page into sight, unless it is."""
        height = self.scene.viewport.height
        if not any(p.turn == turn and -p.top <= rect.y and rect.bottom <= height - p.top for p in self.scene.placed):
            self.view.anchor = self.transcript.scrolled(Anchor(turn, 0), rect.y - height / 2, height)
            self.draw()

    def dispose(self) -> None:
        self._alive = False
        self.surface.dispose()

    def _lay_out(self) -> Scene:
        painter, area = self.surface.painter, self.surface.area
        width = max(_NARROWEST, area.width)
        if (self.transcript.measure, self.transcript.width) != (painter.measure, width):
            self.transcript = Transcript(self.chat, self.view, painter.measure, width)
            self.view.selected = None
        return lay_out(self.chat, self.view, self.transcript, max(_LOWEST, area.height), painter.input_line)

    def _paint(self, area: Rect) -> None:
        self.surface.painter.paint(self.scene.items, area, self.view.hover, self.view.focus, self._phase)
        self.surface.present(area)

    def _exposed(self, event: Uno) -> None:
        self.surface.present(self.surface.area)
        self.soon(self._check_theme)

    def _check_theme(self) -> None:
        """A change of theme is not announced, but it repaints every window."""
        if self.surface.follow_theme():
            self.draw()

    def _spin(self) -> None:
        spinners = [item for item in self.scene.items if isinstance(item, Icon) and item.name == "spinner"]
        self._phase = (self._phase + 1) % SPINNER_PHASES
        for spinner in spinners:
            self._paint(spinner.rect)
        if spinners:
            self.soon(self._spin, _SPINNER_SECONDS)
