"""The real engine in its own process, with the test in the panel's place and a real office behind it."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from dataclasses import replace

from calc_agent.model import commands
from calc_agent.model.transcript import Verdict
from calc_agent.model.wire import Peer

_START = "import sys, pathlib; from calc_agent.agent.server import main; main(pathlib.Path(sys.argv[1]), 'en')"


class Engine:
    def __init__(self, book, folder, environment, url="file:///books/sales.ods", encrypted=False):
        self.book, self.id = book, book.document.RuntimeUID
        self.turns, self.conversation = [], None
        self._changed = threading.Condition()
        own = {
            name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "CALC_AGENT_MODEL"))
        }
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**own, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring", **environment},
        )
        self._peer = Peer(self.process.stdout, self.process.stdin, self._handle)
        self.send(commands.Attend(self.id, url, encrypted))

    def _handle(self, request):
        if not isinstance(request, commands.Shown | commands.TurnChanged | commands.Entrusted):
            return self.book.office.peer.request(request)
        with self._changed:
            if isinstance(request, commands.TurnChanged):
                self.turns[request.index :] = [request.turn]
            elif isinstance(request, commands.Shown):
                self.conversation = request.conversation
                self.turns = self.turns if request.turns is None else request.turns
            self._changed.notify_all()
        done = Future()
        done.set_result(None)
        return done

    def send(self, command):
        return self._peer.request(command).result(timeout=120)

    def configure(self, **changes):
        self.send(commands.SaveSettings(replace(self.send(commands.GetSettings()), **changes)))

    def wait(self, ready=lambda turn: turn.state != "working" or turn.card):
        """The last turn, once it has ended or shows a card."""
        with self._changed:
            assert self._changed.wait_for(lambda: self.turns and ready(self.turns[-1]), 120), self.turns
            return self.turns[-1]

    def start(self, question, sheets=None, **more):
        self.send(commands.Ask(self.id, question, sheets or list(self.book.document.Sheets.ElementNames), **more))

    def ask(self, question, sheets=None, **more):
        self.start(question, sheets, **more)
        return self.wait()

    def resume(self, sheets=None):
        self.send(commands.Resume(self.id, sheets or self.conversation.sheets))
        return self.wait()

    def decide(self, choice, reason=""):
        card = self.turns[-1].card
        self.send(commands.Decide(self.id, card.id, Verdict(choice, reason)))
        return self.wait(lambda turn: turn.state != "working" or turn.card not in (None, card))

    def close(self):
        self._peer.close()
        self.process.wait(30)


def results(request):
    """What the model was told of its calls."""
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def text_of(request):
    return json.dumps(request, ensure_ascii=False)
