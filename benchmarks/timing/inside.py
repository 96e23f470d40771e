"""What is measured within the office, on its main thread."""

import threading
import time
from functools import lru_cache

import uno
import unohelper
from com.sun.star.awt import XCallback

from .jobs import JOBS

_BEAT_SECONDS = 0.005


@lru_cache(maxsize=2)
def _raw(name, cells):
    return JOBS[name].plan(cells)[1]


def raw_milliseconds(document, name, cells):
    job, raw, sheet = JOBS[name], _raw(name, cells), document.Sheets[0]
    if job.first:
        raw_milliseconds(document, job.first, cells)
    is_step = job.edits and not job.first
    started = time.perf_counter()
    if is_step:
        document.lockControllers()
        document.UndoManager.enterUndoContext(name)
    raw(document, sheet)
    if is_step:
        document.UndoManager.leaveUndoContext()
        document.unlockControllers()
    return (time.perf_counter() - started) * 1000


def saving_milliseconds(document):
    started = time.perf_counter()
    document.storeToURL(document.URL + ".saved.ods", ())
    return (time.perf_counter() - started) * 1000


def take_back(document):
    while document.UndoManager.isUndoPossible():
        document.UndoManager.undo()
    document.UndoManager.clear()
    document.setModified(False)


class Pulse(unohelper.Base, XCallback):
    """Keeps asking the main thread for a moment. The longest wait is the longest that the window stood still."""

    def start(self):
        self._longest, self._running, self._heard = 0, True, threading.Event()
        threading.Thread(target=self._beat, daemon=True).start()

    def stop(self):
        self._running = False
        return self._longest * 1000

    def _beat(self):
        queue = uno.getComponentContext().ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
        while self._running:
            self._heard.clear()
            self._asked = time.perf_counter()
            queue.addCallback(self, None)
            self._heard.wait()
            time.sleep(_BEAT_SECONDS)

    def notify(self, data):
        self._longest = max(self._longest, time.perf_counter() - self._asked)
        self._heard.set()


pulse = Pulse()
