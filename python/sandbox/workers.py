"""The engine's side: a fresh process for each run, which knows nothing of the engine. pandas is never imported here."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ..model import limits
from ..model.codec import decode, dumps
from ..model.errors import Refusal
from .messages import Report, Task

_COMMAND = [sys.executable, "-I", str(Path(__file__).with_name("main.py"))]
_INHERITED = ("SYSTEMROOT", "TZ")
_FIXED = {
    "OPENBLAS_NUM_THREADS": "1",  # Its thread pool does not survive a fork.
    "MALLOC_ARENA_MAX": "1",  # Or each thread reserves 64 MB of the memory limit.
    "PYTHONTZPATH": "",  # Time zones come from the tzdata package, which a run may read.
}
_REPORT_BYTES = limits.CODE_BYTES // 4
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Worker:
    """A process for one run. Its pipes are used on one thread of its own, so it belongs to no event loop."""

    confined = False

    def __init__(self, tasks: IO[bytes], reports: IO[bytes], kill: Callable[[], object]) -> None:
        self._tasks, self._reports, self._kill = tasks, reports, kill
        self._thread = ThreadPoolExecutor(1, "calc-agent-code")

    async def greet(self) -> bool:
        """Wait until it is ready. It says whether it is confined before it has seen any code."""
        line = await asyncio.wrap_future(self._thread.submit(self._reports.readline))
        self.confined = line == b"confined\n"
        return bool(line)

    async def run(self, task: Task, seconds: float) -> Report:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._thread.submit(self._exchange, task)), seconds)
        except TimeoutError:
            raise Refusal(
                f"The code was stopped at its time limit of {seconds:.0f} s. Work on whole columns instead of looping."
            ) from None

    def _exchange(self, task: Task) -> Report:
        try:
            self._tasks.write(dumps(task).encode() + b"\n")
            self._tasks.flush()
            return decode(Report, json.loads(self._reports.readline(_REPORT_BYTES)))
        except OSError, ValueError:
            raise Refusal(
                f"The run ended without a result, most likely at its memory limit of {limits.CODE_BYTES >> 20:,} MB. "
                "Work on less data at a time."
            ) from None

    def end(self) -> None:
        self._kill()
        for pipe in (self._tasks, self._reports):
            self._thread.submit(pipe.close)
        self._thread.shutdown(wait=False)


def _start(role: str, stdin: Any, stdout: Any) -> subprocess.Popen[bytes]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED
    process = subprocess.Popen(
        [*_COMMAND, role],
        stdin=stdin,
        stdout=stdout,
        env=environment,
        cwd=sys.prefix,
        start_new_session=True,  # Ctrl+C in a terminal is for the engine.
        creationflags=NO_WINDOW,
    )
    threading.Thread(target=process.wait, name="calc-agent-reaper", daemon=True).start()
    return process


class Forks:
    """Workers forked from a parent that has pandas loaded. It is handed pipes only, and ends when its socket closes."""

    def __init__(self) -> None:
        self._control: socket.socket | None = None

    def warm(self) -> socket.socket:
        if not self._control:
            self._control, theirs = socket.socketpair()
            with theirs:
                self.parent = _start("parent", theirs, subprocess.DEVNULL)
        return self._control

    def take(self) -> Worker:
        tasks, reports, lifeline = os.pipe(), os.pipe(), os.pipe()
        theirs = [tasks[0], reports[1], lifeline[0]]
        with suppress(ConnectionError):  # The parent is gone, so this worker will not greet.
            socket.send_fds(self.warm(), [b"."], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        return Worker(os.fdopen(tasks[1], "wb"), os.fdopen(reports[0], "rb"), lambda: os.close(lifeline[1]))

    def close(self) -> None:
        if self._control:
            self._control.close()
        self._control = None


class Spares:
    """Where there is no safe fork, the next run's process is started ahead of it."""

    def __init__(self) -> None:
        self._spare: Worker | None = None

    def warm(self) -> Worker:
        if not self._spare:
            process = _start("worker", subprocess.PIPE, subprocess.PIPE)
            assert process.stdin and process.stdout
            self._spare = Worker(process.stdin, process.stdout, process.kill)
        return self._spare

    def take(self) -> Worker:
        worker, self._spare = self.warm(), None
        self.warm()
        return worker

    def close(self) -> None:
        if self._spare:
            self._spare.end()
        self._spare = None


supply = Forks() if sys.platform == "linux" else Spares()


@asynccontextmanager
async def fresh_worker() -> AsyncIterator[Worker]:
    """A worker that is ready. It is killed on leaving, whatever it is doing."""
    for _attempt in range(2):
        worker = supply.take()
        try:
            if await worker.greet():
                yield worker
                return
        finally:
            worker.end()
        supply.close()
    raise Refusal("The process for running code does not start. Use formulas and the other tools, and tell the user.")
