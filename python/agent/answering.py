"""One question, from its first request to its answer. The panel and the command line both come through here."""

import asyncio
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..model.commands import Ask
from ..model.errors import Refusal
from ..model.language import _
from ..model.requests import Begin, Brief
from ..model.settings import Preset, Provider, Settings
from ..model.tools import TOOLS
from ..model.transcript import Card, Change
from . import specialists
from .exchanges import Exchange, recall
from .job import Job
from .messages import Prompt, Said, whole_characters
from .permissions import PRESETS
from .preferences import Preferences
from .prompting import fitted, prefix, room
from .tools.run_code import warm

if TYPE_CHECKING:
    from .providers.model import Model

_MODES = {
    "ask": "This request is read-only: answer in words, and give a formula where one would help.",
    "edit": "Make one proposal for the selection, as a single message of edits. The user will apply or reject it.",
}


def settings_for(settings: Settings, ask: Ask) -> Settings:
    """Ask mode only reads. In Edit mode every edit is a proposal, whatever the preset."""
    if ask.mode != "edit":
        return replace(settings, review=settings.review or ask.mode == "ask")
    overrides = dict(settings.overrides)
    for name, tool in TOOLS.items():
        if overrides.get(name) == "allow" and not tool.only_reads():
            overrides[name] = "ask"
    preset: Preset = "cautious" if settings.preset in ("open", "full") else settings.preset
    return replace(settings, preset=preset, overrides=overrides)


@dataclass
class Models:
    """Keeps each model's connection open between questions."""

    preferences: Preferences
    _open: dict[str, Model] = field(default_factory=dict)

    async def get(self, provider: Provider, key: str | None = None) -> Model:
        return await asyncio.to_thread(self._get, provider, key)  # A keyring may wait for its password.

    def _get(self, provider: Provider, key: str | None) -> Model:
        from .providers.model import Model  # A second's import, which the engine's start need not wait for.

        key = self.preferences.key(provider) if key is None else key.strip()
        name = repr((provider, key))
        if name not in self._open:
            self._open[name] = Model(provider, key)
        return self._open[name]


@dataclass
class Answer:
    """`continues` if the workbook's last map went to this conversation; `mapped` once this answer has one."""

    job: Job
    models: Models
    provider: Provider
    exchange: Exchange
    earlier: list[Exchange] = field(default_factory=list)
    continues: bool = False
    keep_versions: bool = False
    mapped: bool = False
    sent: list[dict[str, Any]] = field(default_factory=list)

    async def run(self) -> bool:
        """True once answered, False at the step limit. An exchange that has begun is taken up where it stopped."""
        from .loop import Loop

        model = await self.models.get(self.provider)
        window = await model.window()
        history = await self._open(window, await self._specialist(routed=True))

        def sending(prompt: Prompt) -> None:
            self.sent.append(model.body(prompt))
            warm()  # pandas loads while the model thinks.

        one_edit = self.exchange.ask.mode == "edit"
        return await Loop(self.job, model, history, self.exchange.said, window, sending, one_edit).run()

    async def preview(self) -> dict[str, Any]:
        """The first request, as `run` would send it. Nothing is sent, so a routing model is not asked."""
        model, window = await self.models.get(self.provider), self.provider.context
        history = await self._open(window, await self._specialist(routed=False))
        return model.body(fitted(prefix(self.job.settings, window), history + self.exchange.said, window))

    async def _open(self, window: int, specialist: specialists.Specialist) -> list[Said]:
        """Put the question with its map into the exchange. Gives the history that goes before it."""
        job, exchange, ask = self.job, self.exchange, self.exchange.ask
        unchosen = await job.request(Begin(job.book, ask.sheets or None, self.keep_versions))
        if len(exchange.said) == 1 or not exchange.may_show(ask.sheets, unchosen):
            exchange.said.clear()  # Nothing came of the question, or it saw a sheet that is no longer chosen.
            self.continues = False
        past = recall(self.earlier, ask.sheets, unchosen, room(window) // 3)
        exchange.sheets, exchange.unchosen = list(ask.sheets), unchosen
        if exchange.said:
            exchange.said.append(Said("user", f"{await self._map(whole=not self.continues)}\n\nGo on.".strip()))
            return past.said
        notes = [specialist.guidance, ask.instructions and f"The workbook's standing instructions:\n{ask.instructions}"]
        exchange.notes = [note for note in notes if note and note not in past.notes]
        parts = [
            *exchange.notes,
            await self._map(whole=not (past.intact and self.continues)),
            job.attachments and f"Attached files: {', '.join(job.attachments)}",
            _MODES.get("ask" if job.settings.review else ask.mode),
            not job.settings.chart_summaries and "Add no chart unless asked.",
            f"Request: {ask.question}",
        ]
        text = "\n\n".join(part for part in parts if isinstance(part, str) and part)
        exchange.said.append(Said("user", whole_characters(text)))
        return past.said

    async def _map(self, whole: bool) -> str:
        settings = self.job.settings
        ruling = settings.overrides.get("inspect") or PRESETS[settings.preset]["read"]
        if ruling == "ask":
            try:
                await self.job.approve(Card("read", [Change(_("Send a map of the chosen sheets and the selection"))]))
            except Refusal:
                ruling = "deny"
        if ruling == "deny":
            return "The user has not shared a map of the workbook."
        ask = self.exchange.ask
        text = await self.job.request(Brief(self.job.book, ask.selection, whole, whole_characters(ask.question)))
        self.mapped = True
        return text

    async def _specialist(self, routed: bool) -> specialists.Specialist:
        questions = [exchange.ask.question for exchange in [*self.earlier, self.exchange]]
        known = specialists.load(self.models.preferences.folder)
        if routed and (router := self.job.settings.provider(self.job.settings.router)):
            reply = await (await self.models.get(router)).reply(specialists.routing_prompt(known, questions))
            self.job.audience.spent(reply.usage)
            if named := specialists.named(known, reply.said.text):
                return named
        return specialists.choose(known, questions)
