"""A private office without a window, which serves the same bridge as the panel's."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

from ..model.wire import Peer
from .installation import program
from .packaging import unpack
from .profile import create_profile

_SETTINGS = {
    # No lock file is left beside the workbook, and the user's own office may have it open.
    "/org.openoffice.Office.Common/Misc/UseLocking": "false",
    "/org.openoffice.Office.Common/Save/Document/CreateBackup": "false",
    "/org.openoffice.Office.Recovery/AutoSave/Enabled": "false",
}
_PRIVATE = ("OPENAI_API_KEY", "PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV")


@contextmanager
def headless_office(settings: Mapping[str, str] = {}, arguments: Sequence[str] = ()) -> Iterator[Peer]:
    """The office ends when its input does, so it never outlives this process."""
    with tempfile.TemporaryDirectory(prefix="calc-agent-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        unpack(folder / "extensions" / "calc-agent")
        command = [
            program("soffice"),
            create_profile(folder / "profile", {**_SETTINGS, **settings}),
            f"-env:BUNDLED_EXTENSIONS={(folder / 'extensions').as_uri()}",
            *("--headless", "--norestore", "--nodefault", *arguments),
            "service:org.calcagent.Headless?serve",
        ]
        environment = {name: value for name, value in os.environ.items() if name not in _PRIVATE}
        # The office takes the first `python3` on the path for its own, and then looks for its library there.
        environment.update(PATH=os.pathsep.join([os.defpath, os.environ["PATH"]]), TMPDIR=scratch, TMP=scratch)
        errors = None if os.environ.get("CALC_AGENT_DEBUG") else subprocess.DEVNULL
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=environment
        ) as office:
            assert office.stdin and office.stdout
            peer = Peer(office.stdout, office.stdin, lambda request: Future())
            try:
                yield peer
            finally:
                peer.close()
                peer.closed.result()
