"""What the engine asks of a workbook. `book` is the document's id in the office."""

from dataclasses import dataclass, field
from typing import Any, List, Literal, Optional

from . import tools as tools  # A tool can be decoded only once its module is loaded.
from .calls import Consent, Tool
from .transcript import Change
from .wire import Request

VersionKind = Literal["agent", "mark", "save", "restore"]


@dataclass(frozen=True)
class Outcome:
    """The result of one call, as the model reads it."""

    ok: bool
    text: str
    wanted_sheet: str = ""


@dataclass(frozen=True)
class Begin(Request[List[str]]):
    """A question was asked: fix the sheet that bare ranges mean, and the sheets in scope (None for all).

    The reply lists the sheets that are not in scope.
    """

    book: str
    sheets: Optional[List[str]] = None
    keep_versions: bool = False


@dataclass(frozen=True)
class Brief(Request[str]):
    """The map that goes with a question. Unless `whole`, only what changed since the last one."""

    book: str
    selection: str = ""
    whole: bool = True
    question: str = ""


@dataclass(frozen=True)
class Compute(Request[str]):
    """The answer to a hint, as Markdown, without a model."""

    book: str
    hint: str


@dataclass(frozen=True)
class Look(Request[Outcome]):
    """Run a call that changes nothing."""

    book: str
    call: Tool


@dataclass(frozen=True)
class Fetched:
    data: Any = None
    refusal: Optional[Outcome] = None


@dataclass(frozen=True)
class Fetch(Request[Fetched]):
    """The data that a call needs in the engine. `staged` are the edits that come before it in its message."""

    book: str
    call: Tool
    staged: List[Tool] = field(default_factory=list)


@dataclass(frozen=True)
class Staged:
    """What edits would change, one entry for each, or why they cannot be made."""

    changes: List[Change] = field(default_factory=list)
    refusals: List[Outcome] = field(default_factory=list)


@dataclass(frozen=True)
class Stage(Request[Staged]):
    """Describe edits for an approval card."""

    book: str
    edits: List[Tool]


@dataclass(frozen=True)
class Applied:
    """One outcome for each edit, all good or all bad. With `needs`, a person's consent to `changes` is missing."""

    outcomes: List[Outcome]
    needs: Optional[Consent] = None
    changes: List[Change] = field(default_factory=list)
    sheets: Optional[List[str]] = None

    @property
    def failure(self) -> str:
        """The longest text, since the others only point to it. Empty if all went well."""
        return max((outcome.text for outcome in self.outcomes if not outcome.ok), key=len, default="")


@dataclass(frozen=True)
class Apply(Request[Applied]):
    """Make edits as one transaction, once no cell is being typed in."""

    book: str
    edits: List[Tool]
    consents: List[Consent] = field(default_factory=list)


@dataclass(frozen=True)
class Halt(Request[None]):
    """Give up a read that is running, and an edit that has not begun."""

    book: str


@dataclass(frozen=True)
class Load(Request[str]):
    """Open a file in a headless office. The reply is its id."""

    path: str


@dataclass(frozen=True)
class Dialect:
    """How a text file is spelled. Without a `delimiter`, its extension decides. With `units`, numbers keep theirs."""

    delimiter: str = ""
    decimal: str = "."
    encoding: str = "utf-8"
    line_end: str = "\n"
    units: bool = False


@dataclass(frozen=True)
class Save(Request[None]):
    """Replace `path` with the workbook, atomically, in the format of its extension."""

    book: str
    path: str
    check_only: bool = False
    dialect: Dialect = field(default_factory=Dialect)


@dataclass(frozen=True)
class Version:
    """A kept state of a workbook. Numbers rise with `time`. Only a version of the kind `mark` has a `label`."""

    number: int
    time: float
    kind: VersionKind
    label: str = ""


@dataclass(frozen=True)
class ListVersions(Request[List[Version]]):
    """Newest first."""

    book: str


@dataclass(frozen=True)
class MarkVersion(Request[Version]):
    book: str
    label: str


@dataclass(frozen=True)
class RestoreVersion(Request[str]):
    """Keep the present as a version, and load this one in its place. The reply is the reloaded document's id."""

    book: str
    number: int


@dataclass(frozen=True)
class UndoAnswer(Request[None]):
    """Take back the undo steps that an answer's changes name, unless something lies on top of them."""

    book: str
    steps: List[str]


FROM_THE_PANEL = (ListVersions, MarkVersion, RestoreVersion, UndoAnswer)
"""Requests that need no engine. Their refusals are in the user's language."""
