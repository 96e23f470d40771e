"""The engine as the panel and its dialogs see it. Everything here happens on the office's main thread."""

from __future__ import annotations

from typing import Callable, Protocol, TypeVar, Union

from ..model.commands import Entrusted, Shown, TurnChanged
from ..model.wire import Request
from .state import EngineState

R = TypeVar("R")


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
