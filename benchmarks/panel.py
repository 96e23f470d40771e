"""Time the panel, and take a picture of each state and dialog, light and dark: `python benchmarks/panel.py FOLDER`.

Times are CPU time of the office's main thread unless they say otherwise, from an office that has not loaded the
extension yet. The first line is from the first start after installing, and the second is from the next.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from calc_agent.model.codec import dumps
from calc_agent.model.commands import Conversation, Shown
from rig.dialogs import OpenDialog
from rig.endpoint import Endpoint, calls
from rig.turns import STATES
from rig.window import install, open_window, screen, until

MENU = {1: "What is sent", 2: "Versions", 4: "Conversation in the workbook", 5: "Your functions"}
FIRST_PAINT = """
import time

def clocks():
    return time.thread_time(), time.process_time(), time.perf_counter()

def watch(screen):
    def draw():
        type(screen).draw(screen)
        if screen.surface.area.height > 200 and not notes:
            notes.extend(now - then for now, then in zip(clocks(), began))
    screen.draw = draw

class Windows(list):
    def append(self, window):
        super().append(window)
        watch(window.screen)

began = clocks()
service("org.calcagent.Agent").trigger("")
sys.modules["calc_agent.office.deck"].windows = Windows()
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
view.toggled |= {(0, "steps"), (0, "changes")}
panel.screen.scroll(-9999)
"""


def measure(window):
    time.sleep(2)  # Neither the end of the office's start nor the asking for the result is to be counted.
    window.evaluate(FIRST_PAINT)
    time.sleep(1)
    own, everyone, elapsed = until(lambda: window.evaluate("result = notes"))
    window.sees("scripted")
    turns = (STATES["markdown"] + STATES["changes"]) * 50
    shown = dumps(Shown(window.book.document.RuntimeUID, Conversation("long"), turns))
    opening, frame = window.evaluate(OPENING.format(shown=shown))
    print(
        f"first paint {own * 1000:.0f} ms ({everyone * 1000:.0f} in all threads, {elapsed * 1000:.0f} by the clock), "
        f"200 messages {opening * 1000:.0f} ms, frame {frame * 1000:.1f} ms"
    )


def take_pictures(window, folder, theme):
    window.place(0, 0)
    window.xdotool("mousemove", 300, 8)
    for name, turns in {**STATES, "steps": STATES["changes"]}.items():
        window.show(turns)
        window.evaluate(UNFOLD if name == "steps" else "")
        time.sleep(0.3)
        window.screenshot(folder / f"{name}-{theme}.png", panel_only=True)


def take_dialogs(window, endpoint, folder, theme):
    def picture(name):
        time.sleep(0.3)
        front = window.xdotool("getactivewindow").strip()
        subprocess.run(["import", "-display", window.display, "-window", front, folder / f"{name}-{theme}.png"])

    def from_menu(place, title):
        window.click("More")
        window.choose(place)
        dialog = OpenDialog(window, title)
        picture(title.lower().replace(" ", "-"))
        return dialog

    def close(dialog):
        dialog.click("cancel")
        dialog.closes()

    window.book.given("A1", [["City", "Country"], ["Lyon", '=PROMPT("Name the country";A2)']])
    window.click("New conversation")
    margin = {"name": "MARGIN", "parameters": ["revenue", "cost"], "formula": "=(revenue-cost)/revenue"}
    endpoint.script(calls(("function", margin)), "MARGIN is defined.")
    window.ask("Define a function for the margin")
    window.click("Apply")
    window.finishes("is defined")
    for place, title in MENU.items():
        close(from_menu(place, title))
    prompts = from_menu(3, "Prompt cells")
    prompts.click("configure")
    setup = OpenDialog(window, "Configure a prompt")
    setup.fill("instruction", "Name the region")
    picture("configure")
    setup.click("cancel")
    prompts.in_front()
    close(prompts)
    settings = from_menu(-1, "Calc Agent settings")
    for tab in ("permissions", "tools", "instructions", "general"):
        settings.click(f"{tab}_tab")
        picture(tab)
    close(settings)
    window.click("History")
    history = OpenDialog(window, "History")
    picture("history")
    close(history)


def main(pictures):
    pictures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, screen() as display, closing(Endpoint()) as endpoint:
        installed = install(Path(scratch))
        for theme in ("light", "dark"):
            variables = {"GTK_THEME": f"Adwaita:{theme}", **endpoint.environment}
            with open_window(display, installed, Path(scratch, "used"), environment=variables) as window:
                measure(window)
                take_pictures(window, pictures, theme)
                take_dialogs(window, endpoint, pictures, theme)
                window.quit()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
