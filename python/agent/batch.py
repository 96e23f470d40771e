"""The calls of one model message: run the code, stage the edits, get approval, apply, then read."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from ..model import limits
from ..model.calls import Tool
from ..model.codec import decode
from ..model.errors import Refusal
from ..model.requests import Applied, Apply, Look, Outcome, Stage
from ..model.tools import TOOLS
from ..model.transcript import Card, Change, Step
from .job import Declined, Job
from .messages import Call, whole_characters
from .permissions import ruling
from .tools import prepare


@dataclass
class _Entry:
    """A call on its way. `work` is what is left to do for it, and `edits` whether its failure stops the others."""

    job: Job
    number: int
    step: Step
    edits: bool
    work: Tool | None = None
    text: str = ""
    outcome: Outcome | None = None

    def start(self) -> None:
        self.job.audience.step(self.number, replace(self.step, state="running"))

    def end(self, outcome: Outcome) -> None:
        outcome = replace(outcome, text=whole_characters(outcome.text))
        self.outcome = replace(outcome, text="\n".join(filter(None, [whole_characters(self.text), outcome.text])))
        self.work = None
        ended = (
            replace(self.step, state="done") if outcome.ok else replace(self.step, state="failed", error=outcome.text)
        )
        self.job.audience.step(self.number, ended)
        if outcome.wanted_sheet:
            self.job.audience.wanted(outcome.wanted_sheet)

    def refuse(self, refusal: Refusal) -> None:
        self.end(refusal.outcome if isinstance(refusal, Declined) else Outcome(False, str(refusal)))


class Batch:
    def __init__(self, job: Job, calls: list[Call]) -> None:
        self._job = job
        self.applied = False
        self._entries = [self._admit(call, len(calls)) for call in calls]

    async def run(self) -> list[Outcome]:
        await self._prepare()
        await self._edit()
        await self._read()
        return self.outcomes()

    def outcomes(self) -> list[Outcome]:
        """One for each call. Calls that have not ended by now are ended as stopped."""
        for entry in self._entries:
            if entry.outcome is None:
                entry.end(Outcome(False, "Stopped by the user."))
        return [entry.outcome for entry in self._entries if entry.outcome]

    def _admit(self, call: Call, count: int) -> _Entry:
        tool = TOOLS.get(call.name)
        entry = _Entry(self._job, self._job.steps, Step(call.name), edits=not (tool and tool.can_read))
        self._job.steps += 1
        try:
            if count > limits.TRANSACTION_CALLS:
                raise Refusal(f"One message may hold {limits.TRANSACTION_CALLS} calls. Send them in parts.")
            if call.problem or not tool:
                raise Refusal(call.problem or f"There is no tool {call.name!r}. Use: {', '.join(TOOLS)}.")
            entry.work = work = decode(tool, call.arguments)
            entry.step, entry.edits = Step(work.label(), "waiting", getattr(work, "code", "")), work.access() != "read"
            self._check_allowed(work)
            self._job.audience.step(entry.number, entry.step)
        except Refusal as refusal:
            entry.refuse(refusal)
        return entry

    def _check_allowed(self, work: Tool) -> None:
        if ruling(self._job.settings, work) == "deny":
            read_only = self._job.settings.review and work.access() in ("edit", "import")
            cause = "This conversation is read-only" if read_only else "The user's permissions forbid this call"
            raise Refusal(f"{cause}. Tell the user what you would have done.")

    def _pending(self, *accesses: str) -> list[tuple[_Entry, Tool]]:
        return [(entry, entry.work) for entry in self._entries if entry.work and entry.work.access() in accesses]

    def _broken(self) -> _Entry | None:
        return next((entry for entry in self._entries if entry.edits and entry.outcome and not entry.outcome.ok), None)

    async def _ask(self, kind: Literal["read", "code"]) -> None:
        asked = [entry for entry, work in self._pending(kind) if ruling(self._job.settings, work) == "ask"]
        try:
            if asked:
                await self._job.approve(Card(kind, [Change(entry.step.label, code=entry.step.code) for entry in asked]))
        except Refusal as refusal:
            for entry in asked:
                entry.refuse(refusal)

    async def _prepare(self) -> None:
        if not self._broken():
            await self._ask("code")
        staged: list[Tool] = []
        for entry, work in self._pending("code", "edit", "import"):
            if not self._broken():
                await self._prepare_one(entry, work, staged)
            if entry.work and entry.work.access() != "read":
                staged.append(entry.work)

    async def _prepare_one(self, entry: _Entry, work: Tool, staged: list[Tool]) -> None:
        try:
            if work.access() != "edit":
                entry.start()
            prepared = await prepare(self._job, work, staged)
            entry.text, entry.work = prepared.text, prepared.then
            if prepared.then:
                self._check_allowed(prepared.then)
            else:
                entry.end(Outcome(True, ""))
        except Refusal as refusal:
            entry.refuse(refusal)

    async def _edit(self) -> None:
        pending = self._pending("code", "edit", "import")
        try:
            if broken := self._broken():
                raise Refusal(f"Nothing was changed: call {self._entries.index(broken) + 1} of this message failed.")
            if len(pending) > 1 and (lone := next((work for _, work in pending if work.stands_alone()), None)):
                raise Refusal(f"Nothing was changed: {lone.label()!r} must be the only edit in its message.")
            if pending:
                await self._transact([entry for entry, _ in pending], [work for _, work in pending])
        except Refusal as refusal:
            for entry, _ in pending:
                entry.refuse(refusal)

    async def _transact(self, entries: list[_Entry], edits: list[Tool]) -> None:
        job, consents = self._job, list(self._job.consents)
        if job.settings.preset == "full":
            consents.append("recalculate")
        if not job.approve_all and any(ruling(job.settings, edit) == "ask" for edit in edits):
            staged = await job.request(Stage(job.book, edits))
            for entry, refusal in zip(entries, staged.refusals, strict=False):
                entry.end(refusal)
            if staged.refusals:
                return None
            await job.approve(Card("edit", staged.changes))
        entries[0].start()
        while True:
            reply = asyncio.wrap_future(job.office.request(Apply(job.book, edits, consents)))
            job.audience.applying()
            try:
                applied = await asyncio.shield(reply)
            except asyncio.CancelledError:
                # A transaction that has begun goes through. The model and the user must hear whether it did.
                with suppress(Refusal):  # As for a closed workbook. It must not take the place of the Stop.
                    self._settle(entries, await reply)
                raise
            if not applied.needs or applied.needs in consents:
                return self._settle(entries, applied)
            await job.approve(Card("consent", applied.changes))
            consents.append(applied.needs)

    def _settle(self, entries: list[_Entry], applied: Applied) -> None:
        for entry, outcome in zip(entries, applied.outcomes, strict=True):
            entry.end(outcome)
        self.applied = applied.outcomes[0].ok
        if self.applied:
            self._job.audience.changed(applied.changes, applied.sheets)

    async def _read(self) -> None:
        await self._ask("read")
        asked = []
        for entry, work in self._pending("read"):
            await self._prepare_one(entry, work, [])
            if entry.work:  # The office goes from one to the next without waiting for this process.
                asked.append((entry, self._job.office.request(Look(self._job.book, entry.work))))
        for entry, reply in asked:
            try:
                entry.end(await asyncio.wrap_future(reply))
            except Refusal as refusal:
                entry.refuse(refusal)
