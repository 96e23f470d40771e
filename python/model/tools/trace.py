from dataclasses import dataclass

from ..calls import Tool, arg
from ..language import _


@dataclass(frozen=True)
class Trace(Tool):
    """The cells that a cell uses and those that use it, across sheets, with their formulas and values."""

    can_read = True

    cell: str = arg(holds="address")

    def label(self) -> str:
        return _("Trace {cell}").format(cell=self.cell)
