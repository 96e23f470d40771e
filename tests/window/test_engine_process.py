"""The engine's process as the user meets it: first use, failure, Retry, a crash, and the end of the office."""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

from rig.endpoint import Says
from rig.processes import processes_with
from rig.window import until


def engines(window):
    """The ids of this office's engines."""
    folder = window.profile / "user" / "calc-agent"
    return [number for number, line in processes_with(folder).items() if "agent.server" in line]


def test_first_use_says_why_it_failed_and_retry_sets_up_the_real_engine(start, endpoint, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = {"UV_DEFAULT_INDEX": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        fresh = {"CALC_AGENT_PYTHON": None, "XDG_DATA_HOME": str(tmp_path / "data")}
        window = start(environment={**endpoint.environment, **fresh, **offline})
        window.open_panel()
        window.sees("The download from 127.0.0.1 failed", "Connection refused")
    index = os.environ.get("UV_DEFAULT_INDEX")
    window.evaluate(
        f"import os\ndel os.environ['UV_DEFAULT_INDEX']\nif {index!r}: os.environ['UV_DEFAULT_INDEX'] = {index!r}"
    )

    window.click("Retry")
    window.sees("Downloading the installer")
    for _ in range(5):  # A slow network may need more than the usual patience.
        with suppress(AssertionError):
            until(lambda: window.panel["engine"] in ("ready", "failed"))
    endpoint.script("Hello from the new engine.")
    window.ask("Hello")
    window.finishes("Hello from the new engine.")
    assert str(tmp_path / "data") in processes_with(window.profile)[engines(window)[0]]


def test_a_dead_engine_is_restarted_and_one_that_keeps_dying_is_given_up(start, endpoint, tmp_path):
    python, broken = tmp_path / "python", tmp_path / "broken"
    python.write_text(
        f'#!/bin/sh\n[ -e {broken} ] && echo "No module named openai" >&2 && exit 3\nexec {sys.executable} "$@"'
    )
    python.chmod(0o755)
    window = start(environment={**endpoint.environment, "CALC_AGENT_PYTHON": str(python)})
    hold = threading.Event()
    endpoint.script(Says("Half an answer", hold=hold), "Back again.")
    window.open_panel()
    window.sees("scripted")
    window.ask("Hello")
    window.sees("Half an answer")
    os.kill(engines(window)[0], signal.SIGKILL)
    hold.set()
    window.sees("exit status -9", "started again")
    until(lambda: window.panel["engine"] == "ready" and not window.panel["busy"])
    window.ask("Still there?")
    window.finishes("Back again.")

    broken.touch()
    os.kill(engines(window)[0], signal.SIGKILL)
    window.sees("exit status 3", "No module named openai")
    assert "No module named openai" in window.log
    broken.unlink()
    window.click("Retry")
    until(lambda: window.panel["engine"] == "ready")


def test_an_engine_that_never_answers_is_ended(start, endpoint, tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec {sys.executable} -c "import time; time.sleep(600)" "$@"')
    python.chmod(0o755)
    window = start(environment={**endpoint.environment, "CALC_AGENT_PYTHON": str(python)})
    window.open_panel()
    (first,) = until(lambda: engines(window))
    window.evaluate("import calc_agent.office.engine as engine\nengine._STARTING_SECONDS = 2")
    os.kill(first, signal.SIGKILL)  # The next start has the shorter wait.
    window.sees("did not answer within 2 seconds", "Retry")
    until(lambda: not engines(window))


def test_the_engine_starts_with_the_panel_and_ends_with_an_office_that_is_killed(start, tmp_path):
    mark = f"CALC_AGENT_MARK={tmp_path}"
    window = start(environment={"CALC_AGENT_MARK": str(tmp_path), "BANK_PASSWORD": "x", "no_proxy": "a.example"})
    assert engines(window) == []
    window.open_panel()
    until(lambda: window.panel["engine"] == "ready")
    variables = Path(f"/proc/{engines(window)[0]}/environ").read_text()
    assert "no_proxy=a.example" in variables
    assert "BANK_PASSWORD" not in variables and "PYTHONPATH" not in variables

    os.killpg(window.process.pid, signal.SIGKILL)
    until(lambda: not processes_with(mark), lambda: processes_with(mark))
