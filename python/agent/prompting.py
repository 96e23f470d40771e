"""What the model is sent: a prefix that never changes, and a history that is cut to fit, openly."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..model.calls import declaration
from ..model.settings import Settings
from ..model.tools import TOOLS
from .messages import Prompt, Said
from .providers.failures import Overflow

USUAL_WINDOW = 100_000
_SMALL_WINDOW = 12_000
_CHARACTERS_PER_TOKEN = 2.4  # Figures and addresses are dense, and the reply needs room too.
_ESSENTIAL = ("calculate", "chart", "pivot", "read", "run_code", "write")
_KEPT_CHARACTERS = 400


@cache
def _text(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def room(window: int) -> int:
    """How many characters a request may have."""
    return int((window or USUAL_WINDOW) * _CHARACTERS_PER_TOKEN)


def prefix(settings: Settings, window: int = 0) -> Prompt:
    small = 0 < window < _SMALL_WINDOW
    tools = [
        declaration(tool)
        for name, tool in TOOLS.items()
        if (tool.can_read or not settings.review) and (name in _ESSENTIAL or not small)
    ]
    system = _text("compact" if small else "system")
    if settings.instructions.strip():
        system += f"\n\nThe user's standing instructions:\n{settings.instructions.strip()}"
    return Prompt(system, [], tools)


def size(history: list[Said]) -> int:
    return sum(len(said.text) + sum(len(call.text) for call in said.calls) + 40 for said in history)


def fitted(start: Prompt, history: list[Said], window: int) -> Prompt:
    """Shorten the oldest calls and results until the request fits. Questions and answers stay whole."""
    history = list(history)
    excess = len(start.system) + len(json.dumps(start.tools)) + size(history) - room(window)
    for index, said in enumerate(history):
        if excess <= 0:
            break
        history[index] = _shortened(said)
        excess -= size([said]) - size([history[index]])
    if excess > 0 and window:
        raise Overflow(window)
    return replace(start, history=history)


def _shortened(said: Said) -> Said:
    if said.role == "tool" and len(said.text) > 2 * _KEPT_CHARACTERS:
        head = said.text[:_KEPT_CHARACTERS].rpartition("\n")[0]
        return replace(said, text=f"{head}\n[The rest did not fit the context. Ask for a smaller part if you need it.]")
    if size([said]) < 2 * _KEPT_CHARACTERS or not said.calls:
        return said
    calls = [
        replace(call, arguments={key: value for key, value in call.arguments.items() if len(str(value)) < 200})
        for call in said.calls
    ]
    return replace(said, calls=calls, text="[Long arguments of these calls are left out.]", opaque=None)
