"""One model at one endpoint."""

import asyncio
import json
import ssl
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

import httpx2
import openai

from ...model.language import _
from ...model.settings import Provider
from ..messages import Prompt, Reply
from . import chat, responses
from .draft import Draft, Json
from .failures import Failure, Interrupted, failure
from .hosts import vendor

_CLOSING_SECONDS = 0.05


class Model:
    """`patience` is the longest silence in seconds. Keep-alive comments do not count as speech."""

    def __init__(self, provider: Provider, key: str, patience: float = 300) -> None:
        if not provider.has_valid_endpoint():
            raise Failure(
                _(
                    "The provider's endpoint must be an address that starts with https:// or http://. "
                    "Check it in the settings."
                )
            )
        if not (key.isascii() and key.isprintable()):
            raise Failure(_("The key holds a character that no key has. Enter it again in the settings."))
        self.provider, self._key, self._patience = provider, key, patience
        self._origin = f"{provider.endpoint} {provider.model}"
        self._format = responses if vendor(provider) in ("openai", "azure") else chat
        # The library would send the environment's organization and project to whatever endpoint is set.
        self._client = openai.AsyncOpenAI(
            base_url=provider.endpoint,
            api_key=key or "none",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
        )

    def body(self, prompt: Prompt) -> Json:
        """Exactly what `reply` sends."""
        request: Json = self._format.body(self.provider, prompt, self._origin)
        return request

    async def reply(self, prompt: Prompt, hear: Callable[[str], None] = lambda piece: None) -> Reply:
        """Stream one reply. One that breaks off before the user has seen any of it is asked for once more."""
        draft = Draft(hear)
        try:
            return await self._stream(prompt, draft)
        except Interrupted:
            if draft.text.strip():
                raise
        return await self._stream(prompt, Draft(hear))

    async def models(self) -> list[str]:
        with self._explained(), self._understood():
            listed: Any = await self._client.get("/models", cast_to=object, options={"timeout": 20})
            return sorted(model["id"] for model in listed["data"] or [])

    async def window(self) -> int:
        """The context size in tokens, or 0 if unknown. Ollama is asked, since it drops what does not fit in silence."""
        if vendor(self.provider) != "ollama":
            return self.provider.context
        root, name = self.provider.endpoint.rstrip("/").removesuffix("/v1"), self.provider.model
        with suppress(openai.APIError, Failure), self._understood():  # The request itself will say what is wrong.
            await self._client.post(f"{root}/api/generate", cast_to=object, body={"model": name})  # Only loads it.
            loaded: Any = await self._client.get(f"{root}/api/ps", cast_to=object)
            for model in loaded.get("models", []):
                if model["name"] in (name, f"{name}:latest") and model.get("context_length"):
                    return int(model["context_length"])
        return self.provider.context

    async def _stream(self, prompt: Prompt, draft: Draft) -> Reply:
        with self._explained():
            async with asyncio.timeout(self._patience) as silence:
                response = await self._client.post(
                    self._format.PATH, cast_to=httpx2.Response, body=self.body(prompt), stream=True
                )
                async with aclosing(response), aclosing(_events(response)) as events:
                    async for data in events:
                        silence.reschedule(asyncio.get_running_loop().time() + self._patience)
                        if data == "[DONE]":
                            draft.ended = True
                            await _read_to_end(events)
                            break
                        self._take(draft, data)
        return draft.reply(self._origin)

    def _take(self, draft: Draft, data: str) -> None:
        with self._understood():
            event = json.loads(data)
            if event.get("error") or event.get("type") in ("error", "response.failed"):
                event = json.loads(self._without_key(data))
            if event.get("error"):
                raise failure(None, event)
            self._format.take(draft, event)

    @contextmanager
    def _understood(self) -> Iterator[None]:
        try:
            yield
        except ValueError, AttributeError, KeyError, TypeError:  # Not JSON, or not of the format's shape.
            message = _("The reply from {endpoint} was not a model's. Check the endpoint in the settings, or retry.")
            raise Interrupted(message.format(endpoint=self.provider.endpoint)) from None

    def _without_key(self, text: str) -> str:
        """Some providers quote the key that they refuse."""
        return text.replace(self._key, "…") if len(self._key) > 7 else text

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            text = self._without_key(error.response.text)
            raise failure(error.status_code, json.loads(text) if isinstance(error.body, dict | list) else "") from None
        except openai.APIConnectionError as error:
            message = _("{endpoint} cannot be reached. Check the address, and that the server is running. ({cause})")
            raise Failure(message.format(endpoint=self.provider.endpoint, cause=error.__cause__ or error)) from None
        except TimeoutError:
            message = _("The provider sent nothing for {seconds} seconds. Retry, or choose another model.")
            raise Failure(message.format(seconds=self._patience)) from None
        except httpx2.RequestError, ssl.SSLError:
            raise Interrupted() from None


async def _read_to_end(events: AsyncGenerator[str]) -> None:
    """Only then is the connection kept, which spares the next request a handshake."""
    with suppress(TimeoutError, httpx2.RequestError, ssl.SSLError):
        async with asyncio.timeout(_CLOSING_SECONDS):
            await anext(events, None)


async def _events(response: httpx2.Response) -> AsyncGenerator[str]:
    """The library's own stream hides the closing `[DONE]`, without which a cut reply looks like a whole one."""
    if "text/event-stream" not in response.headers.get("content-type", ""):
        await response.aread()
        yield response.text
        return
    async for event in httpx2.EventSource(response, max_event_size=None):
        if event.data.strip():
            yield event.data.strip()
