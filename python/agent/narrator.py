"""Turns the work on an answer into the turn that the panel shows."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..model.language import _
from ..model.transcript import Card, Change, Step, Usage, Verdict
from .exchanges import Exchange
from .job import Audience

_FRAME_SECONDS = 0.04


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
        self._verdict: asyncio.Future[Verdict] | None = None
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

    def step(self, number: int, step: Step) -> None:
        steps = list(self._exchange.turn.steps)
        steps[number : number + 1] = [step]
        running = _("{step}… step {number}").format(step=step.label, number=number + 1)
        self.update(steps=steps, status=running if step.state == "running" else _("Thinking…"))

    def plan(self, steps: list[Step]) -> None:
        self.update(plan=steps)

    def changed(self, changes: list[Change], sheets: list[str] | None) -> None:
        self.update(changes=self._exchange.turn.changes + changes)
        if sheets:
            self._rescope(sheets)
        self._keep()

    def spent(self, usage: Usage | None) -> None:
        self._new_paragraph = True
        if usage:
            old = self._exchange.turn.usage or Usage()
            cost = old.cost if usage.cost is None else usage.cost + (old.cost or 0)
            self.update(usage=Usage(old.sent + usage.sent, old.received + usage.received, cost))
        self._keep()

    def wanted(self, sheet: str) -> None:
        self.update(wanted_sheet=sheet)

    async def approve(self, card: Card) -> Verdict:
        self._verdict = asyncio.get_running_loop().create_future()
        self.update(card=card, status=_("Waiting for your approval"))
        self.flush()
        try:
            return await self._verdict
        finally:
            self.update(card=None, status=_("Thinking…"))
            self.flush()

    def decide(self, verdict: Verdict) -> None:
        if self._verdict and not self._verdict.done():
            self._verdict.set_result(verdict)
