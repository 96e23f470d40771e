"""UNO is called on the office's main thread only. Other threads post their work here."""

from __future__ import annotations

import logging
import threading
from functools import lru_cache
from typing import Callable

import unohelper
from com.sun.star.awt import XCallback

from .interop import Uno, service

log = logging.getLogger(__name__)


class _Callback(unohelper.Base, XCallback):
    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work

    def notify(self, data: object) -> None:
        try:
            self._work()
        except Exception:
            log.exception("Work on the main thread failed")


@lru_cache(maxsize=None)
def _queue() -> Uno:
    return service("com.sun.star.awt.AsyncCallback")


def post(work: Callable[[], object], delay: float = 0) -> None:
    if delay:
        timer = threading.Timer(delay, post, [work])
        timer.daemon = True
        timer.start()
    else:
        _queue().addCallback(_Callback(work), None)
