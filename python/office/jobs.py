"""The engine's requests to the bridge, run one at a time on the main thread."""

from __future__ import annotations

import gc
from concurrent.futures import Future
from typing import Any

from ..bridge import library
from ..bridge.editing import Busy
from ..main_thread import post
from ..model.codec import Message
from ..model.requests import Halt

_RETRY_SECONDS = 0.05
_running = False


def submit(request: Message) -> Future[Any]:
    """Any thread may call this."""
    result: Future[Any] = Future()
    if isinstance(request, Halt):
        library.halt(request.book)
        result.set_result(None)
    else:
        post(lambda: _run(request, result))
    return result


def _run(request: Message, result: Future[Any]) -> None:
    global _running
    if _running:  # A long read is letting the window breathe, and this callback arrived inside it.
        post(lambda: _run(request, result), _RETRY_SECONDS)
        return
    _running = True
    gc.disable()  # It would walk again and again through the rows of a large read, which hold no cycles.
    try:
        result.set_result(library.answer(request))
    except Busy:
        post(lambda: _run(request, result), _RETRY_SECONDS)
    except Exception as error:  # noqa: BLE001 - The wire logs it and tells the engine.
        result.set_exception(error)
    finally:
        _running = False
        gc.enable()
