"""Time the panel, and take a picture of each of its states, light and dark: `python benchmarks/panel.py FOLDER`.

Times are CPU time of the office's main thread, from an office that has not loaded the extension yet. The first line
is from the first start after installing, when Python has no bytecode; the second is from the next.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from calc_agent.model.codec import dumps
from calc_agent.model.commands import Conversation, Shown
from rig.turns import STATES
from rig.window import install, open_window, screen, until

FIRST_PAINT = """
import time
began = time.thread_time()
service("org.calcagent.Agent").trigger("")
Screen = sys.modules["calc_agent.panel.screen"].Screen
draw = Screen.draw

def timed(self):
    draw(self)
    if self.surface.area.height > 200:
        notes.append(time.thread_time() - began)
        Screen.draw = draw

Screen.draw = timed
"""
OPENING = """
import time
began = time.thread_time()
tell({shown!r})
panel.screen.draw()
opened = time.thread_time()
panel.screen.draw()
result = [opened - began, time.thread_time() - opened]
"""
UNFOLD = """
view = panel.screen.view
view.toggled |= {(0, "steps"), (0, "code 2"), (0, "changes")}
panel.screen.scroll(-9999)
"""


def measure(window):
    window.evaluate(FIRST_PAINT)
    first_paint = until(lambda: window.evaluate("result = notes"))[0]
    window.sees("scripted")
    turns = (STATES["markdown"] + STATES["changes"]) * 50
    shown = dumps(Shown(window.book.document.RuntimeUID, Conversation("long"), turns))
    opening, frame = window.evaluate(OPENING.format(shown=shown))
    print(f"first paint {first_paint * 1000:.0f} ms, 200 messages {opening * 1000:.0f} ms, frame {frame * 1000:.1f} ms")


def take_pictures(window, folder, theme):
    window.place(0, 0)
    window.xdotool("mousemove", 300, 8)
    for name, turns in {**STATES, "steps": STATES["changes"]}.items():
        window.show(turns)
        window.evaluate(UNFOLD if name == "steps" else "")
        time.sleep(0.3)
        window.screenshot(folder / f"{name}-{theme}.png", panel_only=True)


def main(pictures):
    pictures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, screen() as display:
        installed = install(Path(scratch))
        for theme in ("light", "dark"):
            variables = {
                "GTK_THEME": f"Adwaita:{theme}",
                "CALC_AGENT_MODEL": "scripted",
                "PYTHONDONTWRITEBYTECODE": None,
            }
            with open_window(display, installed, Path(scratch, "used"), environment=variables) as window:
                measure(window)
                take_pictures(window, pictures, theme)
                window.quit()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
