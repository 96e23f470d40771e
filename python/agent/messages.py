"""A conversation as the model sees it, in no provider's format."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..model.transcript import Usage


@dataclass(frozen=True)
class Call:
    """A call that was cut or garbled has a `problem`, for the model to read, and is never run."""

    id: str
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    problem: str = ""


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
