"""The office's end of the command line: serve the bridge on standard input and output until the input ends."""

from __future__ import annotations

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

from ..model.wire import Peer
from .jobs import submit


def _remove_own_socket_file() -> None:
    """By it a second office on the same profile would find this one. There is none, and `_exit` would leave it."""
    for descriptor in Path("/dev/fd").iterdir():
        with suppress(OSError), socket.fromfd(int(descriptor.name), socket.AF_UNIX, socket.SOCK_STREAM) as duplicate:
            name = duplicate.getsockname()
            if "SingleOfficeIPC" in str(name):
                Path(name).unlink()


def serve() -> None:
    if sys.platform != "win32":
        _remove_own_socket_file()
    peer = Peer(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), submit)
    os.dup2(2, 1)  # Whatever else the office prints must not break into a message.
    # The profile is thrown away and nothing waits to be saved, so an orderly shutdown would only cost time.
    peer.closed.add_done_callback(lambda _: os._exit(0))
