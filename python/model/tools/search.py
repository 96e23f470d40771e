from dataclasses import dataclass, field
from typing import List, Literal

from ..calls import Tool, arg
from ..errors import Refusal
from ..language import _


@dataclass(frozen=True)
class Search(Tool):
    """Find. gaps: empty cells in tables; areas: all tables; audit: likely mistakes, ranked."""

    can_read = True

    kind: Literal["text", "pattern", "errors", "formulas", "duplicates", "gaps", "areas", "comments", "audit"] = arg(
        "", "text"
    )
    query: str = arg("Text in any case; a regex for pattern; key columns for duplicates", "")
    range: str = arg("Default: all sheets", "", holds="address")

    def __post_init__(self) -> None:
        if self.kind in ("text", "pattern") and not self.query:
            raise Refusal(f"A search of kind {self.kind} needs a `query`.")

    def label(self) -> str:
        labels = {
            "errors": _("Find errors"),
            "formulas": _("Find formulas"),
            "duplicates": _("Find duplicate rows"),
            "gaps": _("Find empty cells"),
            "areas": _("Find tables"),
            "comments": _("Find comments"),
            "audit": _("Check for mistakes"),
        }
        return labels.get(self.kind) or _("Search for “{query}”").format(query=self.query[:60])


@dataclass(frozen=True)
class MatchedSearch(Search):
    """A search by pattern, once the engine has found out which of the workbook's texts match."""

    texts: List[str] = field(default_factory=list)
