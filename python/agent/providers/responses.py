"""The Responses format of OpenAI and Azure, whose reasoning models call tools in no other."""

from ...model.settings import Provider
from ...model.transcript import Usage
from ..messages import Prompt, Said
from .draft import Draft, DraftCall, Json
from .failures import failure

PATH = "/responses"


def body(provider: Provider, prompt: Prompt, origin: str) -> Json:
    request: Json = {
        "model": provider.model,
        "instructions": prompt.system,
        "input": [item for said in prompt.history for item in _items(said, origin)],
        "stream": True,
        "store": False,
    }
    if not provider.model.startswith(("gpt-3", "gpt-4")):  # These do not reason, and refuse to be asked for it.
        request["include"] = ["reasoning.encrypted_content"]
    if prompt.tools:
        # Left out, `strict` is on, and the model then fills every optional argument.
        request["tools"] = [{"type": "function", **tool, "strict": False} for tool in prompt.tools]
    if provider.effort:
        request["reasoning"] = {"effort": provider.effort}
    return request


def _items(said: Said, origin: str) -> list[Json]:
    if said.role == "tool":
        return [{"type": "function_call_output", "call_id": said.call_id, "output": said.text}]
    if said.origin == origin and said.opaque and not any(call.problem for call in said.calls):
        return list(said.opaque["items"])
    return [{"role": said.role, "content": said.text}] * bool(said.text) + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.text} for call in said.calls
    ]


def take(draft: Draft, event: Json) -> None:
    """Add one event of a stream, or a whole response."""
    kind = event.get("type")
    if kind in ("response.output_text.delta", "response.refusal.delta"):
        draft.say(event["delta"])
    elif kind == "error":
        raise failure(None, event)
    elif kind in ("response.completed", "response.incomplete", "response.failed") or "output" in event:
        _end(draft, event.get("response", event))


def _end(draft: Draft, response: Json) -> None:
    if response.get("error"):
        raise failure(None, response)
    items = draft.opaque["items"] = response["output"]
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    if not draft.text:
        draft.say("".join(part.get("text") or part.get("refusal") or "" for part in parts))
    draft.calls = [
        DraftCall(item["call_id"], item["name"], item["arguments"]) for item in items if item["type"] == "function_call"
    ]
    if usage := response.get("usage"):
        draft.usage = Usage(usage["input_tokens"], usage["output_tokens"])
    draft.ended, draft.cut = True, response.get("status") == "incomplete"
