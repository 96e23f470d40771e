"""The panel as a screen reader finds it, through AT-SPI."""

import os
import subprocess

from rig.endpoint import calls
from rig.window import running, until

# Debian's own Python has the binding. It prints every name, and presses the button that the argument names.
READER = """
import sys, gi
gi.require_version("Atspi", "2.0")
from gi.repository import Atspi

def walk(node):
    if node and node.get_role() not in (Atspi.Role.TABLE, Atspi.Role.MENU_BAR, Atspi.Role.TOOL_BAR):
        print(node.get_name())
        if node.get_name() in sys.argv[1:]:
            node.do_action(0)
        for index in range(node.get_child_count()):
            walk(node.get_child_at_index(index))

walk(Atspi.get_desktop(0))
"""


def test_a_screen_reader_reads_the_answer_and_presses_apply(start, endpoint, display, tmp_path):
    bus = {"DBUS_SESSION_BUS_ADDRESS": f"unix:abstract={tmp_path}", "XDG_RUNTIME_DIR": str(tmp_path)}
    variables = {**os.environ, **bus, "DISPLAY": display}

    def read(*press):
        command = ["/usr/bin/python3", "-c", READER, *press]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60).stdout

    with running(["dbus-daemon", "--session", f"--address={bus['DBUS_SESSION_BUS_ADDRESS']}"], env=variables):
        endpoint.script(calls(("write", {"range": "A1", "values": [["Note"]]})), "The heading is **there**.")
        window = start(environment={**endpoint.environment, **bus, "NO_AT_BRIDGE": None})
        window.open_panel()
        window.ask("Add a heading")
        until(lambda: "Apply this change?" in read(), read)
        read("Apply")
        until(lambda: "The heading is there." in read(), read)
        assert window.book.values("A1") == [["Note"]]
        assert {"Question for the agent", "New conversation", "Undo this answer"} <= set(read().splitlines())
