"""What providers answer when they fail, as a message that says what to do."""

import re
from typing import Any

from ...model.errors import Refusal
from ...model.language import _

_OVERFLOW = re.compile(
    r"context[ _](length|window|size)|prompt is too long|too many tokens|token count .* exceeds", re.I
)
_WINDOW = re.compile(r"(?:context length is|context size \(|> )\s*([0-9]{3,})")


class Failure(Refusal):
    """The text is for the user."""


class Interrupted(Failure):
    """Asking again may help."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text or _("The provider's reply broke off. Retry."))


class Overflow(Failure):
    """`window` is the model's size in tokens where the provider named it, else 0."""

    def __init__(self, window: int = 0) -> None:
        super().__init__(
            _(
                "The conversation does not fit the model's context window. Start a new conversation, "
                "choose fewer sheets, or give the model a larger context."
            )
        )
        self.window = window


class Unfinished(Failure):
    """`text` is what the model had said by then."""

    def __init__(self, text: str) -> None:
        super().__init__(_("The model reached its output limit. Retry to let it go on, or ask for less at a time."))
        self.text = text


class Garbled(Failure):
    """The provider turned down the model's own call. The text is for the model, which can correct it."""


def failure(status: int | None, body: Any) -> Failure:
    """From an error response, or from an error inside a stream, which has no status."""
    error = body[0] if isinstance(body, list) and body else body
    if isinstance(error, dict) and error.get("error"):
        error = error["error"]
    details = error if isinstance(error, dict) else {"message": error}
    said, code = str(details.get("message") or "")[:400], details.get("code")
    status = status or (code if isinstance(code, int) else None)
    if code == "tool_use_failed":
        return Garbled(said)
    if code == "context_length_exceeded" or (status != 429 and _OVERFLOW.search(said)):
        window = _WINDOW.search(said)
        return Overflow(int(window[1]) if window else 0)
    if status == 402 or code == "insufficient_quota":
        advice = _("The provider account has no credit. Add credit there, or choose another provider.")
    elif status in (401, 403) or "API key" in said:
        advice = _("The provider did not accept the key. Check it in the settings.")
    elif status == 429:
        advice = _("The provider is limiting requests. Wait a minute and retry, or choose another model.")
    elif status == 404:
        advice = _("The provider does not know this model or address. Check both in the settings.")
    elif status and status < 500:
        advice = _("The provider refused the request. Try another model, one that can call tools.")
    else:
        advice = _("The provider failed. Retry, or choose another model.")
    return Failure(f"{advice} ({said})" if said else advice)
