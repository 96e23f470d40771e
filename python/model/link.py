"""The engine as the panel and its dialogs see it. Everything here happens on the office's main thread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Literal, Protocol, TypeVar, Union

from .commands import Entrusted, Shown, TurnChanged
from .wire import Request

R = TypeVar("R")


@dataclass(frozen=True)
class EngineState:
    """`text` is the progress of `installing`, or the reason for `failed` and `restarting`. `share` runs from 0 to 1.

    After each `ready` the engine is a new process, which must be told of every open panel with `Attend`.
    """

    phase: Literal["off", "installing", "starting", "ready", "restarting", "failed"] = "off"
    text: str = ""
    share: float = 0


Event = Union[EngineState, Shown, TurnChanged, Entrusted]


class Link(Protocol):
    @property
    def state(self) -> EngineState: ...

    def start(self) -> None:
        """Set up and start the engine unless it is running or on its way. This is also Retry."""

    def request(
        self,
        request: Request[R],
        done: Callable[[R], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Never blocks. A request made before the engine is ready starts it and waits for it, in order.

        It also waits through `failed`, for Retry. What a listener requests on hearing `ready` goes ahead of it.
        """

    def listen(self, listener: Callable[[Event], object]) -> None: ...

    def forget(self, listener: Callable[[Event], object]) -> None: ...

    def later(self, work: Callable[[], object], delay: float = 0) -> None:
        """Run `work` on the main thread, after `delay` seconds."""
