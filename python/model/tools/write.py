from dataclasses import dataclass
from typing import List, Optional

from ..calls import Tool, arg
from ..codec import Scalar
from ..errors import Refusal
from ..language import _


@dataclass(frozen=True)
class Write(Tool):
    """Set cells, from `values` or one `formula`. In values, "=..." is a formula; plain numbers, ISO dates, TRUE and
    FALSE are typed; a leading ' forces text; "" clears. Returns the computed values and any new errors."""

    range: str = arg("With values, the top-left cell is enough", holds="address")
    values: Optional[List[List[Scalar]]] = arg("Rows", None, holds="formula")
    formula: Optional[str] = arg("For the first cell; filled over the range. Empty clears it", None, holds="formula")
    overwrite: bool = arg("Needed to replace content", False)

    def __post_init__(self) -> None:
        if (self.values is None) == (self.formula is None):
            raise Refusal("Give either `values` or `formula`.")

    def label(self) -> str:
        return (_("Clear {range}") if self.formula == "" else _("Write {range}")).format(range=self.range)
