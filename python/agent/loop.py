"""Ask the model, run its calls, and go round until it answers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..model.errors import Refusal
from ..model.language import _
from ..model.requests import Outcome
from .batch import Batch
from .job import Job
from .messages import Prompt, Reply, Said
from .prompting import fitted, prefix, size
from .providers.failures import Garbled, Overflow, Unfinished
from .providers.model import Model

_SAME_FAILURES = 3


@dataclass
class Loop:
    """`said` is this answer's part of the history, and grows. With `one_edit`, one transaction is all."""

    job: Job
    model: Model
    earlier: list[Said]
    said: list[Said]
    window: int
    sending: Callable[[Prompt], None] = lambda prompt: None
    one_edit: bool = False

    async def run(self) -> bool:
        """True once the model has answered, False at the step limit."""
        failures: Counter[str] = Counter()
        settings = self.job.settings
        for _step in range(settings.steps):
            try:
                reply = await self._reply(
                    lambda: fitted(prefix(settings, self.window), self.earlier + self.said, self.window)
                )
            except Garbled as garbled:
                self.said.append(Said("user", f"Your call was turned down: {garbled} Correct it."))
                failed = [str(garbled)]
            except Unfinished as unfinished:
                if unfinished.text.strip():
                    self.said.append(Said("assistant", unfinished.text))
                raise
            else:
                self.said.append(reply.said)
                self.job.audience.spent(reply.usage)
                if not reply.said.calls:
                    return True
                outcomes = await self._run_calls(reply.said)
                pairs = zip(reply.said.calls, outcomes, strict=True)
                failed = [f"{call.name} {call.arguments}\0{outcome.text}" for call, outcome in pairs if not outcome.ok]
            failures.update(set(failed))
            if repeated := next((each for each in failed if failures[each] >= _SAME_FAILURES), None):
                message = _(
                    "The model kept making a call that fails. Rephrase the request, or try another model. ({cause})"
                )
                raise Refusal(message.format(cause=repeated.rpartition("\0")[2][:300]))
        return False

    async def _reply(self, prompt: Callable[[], Prompt]) -> Reply:
        first = prompt()
        try:
            return await self._send(first)
        except Overflow as overflow:
            known = overflow.window and overflow.window != self.window
            self.window = overflow.window if known else (size(first.history) + len(str(first.tools))) // 4
        return await self._send(prompt())

    async def _send(self, prompt: Prompt) -> Reply:
        self.sending(prompt)
        return await self.model.reply(prompt, self.job.audience.text)

    async def _run_calls(self, said: Said) -> list[Outcome]:
        batch = Batch(self.job, said.calls)
        try:
            return await batch.run()
        finally:  # Providers refuse a history in which a call has no result, also after Stop.
            for call, outcome in zip(said.calls, batch.outcomes(), strict=True):
                self.said.append(Said("tool", outcome.text or "Done.", call_id=call.id))
            if self.one_edit and batch.applied:
                self.job.settings = replace(self.job.settings, review=True)
