from dataclasses import dataclass
from typing import List, Literal, Optional

from ..calls import Tool, arg
from ..errors import Refusal
from ..language import _


@dataclass(frozen=True)
class Measure:
    field: str = arg()
    function: str = arg("sum, count, average...", "")
    show: Optional[Literal["percent", "row_percent", "column_percent", "running"]] = arg("", None)


@dataclass(frozen=True)
class Selection:
    field: str = arg()
    values: List[str] = arg("", [])


@dataclass(frozen=True)
class Pivot(Tool):
    """Create or change a pivot table; name alone refreshes. Returns its figures. Group a field as Date:month or
    Age:10."""

    name: str = arg()
    source: Optional[str] = arg("", None, holds="address")
    rows: Optional[List[str]] = arg("", None)
    columns: Optional[List[str]] = arg("", None)
    values: Optional[List[Measure]] = arg("", None)
    filters: Optional[List[Selection]] = arg("", None)
    sort: Optional[Literal["descending", "ascending", "label"]] = arg("By value", None)
    top: Optional[int] = arg("", None)
    target: Optional[str] = arg("Default: new sheet", None, holds="address")
    remove: bool = arg("", False)
    overwrite: bool = arg("", False)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise Refusal("Give the pivot a `name`.")

    def label(self) -> str:
        return (_("Remove pivot table {name}") if self.remove else _("Pivot table {name}")).format(name=self.name)
