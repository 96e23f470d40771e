"""The sandbox's processes: the warm parent, and the worker that serves one run."""

import faulthandler
import gc
import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from ..model import limits
from ..model.codec import decode, dumps
from ..model.packing import pack_band
from .confinement import confine
from .messages import Input, Task
from .running import run

_GRACE_SECONDS = 5
_REHEARSAL = Task(
    "df = tables[0]\nprint(df)\npd.to_datetime(df.a, format='mixed')\nresult = df.groupby('a').sum()",
    [Input(["a", "b"], [pack_band([["2026-08-27"], [1.5]])], 1, 1, header=False)],
    "A1",
)


def parent() -> None:
    """Fork a worker for each set of pipes that arrives, and kill it when its lifeline closes. No data passes here."""
    assert sys.platform == "linux"
    run(_REHEARSAL)  # What pandas imports on first use is then loaded once, not in every run.
    gc.freeze()
    control = socket.socket(fileno=0)
    workers: dict[int, int] = {}
    while True:
        for ready in select.select([0, *workers], [], [])[0]:
            if ready in workers:
                os.kill(workers[ready], signal.SIGKILL)
                os.waitpid(workers.pop(ready), 0)
                os.close(ready)
                continue
            pipes = socket.recv_fds(control, 1, 3)[1]
            if not pipes:
                os._exit(0)  # The engine is gone. The kernel kills the workers.
            tasks, reports, lifeline = pipes
            workers[lifeline] = os.fork()
            if not workers[lifeline]:
                for descriptor in workers:
                    os.close(descriptor)
                _serve(tasks, reports)
            os.close(tasks)
            os.close(reports)


def worker() -> None:
    _serve(os.dup(0), os.dup(1))


def _serve(tasks: int, reports: int) -> NoReturn:
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        with suppress(OSError), os.fdopen(tasks, "rb") as incoming, os.fdopen(reports, "wb") as outgoing:
            outgoing.write(b"confined\n" if confine() else b"unconfined\n")
            outgoing.flush()
            task = decode(Task, json.loads(incoming.readline()))
            # Should the engine die meanwhile, an endless loop still ends. This timer needs no Python to fire.
            faulthandler.dump_traceback_later(limits.CODE_SECONDS + _GRACE_SECONDS, exit=True, file=nowhere)
            outgoing.write(dumps(run(task)).encode() + b"\n")
    finally:
        os._exit(0)
