import subprocess

from rig.endpoint import calls
from rig.window import until


def pixels(window, colour):
    command = ["import", "-display", window.display, "-window", "root", "-depth", "8", "rgb:-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.count(bytes.fromhex(colour[1:]))


def test_a_rule_shows_at_once_also_over_another(window, model):
    for call in (
        {"action": "highlight", "test": ">", "values": ["100"], "fill": "#12AB34"},
        {"action": "highlight", "test": "<", "values": ["100"], "fill": "#AB3412"},
        {"action": "scale", "colors": ["#3412AB", "#34AB99"], "overwrite": True},
    ):
        colour = call.get("fill") or call["colors"][0]
        model.script(calls(("rule", {"range": "B2:B3", **call})), f"Done with {colour}.")
        window.ask("Colour it")
        window.click("Apply")
        window.finishes(f"Done with {colour}.")
        until(lambda colour=colour: pixels(window, colour) > 500, colour)
