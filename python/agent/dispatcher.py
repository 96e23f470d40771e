"""The engine's answer to each of the panel's commands."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..model import commands, prompts
from ..model.codec import Message
from ..model.errors import Refusal
from ..model.language import _
from .direct import insert
from .exchanges import Exchange
from .messages import Prompt, Said
from .preferences import write_private
from .prompt_runs import PromptRuns
from .session import GLOBAL, Engine, Session


class Dispatcher:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._store, self._preferences = engine, engine.store, engine.models.preferences
        self._sessions: dict[str, Session] = {}
        self._prompts: dict[str, PromptRuns] = {}

    async def handle(self, command: Message) -> Any:
        match command:
            case commands.GetSettings():
                return self._preferences.settings()
            case commands.SaveSettings(settings, keys):
                for runs in self._prompts.values() if settings.preset == "paranoid" else ():
                    runs.stop()
                return self._preferences.save(settings, keys)
            case commands.ListModels(provider, key):
                return await (await self._engine.models.get(provider, key)).models()
            case commands.CheckConnection(provider, key):
                model = await self._engine.models.get(provider, key)
                await model.reply(Prompt("Reply with one word.", [Said("user", "Ready?")]))
                return _("{model} answered.").format(model=provider.model)
            case commands.Manage():
                return await self._manage(command)
            case commands.Attend():
                return self._attend(command)
            case commands.Leave(book):
                if book in self._prompts:
                    self._prompts.pop(book).stop()
                return await self._sessions.pop(book).stop() if book in self._sessions else None
        book = command.book  # type: ignore[attr-defined]
        if book not in self._sessions:
            self._attend(commands.Attend(book))
        if isinstance(command, prompts.FOR_THE_ENGINE):
            runs = self._prompts.setdefault(book, PromptRuns(self._engine, book))
            return await runs.handle(self._sessions[book], command)
        return await self._in_session(self._sessions[book], command)

    async def _in_session(self, session: Session, command: Message) -> Any:
        match command:
            case commands.Ask():
                session.ask(command)
            case commands.Resume(sheets=sheets):
                session.resume(sheets)
            case commands.Stop():
                await session.stop()
            case commands.Decide(card=card, verdict=verdict) if session.narrator:
                session.narrator.decide(card, verdict)
            case commands.Insert():
                return await insert(session.idle_job(), command)
            case commands.ShowRequest(ask=None):
                sent = session.last.sent if session.last else []
                return _readable(sent[-1]) if sent else _("Nothing was sent since this conversation was opened.")
            case commands.ShowRequest(ask=commands.Ask() as ask):
                return _readable(await session.preview(ask))
            case commands.ListConversations(query=query, everywhere=everywhere):
                found = self._store.conversations(None, query)
                return [each for each in found if everywhere or each.kind == "global" or each.workbook == session.place]
            case commands.Switch(id=identity, kind=kind):
                await self._switch(session, identity or (GLOBAL if kind == "global" else ""), kind)
        return None

    def _attend(self, command: commands.Attend) -> None:
        known = command.book in self._sessions
        session = self._sessions.setdefault(command.book, Session(self._engine, command.book))
        before, was = session.place, command.conversation
        session.url, session.encrypted = command.url, command.encrypted
        if known:
            if session.place != before or command.encrypted:
                self._follow(session, before)
            session.show()
        elif was and was.kind == "temporary":
            session.open(was, [*map(Exchange.from_kept, command.exchanges)])
        elif was and self._store.conversation(was.id):
            session.unsaved = was.workbook if was.kind == "workbook" else session.unsaved
            session.open(was, self._store.exchanges(was.id))
        else:
            session.begin()
            stored = [] if command.encrypted else self._store.conversations(session.place)
            if stored and not self._showing(stored[0].id):
                session.open(stored[0], self._store.exchanges(stored[0].id))

    def _follow(self, session: Session, before: str) -> None:
        """After Save As. Once a workbook has a password, what was said about it leaves the disk."""
        for conversation in self._store.conversations(before):
            if not session.encrypted:
                self._store.keep(replace(conversation, workbook=session.place))
            elif conversation.id.partition(":")[0] == session.conversation.id.partition(":")[0]:  # Or its copies.
                self._store.delete(conversation.id)
        if session.encrypted:
            session.conversation = replace(session.conversation, kind="temporary")
        if session.conversation.workbook == before:
            session.conversation = replace(session.conversation, workbook=session.place)

    def _showing(self, identity: str) -> list[Session]:
        return [session for session in self._sessions.values() if session.conversation.id == identity]

    async def _switch(self, session: Session, identity: str, kind: commands.Kind) -> None:
        await session.stop()
        for other in self._showing(identity):  # Two windows writing to one conversation would overwrite each other.
            if other is not session:
                await other.stop()
                other.begin()
        stored = self._store.conversation(identity)
        if stored:
            session.open(stored, self._store.exchanges(identity))
        else:
            session.begin(kind)

    async def _manage(self, command: commands.Manage) -> None:
        showing = self._showing(command.id)
        conversation = showing[0].conversation if showing else self._store.conversation(command.id)
        if not conversation:
            raise Refusal(_("That conversation no longer exists."))
        if command.action == "export":
            exchanges = showing[0].exchanges if showing else self._store.exchanges(command.id)
            return write_private(Path(command.text), _as_markdown(conversation.title, exchanges))
        if command.action == "rename":
            conversation = replace(conversation, title=command.text)
        for session in showing:
            session.conversation = conversation
            if command.action != "rename":
                await session.stop()
                session.forget()
            session.show()
        if command.action == "delete":
            self._store.delete(command.id)
            for session in showing:
                session.begin()
        elif conversation.kind != "temporary":
            self._store.keep(conversation, [] if command.action == "clear" else None)
        return None


def _readable(request: object) -> str:
    return json.dumps(request, ensure_ascii=False, indent=1)


def _as_markdown(title: str, exchanges: list[Exchange]) -> str:
    parts = [f"# {title}"]
    for turn in (exchange.turn for exchange in exchanges):
        steps = "\n".join(f"- {step.label}" for step in turn.steps)
        parts += ["> " + turn.question.replace("\n", "\n> "), steps, turn.answer, turn.error]
    return "\n\n".join(filter(None, parts)) + "\n"
