"""The dialog in front, worked by real keys and clicks. Its controls go by their names in the .xdl file."""

import subprocess
from contextlib import suppress

from rig.window import until

# The office has no list of a provider's dialogs, but the collector knows the objects that run them.
_FIND = """
import gc
Dialog = sys.modules["calc_agent.panel.dialogs.dialog"].Dialog
dialog = next((d for d in gc.get_objects() if isinstance(d, Dialog) and vars(d).get("_closed") is False
    and d.window.Title == {title!r} and d.window.Peer.isVisible()), None)
"""


class OpenDialog:
    def __init__(self, window, title):
        self.window, self.title = window, title
        self.press, self.type = window.press, window.type
        self.in_front()

    def in_front(self, title=None):
        """Waits for this dialog, or for a box over it."""
        until(
            lambda: front_title(self.window) == (title or self.title),
            lambda: f"{front_title(self.window)}\n{self.window.log}",
        )
        self.window.settle()

    def get(self, expression):
        """As in `get('dialog["name"].Text')`."""
        return self.window.evaluate(f"{_FIND.format(title=self.title)}result = {expression}")

    def text(self, name):
        return self.get(f"getattr(dialog[{name!r}].Model, 'Label', None) or getattr(dialog[{name!r}], 'Text', '')")

    def shows(self, name, text):
        until(lambda: text in self.text(name), lambda: f"{text!r} in {self.text(name)!r}\n{self.window.log}")

    def click(self, name, down=None, times=1):
        """In the control's middle, or `down` pixels under its top."""
        until(lambda: self.get(f"dialog[{name!r}].Model.Enabled and dialog[{name!r}].Peer.isVisible()"), name)
        x, y, width, height = self.get(f"[getattr(dialog[{name!r}].PosSize, n) for n in ('X', 'Y', 'Width', 'Height')]")
        place = (x + min(width // 2, 40), y + (down or height // 2))
        front = self.window.xdotool("getactivewindow").strip()
        self.window.act("mousemove", "--window", front, *place, "click", "--repeat", times, "--delay", 60, 1)

    def fill(self, name, text):
        self.click(name)
        self.press("ctrl+a", "BackSpace")
        self.type(text)
        until(lambda: self.text(name) == text, lambda: self.text(name))

    def closes(self):
        until(lambda: self.get("dialog is None"), lambda: f"{self.title} to close\n{self.window.log}")
        until(lambda: "LibreOffice Calc" in front_title(self.window))


def front_title(window):
    with suppress(subprocess.CalledProcessError):  # Between two windows, none is active.
        return window.xdotool("getactivewindow", "getwindowname").strip()
    return ""
