"""A reply while it streams in, in terms that both wire formats share."""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...model.language import _
from ...model.transcript import Usage
from ..messages import Call, Reply, Said, whole_characters
from .failures import Interrupted, Unfinished

Json = dict[str, Any]

_CUT = (
    "This call was cut off at the output limit and was not run. Send less at a time: fill a formula, or use run_code."
)
_BROKEN = "The arguments were not a JSON object, so the call was not run. Send it again."


@dataclass
class DraftCall:
    id: str = ""
    name: str = ""
    arguments: str = ""
    index: int | None = None


@dataclass
class Draft:
    """`ended` once the provider has marked the end; `cut` if that end was the output limit."""

    hear: Callable[[str], None]
    text: str = ""
    calls: list[DraftCall] = field(default_factory=list)
    opaque: Json = field(default_factory=dict)
    usage: Usage | None = None
    ended: bool = False
    cut: bool = False
    _half: str = ""

    def say(self, piece: str) -> None:
        piece = self._half + piece  # A chunk may end in the middle of an emoji.
        self._half = piece[-1:] if "\ud800" <= piece[-1:] <= "\udbff" else ""
        if piece := whole_characters(piece.removesuffix(self._half)):
            self.text += piece
            self.hear(piece)

    def reply(self, origin: str) -> Reply:
        if not self.ended:
            raise Interrupted()
        if self.cut and not self.calls:
            raise Unfinished(self.text)
        if not self.calls and not self.text.strip():
            raise Interrupted(_("The model gave an empty reply. Retry, or choose another model."))
        calls = [_finished(call, self.cut and call is self.calls[-1]) for call in self.calls]
        return Reply(Said("assistant", self.text, calls, opaque=self.opaque, origin=origin), self.usage)


def _finished(call: DraftCall, cut: bool) -> Call:
    identity = call.id or secrets.token_hex(5)[:9]  # Mistral takes only ids of nine letters and digits.
    name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64] or "unnamed"  # Any other name is refused in a history.
    try:
        arguments = json.loads(whole_characters(call.arguments).strip() or "{}") or {}
    except ValueError, RecursionError:
        arguments = None
    if cut or not isinstance(arguments, dict):
        return Call(identity, name, problem=_CUT if cut else _BROKEN)
    return Call(identity, name, arguments).checked()
