"""The "What is sent" viewer: the body of a request to the provider."""

from __future__ import annotations

import json
from typing import Iterator

from ...interop import Uno
from ...main_thread import post
from ...model.commands import Ask, ShowRequest
from ...model.language import _, ngettext
from ..clipboard import copy
from ..link import Link
from .dialog import LinkedDialog, folded


def show(link: Link, frame: Uno, book: str, ask: Ask | None = None) -> None:
    """Returns at once. `ask` is what Send would ask now."""
    post(lambda: _SentDialog(link, frame, book, ask).run())


def outline(value: object, name: str = "", indent: str = "") -> Iterator[str]:
    """Everything in a JSON value, as lines without the escapes. Each tool's schema stays on one line."""
    if isinstance(value, (dict, list)) and value and name != "parameters":
        if name:
            yield f"{indent}{name}"
        items = value.items() if isinstance(value, dict) else ((f"[{n}]", item) for n, item in enumerate(value, 1))
        for key, item in items:
            yield from outline(item, key, indent + "  " * bool(name))
    elif isinstance(value, str) and "\n" in value:
        yield f"{indent}{name}:"
        yield f"\n{value}\n"
    else:
        yield f"{indent}{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


class _SentDialog(LinkedDialog):
    def __init__(self, link: Link, frame: Uno, book: str, ask: Ask | None) -> None:
        super().__init__(link, "sent", frame.ContainerWindow, _("What is sent"))
        self._body = ""
        self._next, self._last = ShowRequest(book, ask), ShowRequest(book)
        self.label(next=_("The next request"), last=_("The last request"), exact=_("Exact JSON"), cancel=_("Close"))
        self.label(copy=_("Copy"))
        self.on_click(copy=lambda: copy(self._body))
        self.enable(ask is not None, "next")
        self["next" if ask else "last"].setState(True)
        self.on_choice(next=self._load, last=self._load, exact=self._display)
        self["text"].setFocus()
        self._load()

    def _load(self) -> None:
        request = self._next if self["next"].getState() else self._last
        self._body = ""
        self._display()
        self.say("status", _("Loading…"))
        self.await_only(request, self._loaded, lambda reason: self.say("status", reason))

    def _loaded(self, body: str) -> None:
        if not body.startswith("{"):  # The engine says why there is none.
            self.say("status", body)
            return
        self._body = body
        size = ngettext(
            "{count:,} character. The key goes separately, in a header.",
            "{count:,} characters. The key goes separately, in a header.",
            len(body),
        )
        self.say("status", size.format(count=len(body)))
        self._display()

    def _display(self) -> None:
        is_exact = self["exact"].getState() or not self._body
        self["text"].setText(folded(self._body if is_exact else "\n".join(outline(json.loads(self._body)))))
        self.enable(bool(self._body), "copy")
