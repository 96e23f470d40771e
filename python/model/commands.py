"""What the panel asks of the engine, and the events by which the engine keeps the panel current."""

from dataclasses import dataclass, field
from typing import Dict, List, Literal, Optional

from .hints import Hint
from .settings import Mode, Provider, Settings
from .transcript import Turn, Verdict
from .wire import Request

Kind = Literal["workbook", "global", "temporary"]


@dataclass(frozen=True)
class Conversation:
    """`workbook` is the file's URL. `sheets` are the chosen ones; none yet means the current sheet."""

    id: str
    title: str = ""
    kind: Kind = "workbook"
    workbook: str = ""
    updated: float = 0
    sheets: List[str] = field(default_factory=list)


@dataclass(frozen=True)
class Shown(Request[None]):
    """Event: the conversation that a workbook's panel shows. Without `turns`, only its heading changed."""

    book: str
    conversation: Conversation
    turns: Optional[List[Turn]] = None


@dataclass(frozen=True)
class TurnChanged(Request[None]):
    """Event: the turn at `index` is new or changed, and is now the last."""

    book: str
    index: int
    turn: Turn


@dataclass(frozen=True)
class Entrusted(Request[None]):
    """Event: a temporary conversation's exchanges from `start` on, which the office holds in memory for `Attend`."""

    book: str
    start: int
    exchanges: List[str]


@dataclass(frozen=True)
class Attend(Request[None]):
    """A workbook's panel opened, or its file was saved under another URL. The engine answers with `Shown`.

    `conversation` is the one that the panel showed before the engine was restarted, and `exchanges` are those that
    were entrusted of it.
    """

    book: str
    url: str = ""
    encrypted: bool = False
    conversation: Optional[Conversation] = None
    exchanges: List[str] = field(default_factory=list)


@dataclass(frozen=True)
class Leave(Request[None]):
    """The workbook was closed."""

    book: str


@dataclass(frozen=True)
class Ask(Request[None]):
    """`replaces` is the index of a turn to ask again from. `attachments` are paths.

    `instructions` are the workbook's own, once the user has accepted them.
    """

    book: str
    question: str
    sheets: List[str]
    selection: str = ""
    attachments: List[str] = field(default_factory=list)
    mode: Mode = "agent"
    hint: Optional[Hint] = None
    replaces: Optional[int] = None
    instructions: str = ""


@dataclass(frozen=True)
class Resume(Request[None]):
    """Go on with the last turn: Retry, Continue, or a question that waited for a provider or a sheet."""

    book: str
    sheets: List[str]


@dataclass(frozen=True)
class Stop(Request[None]):
    book: str


@dataclass(frozen=True)
class Decide(Request[None]):
    """It counts only while `card` is the one that waits."""

    book: str
    card: str
    verdict: Verdict


@dataclass(frozen=True)
class Insert(Request[str]):
    """Put an answer into the workbook at `cell`: its table, else its formula, else its text. Nothing is replaced."""

    book: str
    answer: str
    cell: str


@dataclass(frozen=True)
class ShowRequest(Request[str]):
    """The exact body that `ask` would send. Without `ask`, the last one that was sent."""

    book: str
    ask: Optional[Ask] = None


@dataclass(frozen=True)
class ListConversations(Request[List[Conversation]]):
    """Newest first: this workbook's and the Global one, or those of `everywhere`, that hold the words of `query`."""

    book: str
    query: str = ""
    everywhere: bool = False


@dataclass(frozen=True)
class Switch(Request[None]):
    """Show the conversation `id`, or else a new one of `kind`. There is one Global conversation."""

    book: str
    id: str = ""
    kind: Kind = "workbook"


@dataclass(frozen=True)
class Manage(Request[None]):
    """`text` is the new title, or the path to export to."""

    id: str
    action: Literal["rename", "delete", "clear", "export"]
    text: str = ""


@dataclass(frozen=True)
class GetSettings(Request[Settings]):
    pass


@dataclass(frozen=True)
class SaveSettings(Request[Settings]):
    """`keys` holds the newly typed ones, by provider name. An empty one removes the key."""

    settings: Settings
    keys: Dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ListModels(Request[List[str]]):
    """Without `key`, the one stored for this provider and endpoint is used."""

    provider: Provider
    key: Optional[str] = None


@dataclass(frozen=True)
class CheckConnection(Request[str]):
    provider: Provider
    key: Optional[str] = None
