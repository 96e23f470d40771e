from contextlib import ExitStack

import pytest

from rig.endpoint import Endpoint
from rig.window import install, open_window, screen


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"))


@pytest.fixture(scope="session")
def display():
    with screen() as name:
        yield name


@pytest.fixture
def start(display, installed, tmp_path):
    """Starts an office of this test's own. It takes the arguments of `open_window` after the folder."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            open_window(display, installed, tmp_path, *arguments, **options)
        )


@pytest.fixture(scope="module")
def shared(display, installed, tmp_path_factory):
    """One office for a file's tests, with a scripted model."""
    endpoint = Endpoint()
    with open_window(display, installed, tmp_path_factory.mktemp("office"), environment=endpoint.environment) as window:
        yield window, endpoint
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
    window = shared[0]
    window.open()
    document = window.book.document
    window.book.given("A1", [["Region", "Revenue"], ["North", 120], ["South", 80]])
    window.book.select("D9")
    window.open_panel()
    window.sees("scripted")
    logged = window.log
    yield window
    window.xdotool("key", "Escape", "sleep", 0.1)  # Out of a menu or a dialog that is still open.
    window.use(document)
    window.close()
    assert window.log.count("Traceback") == logged.count("Traceback"), window.log[-1500:]
