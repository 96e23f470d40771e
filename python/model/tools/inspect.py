from dataclasses import dataclass

from ..calls import Tool, arg
from ..language import _


@dataclass(frozen=True)
class Inspect(Tool):
    """The map in more depth, of one sheet or of all."""

    can_read = True

    sheet: str = arg("", "")

    def label(self) -> str:
        return _("Inspect {sheet}").format(sheet=self.sheet) if self.sheet else _("Inspect the workbook")
