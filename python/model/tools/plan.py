from dataclasses import dataclass
from typing import List

from ..calls import Tool, arg
from ..language import _


@dataclass(frozen=True)
class Plan(Tool):
    """Show your plan for a long job."""

    can_read = True

    steps: List[str] = arg("Each a section, with its range and any note")
    done: int = arg("How many are finished", 0)

    def label(self) -> str:
        return _("Update the plan") if self.done else _("Make a plan")
