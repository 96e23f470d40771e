"""The bar above the conversation, and below it the box in which a question is put together."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING, Sequence

from ...model.language import _, ngettext
from ..state import Chat, Draft
from .display import BODY, SMALL, TINY, Action, Box, Rect
from .page import CONTROL, Button, Page
from .wrapping import Run, shortened, wrap

if TYPE_CHECKING:
    from ...model.settings import Mode

_MOST_LINES = 8
_CHIP = 22
_CARET = 3


def modes() -> dict[Mode, tuple[str, str]]:
    """Each mode's name, and what it does."""
    return {
        "agent": (_("Agent"), _("does the whole job")),
        "edit": (_("Edit"), _("proposes every change first")),
        "ask": (_("Ask"), _("answers, and changes nothing")),
    }


def add_header(page: Page, chat: Chat) -> None:
    page.y += 4
    tools = [
        Button(_("New conversation"), Action("new"), "quiet", "compose", caption=False),
        Button(_("History"), Action("history"), "quiet", "clock", caption=False),
        Button(_("More"), Action("more"), "quiet", "dots", caption=False),
    ]
    left = page.right - CONTROL * len(tools)
    kind = chat.conversation.kind if chat.conversation else "workbook"
    end = left
    if kind != "workbook":
        badge = _("Temporary") if kind == "temporary" else _("Global")
        end -= page.measure(badge, TINY) + 20
        page.items.append(Box(Rect(end + 2, page.y + 4, left - end - 4, 20), "shade", 10))
        page.caption(badge, end + 10, page.y + 6, left - end, TINY, "faint")
    if chat.settings:
        model = chat.model.rpartition("/")[2] or _("Choose a model")
        page.button(Button(model, Action("models"), "quiet", after="down", color="ink"), page.left, end - page.left)
    for number, tool in enumerate(tools):
        page.button(tool, left + CONTROL * number, CONTROL)
    page.y += CONTROL + 4


def add_composer(page: Page, chat: Chat, draft: Draft, focused: bool, line: float) -> Rect:
    """Returns the place of the native input, whose lines are `line` high."""
    place, top = len(page.items), page.y
    page.y += 9
    with page.inset(10, 10):
        if chat.busy and draft.text.strip():
            rejects, waits = _("Enter rejects the card, with this reason:"), _("Send this when the answer has ended.")
            page.text(rejects if chat.card else waits, TINY, "danger" if chat.card else "faint")
            page.y += 4
        if draft.unseen and not chat.busy:
            label = _("Let the agent see “{sheet}”").format(sheet=draft.unseen)
            page.y -= 4
            page.button(Button(label, Action("include", draft.unseen), "quiet", "compose", color="link"), page.left - 5)
            page.y += CONTROL + 2
        _chips(page, draft, chat.spelling.addresses(draft.selection))
        lines = len(wrap([Run(draft.text[:2000], BODY, "ink")], page.width - 8, page.measure))
        field = Rect(page.left, page.y + 1, page.width, line * min(max(lines, 2), _MOST_LINES) + 2)
        if not draft.text:
            # The native input has no placeholder. While it is empty it shrinks to its caret, and leaves room for one.
            field = field._replace(width=_CARET)
            prompt = _("Or say what to do instead…") if chat.card else _("Ask about this workbook…")
            page.caption(prompt, field.right, field.y + (line - BODY.line) / 2, page.width - _CARET, BODY, "faint")
    page.y = field.bottom + 3
    with page.inset(5, 6):
        _controls(page, chat, draft)
    page.y += CONTROL + 6
    box = Rect(page.left, top, page.width, page.y - top)
    page.items.insert(place, Box(box, "page", 14, "accent" if focused else "line"))
    return field


def add_completions(page: Page, names: Sequence[str], chosen: int) -> None:
    with page.boxed("page", "line", pad=5):
        for number, name in enumerate(names):
            row = Rect(page.left, page.y, page.width, 24)
            if number == chosen:
                page.items.append(Box(row, "bubble", 6))
            page.target(row, Action("complete", name), name, "bare")
            page.caption(name, row.x + 7, row.y + 3, row.width - 44, SMALL)
            if number == chosen:
                page.caption("Tab", row.right - 7 - page.measure("Tab", TINY), row.y + 4, 40, TINY, "faint")
            page.y += row.height


def _chips(page: Page, draft: Draft, selection: str) -> None:
    chips = [("pencil", _("Editing a question"), Action("unedit"))] if draft.replaces is not None else []
    chips += [("grid", selection, Action("unselect"))] if selection else []
    chips += [("clip", PurePath(path).name, Action("detach", path)) for path in draft.attachments]
    x = page.left
    for icon, label, remove in chips:
        width = min(page.width, page.measure(label, TINY) + 46)
        if x + width > page.right + 0.01:
            x, page.y = page.left, page.y + _CHIP + 4
        page.items.append(Box(Rect(x, page.y, width, _CHIP), "shade", 7))
        page.icon(icon, x + 6, page.y + 5, "link", 12)
        head, dot, end = label.rpartition(".")  # The range, or the file's type, outlasts a long name.
        room = width - 45.9 - page.measure(dot + end, TINY)
        shown = shortened(head, TINY, room, page.measure) + dot + end if width == page.width and room > 30 else label
        page.caption(shown, x + 23, page.y + 3, width - 45.9, TINY)
        x += width
        page.target(Rect(x - 21, page.y + 1, 20, 20), remove, _("Remove: {what}").format(what=label), "quiet", 6)
        page.icon("close", x - 17, page.y + 5, "faint", 12)
        x += 4
    if chips:
        page.y += _CHIP + 6


def _controls(page: Page, chat: Chat, draft: Draft) -> None:
    count = len(draft.sheets)
    mode = Button(modes()[chat.mode][0], Action("modes"), "quiet", after="down")
    if chat.settings and chat.settings.review:
        mode = Button(_("Review"), Action("modes"), "quiet", "lock", color="link")
    sheets = ngettext("Data: {n} sheet", "Data: {n} sheets", count).format(n=count)
    last = page.right - CONTROL
    x = page.left + page.button(Button(_("Attach files"), Action("attach"), "quiet", "clip", caption=False), page.left)
    x += page.button(mode, x, (last - x) / 2)
    data = Button(sheets, Action("sheets"), "quiet", after="down")
    if page.natural_width(data) > last - x:
        data = Button(sheets, Action("sheets"), "quiet")
    if page.natural_width(data) > last - x:
        data = Button(sheets, Action("sheets"), "quiet", "grid", caption=False)
    page.button(data, x)
    if chat.busy and not (chat.card and draft.text.strip()):
        page.button(Button(_("Stop"), Action("stop"), "primary", "stop", caption=False), last, CONTROL)
    elif draft.text.strip():
        page.button(Button(_("Send"), Action("send"), "primary", "up", caption=False), last, CONTROL)
    else:
        page.items.append(Box(Rect(last, page.y, CONTROL, CONTROL), "hover", CONTROL / 2))
        page.icon("up", last + 6, page.y + 6, "faint")
