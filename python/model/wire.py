"""Requests in both directions between the office and the engine, as JSON lines over a pair of pipes."""

from __future__ import annotations

import itertools
import json
import logging
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import IO, Any, Callable, Generic, TypeVar, get_args

from .codec import Message, decode, dumps, dumps_in_pieces
from .errors import Disconnected, Refusal

R = TypeVar("R")
log = logging.getLogger(__name__)

_BYTES_A_PAUSE = 50_000


class Request(Message, Generic[R]):
    """A message whose reply has the type `R`."""


class Encoded:
    """A reply that is too large to encode at one go on the window's thread. `pause` is called now and then."""

    def __init__(self, reply: object, pause: Callable[[], object]) -> None:
        self.data, paused = bytearray(), 0
        for piece in dumps_in_pieces(reply):
            self.data += piece.encode()
            if len(self.data) > paused + _BYTES_A_PAUSE:
                paused = len(self.data)
                pause()


class Peer:
    """One end of the wire. `handle` is called on the reading thread, so it hands its work on and returns a future.

    A handler's failure reaches the caller as a `Refusal`; the loss of the other end as `Disconnected`.
    """

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes], handle: Callable[[Any], Future[Any]]) -> None:
        self.closed: Future[None] = Future()
        self._incoming, self._outgoing, self._handle = incoming, outgoing, handle
        self._numbers = itertools.count(1)
        self._waiting: dict[int, tuple[Any, Future[Any]]] = {}
        self._writing = threading.Lock()
        self.closed.set_running_or_notify_cancel()
        threading.Thread(target=self._listen, name="calc-agent-wire", daemon=True).start()

    def request(self, request: Request[R]) -> Future[R]:
        reply: Future[R] = Future()
        reply.set_running_or_notify_cancel()  # What was sent cannot be called back.
        number = next(self._numbers)
        self._waiting[number] = (get_args(type(request).__orig_bases__[0])[0], reply)  # type: ignore[attr-defined]
        self._send({"id": number, "request": request})
        if self.closed.done():
            self._abandon()
        return reply

    def close(self) -> None:
        """The other end sees the end of its input, and leaves."""
        with self._writing, suppress(OSError):
            self._outgoing.close()

    def _send(self, packet: dict[str, Any]) -> None:
        self._write(dumps(packet).encode(), b"\n")

    def _write(self, *parts: bytes | bytearray) -> None:
        with self._writing, suppress(OSError, ValueError):  # The reading thread reports a broken pipe.
            self._outgoing.writelines(parts)
            self._outgoing.flush()

    def _listen(self) -> None:
        try:
            for line in self._incoming:
                if line.startswith(b'{"id":') and line.endswith(b"\n"):  # The office prints notices of its own.
                    try:
                        self._receive(json.loads(line))
                    except (ValueError, KeyError):
                        log.exception("A line on the wire was passed over")
        finally:
            self.closed.set_result(None)
            self._abandon()

    def _receive(self, packet: dict[str, Any]) -> None:
        number = packet["id"]
        if "request" in packet:
            try:
                work = self._handle(decode(Message, packet["request"]))
            except Exception as error:  # noqa: BLE001 - The process's boundary: the other end waits for a reply.
                return self._fail(number, error)
            return work.add_done_callback(lambda done: self._reply(number, done))
        hint, reply = self._waiting.pop(number)
        try:
            if "error" in packet:
                raise Refusal(packet["error"])
            result = decode(hint, packet.get("reply"))
        except Refusal as refusal:
            return reply.set_exception(refusal)
        return reply.set_result(result)

    def _reply(self, number: int, work: Future[Any]) -> None:
        error = Refusal("Stopped.") if work.cancelled() else work.exception()
        if error is not None:
            return self._fail(number, error)
        if isinstance(work.result(), Encoded):
            return self._write(b'{"id":%d,"reply":' % number, work.result().data, b"}\n")
        try:
            return self._send({"id": number, "reply": work.result()})
        except TypeError as unsendable:
            return self._fail(number, unsendable)

    def _fail(self, number: int, error: BaseException) -> None:
        if isinstance(error, Refusal):
            self._send({"id": number, "error": str(error)})
        else:
            log.error("A request failed", exc_info=error)
            self._send({"id": number, "error": f"Unexpected {type(error).__name__}: {error}"})

    def _abandon(self) -> None:
        with suppress(KeyError):
            while True:
                self._waiting.popitem()[1][1].set_exception(Disconnected())
