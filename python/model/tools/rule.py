from dataclasses import dataclass
from typing import List, Literal, Optional

from ..calls import Access, Tool, arg
from ..codec import Scalar
from ..errors import Refusal
from ..language import _

Test = Literal[
    "equals", "not", ">", ">=", "<", "<=", "between", "contains", "duplicate", "unique", "top", "bottom", "error"
]
_OPERANDS = {"between": 2, "duplicate": 0, "unique": 0, "error": 0}


@dataclass(frozen=True)
class Rule(Tool):
    """Conditional formats and validation. A condition is `test` with `values`, or a `formula` for the first cell.
    dropdown takes `values`, or its source range as `formula`."""

    can_read = True

    action: Literal["highlight", "scale", "bars", "icons", "dropdown", "validate", "list", "remove"] = arg()
    range: str = arg("", "", holds="address")
    test: Optional[Test] = None
    values: List[Scalar] = arg("", [], holds="formula")
    formula: str = arg("", "", holds="formula")
    fill: str = ""
    color: str = ""
    bold: bool = False
    colors: List[str] = arg("scale, low to high", [])
    icons: Literal["arrows", "lights", "flags", "symbols"] = "arrows"
    allow: Literal["number", "whole", "date", "length"] = "number"
    message: str = ""
    only: Optional[Literal["formats", "validation"]] = arg("For remove", None)
    overwrite: bool = arg("Replace the rules there", False)

    def __post_init__(self) -> None:
        if not self.range and self.action != "list":
            raise Refusal("The argument `range` is missing.")
        if self.action == "dropdown" and bool(self.values) == bool(self.formula):
            raise Refusal("A dropdown takes either `values`, or the range of its entries as `formula`.")
        if self.action in ("highlight", "validate") and bool(self.test) == bool(self.formula):
            raise Refusal("Give either `test` with `values`, or `formula`.")
        if self.test and len(self.values) != _OPERANDS.get(self.test, 1):
            raise Refusal(
                f"The test `{self.test}` takes {_OPERANDS.get(self.test, 1)} of `values`. For more, use `formula`."
            )
        if self.action == "scale" and len(self.colors) not in (0, 2, 3):
            raise Refusal("A scale has two or three `colors`.")

    def access(self) -> Access:
        return "read" if self.action == "list" else "edit"

    def sets_validation(self) -> bool:
        return self.action in ("dropdown", "validate")

    def label(self) -> str:
        labels = {
            "list": _("List the rules"),
            "remove": _("Remove the rules of {range}"),
            "dropdown": _("Add a dropdown to {range}"),
            "validate": _("Check what is typed into {range}"),
        }
        return labels.get(self.action, _("Format {range} by its values")).format(range=self.range)
