"""The office's end of the command line: serve the bridge on standard input and output until the input ends."""

from __future__ import annotations

import os

from ..model.wire import Peer
from .jobs import submit


def serve() -> None:
    peer = Peer(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), submit)
    os.dup2(2, 1)  # Whatever else the office prints must not break into a message.
    # The profile is thrown away and nothing waits to be saved, so an orderly shutdown would only cost time.
    peer.closed.add_done_callback(lambda _: os._exit(0))
