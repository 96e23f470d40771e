"""All that the panel is drawn from. A `Chat` belongs to a workbook, and a `View` to one of its windows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..model.commands import Conversation
from ..model.link import EngineState
from ..model.settings import Mode, Settings
from ..model.transcript import Card, Turn
from .layout.display import Action
from .spelling import Spelling


class Anchor(NamedTuple):
    """A height in the conversation, counted from the top of a turn."""

    turn: int
    offset: float


class Caret(NamedTuple):
    """A place in the conversation's text: `offset` characters into an item of a turn's page."""

    turn: int
    item: int
    offset: int


@dataclass
class Chat:
    """`settings` is None until the engine has told them. `chosen` are sheets; none means the current one.

    `unsent` is what stood in the input when its panel was disposed of, as hiding the sidebar does.
    """

    spelling: Spelling
    conversation: Conversation = field(default_factory=lambda: Conversation(""))
    turns: list[Turn] = field(default_factory=list)
    engine: EngineState = field(default_factory=EngineState)
    settings: Settings | None = None
    mode: Mode = "agent"
    chosen: list[str] = field(default_factory=list)
    notice: str = ""
    unsent: str = ""

    @property
    def busy(self) -> bool:
        return bool(self.turns) and self.turns[-1].state == "working"

    @property
    def card(self) -> Card | None:
        return self.turns[-1].card if self.busy else None

    @property
    def model(self) -> str:
        settings = self.settings or Settings()
        return next((provider.model for provider in settings.providers if provider.name == settings.selected), "")


@dataclass
class Draft:
    """The question being put together. `replaces` is the turn whose question it is an edit of."""

    text: str = ""
    selection: str = ""
    sheets: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    replaces: int | None = None


@dataclass
class View:
    """Without an `anchor` the view follows the end. `typing` is whether the input has the keyboard's focus.

    `cell_in_edit` is whether a step is under way while the user types in a cell, which holds edits back.
    """

    draft: Draft = field(default_factory=Draft)
    anchor: Anchor | None = None
    welcome_offset: float = 0
    toggled: set[tuple[int, str]] = field(default_factory=set)
    selected: tuple[Caret, Caret] | None = None
    hover: Action | None = None
    focus: Action | None = None
    typing: bool = False
    cell_in_edit: bool = False
    copied: int | None = None
    completions: list[str] = field(default_factory=list)
    completion: int = 0
