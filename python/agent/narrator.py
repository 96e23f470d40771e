"""Turns the work on an answer into the turn that the panel shows."""

import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..model.language import _
from ..model.transcript import Card, Change, Step, Usage, Verdict
from .exchanges import Exchange
from .job import Audience

_FRAME_SECONDS = 0.04
_DOUBLE_CLICK_SECONDS = 0.5
_STREAM_SECONDS = 2  # A crash costs this much of an answer's text.


class Narrator(Audience):
    """`publish` shows the turn, at most once a frame. `keep` stores it; `rescope` takes the sheets after an edit."""

    def __init__(
        self,
        exchange: Exchange,
        publish: Callable[[], None],
        keep: Callable[[], object],
        rescope: Callable[[list[str]], None],
    ) -> None:
        self._exchange, self._publish, self._keep, self._rescope = exchange, publish, keep, rescope
        self._frame: asyncio.TimerHandle | None = None
        self._keeping: asyncio.TimerHandle | None = None
        self._verdict: asyncio.Future[Verdict] | None = None
        self._next_card = 0.0
        self.declining: str | None = None  # While it holds a reason, steps that fail do so at the user's wish.
        self._new_paragraph = bool(exchange.turn.answer)

    def update(self, **changes: Any) -> None:
        self._exchange.turn = replace(self._exchange.turn, **changes)
        self._frame = self._frame or asyncio.get_running_loop().call_later(_FRAME_SECONDS, self.flush)

    def flush(self) -> None:
        if self._frame:
            self._frame.cancel()
        self._frame = None
        self._publish()

    def text(self, piece: str) -> None:
        answer = self._exchange.turn.answer
        self.update(answer=answer + ("\n\n" if self._new_paragraph and answer else "") + piece, status="")
        self._new_paragraph = False
        self._keeping = self._keeping or asyncio.get_running_loop().call_later(_STREAM_SECONDS, self._catch_up)

    def step(self, number: int, step: Step) -> None:
        if step.state == "failed" and self.declining is not None:
            step = replace(step, state="declined", error=self.declining)
            self.declining = ""  # A reason is shown once.
        steps = list(self._exchange.turn.steps)
        steps[number : number + 1] = [step]
        running = _("{step}… step {number}").format(step=step.label, number=number + 1)
        self.update(steps=steps, status=running if step.state == "running" else _("Thinking…"))

    def plan(self, steps: list[Step]) -> None:
        self.update(plan=steps)

    def applying(self) -> None:
        self._catch_up()  # After a crash the model must learn which edits to check. Reads can simply be made again.

    def changed(self, changes: list[Change], sheets: list[str] | None) -> None:
        self.update(changes=self._exchange.turn.changes + changes)
        if sheets:
            self._rescope(sheets)
        self._keep_soon()

    def spent(self, usage: Usage | None) -> None:
        self._new_paragraph = True
        if usage:
            old = self._exchange.turn.usage or Usage()
            cost = old.cost if usage.cost is None else usage.cost + (old.cost or 0)
            self.update(usage=Usage(old.sent + usage.sent, old.received + usage.received, cost))
        self._keep_soon()

    def _keep_soon(self) -> None:
        """A moment later the office or the model is at work, and nothing waits for the disk."""
        self.stop_keeping()
        self._keeping = asyncio.get_running_loop().call_later(_FRAME_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        if self._keeping:
            self.stop_keeping()
            self._keep()

    def stop_keeping(self) -> None:
        if self._keeping:
            self._keeping.cancel()
        self._keeping = None

    def wanted(self, sheet: str) -> None:
        self.update(wanted_sheet=sheet)

    async def approve(self, card: Card) -> Verdict:
        self._catch_up()
        await asyncio.sleep(self._next_card - time.monotonic())  # A second click must not answer this card unseen.
        self._verdict = asyncio.get_running_loop().create_future()
        self.update(card=replace(card, id=uuid.uuid4().hex), status=_("Waiting for your approval"))
        self.flush()
        try:
            verdict = await self._verdict
            if verdict.choice == "reject":  # The card's steps end before anything else is awaited.
                self.declining = verdict.reason.strip()
                asyncio.get_running_loop().call_soon(setattr, self, "declining", None)
            return verdict
        finally:
            self.update(card=None, status=_("Thinking…"))
            self.flush()

    def decide(self, card: str, verdict: Verdict) -> None:
        waiting = self._exchange.turn.card
        if waiting and waiting.id == card and self._verdict and not self._verdict.done():
            self._next_card = time.monotonic() + _DOUBLE_CLICK_SECONDS
            self._verdict.set_result(verdict)
