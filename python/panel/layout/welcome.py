"""What stands in for a conversation: the hints, and the state of the engine."""

from __future__ import annotations

from ...model.hints import hints
from ...model.language import _
from ..state import EngineState
from .display import LABEL, SMALL, Action, Box, Font, Rect
from .page import Button, Page

_HINT_ICONS = {"overview": "grid", "errors": "search", "totals": "sum", "fill": "sparkle"}


def add_welcome(page: Page, temporary: bool) -> None:
    page.y += 8
    middle = page.left + page.width / 2
    page.items.append(Box(Rect(middle - 22, page.y, 44, 44), "bubble", 22))
    page.icon("sparkle", middle - 12, page.y + 10, "link", 24)
    page.y += 54
    page.text(_("How can I help?"), Font(17, bold=True), align=0.5)
    about = _("This conversation is not saved.") if temporary else _("Ask about your data, or describe a change.")
    page.text(about, SMALL, "faint", align=0.5)
    page.y += 16
    for hint, question in hints().items():
        row = Page(page.measure, page.left + 12, page.width - 24)
        row.y = 10
        with row.beside(_HINT_ICONS[hint], "link"), row.inset(4):
            row.text(question, SMALL)
        row.y += 10
        page.target(Rect(page.left, page.y, page.width, row.y), Action("hint", hint), question, "outline", 10)
        page.add(row)
        page.y += 6


def add_engine_state(page: Page, engine: EngineState) -> None:
    if engine.phase == "failed":
        retry = Button(_("Retry"), Action("start"), icon="retry")
        page.problem(_("The agent could not be started"), _clipped(engine.text), retry)
    elif engine.phase == "installing":
        with page.boxed("shade"):
            with page.beside("spinner", "link"):
                page.text(_("Setting up for first use"), LABEL)
            page.text(engine.text, SMALL, "faint")
            page.y += 6
            page.items.append(Box(Rect(page.left, page.y, page.width, 4), "line", 2))
            page.items.append(Box(Rect(page.left, page.y, max(4, page.width * engine.share), 4), "accent", 2))
            page.y += 8
    else:
        return
    page.y += 8


def add_notice(page: Page, text: str, dismissible: bool = True) -> None:
    with page.boxed("shade"):
        if dismissible:
            page.y -= 5
            page.button(Button(_("Dismiss"), Action("dismiss"), "quiet", "close", caption=False), page.right - 22, 28)
            page.y += 5
        with page.inset(0, 24), page.beside("info", "link"):
            page.text(_clipped(text), SMALL)
    page.y += 8


def _clipped(reason: str) -> str:
    """These boxes do not scroll, and must leave room for the input."""
    return reason if len(reason) <= 500 else f"{reason[:200]} … {reason[-300:]}"
