from dataclasses import dataclass, fields
from typing import Any, Literal, Optional

from ..calls import Tool, arg
from ..errors import Refusal
from ..language import _
from ..range_lists import name_ranges, split_ranges

_LARGEST_FONT, _DEEPEST_INDENT = 409, 15


@dataclass(frozen=True)
class Format(Tool):
    """Set how cells look. What you leave out stays."""

    range: Any = arg("One or several: A1:B9,D:D", holds="address")
    number_format: Optional[str] = arg("Excel code, or currency, date (local forms)", None)
    bold: Optional[bool] = None
    italic: Optional[bool] = None
    underline: Optional[bool] = None
    strikethrough: Optional[bool] = None
    font: Optional[str] = None
    size: Optional[float] = None
    color: Optional[str] = None
    fill: Optional[str] = arg("#RRGGBB, name or none", None)
    align: Optional[Literal["left", "center", "right", "general"]] = None
    valign: Optional[Literal["top", "middle", "bottom"]] = None
    indent: Optional[int] = None
    wrap: Optional[bool] = None
    borders: Optional[str] = arg("all, outline, top, none...; may add thick, double, a color", None)
    style: Optional[str] = None
    like: Optional[str] = arg("Range to copy the look of", None, holds="address")
    clear: bool = False
    table: bool = arg("Tidy look: header, lines, numbers, widths", False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "range", split_ranges(self.range))
        if not self.given():
            raise Refusal(f"Say what to set: {', '.join(field.name for field in fields(self)[1:])}.")
        if self.size is not None and not 1 <= self.size <= _LARGEST_FONT:
            raise Refusal(f"`size` is in points, from 1 to {_LARGEST_FONT}; got {self.size:g}.")
        if self.indent is not None and not 0 <= self.indent <= _DEEPEST_INDENT:
            raise Refusal(f"`indent` is in steps, from 0 to {_DEEPEST_INDENT}; got {self.indent}.")

    def given(self) -> "dict[str, Any]":
        """The arguments that say what to set."""
        values = {field: getattr(self, field.name) for field in fields(self)[1:]}
        return {field.name: value for field, value in values.items() if value is not field.default}

    def label(self) -> str:
        return _("Format {range}").format(range=name_ranges(self.range))
