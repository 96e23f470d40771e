"""A modal dialog from an .xdl file, with its controls by name and its events as plain functions."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Callable, Sequence, TypeVar

import uno
from com.sun.star.awt import XActionListener, XItemListener, XMouseListener, XTextListener
from com.sun.star.awt.FontWeight import BOLD, NORMAL

from ...interop import Uno, service, struct
from ...model.wire import Request
from ..link import Link
from ..listeners import listener

R = TypeVar("R")
_Failed = Callable[[str], object]

_LAYOUTS = Path(__file__).parents[3] / "dialogs"
_POSITION = 3
_LONGEST_LINE = 2000
_ERROR_ON_LIGHT, _ERROR_ON_DARK = 0xB3261E, 0xFF8A80


class Dialog:
    def __init__(self, layout: str, parent: Uno, title: str) -> None:
        """`parent` is the window that the dialog covers."""
        arguments = (
            struct("beans.NamedValue", Name="ParentWindow", Value=parent),
            struct("beans.NamedValue", Name="EventHandler", Value=parent),
        )
        url = uno.systemPathToFileUrl(str(_LAYOUTS / f"{layout}.xdl"))
        self.window = service("com.sun.star.awt.DialogProvider2").createDialogWithArguments(url, arguments)
        self.window.setTitle(title)
        own, around = self.window.PosSize, parent.PosSize
        self.window.setPosSize((around.Width - own.Width) // 2, (around.Height - own.Height) // 2, 0, 0, _POSITION)
        self._closed = False

    def __getitem__(self, name: str) -> Uno:
        return self.window.getControl(name)

    def run(self) -> bool:
        """Returns, once the dialog is closed, whether it was accepted."""
        try:
            return bool(self.window.execute())
        finally:
            self._closed = True
            self.window.dispose()

    def accept(self) -> None:
        self.window.endDialog(1)

    def add(self, kind: str, name: str, **properties: object) -> None:
        """A control that the layout cannot know of."""
        model = self.window.Model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model")
        for key, value in properties.items():
            model.setPropertyValue(key, value)
        self.window.Model.insertByName(name, model)

    def label(self, **labels: str) -> None:
        for name, text in labels.items():
            self[name].Model.Label = text

    def embolden(self, *names: str, is_bold: bool = True) -> None:
        for name in names:
            self[name].Model.FontWeight = BOLD if is_bold else NORMAL

    def enable(self, enabled: bool, *names: str) -> None:
        for name in names:
            self[name].Model.Enabled = enabled

    def offer(self, name: str, items: Sequence[str], chosen: int = -1) -> None:
        """Fill a list or a combo box."""
        set_typed(self[name].Model, "StringItemList", "[]string", tuple(items))
        if chosen >= 0:
            self[name].selectItemPos(chosen, True)

    def say(self, name: str, text: str, is_error: bool = False) -> None:
        """A status line. Its tooltip has all of a text that is too long for it."""
        is_dark = (self.window.StyleSettings.DialogColor >> 8) & 0xFF < 0x80
        model = self[name].Model
        model.setPropertyValue("TextColor", (_ERROR_ON_DARK if is_dark else _ERROR_ON_LIGHT) if is_error else None)
        model.Label = model.HelpText = text

    def fail(self, reason: str) -> None:
        self.say("status", reason, is_error=True)

    def on_click(self, **reactions: Callable[[], object]) -> None:
        for name, react in reactions.items():
            self[name].addActionListener(listener(XActionListener, actionPerformed=_without_event(react)))

    def on_choice(self, **reactions: Callable[[], object]) -> None:
        for name, react in reactions.items():
            self[name].addItemListener(listener(XItemListener, itemStateChanged=_without_event(react)))

    def on_double_click(self, **reactions: Callable[[], object]) -> None:
        for name, react in reactions.items():
            self[name].addMouseListener(listener(XMouseListener, mousePressed=partial(_if_double, react)))

    def on_typing(self, **reactions: Callable[[], object]) -> None:
        for name, react in reactions.items():
            self[name].addTextListener(listener(XTextListener, textChanged=_without_event(react)))


class LinkedDialog(Dialog):
    """One that asks the engine. A reply that comes after it has closed is dropped."""

    def __init__(self, link: Link, layout: str, parent: Uno, title: str) -> None:
        super().__init__(layout, parent, title)
        self.link = link
        self.awaited: object = None

    def request(self, request: Request[R], done: Callable[[R], object], failed: _Failed | None = None) -> None:
        self._request(request, done, failed or self.fail, lambda: not self._closed)

    def await_only(self, request: Request[R], done: Callable[[R], object], failed: _Failed | None = None) -> None:
        """Its reply counts only while it is the `awaited` one."""
        self.awaited = request
        self._request(request, done, failed or self.fail, lambda: not self._closed and self.awaited is request)

    def _request(
        self, request: Request[R], done: Callable[[R], object], failed: _Failed, wanted: Callable[[], bool]
    ) -> None:
        self.link.request(request, lambda reply: wanted() and done(reply), lambda reason: wanted() and failed(reason))


def folded(text: str) -> str:
    """A text field lays out a line in quadratic time: 40,000 characters take half a second, and freeze the office."""
    return "\n".join(
        line[start : start + _LONGEST_LINE]
        for line in text.splitlines()
        for start in range(0, len(line) or 1, _LONGEST_LINE)
    )


def _without_event(react: Callable[[], object]) -> Callable[[Uno], object]:
    return lambda event: react()


def _if_double(react: Callable[[], object], event: Uno) -> None:
    if event.ClickCount == 2:
        react()


def set_typed(model: Uno, name: str, uno_type: str, value: object) -> None:
    """A tuple would arrive as a sequence of `any`."""
    uno.invoke(model, "setPropertyValue", (name, uno.Any(uno_type, value)))
