"""The installed extension in a real window, worked by real keys and clicks on a screen of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
import zipfile
from contextlib import contextmanager, suppress
from dataclasses import astuple
from pathlib import Path

from calc_agent.cli.installation import office_environment, program
from calc_agent.cli.packaging import pack
from calc_agent.cli.profile import create_profile
from calc_agent.model.addresses import find_area
from calc_agent.model.codec import dumps
from calc_agent.model.commands import Conversation, Shown, TurnChanged
from rig import uno
from rig.book import Book
from rig.office import Office, connect, new_pipe

_PROBE_MANIFEST = """<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest"><manifest:file-entry
 manifest:full-path="probe.py" manifest:media-type="application/vnd.sun.star.uno-component;type=Python"/>
</manifest:manifest>"""
_PATIENCE_SECONDS = float(os.environ.get("CALC_AGENT_TEST_PATIENCE", 60))
_CHAINED_CALLBACKS = 4
_NOT_INHERITED = ("CALC_AGENT_MODEL", "OPENAI_", "DBUS_", "WAYLAND_", "GTK_", "GDK_")


def until(condition, what=""):
    """The first true value of `condition`. `what` may be a function that describes the state on failure."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited in vain: {what() if callable(what) else what}")
        time.sleep(0.05)
    return value


@contextmanager
def running(command, **options):
    """With a process group of its own, so that nothing that it started is left behind."""
    output = None if os.environ.get("CALC_AGENT_DEBUG") else subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM if "Xvfb" in command else signal.SIGKILL)
        process.wait()


@contextmanager
def screen(size="1280x860"):
    """Gives the name of a new display, with a window manager."""
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{size}x24", "-dpi", "96", "-nolisten", "tcp"]
    # If the tests are killed, the screen goes with them, and its windows with it.
    with (
        running(["setpriv", "--pdeathsig", "TERM", *command, "-noreset"], pass_fds=[writing]),
        os.fdopen(reading) as number,
    ):
        os.close(writing)
        display = f":{number.readline().strip()}"
        with running(["openbox"], env={**os.environ, "DISPLAY": display}):
            yield display


def install(folder):
    """A profile with the built .oxt, added as a double click adds it. (`unopkg` would refuse this to root.)"""
    with zipfile.ZipFile(folder / "probe.oxt", "w") as probe:
        probe.write(Path(__file__).with_name("probe.py"), "probe.py")
        probe.writestr("META-INF/manifest.xml", _PROBE_MANIFEST)
    pipe, accept = new_pipe()
    command = [program("soffice"), create_profile(folder / "profile"), "--headless", "--norestore", accept]
    with running(command, env=office_environment()) as process:
        context = connect(pipe)
        manager = context.getValueByName("/singletons/com.sun.star.deployment.ExtensionManager")
        for oxt in (pack(folder / "calc-agent.oxt"), folder / "probe.oxt"):
            manager.addExtension(oxt.as_uri(), (), "user", None, uno.approving())
        with suppress(uno.Error):
            context.getValueByName("/singletons/com.sun.star.frame.theDesktop").terminate()
        process.wait(60)
    return folder / "profile"


