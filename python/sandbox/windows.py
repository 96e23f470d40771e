"""Windows: a job object limits memory and forbids child processes. Files and the network are not confined."""

import ctypes
import struct
from pathlib import Path

from ..model import limits

_EXTENDED_LIMITS = 9  # JOBOBJECTINFOCLASS
_LIMIT_PROCESSES, _LIMIT_MEMORY = 0x8, 0x100
_OWN_PROCESS = ctypes.c_void_p(-1)
_LOADED_BYTES = 128 << 20  # The limit also counts Python and pandas themselves.
_LAYOUT = "16xI NN I N II 48x N 3N"  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION


def confine(readable: list[Path]) -> bool:
    kernel = ctypes.CDLL("kernel32")
    kernel.CreateJobObjectW.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    memory = limits.CODE_BYTES + _LOADED_BYTES
    settings = struct.pack(_LAYOUT, _LIMIT_PROCESSES | _LIMIT_MEMORY, 0, 0, 1, 0, 0, 0, memory, 0, 0, 0)
    kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, settings, len(settings))
    kernel.AssignProcessToJobObject(job, _OWN_PROCESS)
    return False
