"""macOS: a Seatbelt profile that denies by default, and a watch on memory, which the system does not limit."""

import ctypes
import json
import os
import sys
import threading
import time
from pathlib import Path

from ..model import limits

_WATCH_SECONDS = 0.02
_SYSTEM_LIBRARIES = [Path("/usr/lib"), Path("/System/Library")]


def confine(readable: list[Path]) -> bool:
    threading.Thread(target=_watch_memory, args=[_peak_bytes() + limits.CODE_BYTES], daemon=True).start()
    folders = (json.dumps(str(folder), ensure_ascii=False) for folder in readable + _SYSTEM_LIBRARIES)
    paths = "".join(f"(subpath {folder})" for folder in folders)
    profile = f"(version 1)(deny default)(allow file-read-metadata)(allow file-read* file-map-executable {paths})"
    error = ctypes.c_char_p()
    system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    return bool(system.sandbox_init(profile.encode(), ctypes.c_uint64(0), ctypes.byref(error)) == 0)


def _peak_bytes() -> int:
    assert sys.platform != "win32"
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _watch_memory(most: int) -> None:
    while _peak_bytes() <= most:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
