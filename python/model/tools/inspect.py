from dataclasses import dataclass

from ..calls import Tool, arg
from ..language import _


@dataclass(frozen=True)
class Inspect(Tool):
    """The map in more depth, of one sheet or of all."""

    sheet: str = arg("", "")

    @classmethod
    def can_read(cls) -> bool:
        return True

    def label(self) -> str:
        return _("Inspect {sheet}").format(sheet=self.sheet) if self.sheet else _("Inspect the workbook")
