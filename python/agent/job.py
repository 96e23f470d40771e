"""What the calls of one answer share: the workbook, the rules, and the person who is watching."""

import asyncio
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..model.calls import Consent, Tool
from ..model.errors import Refusal
from ..model.requests import Fetch, Outcome
from ..model.settings import Settings
from ..model.transcript import Card, Change, Step, Usage, Verdict
from ..model.wire import Peer, Request


class Audience:
    """Who is told of the work and asked about it. This one is nobody: it hears nothing and agrees to nothing."""

    def text(self, piece: str) -> None:
        """The model said some more."""

    def step(self, number: int, step: Step) -> None:
        """The step with this number, counted from 0 in the answer, began or changed."""

    def plan(self, steps: list[Step]) -> None:
        """The model laid out or ticked off its plan."""

    def applying(self) -> None:
        """A transaction was sent to the office."""

    def changed(self, changes: list[Change], sheets: list[str] | None) -> None:
        """A transaction went through. `sheets` is the scope after it."""

    def spent(self, usage: Usage | None) -> None:
        """A reply ended."""

    def wanted(self, sheet: str) -> None:
        """A call needed a sheet that is not in scope."""

    async def approve(self, card: Card) -> Verdict:
        return Verdict("reject", "nobody is there to approve it")


class Declined(Refusal):
    """A call that ended with this outcome."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.text)
        self.outcome = outcome


@dataclass
class Job:
    """`consents` were given in advance. `attachments` are the only files that a call may open, by name."""

    office: Peer
    book: str
    settings: Settings
    audience: Audience = field(default_factory=Audience)
    attachments: dict[str, Path] = field(default_factory=dict)
    consents: list[Consent] = field(default_factory=list)
    steps: int = 0
    approve_all: bool = False
    code_runs: int = 0
    code_seconds: float = 0

    def anew(self) -> Job:
        """With the limits of an answer unspent, for a caller whose messages belong to no answer."""
        return replace(self, code_runs=0, code_seconds=0)

    async def request[R](self, request: Request[R]) -> R:
        return await asyncio.wrap_future(self.office.request(request))

    async def fetch(self, call: Tool, staged: list[Tool]) -> Any:
        """The data from the `fetch` of the tool's module in the bridge."""
        fetched = await self.request(Fetch(self.book, call, staged))
        if fetched.refusal:
            raise Declined(fetched.refusal)
        return fetched.data

    async def approve(self, card: Card) -> None:
        """Returns if the person agrees, and refuses otherwise."""
        if self.approve_all and card.kind != "consent":
            return
        verdict = await self.audience.approve(card)
        if verdict.choice == "reject":
            reason = f": {verdict.reason.rstrip('.')}" if verdict.reason else " by the user"
            asked = f" The question was: {card.changes[0].loss}" if card.kind == "consent" else ""
            raise Refusal(f"Nothing was done. It was rejected{reason}. Do not send the same call again.{asked}")
        self.approve_all = self.approve_all or (verdict.choice == "all" and card.kind != "consent")
