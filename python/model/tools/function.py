from dataclasses import dataclass
from typing import List

from ..calls import Tool, arg
from ..errors import Refusal
from ..formulas.tokens import tokenize
from ..language import _

_MOST_PARAMETERS = 25  # Calc's CHOOSE takes 30 values.


@dataclass(frozen=True)
class Function(Tool):
    """Define or change a workbook function to call in any formula, as MARGIN(D2,E2). Its cells follow."""

    name: str = arg()
    parameters: List[str] = arg("", [])
    formula: str = arg("", "", holds="formula")
    remove: bool = arg("", False)

    def __post_init__(self) -> None:
        if self.remove:
            return
        if not self.formula.strip(" ="):
            raise Refusal("Give the `formula`, such as =(revenue-cost)/revenue with the parameters revenue and cost.")
        if len(self.parameters) > _MOST_PARAMETERS:
            raise Refusal(f"A function may have {_MOST_PARAMETERS} parameters. Pass a range instead.")
        taken = {"TRUE", "FALSE"}
        for name in self.parameters:
            if [token.kind for token in tokenize(name)] != ["name"] or set(name) & set(".!") or name.upper() in taken:
                raise Refusal(
                    f"{name!r:.60} cannot be a parameter. Give each a name of its own, of letters, digits and _, "
                    "and none that reads as a cell (such as x1)."
                )
            taken.add(name.upper())

    def label(self) -> str:
        text = _("Remove the function {name}") if self.remove else _("Define the function {name}")
        return text.format(name=self.name.upper())
