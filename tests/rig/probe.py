"""A second extension, for tests only. Extensions share one interpreter, so it can read the panel's display list."""

import json
import queue
import sys
import traceback

import uno
import unohelper
from com.sun.star.awt import XCallback, XMouseMotionListener
from com.sun.star.beans import PropertyValue
from com.sun.star.task import XJob


def service(name):
    return uno.getComponentContext().ServiceManager.createInstance(name)


def load(url, options):
    arguments = tuple(PropertyValue(Name=name, Value=value) for name, value in options.items())
    return service("com.sun.star.frame.Desktop").loadComponentFromURL(url, "_blank", 0, arguments)


def documents():
    return [each for each in service("com.sun.star.frame.Desktop").Components if hasattr(each, "Sheets")]


def panels():
    return getattr(sys.modules.get("calc_agent.office.sidebar"), "windows", [])


def workbook(book):
    """The document, and the panel of its front window if that has one."""
    document = next(each for each in documents() if book == each.RuntimeUID)
    return document, next((each for each in panels() if each.desk.controller == document.CurrentController), None)


def select(document, sheet, top, left, bottom, right):
    document.CurrentController.select(document.Sheets[sheet or 0].getCellRangeByPosition(left, top, right, bottom))


def dispatch(document, command):
    service("com.sun.star.frame.DispatchHelper").executeDispatch(document.CurrentController.Frame, command, "", 0, ())


def tell(event):
    codec = sys.modules["calc_agent.model.codec"]
    sys.modules["calc_agent.office.engine"].link()._tell(codec.decode(codec.Message, json.loads(event)))


def picture(window):
    """What a panel shows, and where, in pixels from its corner."""
    scene, surface = window.screen.scene, window.screen.surface
    pixels = surface.painter.pixels
    shown = [item for item in scene.scrolled if scene.viewport.holds(item.rect.x, item.rect.y + item.rect.height / 2)]
    shown += scene.fixed
    return {
        "texts": [(item.text, pixels(item.rect)) for item in shown if hasattr(item, "text")],
        "targets": [(item.label, pixels(item.rect)) for item in shown if hasattr(item, "action")],
        "field": pixels(scene.field),
        "viewport": pixels(scene.viewport),
        "size": pixels(surface.area)[2:],
        "input": surface.input.Text,
        "typing": window.screen.view.typing,
        "focus": next((item.label for item in shown if getattr(item, "action", 0) == window.screen.view.focus), None),
        "busy": window.screen.chat.busy,
        "engine": window.screen.chat.engine.phase,
    }


notes = []  # For what one evaluation leaves to the next.
pointer = []


class PointerWatch(unohelper.Base, XMouseMotionListener):
    def mouseMoved(self, event):
        pointer.append((event.X, event.Y))

    def mouseDragged(self, event):
        pass

    disposing = mouseDragged


def watch_pointer(window):
    pointer.clear()
    if not hasattr(window, "watched"):
        window.watched = window.screen.surface.upper.addMouseMotionListener(PointerWatch())


class Probe(unohelper.Base, XJob, XCallback):
    def __init__(self, context):
        self._callbacks = context.ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
        self._results = queue.Queue()

    def execute(self, arguments):
        self._callbacks.addCallback(self, arguments[0].Value)
        return self._results.get(timeout=60)

    def notify(self, code):
        names = dict(globals())
        try:
            exec(code, names)
            self._results.put(json.dumps({"result": names.get("result")}))
        except Exception:  # noqa: BLE001 - The test is told.
            self._results.put(json.dumps({"error": traceback.format_exc()}))


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Probe, "org.calcagent.test.Probe", ("org.calcagent.test.Probe",))
