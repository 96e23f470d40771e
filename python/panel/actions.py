"""What each target of the display list does. An action is carried out by the method of its name."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Sequence, cast

from ..main_thread import post
from ..model.addresses import find_area
from ..model.commands import Insert, Switch
from ..model.errors import Refusal
from ..model.hints import Hint, hints
from ..model.language import _
from ..model.settings import Mode, Settings
from ..model.transcript import Choice
from .clipboard import copy
from .composing import Composer
from .desk import Desk
from .dialogs import history, included, prompts, sent, settings, versions
from .dialogs.boxes import files_to_open
from .dialogs.prompt_setup import Place
from .layout.composer import modes
from .layout.display import Action, Target
from .menus import Entry
from .screen import Screen
from .spelling import spelled_markdown
from .state import Anchor

_ATTACHABLE = "*.csv;*.tsv;*.txt;*.xlsx;*.xlsm;*.xltx;*.ods"
_COPIED_SECONDS = 1.5
_MOST_MODELS = 12


class Actions:
    def __init__(self, desk: Desk, screen: Screen, composer: Composer) -> None:
        self._session, self._desk, self._screen, self._composer = desk.session(), desk, screen, composer
        self._chat, self._view, self._draft = screen.chat, screen.view, screen.view.draft

    def perform(self, action: Action) -> None:
        try:
            getattr(self, f"_{action.name}")(action)
        except Refusal as refusal:
            self._chat.notify(str(refusal))
        self._screen.refresh()

    # The conversation

    def _hint(self, action: Action) -> None:
        hint = cast(Hint, action.argument)
        self._composer.ask(hints()[hint], hint)

    def _show(self, action: Action) -> None:
        asked_about = find_area(self._chat.turns[action.turn].selection)
        sheets = self._draft.sheets
        active = self._desk.active_sheet()
        self._desk.show(
            action.argument, asked_about.sheet if asked_about else active if active in sheets else sheets[0]
        )

    def _fold(self, action: Action) -> None:
        first = self._screen.scene.placed[0]
        self._view.anchor, self._view.selected = Anchor(first.turn, -first.top), None  # The clicked line stays put.
        self._view.toggled ^= {(action.turn, action.argument)}
        self._screen.scroll(0)

    def _decide(self, action: Action) -> None:
        self._composer.decide(cast(Choice, action.argument))

    def _resume(self, action: Action) -> None:
        self._view.anchor = None
        self._session.resume(self._draft.sheets)

    def _admit(self, action: Action) -> None:
        wanted = [name for name in self._desk.sheet_names() if name.casefold() == action.argument.casefold()]
        self._composer.choose_sheets(self._draft.sheets + wanted)
        self._resume(action)

    def _again(self, action: Action) -> None:
        turn = self._chat.turns[action.turn]
        hint = next((hint for hint, question in hints().items() if question == turn.question), None)
        ask = self._composer.question(turn.question, hint)
        selection = self._composer.in_scope(turn.selection)
        self._composer.submit(replace(ask, selection=selection, attachments=turn.attachments, replaces=action.turn))

    def _edit(self, action: Action) -> None:
        self._composer.edit(action.turn)
        self._composer.focus()

    def _copy(self, action: Action) -> None:
        copy(spelled_markdown(self._chat.turns[action.turn].answer, self._chat.spelling))
        self._view.copied = action.turn
        self._screen.soon(self._forget_copy, _COPIED_SECONDS)

    def _forget_copy(self) -> None:
        self._view.copied = None
        self._screen.refresh()

    def _insert(self, action: Action) -> None:
        cell = self._desk.selection(even_empty=True)
        if not cell:
            raise Refusal(_("Select the cell where the answer should go."))
        self._chat.notice = ""
        self._session.send(Insert(self._session.book, self._chat.turns[action.turn].answer, cell))

    def _undo(self, action: Action) -> None:
        steps = [change.step for change in self._chat.turns[action.turn].changes]
        undone = _("The answer's changes were undone. Edit > Redo brings them back.")
        self._session.undo(steps, partial(self._chat.notify, undone))

    def _versions(self, action: Action) -> None:
        changes = self._chat.turns[action.turn].changes if action.turn >= 0 else []
        before = next((change.version for change in changes if change.version), 0)
        reloaded = partial(self._desk.reloaded, self._session)
        versions.show(self._session.link, self._desk.frame, self._session.book, before, reloaded)

    def _end(self, action: Action) -> None:
        self._view.anchor = None

    def _start(self, action: Action) -> None:
        self._session.link.start()

    def _dismiss(self, action: Action) -> None:
        self._chat.notify("")

    # The composer

    def _send(self, action: Action) -> None:
        self._composer.send()

    def _stop(self, action: Action) -> None:
        self._session.stop()

    def _complete(self, action: Action) -> None:
        self._composer.complete(action.argument)

    def _unedit(self, action: Action) -> None:
        self._composer.clear()

    def _unselect(self, action: Action) -> None:
        self._composer.remove_selection()

    def _attach(self, action: Action) -> None:
        chosen = files_to_open(_("Attach files"), _("Tables and text"), _ATTACHABLE)
        self._draft.attachments = list(dict.fromkeys(self._draft.attachments + chosen))

    def _detach(self, action: Action) -> None:
        self._draft.attachments = [path for path in self._draft.attachments if path != action.argument]

    def _include(self, action: Action) -> None:
        self._composer.choose_sheets([*self._draft.sheets, action.argument])

    def _sheets(self, action: Action) -> None:
        """The menu comes back after each tick, so that several sheets can be chosen in one go."""
        while self._menu(action, self._sheet_entries()):
            self._screen.draw()

    def _sheet_entries(self) -> list[Entry]:
        self._composer.follow_workbook()
        names, chosen, choose = self._desk.sheet_names(), self._draft.sheets, self._composer.choose_sheets
        current = Entry(_("Only the current sheet"), partial(choose, [self._desk.active_sheet()]))
        entries = [Entry(_("Select all"), partial(choose, names)), current, Entry()]
        for name in names:
            toggled = [other for other in names if (other in chosen) != (other == name)]
            entries.append(Entry(name, partial(choose, toggled or chosen), name in chosen))
        return entries

    def _modes(self, action: Action) -> None:
        def choose(mode: Mode) -> None:
            self._chat.mode = mode
            self._chat.changed()

        entries = [
            Entry(f"{name}: {about}", partial(choose, mode), mode == self._chat.mode, radio=True)
            for mode, (name, about) in modes().items()
        ]
        review = bool(self._chat.settings and self._chat.settings.review)
        switch = partial(self._session.change_settings, lambda now: replace(now, review=not review))
        self._menu(action, [*entries, Entry(), Entry(_("Review: read only, in every mode"), switch, review)])

    # The header

    def _models(self, action: Action) -> None:
        now, entries = self._chat.settings or Settings(), []
        for provider in now.providers:
            for model in list(dict.fromkeys(filter(None, [provider.model, *provider.models])))[:_MOST_MODELS]:
                choose = partial(self._session.change_settings, partial(_with_model, provider.name, model))
                current = (provider.name, model) == (now.selected, provider.model)
                entries.append(Entry(f"{model}  ·  {provider.name}", choose, current, radio=True))
            entries.append(Entry())
        if entries:
            self._menu(action, [*entries, Entry(_("More models and providers…"), partial(self._settings, action))])
        else:
            self._settings(action)

    def _new(self, action: Action) -> None:
        if history.may_leave(self._desk.frame.ContainerWindow, self._chat):
            self._session.send(Switch(self._session.book, kind="temporary" if action.argument else "workbook"))

    def _history(self, action: Action) -> None:
        history.show(self._session.link, self._desk.frame, self._session.book, self._chat)

    def _more(self, action: Action) -> None:
        frame = self._desk.frame
        entries = [
            Entry(_("New temporary conversation"), partial(self._new, Action("new", "temporary"))),
            Entry(_("What is sent…"), self._what_is_sent),
            Entry(_("Versions…"), partial(self._versions, action)),
            Entry(_("Prompt cells…"), self._prompts),
            Entry(included.title(frame), partial(included.show, frame, self._chat.turns)),
            Entry(_("Your functions…"), partial(post, self._desk.show_functions)),
            Entry(),
            Entry(_("Settings…"), partial(self._settings, action)),
        ]
        self._menu(action, entries)

    def _prompts(self) -> None:
        spell = self._chat.spelling.addresses
        place = Place(self._session.book, self._draft.sheets, self._desk.selection(even_empty=True), spell)
        prompts.show(self._session.link, self._desk.frame, place)

    def _what_is_sent(self) -> None:
        text = self._draft.text.strip()
        ask = self._composer.question(text) if text else None
        sent.show(self._session.link, self._desk.frame, self._session.book, ask)

    def _settings(self, action: Action) -> None:
        def saved(now: Settings) -> None:
            self._session.settings_are(now)
            if self._chat.model and self._chat.turns and self._chat.turns[-1].state == "unconfigured":
                self._resume(action)

        settings.show(self._session.link, self._desk.frame, saved)

    def _menu(self, action: Action, entries: Sequence[Entry]) -> bool:
        self._view.hover = None
        self._screen.draw()
        button = next(item for item in self._screen.scene.items if isinstance(item, Target) and item.action == action)
        return self._screen.surface.pop_up(button.rect, entries)


def _with_model(name: str, model: str, now: Settings) -> Settings:
    """The known size of the context belongs to the model that was chosen before."""
    providers = [
        replace(provider, model=model, context=0) if provider.name == name and provider.model != model else provider
        for provider in now.providers
    ]
    return replace(now, providers=providers, selected=name)
