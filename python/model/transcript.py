"""A conversation as a person sees it."""

from dataclasses import dataclass, field
from typing import List, Literal, Optional

Choice = Literal["apply", "all", "reject"]
TurnState = Literal["working", "done", "stopped", "failed", "limit", "unconfigured"]


@dataclass(frozen=True)
class Span:
    """A run of text in one style. `address` is a range to select on a click."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    address: str = ""
    struck: bool = False


@dataclass(frozen=True)
class Block:
    """A piece of a parsed answer. An item has a `marker` and a `depth`; a table has `rows`, the first its header."""

    kind: Literal["paragraph", "heading", "item", "quote", "code", "table", "rule"]
    spans: List[Span] = field(default_factory=list)
    marker: str = ""
    depth: int = 0
    rows: List[List[List[Span]]] = field(default_factory=list)
    right_aligned: List[bool] = field(default_factory=list)


@dataclass(frozen=True)
class Step:
    """The user rejected or stopped a `declined` one, and its `error` is the reason that they gave."""

    label: str
    state: Literal["waiting", "running", "done", "failed", "declined"] = "running"
    code: str = ""
    error: str = ""


@dataclass(frozen=True)
class CellChange:
    address: str
    before: str
    after: str


@dataclass(frozen=True)
class Change:
    """One edit, to come or made. `detail` has the counts; `loss` says what is deleted or overwritten.

    An edit that was made names its undo `step`, and the `version` from before its answer.
    """

    title: str
    detail: str = ""
    loss: str = ""
    cells: List[CellChange] = field(default_factory=list)
    code: str = ""
    step: str = ""
    version: int = 0


@dataclass(frozen=True)
class Card:
    """A request for approval. A `consent` card is never covered by "Apply all". `id` is set when it is shown."""

    kind: Literal["read", "code", "edit", "consent"]
    changes: List[Change]
    id: str = ""


@dataclass(frozen=True)
class Verdict:
    choice: Choice
    reason: str = ""


@dataclass(frozen=True)
class Usage:
    """Counts that the provider reported. `cost` is in US dollars."""

    sent: int = 0
    received: int = 0
    cost: Optional[float] = None


@dataclass(frozen=True)
class Turn:
    """A question and its answer.

    `limit` offers Continue, `unconfigured` leads to the provider set-up, and `failed` shows `error` with Retry.
    A `direct` answer was computed without a model.
    """

    question: str
    selection: str = ""
    attachments: List[str] = field(default_factory=list)
    state: TurnState = "working"
    status: str = ""
    plan: List[Step] = field(default_factory=list)
    steps: List[Step] = field(default_factory=list)
    card: Optional[Card] = None
    answer: str = ""
    blocks: List[Block] = field(default_factory=list)
    error: str = ""
    direct: bool = False
    changes: List[Change] = field(default_factory=list)
    wanted_sheet: str = ""
    usage: Optional[Usage] = None
