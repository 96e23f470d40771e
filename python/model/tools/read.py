from dataclasses import dataclass
from typing import Literal

from ..calls import Tool, arg
from ..language import _


@dataclass(frozen=True)
class Read(Tool):
    """Cells as a grid, up to 8,000. A cell in double quotes is a JSON string; a leading ' marks text. `details` adds
    formats, colours, rules and comments."""

    can_read = True

    range: str = arg("A range, name or sheet", holds="address")
    show: Literal["values", "formulas", "both", "details"] = arg("", "values")

    def label(self) -> str:
        return _("Read {range}").format(range=self.range)
