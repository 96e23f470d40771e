from dataclasses import dataclass
from typing import List, Optional

from ..addresses import find_area, letters
from ..calls import Tool, arg
from ..codec import Scalar
from ..errors import Refusal
from ..language import _


@dataclass(frozen=True)
class Write(Tool):
    """Set cells, from `values` or one `formula`. In values, "=..." is a formula; plain numbers, ISO dates, TRUE and
    FALSE are typed; a leading ' forces text; "" clears. Arrays spill, to a fixed size. Returns the computed values and
    any new errors."""

    range: str = arg("With values, the top-left cell is enough", holds="address")
    values: Optional[List[List[Scalar]]] = arg("Rows", None, holds="formula")
    formula: Optional[str] = arg("For the first cell; filled over the range. Empty clears it", None, holds="formula")
    overwrite: bool = arg("Needed to replace or clear content", False)

    def __post_init__(self) -> None:
        if self.values is not None and self.formula:
            raise Refusal("Give either `values` or `formula`, not both. Formulas may stand among the values.")
        if self.formula is None and not any(self.values or ()):
            raise Refusal('Give `values` as rows, such as [["a", 1]], or a `formula`. The formula "" clears the range.')

    def label(self) -> str:
        clears = not (self.formula or self.values)
        return (_("Clear {range}") if clears else _("Write {range}")).format(range=self._reach())

    def _reach(self) -> str:
        """The whole range, where only its corner is given."""
        corner, rows = find_area(self.range), self.values or []
        width = max(map(len, rows), default=0)
        if not corner or ":" in self.range or len(rows) * width < 2:
            return self.range
        return f"{self.range}:{letters(corner.left + width - 1)}{corner.top + len(rows)}"
