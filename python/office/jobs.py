"""The engine's requests to the bridge, run one at a time on the main thread."""

from __future__ import annotations

import gc
import threading
from collections import deque
from concurrent.futures import Future
from typing import Any

from ..bridge import library
from ..bridge.editing import Busy
from ..main_thread import post
from ..model.codec import Message
from ..model.requests import Halt

_RETRY_SECONDS = 0.05
_queue: deque[tuple[Message, Future[Any]]] = deque()
"""Its first is posted or running. So none runs inside another's breath, and the window has a turn between two."""
_queueing = threading.Lock()


def submit(request: Message) -> Future[Any]:
    """Any thread may call this."""
    result: Future[Any] = Future()
    if isinstance(request, Halt):
        library.halt(request.book)
        result.set_result(None)
    else:
        _enqueue(request, result)
    return result


def _enqueue(request: Message, result: Future[Any]) -> None:
    with _queueing:
        _queue.append((request, result))
        is_first = len(_queue) == 1
    if is_first:
        post(_run_first)


def _run_first() -> None:
    request, result = _queue[0]
    gc.disable()  # It would walk again and again through the rows of a large read, which hold no cycles.
    try:
        result.set_result(library.answer(request))
    except Busy:
        post(lambda: _enqueue(request, result), _RETRY_SECONDS)
    except Exception as error:  # noqa: BLE001 - The wire logs it and tells the engine.
        result.set_exception(error)
    finally:
        gc.enable()
        with _queueing:
            _queue.popleft()
            more = bool(_queue)
        if more:
            post(_run_first)
