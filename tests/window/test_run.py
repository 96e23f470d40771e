"""`python3 build.py run`, the first thing that a newcomer tries."""

import json
import os
import signal
import subprocess
import sys

from rig.checkout import copy_checkout
from rig.processes import processes_with
from rig.window import until


def test_run_ends_with_the_sample_open_and_the_panel_ready_for_typing(display, endpoint, tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    variables = {**os.environ, **endpoint.environment, "DISPLAY": display, "CALC_AGENT_PYTHON": sys.executable}
    variables.pop("WAYLAND_DISPLAY", None)

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=variables, capture_output=True, text=True).stdout.strip()

    endpoint.script("Orders.")
    with subprocess.Popen([sys.executable, checkout / "build.py", "run"], env=variables, start_new_session=True) as run:
        try:
            until(lambda: any("agent.server" in line for line in processes_with(checkout).values()), "the engine")
            until(lambda: xdotool("getactivewindow", "getwindowpid") in map(str, processes_with(checkout)), "the focus")
            xdotool("type", "What is this?\r")
            until(lambda: endpoint.requests, "the question")
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    question = json.dumps(endpoint.requests[0]["messages"][-1])
    assert "What is this?" in question
    assert "G10001" in question
