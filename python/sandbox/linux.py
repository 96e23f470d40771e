"""Linux: limits on resources, Landlock for files, and a seccomp filter for everything else."""

import ctypes
import errno
import os
import platform
import signal
import struct
import sys
from pathlib import Path

from ..model import limits

_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 4, 22, 38  # prctl
_FILTER_MODE = 2
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # Landlock's calls, the same on every processor.
_PATH_BENEATH = 1
_READ_RIGHTS, _ALL_RIGHTS = 0b1100, (1 << 13) - 1  # Of Landlock's first version. The filter covers later rights.

_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06  # BPF
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # Offsets in seccomp_data.
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_CLONE_THREAD = 0x10000

_PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""The position in the pairs below, and the audit architecture."""
_OPENAT, _FCNTL, _CLONE, _CLONE3 = (257, 56), (72, 25), (56, 220), (435, 435)
_HARMLESS = {
    "read": (0, 63),
    "pread64": (17, 67),
    "write": (1, 64),
    "writev": (20, 66),
    "lseek": (8, 62),
    "close": (3, 57),
    "fstat": (5, 80),
    "newfstatat": (262, 79),
    "stat": (4, 79),
    "lstat": (6, 79),
    "statx": (332, 291),
    "getdents64": (217, 61),
    "getcwd": (79, 17),
    "readlink": (89, 78),
    "getrandom": (318, 278),
    "mmap": (9, 222),
    "mprotect": (10, 226),
    "munmap": (11, 215),
    "mremap": (25, 216),
    "madvise": (28, 233),
    "brk": (12, 214),
    "futex": (202, 98),
    "set_robust_list": (273, 99),
    "rseq": (334, 293),
    "rt_sigaction": (13, 134),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "sched_yield": (24, 124),
    "sched_getaffinity": (204, 123),
    "getpid": (39, 172),
    "gettid": (186, 178),
    "clock_gettime": (228, 113),
    "gettimeofday": (96, 169),
    "clock_nanosleep": (230, 115),
    "restart_syscall": (219, 128),
    "exit": (60, 93),
    "exit_group": (231, 94),
}

Instruction = tuple[int, int, int, int]


def confine(readable: list[Path]) -> bool:
    """Raises OSError where the kernel lacks a layer."""
    assert sys.platform == "linux"
    import resource

    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + limits.CODE_BYTES
    for kind, most in ((resource.RLIMIT_AS, size), (resource.RLIMIT_FSIZE, 0), (resource.RLIMIT_CORE, 0)):
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)
    for option, value in ((_SET_PDEATHSIG, signal.SIGKILL), (_SET_DUMPABLE, 0), (_SET_NO_NEW_PRIVS, 1)):
        _call("prctl", option, value, 0, 0, 0)
    if platform.machine() not in _PROCESSORS:
        return False
    try:
        _restrict_files(readable)
    finally:
        _restrict_calls(*_PROCESSORS[platform.machine()])
    return True


def _call(function: str, *arguments: int | bytes) -> int:
    words = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), function)
    return result


def _restrict_files(readable: list[Path]) -> None:
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("=Q", _ALL_RIGHTS), 8, 0)
    for folder in readable:
        descriptor = os.open(folder, os.O_RDONLY)
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", _READ_RIGHTS, descriptor), 0)
        os.close(descriptor)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _restrict_calls(processor: int, architecture: int) -> None:
    denied = _FAIL | errno.EPERM
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), (_RETURN, 0, 0, _KILL)]
    program.append((_LOAD, 0, 0, _NUMBER))
    for numbers in _HARMLESS.values():
        program += [(_IF_EQUAL, 0, 1, numbers[processor]), (_RETURN, 0, 0, _ALLOW)]
    program += _by_bits(_OPENAT[processor], 2, os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC, denied, _ALLOW)
    program += _by_bits(_FCNTL[processor], 1, 0xFFFFFFFC, denied, _ALLOW)  # Higher commands can send signals.
    program += _by_bits(_CLONE[processor], 0, _CLONE_THREAD, _ALLOW, denied)
    # A filter cannot see the flags of clone3. Told that it does not exist, the C library uses clone.
    program += [(_IF_EQUAL, 0, 1, _CLONE3[processor]), (_RETURN, 0, 0, _FAIL | errno.ENOSYS), (_RETURN, 0, 0, denied)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *instruction) for instruction in program))
    _call("prctl", _SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def _by_bits(number: int, argument: int, bits: int, if_any: int, if_none: int) -> list[Instruction]:
    return [
        (_IF_EQUAL, 0, 4, number),
        (_LOAD, 0, 0, _ARGUMENTS + 8 * argument),
        (_IF_ANY_BIT, 0, 1, bits),
        (_RETURN, 0, 0, if_any),
        (_RETURN, 0, 0, if_none),
    ]
