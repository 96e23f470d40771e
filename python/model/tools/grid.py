from dataclasses import dataclass
from typing import Any, Literal, Optional

from ..calls import Tool, arg
from ..errors import Refusal
from ..language import _
from ..range_lists import name_ranges, split_ranges

_WIDEST, _HIGHEST = 255, 409
_MOVING = ("move", "copy", "copy_values")
Action = Literal[
    "insert", "delete", "move", "copy", "copy_values", "size", "autofit", "hide", "show",
    "group", "ungroup", "merge", "unmerge", "freeze", "unfreeze",
]  # fmt: skip


@dataclass(frozen=True)
class Grid(Tool):
    """Rows, columns and cells. freeze takes 1:2, A:A or the first free cell."""

    action: Action
    range: Any = arg("3:5, B:C, A1:C9 or 4,7:9, as before the call", holds="address")
    to: Optional[str] = arg("", None, holds="address")
    shift: Optional[Literal["down", "right", "up", "left"]] = arg("Or to insert at `to`", None)
    width: Optional[float] = arg("Characters", None)
    height: Optional[float] = arg("Points", None)
    overwrite: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "range", split_ranges(self.range))
        if bool(self.to) != (self.action in _MOVING):
            raise Refusal("move, copy and copy_values need `to`, the target's first cell. No other action takes it.")
        if self.to:
            object.__setattr__(self, "to", ",".join(split_ranges(self.to)))
        if self.action in (*_MOVING, "freeze") and len(self.range) > 1:
            raise Refusal(f"{self.action} takes one range.")
        if (self.width is None and self.height is None) == (self.action == "size"):
            raise Refusal("size needs `width` or `height`. No other action takes them.")
        for size, most, unit in ((self.width, _WIDEST, "characters"), (self.height, _HIGHEST, "points")):
            if size is not None and not 0.1 <= size <= most:
                raise Refusal(f"The size must be from 0.1 to {most} {unit}; got {size:g}. To hide, use hide.")

    def label(self) -> str:
        labels = {
            "insert": _("Insert {range}"),
            "delete": _("Delete {range}"),
            "move": _("Move {range} to {to}"),
            "copy": _("Copy {range} to {to}"),
            "copy_values": _("Copy the values of {range} to {to}"),
            "size": _("Resize {range}"),
            "autofit": _("Fit {range} to its content"),
            "hide": _("Hide {range}"),
            "show": _("Show {range}"),
            "group": _("Group {range}"),
            "ungroup": _("Ungroup {range}"),
            "merge": _("Merge {range}"),
            "unmerge": _("Unmerge {range}"),
            "freeze": _("Freeze at {range}"),
            "unfreeze": _("Unfreeze rows and columns"),
        }
        return labels[self.action].format(range=name_ranges(self.range), to=self.to)
