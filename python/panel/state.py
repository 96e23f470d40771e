"""All that the panel is drawn from. A `Chat` belongs to a workbook, and a `View` to one of its windows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Callable, Literal, NamedTuple

from .layout.display import Action

if TYPE_CHECKING:
    from ..model.commands import Conversation
    from ..model.settings import Mode, Settings
    from ..model.transcript import Card, Turn
    from .spelling import Spelling


class EngineState(NamedTuple):
    """`text` is the progress of `installing`, or the reason for `failed` and `restarting`. `share` runs from 0 to 1.

    After each `ready` the engine is a new process, which must be told of every open panel with `Attend`.
    """

    phase: Literal["off", "installing", "starting", "ready", "restarting", "failed"] = "off"
    text: str = ""
    share: float = 0


class Anchor(NamedTuple):
    """A height in the conversation, counted from the top of a turn."""

    turn: int
    offset: float


class Caret(NamedTuple):
    """A place in the conversation's text: `offset` characters into an item of a turn's page."""

    turn: int
    item: int
    offset: int


class Showing(NamedTuple):
    """All that a turn's look depends on, beside the turn and the width. `toggled` holds the folds that were clicked.

    `undone` holds the states of its undo steps, as far as they are known.
    """

    last: bool = True
    busy: bool = False
    insertable: bool = False
    copied: bool = False
    toggled: frozenset[str] = frozenset()
    undone: frozenset[bool] = frozenset()


@dataclass
class Draft:
    """The question being put together.

    `replaces` is the turn whose question it is an edit of, and `aside` the draft that made way for that edit.
    `unseen` is the current sheet, if it is not among `sheets`.
    """

    text: str = ""
    selection: str = ""
    sheets: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    replaces: int | None = None
    aside: Draft | None = None
    unseen: str = ""


@dataclass
class Chat:
    """`conversation` and `settings` are None until the engine tells them. `chosen` sheets: none means the current one.

    `unsent` is the draft of a panel that was disposed of, as hiding the sidebar does.
    `sheet_marks` are the desk's, as they were last seen.
    `undone` says of each undo step made since the workbook was opened whether it is taken back.
    `watchers` are called after every change, with whether another conversation is now shown.
    """

    spelling: Spelling
    conversation: Conversation | None = None
    turns: list[Turn] = field(default_factory=list)
    engine: EngineState = EngineState()
    settings: Settings | None = None
    mode: Mode = "agent"
    chosen: list[str] = field(default_factory=list)
    sheet_marks: dict[str, str] = field(default_factory=dict)
    notice: str = ""
    unsent: Draft = field(default_factory=Draft)
    undone: dict[str, bool] = field(default_factory=dict)
    watchers: list[Callable[[bool], None]] = field(default_factory=list)

    def changed(self, anew: bool = False) -> None:
        for watcher in list(self.watchers):
            watcher(anew)

    def notify(self, text: str) -> None:
        self.notice = text
        self.changed()

    def standing(self, first: int) -> list[str]:
        """The undo steps that are in force, of the turns from `first` on."""
        steps = (change.step for turn in self.turns[first:] for change in turn.changes)
        return [step for step in steps if self.undone.get(step) is False]

    @property
    def busy(self) -> bool:
        return bool(self.turns) and self.turns[-1].state == "working"

    @property
    def card(self) -> Card | None:
        return self.turns[-1].card if self.busy else None

    @property
    def model(self) -> str:
        provider = self.settings and self.settings.provider(self.settings.selected)
        return provider.model if provider else ""


@dataclass
class View:
    """Without an `anchor` the view follows the end of a conversation, and stands at the top of the welcome.

    `typing` is whether the input has the keyboard's focus.
    `cell_in_edit` is whether a step is under way while the user types in a cell, which holds edits back.
    """

    draft: Draft = field(default_factory=Draft)
    anchor: Anchor | None = None
    toggled: set[tuple[int, str]] = field(default_factory=set)
    selected: tuple[Caret, Caret] | None = None
    hover: Action | None = None
    focus: Action | None = None
    typing: bool = False
    cell_in_edit: bool = False
    copied: int | None = None
    completions: list[str] = field(default_factory=list)
    completion: int = 0
