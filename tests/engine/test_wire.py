"""A bad message fails its own request, and the wire goes on."""

import json
import os
from concurrent.futures import Future

import pytest

from calc_agent.model.errors import Disconnected, Refusal
from calc_agent.model.requests import Begin
from calc_agent.model.wire import Peer


class Other:
    """The other end of a peer whose handler answers with what `answer` gives."""

    def __init__(self):
        (incoming, sent), (heard, outgoing) = os.pipe(), os.pipe()
        self.sent, self.heard = os.fdopen(sent, "wb", 0), os.fdopen(heard, "rb")
        os.set_blocking(heard, False)
        self.answer = list
        self.peer = Peer(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb"), self._handle)

    def _handle(self, request):
        done = Future()
        done.set_result(self.answer())
        return done

    def replies_to(self, line):
        """The peer's replies, once it has worked through a line and shown that it still listens."""
        asked = self.peer.request(Begin("1"))
        number = json.loads(self.heard.readline())["id"]
        self.sent.write(line + b'\n{"id":%d,"reply":["Payroll"]}\n' % number)
        assert asked.result(5) == ["Payroll"]
        return [json.loads(reply) for reply in self.heard]


@pytest.fixture
def other():
    other = Other()
    yield other
    other.sent.close()


@pytest.mark.parametrize("line", [b'{"id":7,"rep', b'{"id":99,"reply":null}', b'{"id":\xff}', b"A notice"])
def test_a_line_that_means_nothing_is_passed_over(other, line):
    assert other.replies_to(line) == []


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ({"@": "Unheard"}, list),
        ({"@": "Begin"}, list),
        ({"@": "Begin", "book": "1"}, lambda: 1 / 0),
        ({"@": "Begin", "book": "1"}, object),
    ],
)
def test_a_request_that_cannot_be_read_handled_or_answered_gets_an_error(other, message, answer):
    other.answer = answer
    (reply,) = other.replies_to(json.dumps({"id": 5, "request": message}).encode())
    assert reply["id"] == 5 and reply["error"]


def test_a_reply_of_the_wrong_shape_is_a_refusal_and_no_reply_is_a_disconnection(other):
    first, second = other.peer.request(Begin("1")), other.peer.request(Begin("1"))
    other.sent.write(b'{"id":1,"reply":[{}]}\n')
    assert isinstance(first.exception(5), Refusal)
    other.sent.close()
    assert isinstance(second.exception(5), Disconnected)
