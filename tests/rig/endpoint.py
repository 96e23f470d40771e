"""A scripted model behind a real endpoint on loopback."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Says:
    """A streamed Chat Completions reply. With `hold`, the stream stalls before its end until that event is set."""

    text: str = ""
    calls: tuple = ()
    hold: threading.Event | None = None


@dataclass
class Raw:
    """A response as it stands."""

    body: str
    status: int = 200
    content_type: str = "text/event-stream"


def calls(*pairs):
    """A reply of (tool, arguments) pairs."""
    return Says(calls=pairs)


class Endpoint:
    """Answers each request with the next reply: text, `Says`, `Raw`, or a function from the request to one of those.

    `heard` is when the last request had arrived. `listing` answers each GET.
    """

    def __init__(self):
        self.replies, self.requests, self.headers, self.paths = [], [], [], []
        self.listing = Raw('{"data": [{"id": "scripted"}, {"id": "other"}]}', content_type="application/json")
        self.connections, self.heard = 0, 0.0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def script(self, *replies):
        self.replies += replies

    @property
    def environment(self):
        return {"CALC_AGENT_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "test-key"}

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.endpoint.connections += 1
        with suppress(ConnectionError):  # The product hung up, as Stop does.
            super().handle()

    def do_GET(self):
        self.server.endpoint.headers.append(self.headers)
        self.server.endpoint.paths.append(self.path)
        self._raw(self.server.endpoint.listing)

    def do_POST(self):
        endpoint = self.server.endpoint
        body = self.rfile.read(int(self.headers["Content-Length"]))
        endpoint.heard = time.perf_counter()
        request = json.loads(body)
        endpoint.headers.append(self.headers)
        endpoint.paths.append(self.path)
        endpoint.requests.append(request)
        ended = Raw(json.dumps({"error": {"message": "The script has ended."}}), 400, "application/json")
        reply = endpoint.replies.pop(0) if endpoint.replies else ended
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Raw):
            self._raw(reply)
        else:
            self._stream(Says(reply) if isinstance(reply, str) else reply, len(endpoint.requests))

    def _begin(self, reply):
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def _send(self, text, last=False):
        data = text.encode()
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data) * bool(data) + b"0\r\n\r\n" * last)

    def _raw(self, reply):
        self._begin(reply)
        self._send(reply.body, last=True)

    def _stream(self, says, number):
        self._begin(Raw(""))
        for start in range(0, len(says.text), 12):
            self._chunk({"content": says.text[start : start + 12]})
        for index, (name, arguments) in enumerate(says.calls):
            function = {"name": name, "arguments": json.dumps(arguments)}
            self._chunk({"tool_calls": [{"index": index, "id": f"call_{number}_{index}", "function": function}]})
        if says.hold:
            says.hold.wait(120)
        self._chunk({}, "tool_calls" if says.calls else "stop", usage={"prompt_tokens": 1200, "completion_tokens": 34})
        self._send("data: [DONE]\n\n", last=True)

    def _chunk(self, delta, finish=None, **more):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more}
        self._send(f"data: {json.dumps(chunk)}\n\n")

    def log_message(self, *arguments):
        pass
