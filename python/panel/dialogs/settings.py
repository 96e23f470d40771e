"""The settings dialog. Only Fetch list and Test connection reach a provider."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Callable

from ...interop import Uno, configuration
from ...model.commands import GetSettings, SaveSettings
from ...model.errors import Refusal
from ...model.language import _
from ...model.settings import Settings
from ...user_profile import change_setting
from ..link import Link
from . import instructions, permissions
from .boxes import show_error
from .dialog import LinkedDialog, folded
from .providers import Draft, ProvidersPage

_SIDEBAR = "/org.openoffice.Office.UI.Sidebar/General"
_USUAL_WIDTH, _WIDE = 500, 1200
# Toggle buttons, in the order of the layout's pages. UNO's own tab control is painted over by its pages.
_TABS = ("providers_tab", "permissions_tab", "tools_tab", "instructions_tab", "general_tab")
_opening = False


def show(link: Link, frame: Uno, on_saved: Callable[[Settings], object]) -> None:
    """Returns at once. The dialog opens when the engine has answered, once, however often it was asked for."""
    global _opening

    def arrived(reply: Settings | str) -> None:
        global _opening
        _opening = False
        if isinstance(reply, str):
            show_error(frame.ContainerWindow, _("Calc Agent settings"), reply)
        else:
            _SettingsDialog(link, frame, reply, on_saved).run()

    if not _opening:
        _opening = True
        link.request(GetSettings(), arrived, arrived)


class _SettingsDialog(LinkedDialog):
    def __init__(self, link: Link, frame: Uno, settings: Settings, on_saved: Callable[[Settings], object]) -> None:
        super().__init__(link, "settings", frame.ContainerWindow, _("Calc Agent settings"))
        self._settings, self._on_saved = settings, on_saved
        self._document = frame.Controller.Model
        self.label(
            providers_tab=_("Providers"),
            permissions_tab=_("Permissions"),
            tools_tab=_("Tools"),
            instructions_tab=_("Instructions"),
            general_tab=_("General"),
        )
        self.on_choice(**{tab: partial(self._turn_to, tab) for tab in _TABS})
        self.label(save=_("Save"), cancel=_("Cancel"))
        self.on_click(save=self._save)
        self._routers: list[Draft | None] = []
        self._providers = ProvidersPage(self, settings)
        permissions.fill(self, settings)
        self._fill_instructions()
        self._fill_general()
        self._turn_to("providers_tab")
        self["providers" if settings.providers else "key"].setFocus()

    def _turn_to(self, tab: str) -> None:
        self.window.Model.Step = _TABS.index(tab) + 1
        for other in _TABS:
            self[other].Model.State = int(other == tab)
            self.embolden(other, is_bold=other == tab)

    def _fill_instructions(self) -> None:
        self.label(
            own_label=_("For every workbook"),
            own_note=_("Sent with each question. For example: “Our financial year starts in April.”"),
            workbook_label=_("For this workbook"),
            workbook_note=_("Saved in the file. Whoever opens it is asked before they count."),
            follow=_("Follow this workbook's instructions"),
        )
        self.embolden("own_label", "workbook_label")
        text = instructions.read(self._document)
        self["own"].setText(self._settings.instructions)
        self["workbook"].setText(folded(text))
        self._as_shown = self["workbook"].getText()
        self["workbook"].setEditable(not self._document.isReadonly())
        self["follow"].setState(int(not text or instructions.is_accepted(text)))

    def _fill_general(self) -> None:
        self.label(
            steps_label=_("Steps in an answer"),
            steps_note=_("After this many, the agent stops and offers to continue."),
            router_label=_("Choose the specialist with"),
            router_note=_("A small, quick model can pick the guidance for each question. It receives the question."),
            charts=_("Add a chart to summaries"),
            charts_note=_("Without this, the agent draws a chart only when you ask for one."),
            wide=_("Allow a wider sidebar"),
            wide_note=_("Lifts LibreOffice's limit for all sidebars, from its next start."),
        )
        self["steps"].setValue(self._settings.steps)
        self["charts"].setState(int(self._settings.chart_summaries))
        self["wide"].setState(int(_is_wide()))
        drafts = self._providers.drafts
        self._offer_routers(next((draft for draft in drafts if draft.provider.name == self._settings.router), None))
        self._providers.on_change = lambda: self._offer_routers(self._router())

    def _offer_routers(self, chosen: Draft | None) -> None:
        drafts = self._providers.wanted()
        self._routers = [None, *drafts]
        names = [_("No extra model"), *(draft.provider.name for draft in drafts)]
        self.offer("router", names, self._routers.index(chosen) if chosen in drafts else 0)

    def _router(self) -> Draft | None:
        return self._routers[int(self["router"].getSelectedItemPos())]

    def _save(self) -> None:
        try:
            settings = self._providers.apply(self._settings)
        except Refusal as refusal:
            self._turn_to("providers_tab")
            self.fail(str(refusal))
            return
        router = self._router()
        settings = replace(
            permissions.apply(self, settings),
            instructions=self["own"].getText().strip(),
            steps=int(self["steps"].getValue()),
            router=router.provider.name if router else "",
            chart_summaries=bool(self["charts"].getState()),
        )
        self.enable(False, "save")
        self.request(SaveSettings(settings, self._providers.keys()), self._saved, self._not_saved)

    def _saved(self, settings: Settings) -> None:
        is_edited, follow = self["workbook"].getText() != self._as_shown, bool(self["follow"].getState())
        if is_edited:
            instructions.write(self._document, self["workbook"].getText().strip())
        text = instructions.read(self._document)
        if text and (is_edited or follow != instructions.is_accepted(text)):  # Otherwise a question is still to ask.
            instructions.decide(text, follow)
        if bool(self["wide"].getState()) != _is_wide():
            change_setting(_SIDEBAR, "MaximumWidth", _USUAL_WIDTH if _is_wide() else _WIDE)
        self.accept()
        self._on_saved(settings)

    def _not_saved(self, reason: str) -> None:
        self.enable(True, "save")
        show_error(self.window.Peer, _("The settings were not saved"), reason)


def _is_wide() -> bool:
    return bool(configuration(_SIDEBAR).MaximumWidth > _USUAL_WIDTH)
