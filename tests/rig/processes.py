"""Which processes are alive, from /proc."""

from contextlib import suppress
from pathlib import Path


def processes_with(text):
    """The command line, by id, of each living process that has `text` in it or in its environment."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (folder / "cmdline").read_bytes()
            if str(text).encode() in command + (folder / "environ").read_bytes():
                found[int(folder.name)] = command.decode(errors="replace").replace("\0", " ")
    return found
