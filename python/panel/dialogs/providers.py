"""The Providers page of the settings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Callable, TypeVar

from ...interop import struct
from ...model.commands import CheckConnection, ListModels
from ...model.errors import Refusal
from ...model.language import _, ngettext
from ...model.settings import ENVIRONMENT, Provider, Settings
from ...model.wire import Request
from ..menus import Entry, pop_up
from .dialog import LinkedDialog
from .known_providers import PROVIDERS

R = TypeVar("R")


@dataclass(eq=False)
class Draft:
    """A provider being edited. `saved` is how the engine knows it. `key` is None while the stored one is to stay."""

    provider: Provider
    saved: Provider | None = None
    key: str | None = None

    @property
    def is_fixed(self) -> bool:
        return self.saved is not None and self.saved.name == ENVIRONMENT

    @property
    def keeps_key(self) -> bool:
        """A key only ever goes to the endpoint that it was given with."""
        saved, endpoint = self.saved, self.provider.endpoint.rstrip("/")
        return bool(saved and saved.has_key and self.key is None and saved.endpoint.rstrip("/") == endpoint)


class ProvidersPage:
    def __init__(self, dialog: LinkedDialog, settings: Settings) -> None:
        self._dialog = dialog
        self.on_change: Callable[[], object] = lambda: None
        self.drafts = [Draft(provider, provider) for provider in settings.providers] or [Draft(PROVIDERS[0])]
        self._suggested = None if settings.providers else self.drafts[0]
        self._used = next((draft for draft in self.drafts if draft.provider.name == settings.selected), None)
        self._shown: Draft | None = None
        dialog.label(
            add=_("Add…"),
            remove=_("Remove"),
            name_label=_("Name"),
            endpoint_label=_("Endpoint"),
            key_label=_("API key"),
            forget=_("Remove key"),
            model_label=_("Model"),
            fetch=_("Fetch list"),
            effort_label=_("Reasoning effort"),
            context_label=_("Context size"),
            context_note=_("tokens; empty if unknown"),
            use=_("Answer with this provider"),
            test=_("Test connection"),
        )
        dialog.on_click(add=self._offer_providers, remove=self._remove)
        dialog.on_click(forget=self._forget, fetch=self._fetch, test=self._test)
        dialog.on_choice(providers=self._choose, use=self._use, effort=self._read)
        dialog.on_typing(**dict.fromkeys(("name", "endpoint", "key", "model", "context"), self._read))
        self._show(self._used or self.drafts[0])

    def apply(self, settings: Settings) -> Settings:
        """Refuses, showing the provider that is incomplete."""
        drafts = self.wanted()
        for draft in drafts:
            fault = _fault(draft.provider, [other.provider.name for other in drafts])
            if fault:
                self._show(draft)
                self._dialog[fault[0]].setFocus()
                raise Refusal(fault[1])
        used = next((draft.provider.name for draft in [self._used, *drafts] if draft and draft in drafts), "")
        return replace(settings, providers=[draft.provider for draft in drafts], selected=used)

    def keys(self) -> dict[str, str]:
        return {draft.provider.name: draft.key or "" for draft in self.wanted() if not draft.keeps_key}

    def wanted(self) -> list[Draft]:
        """The suggestion to a new user counts only once they have touched it."""
        return [
            draft
            for draft in self.drafts
            if draft is not self._suggested or draft.key or draft.provider != PROVIDERS[0]
        ]

    def _show(self, draft: Draft | None) -> None:
        dialog, provider = self._dialog, draft.provider if draft else Provider("", "")
        self._shown = dialog.awaited = None  # Filling the fields sets off their listeners.
        dialog.offer("model", provider.models)
        efforts = _efforts(provider.effort)
        dialog.offer("effort", list(efforts.values()), list(efforts).index(provider.effort))
        for name in ("name", "endpoint", "model"):
            dialog[name].setText(getattr(provider, name))
        dialog["key"].setText((draft and draft.key) or "")
        dialog["context"].setText(str(provider.context or ""))
        is_editable = draft is not None and not draft.is_fixed
        dialog.enable(draft is not None, "test")
        dialog.enable(is_editable, "endpoint", "key", "model", "fetch", "effort", "context", "remove")
        dialog.enable(draft is not None and not draft.saved, "name")  # The engine finds the stored key by it.
        dialog.say("status", "" if draft else _("Add a provider to ask questions in your own words."))
        self._shown = draft
        self._refresh()

    def _refresh(self) -> None:
        dialog, draft = self._dialog, self._shown
        dialog.offer("providers", [d.provider.name for d in self.drafts], self.drafts.index(draft) if draft else -1)
        is_used = draft is not None and draft is (self._used or self.drafts[0])
        dialog["use"].setState(int(is_used))
        dialog.enable(draft is not None and not is_used, "use")
        dialog.enable(draft is not None and draft.keeps_key and not draft.is_fixed, "forget")
        dialog.label(key_note=_key_note(draft) if draft else "")
        self.on_change()

    def _read(self) -> None:
        dialog, draft = self._dialog, self._shown
        if draft is None:
            return
        draft.provider = replace(
            draft.provider,
            name=dialog["name"].getText().strip(),
            endpoint=dialog["endpoint"].getText().strip(),
            model=dialog["model"].getText().strip(),
            effort=list(_efforts(draft.provider.effort))[dialog["effort"].getSelectedItemPos()],
            context=int(dialog["context"].getValue()) if dialog["context"].getText() else 0,
        )
        draft.key = dialog["key"].getText().strip() or ("" if draft.key == "" else None)
        self._refresh()

    def _choose(self) -> None:
        position = self._dialog["providers"].getSelectedItemPos()
        if self._shown and position >= 0 and self.drafts[position] is not self._shown:
            self._show(self.drafts[position])

    def _use(self) -> None:
        if self._dialog["use"].getState():
            self._used = self._shown
            self._refresh()

    def _offer_providers(self) -> None:
        known = [Entry(provider.name, partial(self._add, provider)) for provider in PROVIDERS]
        custom = Entry(_("Custom"), partial(self._add, Provider(_("Custom"), "")))
        button = self._dialog["add"]
        place = struct("awt.Rectangle", Width=button.Size.Width, Height=button.Size.Height)
        pop_up(button.Peer, place, [*known, Entry(), custom])

    def _add(self, provider: Provider) -> None:
        self.drafts = self.wanted()
        taken = {draft.provider.name for draft in self.drafts}
        names = [provider.name, *(f"{provider.name} {number}" for number in range(2, len(taken) + 2))]
        self._used = Draft(replace(provider, name=next(name for name in names if name not in taken)))
        self.drafts.append(self._used)
        self._show(self._used)
        self._dialog["key" if provider.endpoint else "endpoint"].setFocus()

    def _remove(self) -> None:
        self.drafts = [draft for draft in self.drafts if draft is not self._shown]
        if self._used is self._shown:
            self._used = None
        self._show(self.drafts[-1] if self.drafts else None)
        self._dialog["providers" if self.drafts else "add"].setFocus()

    def _forget(self) -> None:
        assert self._shown
        self._shown.key = ""
        self._dialog["key"].setFocus()
        self._refresh()

    def _fetch(self) -> None:
        self._ask(ListModels, _("Fetching the list of models…"), self._list_models)

    def _list_models(self, models: list[str]) -> None:
        assert self._shown
        self._shown.provider = replace(self._shown.provider, models=models)
        self._show(self._shown)
        found = ngettext("{count} model found.", "{count} models found.", len(models))
        self._dialog.say("status", found.format(count=len(models)))
        self._dialog["model"].setFocus()

    def _test(self) -> None:
        self._ask(CheckConnection, _("Testing…"), lambda text: self._dialog.say("status", text))

    def _ask(self, kind: Callable[[Provider, str | None], Request[R]], doing: str, done: Callable[[R], object]) -> None:
        """Only the newest request's reply counts, and only while its provider is showing."""
        dialog, draft = self._dialog, self._shown
        assert draft
        if not draft.provider.has_valid_endpoint():
            dialog.fail(_endpoint_advice())
            return
        dialog.say("status", doing)
        dialog.await_only(kind(draft.provider, None if draft.keeps_key else draft.key or ""), done)


def _efforts(present: str) -> dict[str, str]:
    known = {
        "": _("The model's default"),
        "none": _("None"),
        "minimal": _("Minimal"),
        "low": _("Low"),
        "medium": _("Medium"),
        "high": _("High"),
    }
    return {**known, present: known.get(present, present)}


def _key_note(draft: Draft) -> str:
    if draft.is_fixed:
        return _("This provider comes from environment variables.")
    if draft.keeps_key:
        return _("A key is saved. Type to replace it.")
    if draft.saved and draft.saved.has_key and draft.key is None:
        return _("The endpoint changed, so type the key again.")
    return _("Kept on this computer, and sent only to this endpoint.")


def _endpoint_advice() -> str:
    return _("The endpoint must be an address that starts with https:// or http://.")


def _fault(provider: Provider, names: list[str]) -> tuple[str, str] | None:
    """The field at fault, and what is wrong with it."""
    if not provider.name or names.count(provider.name) > 1:
        return "name", _("Give each provider a name of its own.")
    if not provider.has_valid_endpoint():
        return "endpoint", _endpoint_advice()
    if not provider.model:
        return "model", _("Choose a model for {name}, or remove the provider.").format(name=provider.name)
    return None
