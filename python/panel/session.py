"""A workbook's conversation, kept in step with the engine. It outlives the panels that show it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Callable

from ..model.commands import (
    Ask,
    Attend,
    Decide,
    Entrusted,
    GetSettings,
    Leave,
    Resume,
    SaveSettings,
    Shown,
    Stop,
    TurnChanged,
)
from ..model.language import _
from ..model.link import EngineState, Event, Link
from ..model.settings import Settings
from ..model.transcript import Turn, Verdict
from ..model.wire import Request
from .spelling import Spelling
from .state import Chat

_AFTER_FIRST_PAINT_SECONDS = 0.1


class Session:
    """`watchers` are called after every change, with whether another conversation is now shown."""

    def __init__(self, link: Link, attend: Attend, spelling: Spelling) -> None:
        self.link, self.book = link, attend.book
        self.chat = Chat(spelling, engine=link.state)
        self.watchers: list[Callable[[bool], None]] = []
        self._attend = attend
        self._attended = False
        self._waiting: Ask | None = None
        self._entrusted: list[str] = []
        link.listen(self._hear)
        self._hear(link.state)
        link.later(link.start, _AFTER_FIRST_PAINT_SECONDS)

    def moved(self, attend: Attend) -> None:
        self._attend = attend
        if self.chat.engine.phase == "ready":
            self.send(attend)

    def take_over(self, former: Session) -> None:
        """Go on with the conversation of the workbook that this one has replaced in its window."""
        self.chat.conversation, self._entrusted = former.chat.conversation, former._entrusted
        self.chat.chosen, self.chat.mode = former.chat.chosen, former.chat.mode
        if self.chat.engine.phase == "ready":
            self.link.request(Leave(self.book))
            self._engine_is(self.chat.engine)

    def close(self) -> None:
        self.link.forget(self._hear)
        if self.chat.engine.phase == "ready":
            self.link.request(Leave(self.book))

    def send(self, request: Request[Any]) -> None:
        self.link.request(request, failed=self.notify)

    def notify(self, text: str) -> None:
        self.chat.notice = text
        self.changed()

    def changed(self, anew: bool = False) -> None:
        for watcher in list(self.watchers):
            watcher(anew)

    def ask(self, ask: Ask) -> None:
        """The question shows at once. Until the engine is there it waits here, where Stop can still reach it."""
        chat, before = self.chat, self.chat.turns
        status = "" if self._attended else _("Waiting for the agent to start…")
        turn = Turn(ask.question, ask.selection, ask.attachments, status=status)
        chat.turns, chat.chosen, chat.notice = [*before[: ask.replaces], turn], ask.sheets, ""

        def refused(reason: str) -> None:
            if chat.turns and chat.turns[-1] is turn:
                chat.turns = [*before, replace(turn, state="stopped")]
                self.notify(reason)

        if self._attended:
            self.link.request(ask, failed=refused)
        else:
            self._waiting = ask
        self.changed()

    def stop(self) -> None:
        if self._waiting:
            self._waiting = None
            self._amend(state="stopped")
            self.changed()
        else:
            self.send(Stop(self.book))

    def decide(self, verdict: Verdict) -> None:
        if self.chat.card:
            self.send(Decide(self.book, self.chat.card.id, verdict))
            self._amend()
            self.changed()

    def resume(self, sheets: list[str]) -> None:
        self.chat.chosen, self.chat.notice = sheets, ""
        self.send(Resume(self.book, sheets))

    def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        """Starts from the engine's settings, which another window may have changed."""
        self.link.request(
            GetSettings(), lambda now: self.link.request(SaveSettings(change(now)), self.settings_are, self.notify)
        )

    def read_settings(self) -> None:
        if self.chat.engine.phase == "ready":
            self.link.request(GetSettings(), self.settings_are)

    def settings_are(self, settings: Settings) -> None:
        self.chat.settings = settings
        self.changed()

    def _hear(self, event: Event) -> None:
        if isinstance(event, EngineState):
            self._engine_is(event)
        elif event.book != self.book:
            return
        elif isinstance(event, Entrusted):
            self._entrusted[event.start :] = event.exchanges
        elif isinstance(event, TurnChanged):
            self.chat.turns = [*self.chat.turns[: event.index], event.turn]
            self.changed()
        else:
            self._show(event)

    def _engine_is(self, state: EngineState) -> None:
        self.chat.engine, self._attended = state, False
        if state.phase == "ready":
            shown = self.chat.conversation if self.chat.conversation.id else None
            self.send(replace(self._attend, conversation=shown, exchanges=self._entrusted))
            self.read_settings()
        elif state.phase in ("restarting", "failed"):
            restarted = _("{reason} It was started again.").format(reason=state.text)
            self.chat.notice = restarted if state.phase == "restarting" else ""
            if self.chat.busy and not self._waiting:
                self._amend(state="failed", error=state.text)
        self.changed()

    def _show(self, shown: Shown) -> None:
        chat, self._attended = self.chat, True
        anew = shown.conversation.id != chat.conversation.id
        if shown.conversation.sheets != chat.conversation.sheets or (anew and chat.conversation.id):
            chat.chosen = shown.conversation.sheets
        chat.conversation = shown.conversation
        if anew:
            self._entrusted = []
        if shown.turns is not None:
            chat.turns = shown.turns
        self.changed(anew)
        waiting, self._waiting = self._waiting, None
        if waiting:
            self.ask(waiting)

    def _amend(self, **changes: Any) -> None:
        self.chat.turns[-1] = replace(self.chat.turns[-1], card=None, **changes)
