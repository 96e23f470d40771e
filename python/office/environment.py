"""The engine's Python environment, set up on first use from a hash-pinned lock.

Every attempt works in a new folder and marks it when it is finished. So a changed lock, an attempt that was cut short
and two offices at once need no locking, and never spoil an environment that is in use.
"""

from __future__ import annotations

import hashlib
import logging
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Callable

from ..model.errors import Refusal
from ..model.language import _
from .children import spawn
from .uv import LOCKS, fetch_uv

log = logging.getLogger(__name__)
Progress = Callable[[str, float], object]

_LOCK = LOCKS / "engine.txt"
PYTHON_VERSION = "3.14"
"""The newest for which all of the lock has wheels."""
# Windows on Arm lacks some, and emulates. Outside Linux uv brings its own Python, as the one on the path may be the
# office's launcher, or a stub that opens an installation dialog.
_PYTHON = {
    "win32": ["--managed-python", f"--python=cpython-{PYTHON_VERSION}-windows-x86_64-none"],
    "darwin": ["--managed-python", f"--python={PYTHON_VERSION}"],
}.get(sys.platform, [f"--python={PYTHON_VERSION}"])
_MARK = "finished"
_DAY = 24 * 3600
_UNUSED_DAYS = 30
_REASON_LINES = 8
# uv does not notice that the office is gone. This shell ends it when its input closes.
_TETHER = ["/bin/sh", "-c", 'exec 3<&0; { read -r line <&3; kill 0; } >/dev/null 2>&1 & exec "$@"', "sh"]


def data_folder() -> Path:
    """Shared by all of a user's LibreOffice profiles, and outside them, since a profile may roam or be backed up."""
    if sys.platform == "win32":
        base = Path(os.environ["LOCALAPPDATA"])
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support"
    else:
        base = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return base / "calc-agent"


def engine_python(progress: Progress) -> str:
    """The path of a Python that has the engine's packages. `progress` is called only if it has to be set up."""
    if os.environ.get("CALC_AGENT_PYTHON"):
        return os.environ["CALC_AGENT_PYTHON"]
    home = data_folder()
    prefix = f"engine-{hashlib.sha256(_LOCK.read_bytes()).hexdigest()[:8]}-"
    folder = next(filter(_is_ready, sorted(home.glob(f"{prefix}*"))), None) or _set_up(home, prefix, progress)
    os.utime(folder)
    _prune(home)
    return str(_python(folder))


def _python(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _version(folder: Path) -> bytes:
    return spawn([str(_python(folder)), "-I", "-c", "import sys; print(sys.version_info[:2])"], folder).communicate()[0]


def _is_ready(folder: Path) -> bool:
    """An upgrade of the system may have replaced or removed the Python under a finished environment."""
    try:
        version = (folder / _MARK).read_bytes()
        return bool(version) and version == _version(folder)
    except OSError:
        return False


def _set_up(home: Path, prefix: str, progress: Progress) -> Path:
    fetching = _("Downloading the installer…")
    progress(fetching, 0)
    uv = fetch_uv(home, lambda share: progress(fetching, 0.2 * share))
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=home))
    try:
        progress(_("Preparing Python…"), 0.2)
        _run(uv, ["venv", "--no-project", *_PYTHON, str(folder)], lambda line: None)
        progress(_("Installing packages…"), 0.3)
        sync = ["pip", "sync", "--require-hashes", "--only-binary=:all:", "--python", str(_python(folder)), str(_LOCK)]
        _run(uv, sync, _follow_downloads(progress))
        (folder / _MARK).write_bytes(_version(folder))
    finally:
        if not (folder / _MARK).exists():
            shutil.rmtree(folder, ignore_errors=True)
    return folder


def _follow_downloads(progress: Progress) -> Callable[[str], None]:
    """uv announces each large download, and later its end."""
    counts = {"Downloading": 0, "Downloaded": 0}

    def hear(line: str) -> None:
        verb = line.strip().partition(" ")[0]
        if verb in counts:
            counts[verb] += 1
            progress(_("Installing packages…"), 0.3 + 0.7 * counts["Downloaded"] / (counts["Downloading"] + 1))

    return hear


def _run(uv: Path, arguments: list[str], hear: Callable[[str], None]) -> None:
    tether = [] if sys.platform == "win32" else _TETHER
    lines = []
    with spawn([*tether, str(uv), "--system-certs", "--color=never", *arguments], uv.parent, "UV_.*") as process:
        assert process.stderr
        for raw in process.stderr:
            lines.append(raw.decode(errors="replace").rstrip())
            log.info("uv: %s", lines[-1])
            hear(lines[-1])
        status = process.wait()
    if status:
        said = "\n".join(lines[-_REASON_LINES:]) or f"uv: {status}"
        raise Refusal(_("The engine could not be set up: {reason}").format(reason=said))


def _prune(home: Path) -> None:
    """A folder's time is that of its last use. One that is unfinished after a day is nobody's work any more."""
    for folder in home.glob("engine-*"):
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > _DAY * (_UNUSED_DAYS if (folder / _MARK).exists() else 1):
                (folder / _MARK).unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
