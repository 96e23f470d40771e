"""The scrolled conversation. Only the turns in sight are laid out, so its length costs nothing."""

from __future__ import annotations

from typing import NamedTuple

from ..state import Anchor, Chat, Showing, View
from .display import Measure
from .page import MARGIN, Page
from .welcome import add_welcome

_WIDEST = 720


class Placed(NamedTuple):
    """A turn's page, and how far below the top of the visible part it starts."""

    turn: int
    top: float
    page: Page


def column(measure: Measure, width: float, margin: float = MARGIN, turn: int = -1) -> Page:
    """An empty page across the panel, or in the middle of a very wide one."""
    inner = min(width - 2 * margin, _WIDEST - 2 * margin)
    return Page(measure, (width - inner) / 2, inner, turn)


class Transcript:
    """The pages of a conversation at one width. A page is kept until its turn, or the way it is shown, changes."""

    def __init__(self, chat: Chat, view: View, measure: Measure, width: float) -> None:
        self.measure, self.width = measure, width
        self._chat, self._view = chat, view
        self._pages: dict[int, tuple[object, Showing, Page]] = {}
        self._welcomes: dict[bool, Page] = {}

    def __len__(self) -> int:
        """An empty conversation has one page: the welcome."""
        return max(1, len(self._chat.turns))

    def page(self, index: int) -> Page:
        chat, view = self._chat, self._view
        if not chat.turns:
            return self._welcome(chat.conversation is not None and chat.conversation.kind == "temporary")
        turn = chat.turns[index]
        toggled = frozenset(key for owner, key in view.toggled if owner == index)
        undone = frozenset(chat.undone[change.step] for change in turn.changes if change.step in chat.undone)
        showing = Showing(index == len(self) - 1, chat.busy, chat.mode == "ask", view.copied == index, toggled, undone)
        kept = self._pages.get(index)
        if not kept or kept[0] is not turn or kept[1] != showing:
            from ..spelling import spelled  # The first picture has no turn.
            from .turn import add_turn

            page = column(self.measure, self.width, turn=index)
            add_turn(page, spelled(turn, chat.spelling), showing)
            kept = self._pages[index] = (turn, showing, page)
        return kept[2]

    def end(self, height: float) -> Anchor:
        """The furthest that one can scroll."""
        return self._settled(Anchor(len(self) - 1, self.page(len(self) - 1).y - height))

    def scrolled(self, anchor: Anchor | None, by: float, height: float) -> Anchor | None:
        """None stands for the place of rest, wherever that moves."""
        end, rest = self.end(height), self._rest(height)
        index, offset = min(anchor or rest, end)
        moved = min(self._settled(Anchor(index, offset + by)), end)
        return None if moved == rest else moved

    def visible(self, anchor: Anchor | None, height: float) -> list[Placed]:
        index, offset = self.scrolled(anchor, 0, height) or self._rest(height)
        placed, top = [], -offset
        while index < len(self) and top < height:
            placed.append(Placed(index, top, self.page(index)))
            index, top = index + 1, top + placed[-1].page.y
        return placed

    def share(self, anchor: Anchor) -> float:
        """How far down a place is, in turns. The scroll bar goes by this, as the height of unseen turns is unknown."""
        return anchor.turn + anchor.offset / self.page(anchor.turn).y

    def at_share(self, share: float) -> Anchor:
        index = min(int(share), len(self) - 1)
        return Anchor(index, (share - index) * self.page(index).y)

    def _rest(self, height: float) -> Anchor:
        return self.end(height) if self._chat.turns else Anchor(0, 0)

    def _welcome(self, temporary: bool) -> Page:
        if temporary not in self._welcomes:
            self._welcomes[temporary] = column(self.measure, self.width)
            add_welcome(self._welcomes[temporary], temporary)
        return self._welcomes[temporary]

    def _settled(self, anchor: Anchor) -> Anchor:
        """The same place, counted from the turn that it lies in."""
        index, offset = anchor
        while offset < 0 and index > 0:
            index -= 1
            offset += self.page(index).y
        while index < len(self) - 1 and offset >= self.page(index).y:
            offset -= self.page(index).y
            index += 1
        return Anchor(index, max(0, offset))
