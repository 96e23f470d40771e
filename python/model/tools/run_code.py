from dataclasses import dataclass, field
from typing import Any, List, Optional

from .. import limits
from ..calls import Access, Tool, arg
from ..errors import Refusal
from ..language import _
from ..transcript import CellChange


@dataclass(frozen=True)
class RunCode(Tool):
    """Python with pd, np, rapidfuzz, phonenumbers, dateutil. tables[i] is input i as a typed DataFrame indexed by sheet
    row, grids[i] its raw rows. to_number(column) reads "$1,200", "12%". Set `result`: it is shown, or written as values
    at `output`; {"Sheet!A1": df, ...} writes several. With output at an input's top-left cell it edits in place:
    dropped rows and columns are deleted, sorted rows move whole, formulas and unchanged cells stay."""

    can_read = True

    code: str = arg()
    inputs: List[str] = arg("Ranges; A:E works", [], holds="address")
    output: str = arg("Top-left cell", "", holds="address")
    overwrite: bool = arg("Needed to replace or delete content", False)
    header: bool = arg("false if inputs have no header row", True)
    replace_formulas: List[str] = arg("In place: columns whose formulas may become values", [])
    title: str = arg('For the user, as "Cleaning data"', "")

    def __post_init__(self) -> None:
        if len(self.inputs) > limits.CODE_INPUTS:
            raise Refusal(
                f"A run takes at most {limits.CODE_INPUTS} inputs. Join neighbouring ranges, or use two runs."
            )

    def access(self) -> Access:
        return "code"

    def label(self) -> str:
        return " ".join(self.title.split())[:60] or _("Run code")


@dataclass(frozen=True)
class Source:
    """An input as the bridge found it. Its rows and columns count from the top-left cell of `range`.

    `bands` hold its values, packed. `formulas` are blocks: top, left, bottom, right. `table` is the range of the table
    that the input is a part of, and `totals` the number of total rows that the input ends with.
    """

    range: str
    digest: str
    bands: List[str]
    formulas: List[Any]
    table: str
    totals: int


@dataclass(frozen=True)
class Sources:
    """`output` is resolved if it exists yet. `home` is the sheet that bare ranges mean."""

    inputs: List[Source]
    output: str
    home: str
    notes: List[str]


@dataclass(frozen=True)
class Seen:
    """An input as the call named it, and a digest of what the code got for it."""

    range: str = arg(holds="address")
    digest: str = arg()


@dataclass(frozen=True)
class Target:
    """Columns of packed values, for a place of their own."""

    range: str = arg(holds="address")
    columns: List[List[Any]] = arg()
    note: str = ""


@dataclass(frozen=True)
class Cells:
    """Packed values for some rows of a column. Both count from the input's first cell, after records have moved."""

    column: int
    rows: List[Any]
    values: List[Any]


@dataclass(frozen=True)
class Revision:
    """What a result changes in the input that it lands on.

    `order` lists the records that there will be, and `layout` the columns, each by its present position or None if
    it is new; either is None itself where nothing moves. `untraced` records were matched by position alone. A result
    that is not `whole` has only some of the input's columns. The last `totals` rows are no records.
    """

    range: str = arg(holds="address")
    header: bool = arg()
    totals: int = 0
    order: Optional[List[Any]] = None
    layout: Optional[List[Any]] = None
    cells: List[Cells] = field(default_factory=list)
    untraced: bool = False
    whole: bool = True
    shown: List[CellChange] = field(default_factory=list)
    replaced: int = 0
    notes: List[str] = field(default_factory=list)


@dataclass(frozen=True)
class CodeEdit(Tool):
    """The edit that a run has staged. The model cannot call it."""

    title: str
    seen: List[Seen]
    header: bool
    overwrite: bool
    targets: List[Target]
    revisions: List[Revision]

    def label(self) -> str:
        return self.title
