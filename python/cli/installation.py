"""Where LibreOffice is on this computer. Standard library only."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from ..model.errors import Refusal


def program(name: str) -> str:
    """The path of `soffice` or `unopkg`. `CALC_AGENT_OFFICE` may name LibreOffice's program folder."""
    usual = [
        os.environ.get("PATH", ""),
        "/Applications/LibreOffice.app/Contents/MacOS",
        str(Path(os.environ.get("PROGRAMFILES", ""), "LibreOffice", "program")),
        *map(str, sorted(Path("/opt").glob("libreoffice*/program"), reverse=True)),
    ]
    found = shutil.which(name, path=os.environ.get("CALC_AGENT_OFFICE") or os.pathsep.join(usual))
    if not found:
        raise Refusal("LibreOffice was not found. Install it, or set CALC_AGENT_OFFICE to its program folder.")
    return found


def office_environment() -> dict[str, str]:
    """This process's environment, without what would mislead the Python inside the office."""
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    if sys.platform == "linux":
        # A distribution's office takes the first `python3` on the path for its own, and loads that one's library.
        environment["PATH"] = os.pathsep.join(["/usr/bin", os.environ.get("PATH", os.defpath)])
    return environment
