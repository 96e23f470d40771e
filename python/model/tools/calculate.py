from dataclasses import dataclass
from typing import List

from .. import limits
from ..calls import Tool, arg
from ..errors import Refusal
from ..language import ngettext


@dataclass(frozen=True)
class Calculate(Tool):
    """Evaluate formulas on the workbook without changing it. Array results are shown too."""

    can_read = True

    formulas: List[str] = arg(holds="formula")

    def __post_init__(self) -> None:
        if not 0 < len(self.formulas) <= limits.CALCULATE_FORMULAS:
            raise Refusal(f"Give 1 to {limits.CALCULATE_FORMULAS} formulas. For more, use an array or run_code.")

    def label(self) -> str:
        count = len(self.formulas)
        return ngettext("Calculate {count} formula", "Calculate {count} formulas", count).format(count=count)
