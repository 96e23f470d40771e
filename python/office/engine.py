"""The engine's process: set up on first use, restarted when it dies, and gone when the office is."""

from __future__ import annotations

import logging
import subprocess
import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, Callable, TypeVar

from ..main_thread import post
from ..model.codec import Message
from ..model.commands import Entrusted, GetSettings, Shown, TurnChanged
from ..model.errors import Disconnected, Refusal
from ..model.language import _
from ..model.wire import Peer, Request
from ..panel.link import Event, Link
from ..panel.state import EngineState
from ..user_profile import own_folder, speak_office_language
from .children import spawn
from .logs import engine_log, keep_logs

R = TypeVar("R")
log = logging.getLogger(__name__)

_QUICK_DEATHS = 3
_HEALTHY_SECONDS = 30
_STARTING_SECONDS = 120
_LEAVING_SECONDS = 2
_TAIL_LINES = 6
# The provider from the environment, and the ways to the system's keyring.
_VARIABLES = (
    "CALC_AGENT_.*|OPENAI_BASE_URL|OPENAI_API_KEY"
    "|DBUS_SESSION_BUS_ADDRESS|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|KDE_SESSION_VERSION|PYTHON_KEYRING_BACKEND"
)
_LAUNCH = """
import importlib.util, pathlib, sys
spec = importlib.util.spec_from_file_location("calc_agent", sys.argv[1])
sys.modules["calc_agent"] = importlib.util.module_from_spec(spec)
from calc_agent.agent.server import main
main(pathlib.Path(sys.argv[2]), sys.argv[3])
"""


@lru_cache(maxsize=None)
def link() -> Link:
    """The first call opens the logs. It starts no process."""
    keep_logs()
    return _Engine(own_folder(), speak_office_language())


class _Engine:
    """Its fields belong to the main thread. A supervising thread runs the process and posts what happens."""

    def __init__(self, folder: Path, language: str) -> None:
        self.state = EngineState()
        self._folder, self._language = folder, language
        self._peer: Peer | None = None
        self._waiting: deque[Callable[[], None]] = deque()
        self._listeners: list[Callable[[Event], object]] = []

    def start(self) -> None:
        if self.state.phase in ("off", "failed"):
            self._enter(EngineState("starting"))
            threading.Thread(target=self._supervise, name="calc-agent-engine", daemon=True).start()

    def request(
        self,
        request: Request[R],
        done: Callable[[R], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        from ..model.requests import FROM_THE_PANEL  # It loads every tool, which is left to the supervising thread.

        if isinstance(request, FROM_THE_PANEL):
            reply: Future[R] = _bridge()(request)
        elif self._peer:
            reply = self._peer.request(request)
        else:
            self._waiting.append(partial(self.request, request, done, failed))
            if self.state.phase == "off":
                self.start()
            return
        reply.add_done_callback(lambda reply: post(partial(_deliver, reply, done, failed)))

    def listen(self, listener: Callable[[Event], object]) -> None:
        self._listeners.append(listener)

    def forget(self, listener: Callable[[Event], object]) -> None:
        self._listeners.remove(listener)

    def _enter(self, state: EngineState, peer: Peer | None = None) -> None:
        self.state, self._peer = state, peer
        self._tell(state)
        while self._peer and self._waiting:
            self._waiting.popleft()()

    def _tell(self, event: Event) -> None:
        for listener in list(self._listeners):
            try:
                listener(event)
            except Exception:
                log.exception("A listener failed")

    def _report(self, state: EngineState, peer: Peer | None = None) -> None:
        post(partial(self._enter, state, peer))

    def _supervise(self) -> None:
        try:
            from .environment import engine_python  # Slow to load, and this is not the main thread.

            python = engine_python(lambda text, share: self._report(EngineState("installing", text, share)))
            self._report(EngineState("starting"))
            reason = self._keep_running(python)
        except Exception as error:
            log.exception("The engine could not be started")
            reason = str(error)
        self._report(EngineState("failed", reason))

    def _keep_running(self, python: str) -> str:
        """Returns the reason for giving up."""
        deaths = 0
        while True:
            began = time.monotonic()
            status, tail, served = self._run(python)
            reason = _("The engine stopped unexpectedly (exit status {status}).").format(status=status)
            log.warning(reason)
            deaths = 1 if served and time.monotonic() - began > _HEALTHY_SECONDS else deaths + 1
            if deaths == _QUICK_DEATHS:
                return "\n".join([reason, *tail, _("Log: {file}").format(file=self._folder / "engine.log")])
            self._report(EngineState("restarting", reason))

    def _run(self, python: str) -> tuple[int, list[str], bool]:
        """One life of the process: its exit status, its last words, and whether it ever answered."""
        package = Path(__file__).parents[1] / "__init__.py"
        command = [python, "-I", "-X", "utf8", "-c", _LAUNCH, str(package), str(self._folder), self._language]
        process = spawn(command, self._folder, _VARIABLES)
        assert process.stdin and process.stdout
        tail: deque[str] = deque(maxlen=_TAIL_LINES)
        copier = threading.Thread(target=_copy_log, args=(process.stderr, tail), daemon=True)
        copier.start()
        peer = Peer(process.stdout, process.stdin, self._handle)
        greeting = peer.request(GetSettings())
        _bridge()  # While the engine starts, and before the wire has to decode its requests.
        if not wait([greeting], _STARTING_SECONDS).done:
            process.kill()
            peer.close()
            reason = _("The engine did not answer within {seconds} seconds of its start.")
            raise TimeoutError("\n".join([reason.format(seconds=_STARTING_SECONDS), *tail]))
        served = not isinstance(greeting.exception(), Disconnected)
        if served:
            self._report(EngineState("ready"), peer)
        peer.closed.result()
        peer.close()
        try:
            process.wait(_LEAVING_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
        copier.join(_LEAVING_SECONDS)
        return process.wait(), list(tail), served

    def _handle(self, message: Message) -> Future[Any]:
        if not isinstance(message, (Shown, TurnChanged, Entrusted)):
            return _bridge()(message)
        told: Future[None] = Future()
        event = message

        def tell() -> None:
            self._tell(event)
            told.set_result(None)

        post(tell)
        return told


def _bridge() -> Callable[[Message], Future[Any]]:
    """Slow to load, so the supervising thread is the first to ask for it."""
    from .jobs import submit

    return submit


def _deliver(reply: Future[R], done: Callable[[R], object] | None, failed: Callable[[str], object] | None) -> None:
    error = reply.exception()
    if error is None:
        if done:
            done(reply.result())
        return
    if not isinstance(error, (Refusal, Disconnected)):
        log.error("A request failed", exc_info=error)
    reason = _("The engine stopped before it answered.") if isinstance(error, Disconnected) else str(error)
    (failed or log.warning)(reason)


def _copy_log(stream: IO[bytes], tail: deque[str]) -> None:
    with stream:
        for line in stream:
            tail.append(line.decode(errors="replace").rstrip())
            engine_log.info(tail[-1])
