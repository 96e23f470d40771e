"""`calc-agent install`: build the extension and add it to LibreOffice."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ..model.errors import Refusal
from .installation import office_environment, program
from .packaging import pack

_PATIENCE_SECONDS = 180


def install() -> str:
    """Replaces any version that is there. Returns what to tell the user."""
    shared = sys.platform != "win32" and os.geteuid() == 0  # unopkg installs nothing for root alone.
    command = [program("unopkg"), "add", "--force", *(["--shared"] if shared else [])]
    with tempfile.TemporaryDirectory(prefix="calc-agent-") as scratch:
        command.append(str(pack(Path(scratch, "calc-agent.oxt"))))
        try:
            result = subprocess.run(
                command,
                env=office_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Refusal("LibreOffice's installer does not answer. Close LibreOffice and try again.") from None
    if result.returncode:
        raise Refusal(f"LibreOffice did not accept the extension:\n{result.stdout.decode(errors='replace').strip()}")
    return (
        f"Calc Agent is installed{' for all users of this computer' if shared else ''}. "
        "Start LibreOffice Calc, or restart it if it is open, and choose Tools > Calc Agent."
    )
