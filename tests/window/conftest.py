import os
from contextlib import ExitStack
from pathlib import Path

import pytest

from rig.endpoint import Endpoint
from rig.window import install, open_window, screen

TIDYING = """
from calc_agent.model.commands import SaveSettings
from calc_agent.model.settings import Settings
from calc_agent.office.engine import link

link().request(SaveSettings(Settings()))
for each in documents():
    if each != document:
        each.close(True)
"""


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"))


@pytest.fixture(scope="session")
def display():
    with screen() as name:
        yield name


@pytest.fixture
def pictures():
    """The folder for the manual's pictures, if they are wanted."""
    folder = os.environ.get("CALC_AGENT_PICTURES")
    return folder and Path(folder)


@pytest.fixture
def start(display, installed, tmp_path):
    """Starts an office of this test's own. It takes the arguments of `open_window` after the folder."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            open_window(display, installed, tmp_path, *arguments, **options)
        )


@pytest.fixture(scope="session")
def shared(display, installed, tmp_path_factory):
    """One office for all tests that need no fresh one, with a scripted model. Its first workbook stays blank."""
    endpoint = Endpoint()
    with open_window(display, installed, tmp_path_factory.mktemp("office"), environment=endpoint.environment) as window:
        yield window, endpoint, window.book
    endpoint.close()


@pytest.fixture
def model(shared):
    endpoint = shared[1]
    endpoint.replies.clear()
    endpoint.requests.clear()
    return endpoint


@pytest.fixture
def window(shared, model):
    """A new workbook with a small table, and its panel open. Nothing may reach the office's log."""
    window, _, blank = shared
    window.open()
    window.book.given("A1", [["Region", "Revenue"], ["North", 120], ["South", 80]])
    window.book.select("D9")
    window.open_panel()
    window.sees("scripted")
    logged = window.log
    yield window
    window.press("Escape")  # Out of a menu or a dialog that is still open.
    window.book = blank
    window.evaluate(TIDYING)
    assert window.log.count("Traceback") == logged.count("Traceback"), window.log[-1500:]
