"""How the office starts a process of ours: with little of its environment, and without a console window."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

# The office's own variables, such as PYTHONPATH and PYTHONHOME, would break another Python.
_SYSTEM = (
    "PATH|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_.*|TZ|TMPDIR|TEMP|TMP|XDG_.*"
    "|SYSTEMROOT|SYSTEMDRIVE|WINDIR|PATHEXT|USERNAME|USERPROFILE|APPDATA|LOCALAPPDATA|PROGRAMDATA|PROCESSOR_.*"
    "|(HTTP|HTTPS|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)"
)


def spawn(command: list[str], folder: Path, variables: str = "") -> subprocess.Popen[bytes]:
    """All three streams are pipes. `variables` is a pattern for the names of further variables to pass on."""
    allowed = re.compile(f"{_SYSTEM}|{variables}", re.IGNORECASE)
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        command,
        cwd=folder,
        env={name: value for name, value in os.environ.items() if allowed.fullmatch(name)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=flags,
        start_new_session=True,
    )
