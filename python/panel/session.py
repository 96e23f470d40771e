"""A workbook's conversation, kept in step with the engine. It outlives the panels that show it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Callable

from ..interop import Uno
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
from ..model.settings import Settings
from ..model.transcript import Choice, Turn, Verdict
from ..model.wire import Request
from .link import Event, Link
from .state import Chat, EngineState


class Session:
    def __init__(self, link: Link, document: Uno, chat: Chat) -> None:
        self.link, self.book, self.chat = link, str(document.RuntimeUID), chat
        self._document = document
        self._attended = False
        self._waiting: Ask | None = None
        self._entrusted: list[str] = []
        link.listen(self._hear)
        self._hear(link.state)
        link.start()

    def moved(self) -> None:
        if self.chat.engine.phase == "ready":
            self.send(self._attend())

    def take_over(self, former: Session) -> None:
        """Go on with the conversation of the workbook that this one has replaced in its window."""
        self.chat.conversation, self._entrusted = former.chat.conversation, former._entrusted
        self.chat.chosen, self.chat.mode, self.chat.unsent = former.chat.chosen, former.chat.mode, former.chat.unsent
        self.chat.changed(anew=True)
        if self.chat.engine.phase == "ready":
            self.link.request(Leave(self.book))
            self._engine_is(self.chat.engine)

    def close(self) -> None:
        self.link.forget(self._hear)
        if self.chat.engine.phase == "ready":
            self.link.request(Leave(self.book))

    def send(self, request: Request[Any]) -> None:
        self.link.request(request, failed=self.chat.notify)

    def ask(self, ask: Ask) -> None:
        """The question shows at once. Until the engine is there it waits here, where Stop can still reach it."""
        chat, before = self.chat, self.chat.turns
        status = "" if self._attended else _("Waiting for the agent to start…")
        turn = Turn(ask.question, ask.selection, ask.attachments, status=status)
        chat.turns, chat.chosen, chat.notice = [*before[: ask.replaces], turn], ask.sheets, ""

        def refused(reason: str) -> None:
            if chat.turns and chat.turns[-1] is turn:
                chat.turns = [*before, replace(turn, state="stopped")]
                self.chat.notify(reason)

        if self._attended:
            self.link.request(ask, failed=refused)
        else:
            self._waiting = ask
        self.chat.changed()

    def stop(self) -> None:
        if self._waiting:
            self._waiting = None
            self._amend(state="stopped")
            self.chat.changed()
        else:
            self.send(Stop(self.book))

    def decide(self, choice: Choice, reason: str) -> None:
        if self.chat.card:
            self.send(Decide(self.book, self.chat.card.id, Verdict(choice, reason)))
            self._amend()
            self.chat.changed()

    def resume(self, sheets: list[str]) -> None:
        self.chat.chosen, self.chat.notice = sheets, ""
        self.send(Resume(self.book, sheets))

    def undo(self, steps: list[str], done: Callable[[], object]) -> None:
        from ..model.requests import UndoAnswer  # It loads every tool.

        self.link.request(UndoAnswer(self.book, steps), lambda nothing: done(), self.chat.notify)

    def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        """Starts from the engine's settings, which another window may have changed."""
        self.link.request(
            GetSettings(), lambda now: self.link.request(SaveSettings(change(now)), self.settings_are, self.chat.notify)
        )

    def read_settings(self) -> None:
        if self.chat.engine.phase == "ready":
            self.link.request(GetSettings(), self.settings_are)

    def settings_are(self, settings: Settings) -> None:
        self.chat.settings = settings
        self.chat.changed()

    def _attend(self) -> Attend:
        encrypted = any(each.Name in ("Password", "EncryptionData") and each.Value for each in self._document.Args)
        return Attend(self.book, self._document.URL, encrypted)

    def _hear(self, event: Event) -> None:
        if isinstance(event, EngineState):
            self._engine_is(event)
        elif event.book != self.book:
            return
        elif isinstance(event, Entrusted):
            self._entrusted[event.start :] = event.exchanges
        elif isinstance(event, TurnChanged):
            self.chat.turns = [*self.chat.turns[: event.index], event.turn]
            self.chat.changed()
        else:
            self._show(event)

    def _engine_is(self, state: EngineState) -> None:
        self.chat.engine, self._attended = state, False
        if state.phase == "ready":
            self.send(replace(self._attend(), conversation=self.chat.conversation, exchanges=self._entrusted))
            self.read_settings()
        elif state.phase in ("restarting", "failed"):
            restarted = _("{reason} It was started again.").format(reason=state.text)
            self.chat.notice = restarted if state.phase == "restarting" else ""
            if self.chat.busy and not self._waiting:
                self._amend(state="failed", error=state.text)
        self.chat.changed()

    def _show(self, shown: Shown) -> None:
        chat, switched, self._attended = self.chat, self._attended, True
        former, now = chat.conversation, shown.conversation
        anew = not former or former.id != now.id
        if not former:
            chat.chosen = now.sheets or chat.chosen  # The user may have chosen some while the engine started.
        elif anew or now.sheets != former.sheets:
            chat.chosen = now.sheets
        chat.conversation = now
        if anew:
            self._entrusted, chat.unsent.replaces = [], None
            chat.notice = "" if switched else chat.notice  # That of a restart stays.
        if shown.turns is not None:
            chat.turns = shown.turns
        self.chat.changed(anew)
        waiting, self._waiting = self._waiting, None
        if waiting:
            self.ask(waiting)

    def _amend(self, **changes: Any) -> None:
        self.chat.turns[-1] = replace(self.chat.turns[-1], card=None, **changes)
