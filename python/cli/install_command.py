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
    with tempfile.TemporaryDirectory(prefix="calc-agent-", ignore_cleanup_errors=True) as scratch:
        command.append(str(pack(Path(scratch, "calc-agent.oxt"))))
        said = Path(scratch, "output")
        status = _run(command, said) and _run(command, said)  # On 7.4 it now and then fails to open its own registry.
        if status:
            reason = said.read_text(errors="replace").strip() or f"unopkg ended with status {status}."
            raise Refusal(f"The extension was not installed. If LibreOffice is open, close it and try again.\n{reason}")
    return (
        f"Calc Agent is installed{' for all users of this computer' if shared else ''}. "
        "Start LibreOffice Calc, or restart it if it is open, and choose Tools > Calc Agent."
    )


def _run(command: list[str], said: Path) -> int:
    with said.open("wb") as output:  # Not a pipe: unopkg may start an office, which would hold it open.
        try:
            return subprocess.call(
                command,
                env=office_environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=_PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Refusal("LibreOffice's installer does not answer. Close LibreOffice and try again.") from None
