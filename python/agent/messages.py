"""A conversation as the model sees it, in no provider's format."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..model.transcript import Usage


def whole_characters(text: str) -> str:
    """Halves of a character are joined, and lone ones replaced: no provider, terminal or database takes them."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass(frozen=True)
class Call:
    """A call that was cut or garbled has a `problem`, for the model to read, and is never run."""

    id: str
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    problem: str = ""

    @cached_property
    def text(self) -> str:
        """The arguments as JSON."""
        return json.dumps(
            self.arguments, allow_nan=False, check_circular=False, ensure_ascii=False, separators=(",", ":")
        )

    def checked(self) -> Call:
        """Python reads more as JSON than providers and the office accept."""
        try:
            self.text.encode()
        except ValueError:
            problem = "The arguments hold NaN, an infinite number or half of a character, so the call was not run."
            return Call(self.id, self.name, problem=problem)
        return self


@dataclass(frozen=True)
class Said:
    """One message. `opaque` is what the provider wants back, and goes only to the endpoint and model in `origin`."""

    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    call_id: str = ""
    opaque: Any = None
    origin: str = ""


@dataclass(frozen=True)
class Prompt:
    """`tools` are declarations: a name, a description and parameters."""

    system: str
    history: list[Said]
    tools: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Reply:
    said: Said
    usage: Usage | None = None
