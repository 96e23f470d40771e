"""One module carries out each tool, under the tool's name. It defines those of these that the tool needs:

look(book, call) -> str              a call that changes nothing
apply(tx, call) -> Receipt           an edit
preview(book, call) -> Change        an edit's before and after, for its approval card
fetch(book, call, staged) -> data    what the tool's part in the engine needs
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from ...model.calls import Tool
from ...model.errors import OutOfScope, Refusal
from ...model.requests import Outcome


def implementation(call: Tool) -> Any:
    return import_module(f"{__name__}.{call.tool()}")


def refused(error: Exception, opening: str = "") -> Outcome:
    cause = str(error) if isinstance(error, Refusal) else f"LibreOffice reported {type(error).__name__}: {error}"
    return Outcome(False, opening + cause, error.sheet if isinstance(error, OutOfScope) else "")
