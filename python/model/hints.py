"""The questions that an empty conversation offers."""

from typing import Dict, Literal

from .language import _

Hint = Literal["overview", "errors", "totals", "fill"]


def hints() -> Dict[Hint, str]:
    return {
        "overview": _("What's in this spreadsheet?"),
        "errors": _("Find errors and empty cells"),
        "totals": _("Calculate the totals by column"),
        "fill": _("Fill in the selection"),
    }
