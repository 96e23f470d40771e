"""UNO listeners made from plain functions."""

from __future__ import annotations

import logging
from functools import lru_cache
from typing import Any, Callable

import unohelper

from ..interop import Uno

log = logging.getLogger(__name__)


def listener(interface: type, **handlers: Callable[[Uno], object]) -> Uno:
    """The methods of `interface` that are not among `handlers` do nothing."""
    return _class(interface)(handlers)


class _Listener(unohelper.Base):
    def __init__(self, handlers: dict[str, Callable[[Uno], object]]) -> None:
        self._handlers = handlers

    def __getattr__(self, method: str) -> Callable[[Uno], object]:
        if method.startswith("_"):
            raise AttributeError(method)

        def call(event: Uno) -> object:
            try:
                return self._handlers[method](event) if method in self._handlers else False
            except Exception:
                log.exception("%s failed", method)
                return False

        return call


@lru_cache(maxsize=None)
def _class(interface: type) -> Any:
    return type("Listener", (_Listener, interface), {})
