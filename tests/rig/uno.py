"""LibreOffice's `uno` module, which loads only in the system's Python. There `uno_host.py` does what is asked here.

Numbers, texts and sequences travel as values. Any other object stays there, and a `Remote` stands for it.
"""

import builtins
import io
import pickle
import subprocess
import tempfile
import threading
from functools import cache, partial
from multiprocessing.connection import Client
from pathlib import Path

_SYSTEM_PYTHON = "/usr/bin/python3"
_unused = []
_starting, _own = threading.Lock(), threading.local()


class Error(Exception):
    """Any exception of UNO's. Its text starts with the name."""


@cache
def _host():
    """It ends with this process, whose end closes its input."""
    folder = tempfile.TemporaryDirectory()
    command = [_SYSTEM_PYTHON, "-I", Path(__file__).with_name("uno_host.py"), f"{folder.name}/socket"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    assert process.stdout.readline(), "The system's Python has no `uno`. Run: python3 build.py setup"
    return command[-1], folder, process


class _Packer(pickle.Pickler):
    def persistent_id(self, value):
        return value._number if type(value) is Remote else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, number):
        return Remote(number)


def _ask(action, *arguments):
    """Each thread has a connection. One whose call is interrupted, as by a test's timeout, is not used again."""
    with _starting:
        connection = vars(_own).pop("connection", None) or Client(_host()[0])
        unused = [_unused.pop() for _ in range(len(_unused))]
    _Packer(packed := io.BytesIO()).dump((action, arguments, unused))
    connection.send_bytes(packed.getvalue())
    error, result = _Unpacker(io.BytesIO(connection.recv_bytes())).load()
    _own.connection = connection
    if error:
        raise getattr(builtins, error, Error)(f"{error}: {result}")
    return result


def _forwarded(action):
    return lambda *arguments: _ask(action, *arguments)


class Remote:
    def __init__(self, number):
        vars(self)["_number"] = number

    def __del__(self, release=_unused.append):
        release(self._number)

    def __call__(self, *arguments, **options):
        return _ask("call", self, arguments, options)

    def __iter__(self):
        return iter(_ask("list", self))

    __getattr__, __setattr__, __getitem__ = map(_forwarded, ("getattr", "setattr", "getitem"))
    __len__, __bool__, __contains__ = map(_forwarded, ("len", "bool", "contains"))
    __eq__, __hash__, __repr__ = map(_forwarded, ("eq", "hash", "repr"))


approving = partial(_ask, "_Approving")


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return _ask("uno", name)
