"""The Chat Completions format, with what its many speakers do differently."""

import json
from typing import Any

from ...model.settings import Provider
from ...model.transcript import Usage
from ..messages import Prompt, Said
from .draft import Draft, DraftCall, Json
from .failures import failure
from .hosts import vendor

PATH = "/chat/completions"

_FAILED = ("content_filter", "error", "insufficient_system_resource")
_FOREIGN_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def body(provider: Provider, prompt: Prompt, origin: str) -> Json:
    host = vendor(provider)
    messages = [{"role": "system", "content": prompt.system}]
    for said in prompt.history:
        if said.role == "user" and messages[-1]["role"] in ("tool", "user"):  # Mistral and Gemma refuse this order.
            messages.append({"role": "assistant", "content": "(Paused.)"})
        messages.append(_message(said, said.opaque if said.origin == origin else None, host))
    request: Json = {"model": provider.model, "messages": messages, "stream": True}
    if prompt.tools:
        tools = [_nullable(tool) for tool in prompt.tools] if host == "groq" else prompt.tools
        request["tools"] = [{"type": "function", "function": tool} for tool in tools]
    if provider.effort:
        request["reasoning_effort"] = provider.effort
    if host == "openrouter" and provider.model.startswith("anthropic/"):  # Claude caches only up to a mark.
        for index in {0, len(messages) - 1}:
            part = {"type": "text", "text": messages[index]["content"], "cache_control": {"type": "ephemeral"}}
            request["messages"][index] = {**messages[index], "content": [part]}
    return request


def _message(said: Said, opaque: Json | None, host: str) -> Json:
    message: Json = {"role": said.role, "content": said.text}
    if said.role == "tool":
        message["tool_call_id"] = said.call_id
    if not said.calls:
        return message
    kept = dict(opaque or {})
    signatures = kept.pop("signatures", {})
    if host == "gemini" and not signatures:
        signatures = {"0": _FOREIGN_SIGNATURE}
    if host == "deepseek":
        kept.setdefault("reasoning_content", "")
    message["tool_calls"] = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.text}}
        | ({"extra_content": signatures[str(index)]} if str(index) in signatures else {})
        for index, call in enumerate(said.calls)
    ]
    return message | kept


def _nullable(schema: Any) -> Any:
    """Groq checks calls against the schema itself, and would refuse a null option or a number among cell values."""
    if not isinstance(schema, dict):
        return schema
    widened = {key: _nullable(value) for key, value in schema.items()}
    if schema.get("type") == "array" and schema["items"] == {"type": "string"}:
        widened["items"] = {"type": ["string", "number", "boolean", "null"]}
    if schema.get("type") == "object":
        for name, argument in widened["properties"].items():
            if name not in schema.get("required", ()):
                argument["type"] = [argument["type"], "null"]
                if "enum" in argument:
                    argument["enum"] = [*argument["enum"], None]
    return widened


def take(draft: Draft, chunk: Json) -> None:
    """Add one chunk of a stream, or a whole completion."""
    if usage := chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage"):
        draft.usage = Usage(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0, usage.get("cost"))
    for choice in (chunk.get("choices") or [])[:1]:
        delta = choice.get("delta") or choice.get("message") or {}
        content = delta.get("content") or delta.get("refusal") or ""
        draft.say(content if isinstance(content, str) else "".join(part.get("text") or "" for part in content))
        for fragment in delta.get("tool_calls") or []:
            _take_call(draft, fragment)
        _take_reasoning(draft.opaque, delta)
        if choice.get("finish_reason") in _FAILED:
            raise failure(None, choice["finish_reason"])
        draft.ended = draft.ended or bool(choice.get("finish_reason"))
        draft.cut = draft.cut or choice.get("finish_reason") == "length"


def _take_call(draft: Draft, fragment: Json) -> None:
    identity, index, function = fragment.get("id"), fragment.get("index"), fragment.get("function") or {}
    known = [call for call in draft.calls if index in (None, call.index) and (not identity or call.id == identity)]
    # With neither id nor index, as from Gemini, only a name tells a new call from more of the last one.
    if not known or (not identity and index is None and function.get("name")):
        known = [DraftCall(identity or "", index=index)]
        draft.calls += known
    call, arguments = known[-1], function.get("arguments") or ""
    call.name = call.name or function.get("name") or ""
    call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
    if fragment.get("extra_content"):
        position = next(position for position, other in enumerate(draft.calls) if other is call)
        draft.opaque.setdefault("signatures", {})[str(position)] = fragment["extra_content"]


def _take_reasoning(opaque: Json, delta: Json) -> None:
    if delta.get("reasoning_content") is not None:
        opaque["reasoning_content"] = opaque.get("reasoning_content", "") + delta["reasoning_content"]
    if delta.get("extra_content"):
        opaque["extra_content"] = delta["extra_content"]
    for detail in delta.get("reasoning_details") or []:
        details = opaque.setdefault("reasoning_details", [])
        key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type"))
        if key and details and all(details[-1].get(name) == detail.get(name) for name in ("type", "index")):
            joined = (details[-1].get(key) or "") + (detail.get(key) or "")
            details[-1] |= {name: value for name, value in detail.items() if value} | {key: joined}
        else:
            details.append(detail)