@contextmanager
def open_window(display, installed, folder, *arguments, environment=None, settings=None):
    """An office on a copy of the `installed` profile. If `folder` has been used before, on that profile again."""
    if not (folder / "profile").exists():
        shutil.copytree(installed, folder / "profile")
    variables = {name: value for name, value in office_environment().items() if not name.startswith(_NOT_INHERITED)}
    variables.update(DISPLAY=display, SAL_USE_VCLPLUGIN="gtk3", NO_AT_BRIDGE="1", LANG="C.UTF-8")
    variables.update(CALC_AGENT_PYTHON=sys.executable, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
    variables.update(environment or {})
    pipe, accept = new_pipe()
    profile = create_profile(folder / "profile", settings or {})
    command = [program("soffice"), profile, "--norestore", "--nologo", accept, *map(str, arguments or ["--calc"])]
    with running(command, env={name: value for name, value in variables.items() if value is not None}) as process:
        yield Window(display, Office(None, connect(pipe), "en-US"), process, folder / "profile", variables)


class _Workbook(Book):
    def __init__(self, window, document):
        self.window, self.office, self.document = window, window.office, document

    def select(self, address):
        self.cells(address)  # Adds the sheet if it is missing.
        self.window.evaluate(f"select(document, *{astuple(find_area(address))})")


class Window:
    """The office's front window. `book` is its workbook, for setting up and looking through plain UNO."""

    def __init__(self, display, office, process, profile, variables):
        self.display, self.office, self.process, self.profile = display, office, process, profile
        self._zoom, self._corners = int(variables.get("GDK_SCALE", 1)), {}
        self.desktop = office.service("com.sun.star.frame.Desktop")
        self._probe = office.service("org.calcagent.test.Probe")
        self.use(until(lambda: hasattr(self.desktop.CurrentComponent, "Sheets") and self.desktop.CurrentComponent))

    # With GTK, opening or closing a window from a remote connection's thread can deadlock the office.

    def use(self, document):
        """Bring a workbook's window to the front, filling the screen."""
        self.book, self.frame = _Workbook(self, document), document.CurrentController.Frame
        until(self.frame.ContainerWindow.isVisible, "the window")
        self._id = self.evaluate(
            "window = document.CurrentController.Frame.ContainerWindow\n"
            "window.IsMaximized = True\n"
            "result = window.getWindowHandle((), 6).WindowHandle"
        )
        self.act("windowactivate", "--sync", self._id)

    def open(self, url="private:factory/scalc", **options):
        self.use(self._document(self._run(f"result = load({url!r}, {options!r}).RuntimeUID")))

    def open_second_window(self):
        document, first = self.book.document, self.book.document.CurrentController
        self.evaluate("dispatch(document, '.uno:NewWindow')")
        until(lambda: first != document.CurrentController, "the new window to come to the front")
        self.use(document)

    def use_successor(self, former):
        """The workbook that takes the place of the only one. A version is loaded over a blank one, and is modified."""
        shown = "each.isModified() and each.CurrentController.Frame.ContainerWindow.isVisible()"
        search = f"result = [each.RuntimeUID for each in documents() if {shown}]"
        self.use(self._document(until(lambda: set(self._run(search)) - {former}, lambda: self.log).pop()))

    def _document(self, book):
        return next(document for document in self.desktop.Components if book == document.RuntimeUID)

    def close(self):
        self.evaluate("document.close(True)")

    def quit(self):
        for document in list(self.desktop.Components):
            document.setModified(False)
        self.xdotool("key", "ctrl+q")
        self.process.wait(60)

    # Looking

    def evaluate(self, code):
        """Run Python on the office's main thread, with this window's `document` and `panel`. Returns its `result`."""
        return self._run(f"document, panel = workbook({self.book.document.RuntimeUID!r})\n{code}")

    def _run(self, code):
        reply = json.loads(self._probe.execute((uno.createUnoStruct("com.sun.star.beans.NamedValue", "code", code),)))
        assert "error" not in reply, reply["error"]
        return reply["result"]

    @property
    def panel(self):
        """The display list, as `probe.picture` gives it. Empty while the panel is closed."""
        return self.evaluate("result = picture(panel) if panel and panel.desk.is_panel_open() else {}")

    @property
    def text(self):
        """All the text in sight, with single spaces."""
        panel, joined, end = self.panel, "", None
        for text, (x, y, width, _) in panel.get("texts", []):
            joined += text if end and end[1] == y and abs(end[0] - x) <= 1 else f" {text}"
            end = (x + width, y)
        return " ".join(joined.split())

    def sees(self, *texts):
        until(lambda: all(text in self.text for text in texts), lambda: f"{texts} in {self.text!r}\n{self.log}")

    def finishes(self, *texts):
        self.sees(*texts)
        until(lambda: not self.panel["busy"], lambda: self.text)

    @property
    def log(self):
        return "".join(file.read_text() for file in sorted(self.profile.glob("user/calc-agent/*.log")))

    def screenshot(self, path, panel_only=False):
        crop = []
        if panel_only:
            crop = ["-crop", "{}x{}+{}+{}".format(*(n * self._zoom for n in self.panel["size"]), *self.place(0, 0))]
        command = ["import", "-display", self.display, "-window", "root", *crop]
        subprocess.run([*command, "+repage", path], check=True)

    # Acting

    def act(self, *arguments):
        self.xdotool(*arguments)
        self.settle()

    def settle(self):
        """Returns when the office has handled all input so far, and the work that it put off meanwhile.

        The office takes input before callbacks, and callbacks in turn. So each empty one flushes one link of a chain.
        """
        for _ in range(_CHAINED_CALLBACKS):
            self._run("")

    def xdotool(self, *arguments):
        command, variables = ["xdotool", *map(str, arguments)], {**os.environ, "DISPLAY": self.display}
        return subprocess.run(command, env=variables, check=True, capture_output=True, text=True, timeout=60).stdout

    def focus_sheet(self):
        self.evaluate("document.CurrentController.Frame.ComponentWindow.setFocus()")
        until(lambda: not self.panel.get("typing"), "the sheet's focus")
        self.settle()

    def press(self, *keys):
        self.act("key", "--delay", 40, *keys)

    def type(self, text):
        self.act("type", "--delay", 6, "--", text)

    def paste(self, text, *before):
        command = ["xclip", "-display", self.display, "-selection", "clipboard"]  # It ends with the screen.
        subprocess.run(command, input=text.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        self.press(*before, "ctrl+v")

    def trigger(self, question):
        self._run(f"service('org.calcagent.Agent').trigger({question!r})")

    def show(self, turns):
        """Hand the panel a conversation, as the engine would."""
        shown = dumps(Shown(self.book.document.RuntimeUID, Conversation(uuid.uuid4().hex), turns))
        self.evaluate(f"tell({shown!r})\npanel.screen.draw()")

    def grow(self, index, turn):
        changed = dumps(TurnChanged(self.book.document.RuntimeUID, index, turn))
        self.evaluate(f"tell({changed!r})\npanel.screen.draw()")

    def choose(self, place):
        """Take the entry at `place` among the enabled ones of the menu that is opening. 0 is the first, -1 the last."""
        self.await_menu()
        self.press(*(["Home", *["Down"] * place] if place >= 0 else ["End", *["Up"] * (-place - 1)]), "Return")

    def await_menu(self):
        until(lambda: self._windows("--maxdepth", 1, "--class", "office"), "a menu")
        self.settle()

    def await_dialog(self, title):
        dialog = until(lambda: self._windows("--name", title), f"the dialog {title}")[0]
        self.act("windowactivate", "--sync", dialog)

    def _windows(self, *criteria):
        with suppress(subprocess.CalledProcessError):
            return self.xdotool("search", "--onlyvisible", *criteria).split()

    def colors_in(self, x, y, width, height):
        """How many colours a part of the panel has on the screen."""
        crop = "{}x{}+{}+{}".format(width, height, *self.place(x, y))
        command = ["import", "-display", self.display, "-window", "root", "-crop", crop, "-format", "%k", "info:"]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)

    @property
    def clipboard(self):
        command = ["xclip", "-display", self.display, "-selection", "clipboard", "-out"]
        return subprocess.run(command, capture_output=True, text=True, timeout=30).stdout

    def open_panel(self):
        """Not by the toggle: a new window may come with the deck that was last used."""
        self.trigger("")
        until(lambda: self.panel.get("typing"), lambda: f"the input's focus\n{self.log}")

    def ask(self, question):
        if not self.panel["typing"]:
            self.click_at(*self.panel["field"][:2])
            until(lambda: self.panel["typing"], "the input's focus")
        self.type(question)
        self.press("Return")

    def find(self, label, kind="targets"):
        """The rectangle of the last target, or text, that begins with `label`, once it has stopped moving."""
        seen = [None]

        def steady():
            seen.append(next((r for text, r in reversed(self.panel.get(kind, [])) if text.startswith(label)), None))
            return seen[-1] == seen[-2] and seen[-1]

        return until(steady, lambda: f"{label!r} in {self.panel.get(kind)}\n{self.log}")

    def click(self, label):
        x, y, width, height = self.find(label)
        self.click_at(x + width // 2, y + height // 2)

    def click_at(self, x, y, button=1, times=1):
        self.act("mousemove", *self.place(x, y), "click", "--repeat", times, "--delay", 60, button)

    def place(self, x, y):
        """From the panel's pixels to the screen's."""
        key = (self._id, *self.panel["size"])
        if key not in self._corners:
            self._corners[key] = self._find_corner()
        left, top = self._corners[key]
        return left + x * self._zoom, top + y * self._zoom

    def _find_corner(self):
        """UNO does not tell where a window is, but it tells where the pointer is in it."""
        width, height = map(int, self.xdotool("getdisplaygeometry").split())
        x, y = width - 150 * self._zoom, height // 2
        self.evaluate("watch_pointer(panel)")

        def seen():
            self.xdotool("mousemove", x + 2, y, "sleep", 0.05, "mousemove", x, y, "sleep", 0.1)
            return self.evaluate(
                "result = pointer[-1] if len(pointer) > 1 and pointer[-2][0] > pointer[-1][0] else None"
            )

        inside = until(seen, "the pointer over the panel")
        return x - inside[0] * self._zoom, y - inside[1] * self._zoom
