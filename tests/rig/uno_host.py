"""Runs on the Python for which LibreOffice's `uno` is built, and does for `rig.uno` what that is asked to do."""

import io
import itertools
import operator
import os
import pickle
import sys
import threading
from multiprocessing.connection import Listener

import uno
import unohelper

_objects, _numbers = {}, itertools.count()


class _Approving(
    unohelper.Base,
    uno.getClass("com.sun.star.ucb.XCommandEnvironment"),
    uno.getClass("com.sun.star.task.XInteractionHandler"),
):
    """Answers the extension manager's "Do you want to install it?" with yes."""

    def getInteractionHandler(self):
        return self

    def getProgressHandler(self):
        return None

    def handle(self, request):
        approval = uno.getTypeByName("com.sun.star.task.XInteractionApprove")
        next(answer for answer in request.getContinuations() if answer.queryInterface(approval)).select()


_ACTIONS = {
    **{action.__name__: action for action in (getattr, setattr, list, len, bool, hash, repr, _Approving)},
    **{action.__name__: action for action in (operator.getitem, operator.eq, operator.contains)},
    "call": lambda function, arguments, options: function(*arguments, **options),
    "uno": lambda name: getattr(uno, name),
}


class _Packer(pickle.Pickler):
    def persistent_id(self, value):
        if value is None or type(value) in (bool, int, float, str, bytes, tuple, list):
            return None
        _objects[number := next(_numbers)] = value
        return number


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, number):
        return _objects[number]


def _answer(message):
    action, arguments, unused = _Unpacker(io.BytesIO(message)).load()
    for number in unused:
        del _objects[number]
    try:
        reply = "", _ACTIONS[action](*arguments)
    except Exception as error:  # noqa: BLE001 - The test gets it.
        reply = type(error).__name__, str(error)
    _Packer(packed := io.BytesIO()).dump(reply)
    return packed.getvalue()


def _serve(connection):
    with connection:
        while True:
            try:
                connection.send_bytes(_answer(connection.recv_bytes()))
            except (EOFError, OSError):
                return


def _accept(listener):
    while True:
        threading.Thread(target=_serve, args=[listener.accept()], daemon=True).start()


if __name__ == "__main__":
    threading.Thread(target=_accept, args=[Listener(sys.argv[1])], daemon=True).start()
    print("Ready", flush=True)
    sys.stdin.read()
    os._exit(0)  # A call into an office may never return.
