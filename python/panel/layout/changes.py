"""Edits as a person judges them: on a card before they are made, and in a list afterwards."""

from __future__ import annotations

import re
from typing import AbstractSet, Sequence

from ...model.language import _, ngettext
from ...model.transcript import Card, CellChange, Change
from .display import LABEL, SMALL, STRONG, TINY, Action, Box, Color, Rect
from .page import Button, Page
from .wrapping import Run

_CELLS_AT_FIRST = 4
_UNSEEN_SPACES = re.compile(r"\s{2,}|^\s|\s$|\xa0")


def add_card(page: Page, card: Card, unfolded: AbstractSet[str]) -> None:
    count = len(card.changes)
    title, yes = {
        "read": (_("Let the agent read this?"), _("Allow")),
        "code": (_("Run this code?"), _("Run")),
        "edit": (ngettext("Apply this change?", "Apply these {n} changes?", count).format(n=count), _("Apply")),
        "consent": (_("This needs your permission"), _("Allow")),
    }[card.kind]
    buttons = [Button(yes, Action("decide", "apply"), "primary")]
    if card.kind != "consent":
        buttons.append(Button(_("Apply all"), Action("decide", "all"), in_full=_("Apply all in this answer")))
    buttons.append(Button(_("Reject"), Action("decide", "reject")))
    with page.boxed("page", "accent", 12, 12):
        page.y += 2
        page.text(title, STRONG)
        page.y += 6
        add_changes(page, card.changes, "card", unfolded)
        page.y += 10
        page.buttons(buttons)
        page.y += 4


def add_changes(page: Page, changes: Sequence[Change], key: str, unfolded: AbstractSet[str]) -> None:
    for number, change in enumerate(changes):
        if number:
            page.y += 7
            page.rule()
            page.y += 7
        page.text(change.title, SMALL)
        if change.detail:
            page.text(change.detail, SMALL, "faint")
        if change.loss:
            page.y += 4
            with page.boxed("danger_shade", radius=7, pad=6), page.beside("warning", "danger"):
                page.text(change.loss, LABEL, "danger")
        if change.code:
            page.y += 4
            page.code(change.code)
        if change.cells:
            page.y += 4
            _cells(page, change.cells, f"{key} {number}", unfolded)


def _cells(page: Page, cells: Sequence[CellChange], key: str, unfolded: AbstractSet[str]) -> None:
    """Before and after, side by side. Unfolded, every cell is there and no value is cut."""
    whole = key in unfolded
    shown, ends = cells, _CELLS_AT_FIRST // 2
    if not whole and len(cells) > _CELLS_AT_FIRST:
        shown = [*cells[:ends], *cells[-ends:]]  # Deleted rows come first, and would hide the changed values.
    places = [cell.address.rpartition("!")[2] for cell in shown]
    indent = min(page.width / 3, max(page.measure(place, TINY) for place in places) + 8)
    room = page.width - indent - 18
    old, new = (
        max(page.measure(_visible(value) or _("empty"), TINY) for value in side) + 10
        for side in zip(*((cell.before, cell.after) for cell in shown))
    )
    first = min(old, max(room / 2, room - new)) if max(old, new) > room / 2 else room / 2  # A short side gives way.
    for cell, place in zip(shown, places):
        top = page.y
        with page.inset(0, page.width - indent):
            page.y += 2
            page.flow([Run(place, TINY, "link", cell.address)])
        page.icon("arrow", page.left + indent + first + 3, top + 4, "faint", 12)
        bottom = page.y
        sides: tuple[tuple[str, float, float, Color], ...] = (
            (cell.before, indent, first, "danger_shade"),
            (cell.after, indent + first + 18, room - first, "good_shade"),
        )
        for value, left, width, fill in sides:
            page.y = top
            with page.inset(left, page.width - left - width):
                _value(page, value, fill, whole)
            bottom = max(bottom, page.y)
        page.y = bottom + 2
    hidden = len(cells) - _CELLS_AT_FIRST
    if whole:
        page.fold(_("Show less"), key, True)
    elif hidden > 0:
        page.fold(_("Show {n} more").format(n=hidden), key, False)
    elif old + new > room:
        page.fold(_("Show in full"), key, False)


def _visible(value: str) -> str:
    return _UNSEEN_SPACES.sub(lambda spaces: "·" * len(spaces[0]), value)


def _value(page: Page, value: str, fill: Color, whole: bool) -> None:
    place, top = len(page.items), page.y
    value = _visible(value)
    page.y += 2
    with page.inset(4, 4):
        if value and whole:
            page.flow([Run(value, TINY, "ink")], joint="\t")
        else:
            page.caption(value or _("empty"), page.left, page.y, page.width, TINY, "ink" if value else "faint")
            page.y += TINY.line
    page.y += 2
    page.items.insert(place, Box(Rect(page.left, top, page.width, page.y - top), fill if value else "shade", 4))
