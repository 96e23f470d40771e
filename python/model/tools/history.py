from dataclasses import dataclass
from typing import Literal

from ..calls import Access, Tool, arg
from ..language import _


@dataclass(frozen=True)
class History(Tool):
    """List versions; compare one with now (without `version`: your own edits); undo your last edit."""

    can_read = True

    action: Literal["list", "compare", "undo"] = arg()
    version: str = arg("Number, label or time", "")
    sheet: str = arg("", "")

    def access(self) -> Access:
        return "edit" if self.action == "undo" else "read"

    def stands_alone(self) -> bool:
        return True

    def label(self) -> str:
        labels = {"list": _("List the versions"), "compare": _("Look at what changed"), "undo": _("Undo the last edit")}
        return labels[self.action]
