"""What goes into a run and what comes out: one line of JSON each way. Columns hold packed values."""

from dataclasses import dataclass, field
from typing import Any

ROW_LABEL = "sheet_row"


def row_label(number: int) -> str:
    """The name of an input's index. Each has its own, so that rows of one never pass for rows of another."""
    return f"{ROW_LABEL}_{number}" if number else ROW_LABEL


@dataclass(frozen=True)
class Input:
    """`bands` include the header, if there is one. Rows have the sheet's numbers."""

    names: list[str]
    bands: list[str]
    first_row: int
    last_row: int
    header: bool


@dataclass(frozen=True)
class Task:
    code: str
    inputs: list[Input]
    output: str


@dataclass(frozen=True)
class Block:
    """A table of the result, bound for `corner`. Without a corner it is only shown, and may be cut short.

    `names` is its header, if it has one. `origins` has, for each row, the input's number and the sheet row that it came
    from, or None for a new row; it is empty if the rows cannot be traced.
    """

    corner: str
    height: int
    columns: list[list[Any]]
    names: list[str] = field(default_factory=list)
    origins: list[Any] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    """`unread` are the texts that `to_number` could not convert."""

    printed: str = ""
    error: str = ""
    notes: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
