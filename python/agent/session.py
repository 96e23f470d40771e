"""One open workbook in the engine: the conversation that its panel shows, and the answer under way."""

import asyncio
import logging
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..model.commands import Ask, Conversation, Entrusted, Kind, Shown, TurnChanged
from ..model.errors import Refusal
from ..model.language import _
from ..model.requests import Halt
from ..model.settings import Provider, Settings
from ..model.transcript import Turn, TurnState, Verdict
from ..model.wire import Peer
from .answering import Answer, Models, settings_for
from .direct import direct_answer
from .exchanges import Exchange
from .job import Audience, Job
from .markdown import blocks
from .narrator import Narrator
from .store import Store

GLOBAL = "global"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Engine:
    """What all sessions share."""

    office: Peer
    store: Store
    models: Models


class _Agreeable(Audience):
    """For a preview, which sends nothing."""

    async def approve(self, card: object) -> Verdict:
        return Verdict("apply")


class Session:
    def __init__(self, engine: Engine, book: str) -> None:
        self._engine, self._book = engine, book
        self.url, self.encrypted = "", False
        self.conversation = Conversation("")
        self.exchanges: list[Exchange] = []
        self.narrator: Narrator | None = None
        self.last: Answer | None = None
        self._work: asyncio.Task[None] | None = None
        self._mapped = False
        self._kept = 0  # How many of the exchanges are kept as they stand.
        self.unsaved = f"unsaved:{uuid.uuid4().hex}"

    @property
    def place(self) -> str:
        """What its conversations are filed under. A workbook that was never saved has no URL."""
        return self.url or self.unsaved

    def begin(self, kind: Kind = "workbook") -> None:
        """Show a new conversation."""
        new = Conversation(uuid.uuid4().hex, kind=kind, workbook=self.place)
        self.open(Conversation(GLOBAL, _("Global"), kind) if kind == "global" else new, [])

    def open(self, conversation: Conversation, exchanges: list[Exchange]) -> None:
        for exchange in exchanges:
            exchange.turn = replace(exchange.turn, blocks=blocks(exchange.turn.answer))
            if exchange.turn.state == "working":
                exchange.close_calls()
                interrupted = _("This answer was interrupted. Retry goes on with it.")
                exchange.turn = _ended(exchange.turn, "failed", interrupted)
        if self.encrypted and conversation.kind != "temporary":
            conversation = replace(conversation, id=uuid.uuid4().hex, kind="temporary")
        self.conversation, self.exchanges = conversation, exchanges
        self._mapped, self.last, self._kept = False, None, len(exchanges)
        self.show()

    def forget(self) -> None:
        self.exchanges, self._mapped, self.last = [], False, None

    def show(self, turns: bool = True) -> None:
        shown = [exchange.turn for exchange in self.exchanges] if turns else None
        self._engine.office.request(Shown(self._book, self.conversation, shown))
        if turns and self.conversation.kind == "temporary":
            self._entrust(0)

    def ask(self, ask: Ask) -> None:
        self._check_idle()
        if ask.replaces is not None:
            self._set_aside(self.exchanges[ask.replaces :])
            del self.exchanges[ask.replaces :]
            self._mapped = False
        turn = Turn(ask.question, ask.selection, ask.attachments)
        self.exchanges.append(Exchange(ask, turn, self.place))
        self._start(ask.sheets)

    def resume(self, sheets: list[str]) -> None:
        self._check_idle()
        if self.exchanges:
            exchange = self.exchanges[-1]
            self._mapped = self._mapped and sheets == exchange.ask.sheets
            exchange.ask = replace(exchange.ask, sheets=sheets)
            if len(exchange.said) <= 1:  # The model begins anew, and would repeat what it had begun to say.
                exchange.turn = replace(exchange.turn, answer="")
            self._start(sheets)

    async def stop(self) -> None:
        if self._work and not self._work.done():
            self._engine.office.request(Halt(self._book))
            await asyncio.sleep(0)  # A task that is cancelled before its first step would not end its turn.
            if self.narrator:
                self.narrator.declining = ""
            if not self._work.cancelling():
                self._work.cancel()
            await asyncio.wait([self._work])

    async def preview(self, ask: Ask) -> dict[str, Any]:
        self._check_idle()
        provider = self._provider()
        if not provider:
            raise Refusal(_("No provider is set up, so nothing would be sent."))
        self._mapped = False  # The preview uses up the record of changes, so both it and the question get a whole map.
        earlier = self.exchanges[: ask.replaces]
        return await self._answer(provider, Exchange(ask, Turn(ask.question)), earlier, _Agreeable()).preview()

    def idle_job(self) -> Job:
        """For what the user does through the panel, between answers."""
        self._check_idle()
        return Job(self._engine.office, self._book, Settings(preset="full"))

    def _set_aside(self, dropped: list[Exchange]) -> None:
        """Later questions and lists of changes are not lost by asking again: History keeps a copy as it was."""
        now = self.conversation
        if now.kind != "temporary" and (len(dropped) > 1 or any(each.turn.changes for each in dropped)):
            title = _("Earlier: {title}").format(title=now.title)
            copy = Conversation(f"{now.id}:{uuid.uuid4().hex}", title, workbook=self.place, sheets=now.sheets)
            with suppress(Refusal):  # The answer's end will say that nothing can be kept.
                self._engine.store.keep(copy, self.exchanges)

    def _check_idle(self) -> None:
        if self._work and not self._work.done():
            raise Refusal(_("An answer is still under way. Stop it first."))

    def _provider(self) -> Provider | None:
        settings = self._engine.models.preferences.settings()
        return settings.provider(settings.selected)

    def _answer(self, provider: Provider, exchange: Exchange, earlier: list[Exchange], audience: Audience) -> Answer:
        engine = self._engine
        files = {name: path for each in [*earlier, exchange] for name, path in _named(each.ask.attachments).items()}
        settings = settings_for(engine.models.preferences.settings(), exchange.ask)
        if exchange.ask.mode == "edit" and exchange.turn.changes:  # Its one proposal was applied before a Retry.
            settings = replace(settings, review=True)
        job = Job(engine.office, self._book, settings, audience, files, steps=len(exchange.turn.steps))
        return Answer(job, engine.models, provider, exchange, earlier, self._mapped, keep_versions=True)

    def _start(self, sheets: list[str]) -> None:
        exchange = self.exchanges[-1]
        title = self.conversation.title or " ".join(exchange.ask.question.split())[:80]
        self.conversation = replace(self.conversation, title=title, sheets=sheets)
        self.show(turns=False)
        self.narrator = Narrator(exchange, self._publish, self._keep, self._rescope)
        self.narrator.update(state="working", status=_("Thinking…"), error="", wanted_sheet="")
        self.narrator.flush()
        self._work = asyncio.create_task(self._run(exchange, self.narrator))

    async def _run(self, exchange: Exchange, narrator: Narrator) -> None:
        state: TurnState = "failed"
        error = ""
        try:
            self._keep()
            state = await self._carry_out(exchange, narrator)
        except asyncio.CancelledError:
            state = "stopped"
        except Refusal as refusal:
            error = str(refusal)
        except Exception as unexpected:  # The engine's boundary: the turn must end, whatever happened.
            log.exception("An answer failed")
            error = _("Something went wrong: {cause}").format(cause=repr(unexpected))
        narrator.stop_keeping()
        exchange.close_calls()
        exchange.turn = _ended(exchange.turn, state, error)
        if problem := self._keep():
            exchange.turn = replace(exchange.turn, error=f"{error} {problem}".strip())
        narrator.flush()

    async def _carry_out(self, exchange: Exchange, narrator: Narrator) -> TurnState:
        provider, ask = self._provider(), exchange.ask
        if provider:
            self.last = self._answer(provider, exchange, self.exchanges[:-1], narrator)
            try:
                return "done" if await self.last.run() else "limit"
            finally:
                self._mapped = self.last.mapped
        answer = await direct_answer(Job(self._engine.office, self._book, Settings()), ask)
        if answer is None:
            return "unconfigured"
        narrator.update(answer=answer, direct=True)
        return "done"

    def _publish(self) -> None:
        exchange = self.exchanges[-1]
        exchange.turn = replace(exchange.turn, blocks=blocks(exchange.turn.answer))
        self._engine.office.request(TurnChanged(self._book, len(self.exchanges) - 1, exchange.turn))

    def _keep(self) -> str:
        """Gives the reason if it cannot. A full disk must not cost the answer too, and the next try makes up for it."""
        self._kept = min(self._kept, len(self.exchanges) - 1)
        try:
            if self.conversation.kind == "temporary":
                self._entrust(self._kept)
            else:
                self._engine.store.keep(self.conversation, self.exchanges, self._kept)
        except Refusal as refusal:
            return str(refusal)
        self._kept = len(self.exchanges)
        return ""

    def _entrust(self, start: int) -> None:
        """What must not touch the disk outlives this process in the office's memory."""
        self._engine.office.request(Entrusted(self._book, start, [each.kept() for each in self.exchanges[start:]]))

    def _rescope(self, sheets: list[str]) -> None:
        exchange = self.exchanges[-1]
        exchange.sheets, exchange.ask = sheets, replace(exchange.ask, sheets=sheets)
        if sheets != self.conversation.sheets:
            self.conversation = replace(self.conversation, sheets=sheets)
            self.show(turns=False)


def _named(attachments: list[str]) -> dict[str, Path]:
    """One question's files by the names that the model is told. Files from different folders may share theirs."""
    named: dict[str, Path] = {}
    for path in map(Path, attachments):
        names = [path.name, *(f"{path.stem} ({number}){path.suffix}" for number in range(2, len(named) + 2))]
        named[next(name for name in names if name not in named)] = path
    return named


def _ended(turn: Turn, state: TurnState, error: str) -> Turn:
    steps = [replace(step, state="failed") if step.state in ("running", "waiting") else step for step in turn.steps]
    return replace(turn, state=state, error=error, status="", card=None, steps=steps)
