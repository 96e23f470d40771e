"""Where LibreOffice is on this computer. Standard library only."""

from __future__ import annotations

import os
import shutil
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
