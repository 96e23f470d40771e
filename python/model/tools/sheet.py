from dataclasses import dataclass, fields
from typing import List, Literal, Optional

from ..calls import Access, Tool, arg
from ..codec import Scalar
from ..errors import Refusal
from ..language import _

Action = Literal[
    "add", "rename", "copy", "move", "hide", "show", "color", "delete", "define", "undefine",
    "print", "lock", "unlock", "protect", "unprotect", "note", "new_workbook", "hide_gridlines", "show_gridlines",
]  # fmt: skip

# For each action: the arguments that it needs, and those that it may have.
_ARGUMENTS = {
    "add": ("", "name position color"),
    "rename": ("new_name", "name"),
    "copy": ("", "name new_name position color"),
    "move": ("position", "name"),
    "hide": ("", "name"),
    "show": ("name", ""),
    "color": ("color", "name"),
    "delete": ("name", ""),
    "define": ("name", "range text"),
    "undefine": ("name", ""),
    "print": ("", "name range page"),
    "lock": ("range", "name"),
    "unlock": ("range", "name"),
    "protect": ("", "name"),
    "unprotect": ("", "name"),
    "note": ("range text", "name"),
    "new_workbook": ("", "name range values"),
    "hide_gridlines": ("", "name"),
    "show_gridlines": ("", "name"),
}
STRUCTURE = "*"


@dataclass(frozen=True)
class Sheet(Tool):
    """Sheets, named ranges (define), printing, protection (name * for the structure), a cell's note."""

    action: Action
    name: Optional[str] = arg("", None, holds="sheet")
    new_name: Optional[str] = None
    position: Optional[int] = arg("From 1", None)
    color: Optional[str] = None
    range: Optional[str] = arg("", None, holds="address")
    text: Optional[str] = arg("The note (empty removes), or =formula to define", None, holds="formula")
    page: Optional[str] = arg("Such as: landscape, A4, 1 wide, repeat 1:2", None)
    values: Optional[List[List[Scalar]]] = arg("For new_workbook, or use range", None)

    def __post_init__(self) -> None:
        needed, allowed = (names.split() for names in _ARGUMENTS[self.action])
        given = [field.name for field in fields(self)[1:] if getattr(self, field.name) not in (None, "", [])]
        for name in needed:
            if name not in given and not (name == "text" and self.text == ""):
                raise Refusal(f"{self.action} needs `{name}`.")
        for name in given:
            if name not in needed + allowed:
                raise Refusal(f"{self.action} takes no `{name}`. It takes: {', '.join(needed + allowed)}.")
        if self.action == "define" and bool(self.range) == bool(self.text):
            raise Refusal("define needs either `range` or a formula in `text`.")
        if self.action == "print" and self.range is None and not self.page:
            raise Refusal("print needs `page`, or the print area in `range` (empty for the whole sheet).")
        if self.values and self.range:
            raise Refusal("Give either `values` or `range`.")

    def access(self) -> Access:
        return "import" if self.stands_alone() else "edit"

    def stands_alone(self) -> bool:
        return self.action == "new_workbook"

    def is_drastic(self) -> bool:
        return self.action == "delete"

    def label(self) -> str:
        labels = {
            "add": _("Add the sheet {name}"),
            "rename": _("Rename the sheet {name} to {new_name}"),
            "copy": _("Copy the sheet {name}"),
            "move": _("Move the sheet {name}"),
            "hide": _("Hide the sheet {name}"),
            "show": _("Show the sheet {name}"),
            "color": _("Colour the tab {name}"),
            "delete": _("Delete the sheet {name}"),
            "define": _("Define the name {name}"),
            "undefine": _("Remove the name {name}"),
            "print": _("Set up printing {name}"),
            "lock": _("Lock {range}"),
            "unlock": _("Unlock {range}"),
            "protect": _("Protect the sheet {name}"),
            "unprotect": _("Lift the protection of the sheet {name}"),
            "note": _("Set the note at {range}") if self.text else _("Remove the note at {range}"),
            "new_workbook": _("Open a new workbook"),
            "hide_gridlines": _("Hide the gridlines {name}"),
            "show_gridlines": _("Show the gridlines {name}"),
        }
        if self.name == STRUCTURE:
            labels["protect"] = _("Protect the workbook's structure")
            labels["unprotect"] = _("Lift the protection of the workbook's structure")
        label = labels[self.action].format(name=self.name or "", new_name=self.new_name, range=self.range)
        return " ".join(label.split())
