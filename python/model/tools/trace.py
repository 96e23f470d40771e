from dataclasses import dataclass

from ..calls import Tool, arg
from ..language import _


@dataclass(frozen=True)
class Trace(Tool):
    """The cells that a cell uses and those that use it, across sheets, with their formulas and values."""

    cell: str = arg(holds="address")

    @classmethod
    def can_read(cls) -> bool:
        return True

    def label(self) -> str:
        return _("Trace {cell}").format(cell=self.cell)
