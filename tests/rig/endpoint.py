"""A scripted model behind a real endpoint on loopback."""

import json
import threading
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
    """Answers each request with the next reply: text, `Says`, `Raw`, or a function from the request to one of those."""

    def __init__(self):
        self.replies, self.requests, self.headers, self.paths = [], [], [], []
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
    def do_GET(self):
        self.server.endpoint.headers.append(self.headers)
        self.server.endpoint.paths.append(self.path)
        self._raw(Raw(json.dumps({"data": [{"id": "scripted"}, {"id": "other"}]}), content_type="application/json"))

    def do_POST(self):
        endpoint = self.server.endpoint
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint.headers.append(self.headers)
        endpoint.paths.append(self.path)
        endpoint.requests.append(request)
        ended = Raw(json.dumps({"error": {"message": "The script has ended."}}), 400, "application/json")
        reply = endpoint.replies.pop(0) if endpoint.replies else ended
        reply = reply(request) if callable(reply) else reply
        try:
            if isinstance(reply, Raw):
                self._raw(reply)
            else:
                self._stream(Says(reply) if isinstance(reply, str) else reply, len(endpoint.requests))
        except ConnectionError:
            pass  # The product hung up, as Stop does.

    def _raw(self, reply):
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def _stream(self, says, number):
        self._raw(Raw(""))
        for start in range(0, len(says.text), 12):
            self._chunk({"content": says.text[start : start + 12]})
        for index, (name, arguments) in enumerate(says.calls):
            function = {"name": name, "arguments": json.dumps(arguments)}
            self._chunk({"tool_calls": [{"index": index, "id": f"call_{number}_{index}", "function": function}]})
        if says.hold:
            says.hold.wait(120)
        self._chunk({}, "tool_calls" if says.calls else "stop", usage={"prompt_tokens": 1200, "completion_tokens": 34})
        self.wfile.write(b"data: [DONE]\n\n")

    def _chunk(self, delta, finish=None, **more):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *arguments):
        pass
