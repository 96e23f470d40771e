"""The whole panel as one display list."""

from __future__ import annotations

from typing import NamedTuple

from ...model.language import _
from ..state import Anchor, Chat, View
from .composer import add_completions, add_composer, add_header
from .display import TINY, Action, Box, Item, Rect, Target, moved
from .page import CONTROL, Button, Page
from .selection import highlight
from .transcript import Placed, Transcript, column
from .welcome import add_engine_state, add_notice

_SHORTEST_THUMB = 32


class Scene(NamedTuple):
    """`scrolled` shows through `viewport`, and `fixed` lies over it. `field` is the place of the native input."""

    scrolled: list[Item]
    fixed: list[Item]
    viewport: Rect
    field: Rect
    placed: list[Placed]

    @property
    def items(self) -> list[Item]:
        return self.scrolled + self.fixed

    def target_at(self, x: float, y: float) -> Target | None:
        items = self.items if self.viewport.holds(x, y) else self.fixed
        return next((item for item in reversed(items) if isinstance(item, Target) and item.rect.holds(x, y)), None)


def lay_out(chat: Chat, view: View, transcript: Transcript, height: float, input_line: float) -> Scene:
    measure, width = transcript.measure, transcript.width
    header = column(measure, width, 5)
    add_header(header, chat)
    foot = column(measure, width, 8)
    foot.y = 4
    add_engine_state(foot, chat.engine)
    if view.cell_in_edit:
        add_notice(foot, _("Changes wait until you finish the cell with Enter or Escape."), dismissible=False)
    elif chat.notice:
        add_notice(foot, chat.spelling.addresses(chat.notice))
    field = add_composer(foot, chat, view.draft, view.typing, input_line)
    foot.y += 8
    viewport = Rect(0, header.y, width, max(1, height - header.y - foot.y))

    placed = transcript.visible(view.anchor, viewport.height)
    if not chat.turns and placed[0].page.y < viewport.height:
        placed = [placed[0]._replace(top=(viewport.height - placed[0].page.y) * 0.42)]
    fixed = Page(measure, 0, width)
    fixed.items += [Box(Rect(0, 0, width, viewport.y), "page"), *header.items]
    if placed[0].turn or placed[0].top < 0:
        fixed.items.append(Box(Rect(0, viewport.y - 1, width, 1), "line"))
    fixed.y = viewport.bottom
    fixed.items.append(Box(Rect(0, fixed.y, width, foot.y + 1), "page"))
    fixed.add(foot)
    _scroll_controls(fixed, transcript, placed, viewport, bool(chat.turns and view.anchor and not view.completions))
    if view.completions:
        names = column(measure, width, 8)
        add_completions(names, view.completions, view.completion)
        fixed.y = viewport.bottom - names.y
        fixed.add(names)
    field = field._replace(y=field.y + viewport.bottom)
    scene = Scene(_in_sight(placed, viewport, view, transcript), fixed.items, viewport, field, placed)
    _tip(fixed, scene, view.focus or view.hover)
    return scene


def _in_sight(placed: list[Placed], viewport: Rect, view: View, transcript: Transcript) -> list[Item]:
    items: list[Item] = []
    for turn, top, page in placed:
        for number, item in enumerate(page.items):
            if -item.rect.height < item.rect.y + top < viewport.height:
                behind = highlight(item, turn, number, view.selected, transcript.measure) if view.selected else []
                items += [moved(part, 0, viewport.y + top) for part in (*behind, item)]
    return items


def _scroll_controls(page: Page, transcript: Transcript, placed: list[Placed], viewport: Rect, away: bool) -> None:
    furthest = transcript.share(transcript.end(viewport.height))
    if not furthest:
        return
    track = viewport.height - 4
    length = min(track, max(_SHORTEST_THUMB, track * (1 - furthest / len(transcript))))
    top = viewport.y + 2 + (track - length) * transcript.share(Anchor(placed[0].turn, -placed[0].top)) / furthest
    page.target(Rect(viewport.right - 10, viewport.y, 10, viewport.height), Action("scroll"), "", "bare")
    page.items.append(Box(Rect(viewport.right - 7, top, 4, length), "line", 2))
    if away:
        page.y = viewport.bottom - CONTROL - 6
        latest = Button(_("Go to the end"), Action("end"), icon="down", caption=False)
        page.button(latest, (viewport.width - CONTROL) / 2)


def _tip(page: Page, scene: Scene, action: Action | None) -> None:
    target = next((item for item in scene.items if isinstance(item, Target) and item.action == action), None)
    if not target or not target.tip:
        return
    width = min(page.measure(target.label, TINY) + 16, page.width - 8)
    x = min(max(4, target.rect.x + (target.rect.width - width) / 2), page.width - width - 4)
    y = target.rect.bottom + 4 if target.rect.y < scene.viewport.y else target.rect.y - 26
    if target.rect.y > scene.field.y:  # Above the button, the native input would cover it.
        beside = target.rect.right + 4 if target.rect.x < page.width / 2 else target.rect.x - width - 4
        x, y = min(max(4, beside), page.width - width - 4), target.rect.y + 3
    page.items.append(Box(Rect(x, y, width, 22), "ink", 6))
    page.caption(target.label, x + 8, y + 3, width - 15.9, TINY, "page")
