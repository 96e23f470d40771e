"""A private office without a window, which serves the same bridge as the panel's."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from ..model.errors import Disconnected, Refusal
from ..model.requests import Halt
from ..model.wire import Peer
from .installation import office_environment, program
from .packaging import unpack
from .profile import create_profile

_SETTINGS = {
    "/org.openoffice.Office.Common/Save/Document/CreateBackup": "false",
    "/org.openoffice.Office.Recovery/AutoSave/Enabled": "false",
}
_PARTS = (("libsclo.so", "Calc", "libreoffice-calc"), ("pythonloader.py", "Python", "python3-uno"))
_LEAVING_SECONDS = 3
_REASON_LINES = 5


@contextmanager
def headless_office(
    settings: Mapping[str, str] = {}, arguments: Sequence[str] = (), patience: float = 120
) -> Iterator[Peer]:
    """An office that has answered within `patience` seconds. It ends when its input does, so with this process."""
    with tempfile.TemporaryDirectory(prefix="calc-agent-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        office = _start(folder, settings, arguments)
        assert office.stdin and office.stdout
        peer = Peer(office.stdout, office.stdin, lambda request: Future())
        try:
            _await_answer(peer, patience, folder / "errors")
            yield peer
            peer.close()
            wait([peer.closed], _LEAVING_SECONDS)
        finally:
            _kill(office)
            peer.close()


def _start(folder: Path, settings: Mapping[str, str], arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    _check_parts(Path(program("soffice")).resolve().parent)
    unpack(folder / "extensions" / "calc-agent")
    command = [
        program("soffice"),
        create_profile(folder / "profile", {**_SETTINGS, **settings}),
        f"-env:BUNDLED_EXTENSIONS={(folder / 'extensions').as_uri()}",
        *("--headless", "--norestore", "--nodefault", *arguments),
        "service:org.calcagent.Headless?serve",
    ]
    environment = {**office_environment(), "TMPDIR": str(folder), "TMP": str(folder)}
    environment.pop("OPENAI_API_KEY", None)
    with (folder / "errors").open("wb") as errors:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("CALC_AGENT_DEBUG") else errors,
            env=environment,
            start_new_session=True,  # Ctrl+C is for this process, which then ends the office and removes its files.
        )


def _check_parts(programs: Path) -> None:
    """Linux distributions package these separately. Without Python the office would start, and never answer."""
    if sys.platform == "linux" and (programs / "soffice.bin").exists():
        for file, part, package in _PARTS:
            if not (programs / file).exists():
                raise Refusal(f"LibreOffice is installed without {part}. On Debian or Ubuntu, install {package}.")


def _await_answer(peer: Peer, patience: float, errors: Path) -> None:
    try:
        peer.request(Halt("")).result(patience)  # With no workbook to halt, this only shows that the bridge is there.
    except (TimeoutError, Disconnected) as error:
        what = f"did not answer within {patience:g} seconds" if isinstance(error, TimeoutError) else "ended at once"
        said = errors.read_text(errors="replace").splitlines()[-_REASON_LINES:]
        advice = "Calc Agent needs LibreOffice 7.4 or newer."
        raise Refusal("\n".join([f"LibreOffice ({program('soffice')}) {what}. {advice}", *said])) from None


def _kill(office: subprocess.Popen[bytes]) -> None:
    """`soffice` is a launcher, so its children have to go too."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(office.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS denies a group that holds only the dead.
            os.killpg(office.pid, signal.SIGKILL)
    office.wait()
