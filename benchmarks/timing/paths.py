"""The three ways to the tools. Each sends one message of calls, checks that all succeeded, and gives milliseconds."""

import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from calc_agent.model.codec import dumps
from calc_agent.model.settings import Settings
from rig.endpoint import Endpoint, Says
from rig.processes import processes_with
from rig.window import install, open_window, screen, until

_PROGRAM = str(Path(sys.executable).with_name("calc-agent"))
_ROOT = Path(__file__).parents[2]
_PATIENCE_SECONDS = 600
_STREAMING_SECONDS = 0.1
"""No model ends its reply before the panel has painted the question."""


def _since(started):
    return (time.perf_counter() - started) * 1000


class Panel:
    """The installed extension in a real window, with its engine and a scripted model. The raw calls run here too."""

    def __init__(self, window, endpoint):
        self.window, self._endpoint = window, endpoint
        window.open_panel()  # This loads the extension, of which the workbooks use a part.
        window.evaluate(f"sys.path += {[str(_ROOT / 'benchmarks'), str(_ROOT / 'tests')]}")

    def inside(self, expression):
        return self.window.evaluate(f"from timing import books, inside\nresult = {expression}")

    def save_new(self, path, book, cells):
        with self.opened("private:factory/scalc"):
            self.window.book.sheet().Name = "Sales"
            self.inside(f"books.{book.__name__}(document, {cells})")
            self.inside(f"document.storeToURL({path.as_uri()!r}, ())")

    @contextmanager
    def opened(self, url):
        former = self.window.book.document
        self.window.open(url)
        self.window.open_panel()
        self.window.settle()
        yield
        self.window.close()
        self.window.use(former)

    def _script(self, *replies):
        self._endpoint.requests.clear()
        self._endpoint.script(*replies)

    def _await_end(self):
        until(lambda: not self.window.panel["busy"], "the answer's end")

    def _converse(self, message, attachment):
        """When the model's reply ended, and when its next request had arrived."""
        asked, held, answered = threading.Event(), threading.Event(), threading.Event()
        self._script(lambda _: asked.set() or Says(calls=message, hold=held), lambda _: answered.set() or "Done.")
        self.window.evaluate(  # In place of the last question, so that no job carries another's history.
            "from dataclasses import replace\n"
            f"ask = replace(panel.composer.question('Go'), attachments=[{str(attachment)!r}], replaces=0)\n"
            "panel.desk.session().ask(ask)"
        )
        assert asked.wait(_PATIENCE_SECONDS), self.window.log
        time.sleep(_STREAMING_SECONDS)
        replied = time.perf_counter()
        held.set()
        assert answered.wait(_PATIENCE_SECONDS), self.window.log
        self._await_end()
        return replied, self._endpoint.heard

    def question(self):
        arrived = threading.Event()
        self._script(lambda _: arrived.set() or "Done.")
        asked = time.perf_counter()
        self.window.trigger("Go")
        assert arrived.wait(_PATIENCE_SECONDS), self.window.log
        self._await_end()
        return (self._endpoint.heard - asked) * 1000

    def send(self, message, attachment):
        """From the model's reply to its next request, with the longest stall of the window from the question on."""
        self.inside("inside.pulse.start()")
        replied, returned = self._converse(message, attachment)
        stall = self.inside("inside.pulse.stop()")
        steps = self.window.evaluate("result = [(s.state, s.error) for s in panel.screen.chat.turns[-1].steps]")
        assert {state for state, _error in steps} == {"done"}, steps
        return (returned - replied) * 1000, stall

    def _processes(self):
        """The office first, then the engine and the sandbox."""
        found = processes_with(self.window.profile)
        ours = [number for number, command in found.items() if command.startswith(sys.executable)]
        return [self.window.evaluate("import os\nresult = os.getpid()"), *sorted(ours)]

    def megabytes(self, field):
        """For each process, a field of its status, such as VmRSS."""
        statuses = [Path(f"/proc/{number}/status").read_text() for number in self._processes()]
        return [int(status.split(f"{field}:")[1].split()[0]) / 1024 for status in statuses]

    def forget_peaks(self):
        for number in self._processes():
            Path(f"/proc/{number}/clear_refs").write_text("5")


@contextmanager
def panel(folder):
    with ExitStack() as stack:
        endpoint, profile = Endpoint(), install(folder)
        stack.callback(endpoint.close)
        (profile / "user" / "calc-agent").mkdir(exist_ok=True)
        settings = dumps({"version": 1, "settings": Settings(preset="full")})
        (profile / "user" / "calc-agent" / "settings.json").write_text(settings)
        opening = open_window(stack.enter_context(screen()), profile, folder, environment=endpoint.environment)
        panel = Panel(stack.enter_context(opening), endpoint)
        panel.question()  # The engine starts.
        yield panel


@contextmanager
def call(book, attachment):
    command = [_PROGRAM, "call", book, "--attach", attachment]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def send(message):
            line = json.dumps([{"name": name, "arguments": arguments} for name, arguments in message])
            started = time.perf_counter()
            print(line, file=process.stdin, flush=True)
            outcomes = [json.loads(process.stdout.readline()) for _call in message]
            assert all(outcome["ok"] for outcome in outcomes), outcomes
            return _since(started)

        yield send


@contextmanager
def mcp(book, attachment):
    """It takes one call at a time, and saves the workbook after each edit."""
    arguments = ["mcp", book, "--attach", attachment, "--output", book.with_name("output.ods")]
    server = Client(StdioServerParameters(command=_PROGRAM, args=list(map(str, arguments))))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(server) as client:

        def send(message):
            started = time.perf_counter()
            results = [portal.call(client.call_tool, name, arguments) for name, arguments in message]
            assert not any(result.is_error for result in results), results
            return _since(started)

        yield send
