"""One question with its steps, its answer and what can be done next."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PurePath
from typing import Sequence

from ...model.language import _, ngettext
from ...model.transcript import Step, Turn, Usage
from ..state import Showing
from .answer import add_answer
from .changes import add_card, add_changes
from .display import LABEL, SMALL, STRONG, TINY, Action, Box, Color, Rect
from .page import CONTROL, Button, Page
from .wrapping import Run

_STEP_ICONS: dict[str, tuple[str, Color]] = {
    "waiting": ("circle", "faint"),
    "running": ("spinner", "link"),
    "done": ("check", "good"),
    "failed": ("close", "danger"),
    "declined": ("close", "faint"),
}


def add_turn(page: Page, turn: Turn, showing: Showing) -> None:
    page.y += 10
    _question(page, turn, showing)
    page.y += 8
    if turn.plan:
        with page.boxed("page", "line"):
            page.text(_("Plan"), LABEL)
            _steps(page, turn.plan, "ink", showing)
        page.y += 6
    _progress(page, turn, showing)
    for step in turn.steps:
        if step.state == "declined" and step.error:
            with page.beside("close", "faint"):
                page.text(_("Rejected: {reason}").format(reason=step.error), SMALL, "faint")
            page.y += 6
    add_answer(page, turn.blocks)
    if turn.state == "working" and turn.blocks and not (turn.steps or turn.card):
        page.icon("spinner", page.left, page.y + 6, "faint", 14)  # A long call may follow the words, unseen.
        page.y += 20
    if turn.card:
        page.y += 8 if turn.blocks else 2
        add_card(page, turn.card, showing.toggled)
    if turn.state != "working":
        _ending(page, turn, showing)
        if turn.changes:
            _changes(page, turn, showing)
        _footer(page, turn, showing)
    page.y += 6


def _question(page: Page, turn: Turn, showing: Showing) -> None:
    words = Page(page.measure, 0, page.width - CONTROL - 28, page.turn)
    width = words.text(turn.question) + 24
    left, top = page.right - width, page.y
    page.items.append(Box(Rect(left, top, width, words.y + 16), "bubble", 16))
    page.y += 8
    page.add(words, left + 12)
    bottom = page.y + 8
    if not showing.busy:
        page.y = bottom - CONTROL - 4
        page.button(Button(_("Edit the question"), Action("edit"), "quiet", "pencil", caption=False), left - 31)
    page.y = bottom + 2
    if turn.selection:
        page.flow([Run(turn.selection, TINY, "faint", turn.selection)], align=1)
    for path in turn.attachments:
        page.text(PurePath(path).name, TINY, "faint", align=1)


def _progress(page: Page, turn: Turn, showing: Showing) -> None:
    """The steps are open while they are being taken, and fold away once the answer stands."""
    working = turn.state == "working"
    label = _("Steps · {n}").format(n=len(turn.steps))
    live = working and not turn.card
    if live:
        label = turn.status or (label if turn.blocks and turn.steps else _("Thinking…"))
    if turn.steps:
        key = "live steps" if working else "steps"
        is_open = working != (key in showing.toggled)
        page.fold(label, key, is_open, "spinner" if live else "")
        if is_open:
            with page.inset(6), page.barred():
                held = [replace(s, state="waiting") if turn.card and s.state == "running" else s for s in turn.steps]
                _steps(page, held, "faint", showing)
            page.y += 8
    elif live and not turn.blocks:
        page.y += 5
        with page.beside("spinner", "faint"):
            page.text(label, SMALL, "faint")
        page.y += 5


def _steps(page: Page, steps: Sequence[Step], color: Color, showing: Showing) -> None:
    for number, step in enumerate(steps):
        key = f"code {number}"
        if step.code:
            page.y -= 3
            label = _("Hide the code") if key in showing.toggled else _("Show the code")
            page.button(Button(label, Action("fold", key), "quiet", "code", caption=False), page.right - CONTROL)
            page.y += 3
        page.y += 2
        with page.beside(*_STEP_ICONS[step.state]), page.inset(0, CONTROL * bool(step.code)):
            page.text(step.label, SMALL, color)
            if step.error and step.state == "failed":
                page.text(step.error, TINY, "danger")
        if step.code and key in showing.toggled:
            page.y += 6
            page.code(step.code)
        page.y += 2


def _ending(page: Page, turn: Turn, showing: Showing) -> None:
    """Why the answer ended where it did, and for the last turn the way on."""
    if turn.error and turn.state != "failed":
        page.y += 8
        with page.beside("warning", "danger"):
            page.text(turn.error, SMALL, "danger")
    if turn.state == "done" and not (turn.wanted_sheet and showing.last):
        return
    page.y += 8 if turn.blocks else 2
    if turn.state == "failed":
        retry = Button(_("Retry"), Action("resume"), icon="retry") if showing.last else None
        page.problem(_("The answer could not be finished"), turn.error, retry)
    elif turn.state == "stopped":
        with page.beside("stop", "faint"):
            page.text(_("Stopped by user"), SMALL, "faint")
        if showing.last and turn.steps:
            page.y += 6
            page.buttons([Button(_("Continue"), Action("resume"))])
    elif turn.state == "unconfigured":
        text = _("This question needs a language model. It is kept, and will be asked once you have chosen one.")
        _offer(
            page, _("Connect a model"), text, Button(_("Set up a provider…"), Action("settings"), "primary"), showing
        )
    elif turn.state == "limit":
        text = _("The agent has taken all the steps that one answer is allowed.")
        _offer(page, _("Step limit reached"), text, Button(_("Continue"), Action("resume"), "primary"), showing)
    else:
        add = Button(_("Add “{sheet}”").format(sheet=turn.wanted_sheet), Action("admit", turn.wanted_sheet), "primary")
        _offer(page, _("Another sheet is needed"), _("The agent sees only the sheets that you choose."), add, showing)


def _offer(page: Page, title: str, text: str, button: Button, showing: Showing) -> None:
    if not showing.last:
        page.text(_("No model was connected") if button.action.name == "settings" else title, SMALL, "faint")
        return
    with page.boxed("shade", pad=12):
        page.text(title, STRONG)
        page.text(text, SMALL, "faint")
        page.y += 8
        page.buttons([button])
        page.y += 4


def _changes(page: Page, turn: Turn, showing: Showing) -> None:
    count, is_open = len(turn.changes), "changes" in showing.toggled
    label = ngettext("{n} change", "{n} changes", count).format(n=count)
    if True in showing.undone:
        label += " · " + (_("partly undone") if False in showing.undone else _("undone"))
    page.y += 10
    with page.boxed("page", "line"):
        page.y -= 4
        page.fold(label, "changes", is_open, "grid")
        if is_open:
            add_changes(page, turn.changes, "made", showing.toggled)
            page.y += 6
        ways_back = []
        if False in showing.undone:
            ways_back.append(Button(_("Undo this answer"), Action("undo")))
        if any(change.version for change in turn.changes):
            ways_back.append(Button(_("Before agent edits"), Action("versions")))
        if ways_back and not showing.busy:
            page.y += 3
            page.buttons(ways_back)
            page.y += 7
        page.y -= 4


def _footer(page: Page, turn: Turn, showing: Showing) -> None:
    if turn.direct:
        page.y += 8
        with page.beside("bolt", "faint", TINY):
            page.text(_("Computed directly, without a model"), TINY, "faint")
    buttons = []
    if turn.answer:
        buttons.append(Button(_("Copy"), Action("copy"), "quiet", "check" if showing.copied else "copy", caption=False))
    if showing.last and turn.state in ("done", "stopped"):
        buttons.append(Button(_("Ask again"), Action("again"), "quiet", "retry", caption=False))
    if turn.answer and showing.insertable and not showing.busy:
        buttons.append(Button(_("Insert"), Action("insert"), "quiet", "insert"))
    if not buttons:
        return
    page.y += 4
    with page.inset(-6):
        end = page.buttons(buttons, gap=0)
    if turn.usage:
        text, room = _usage(turn.usage), page.right - end - 8
        left = page.right - min(room, page.measure(text, TINY))
        page.caption(text, left, page.y - (CONTROL + TINY.line) / 2, room, TINY, "faint")


def _usage(usage: Usage) -> str:
    total = usage.sent + usage.received
    tokens = ngettext("{n:,} token", "{n:,} tokens", total).format(n=total)
    return tokens if usage.cost is None else f"{tokens} · ${usage.cost:.{2 if usage.cost >= 0.1 else 4}f}"
