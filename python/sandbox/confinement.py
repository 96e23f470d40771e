"""Take files, the network and other programs away from this process, for good."""

import os
import platform
import socket
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from . import linux, macos, windows

_SYSTEMS = {"Linux": linux, "Darwin": macos, "Windows": windows}
_ZONES = Path("/usr/share/zoneinfo")  # For dateutil.
_FOLDERS = {Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib", "purelib")}
_LIBRARIES = [folder.resolve() for folder in {*_FOLDERS, Path(pd.__file__).parents[1], _ZONES} if folder.is_dir()]
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_READS = {"open", "os.listdir", "os.scandir"}
_DENIED = (
    *("os.", "socket.", "subprocess.", "ctypes.", "shutil.", "signal.", "resource.", "fcntl.", "pty.", "syslog."),
    *("sqlite3.", "urllib.", "webbrowser.", "winreg.", "msvcrt.", "_winapi.", "pickle.", "gc.", "tempfile."),
)


def confine() -> bool:
    """Whether the operating system holds the process, as proven by trying. The audit hook is added in any case."""
    sys.dont_write_bytecode = True
    system, held = _SYSTEMS.get(platform.system()), False
    with suppress(OSError):
        held = bool(system and system.confine(_LIBRARIES)) and _fails(_list_folder) and _fails(_open_port)
    sys.addaudithook(_audit)
    return held


def _list_folder() -> None:
    next(Path("/").iterdir())


def _open_port() -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))


def _fails(attempt: Callable[[], None]) -> bool:
    try:
        attempt()
    except PermissionError:
        return True
    return False


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _READS:
        writes = event == "open" and arguments[2] & _WRITING
        if not writes and isinstance(arguments[0], str | bytes | os.PathLike):
            path = Path(os.fsdecode(arguments[0])).resolve()
            if any(map(path.is_relative_to, _LIBRARIES)):
                return
    elif not event.startswith(_DENIED):
        return
    raise PermissionError("Code has no access to files, the network or other programs. Its data comes from `inputs`.")
