"""The Prompt cells dialog: see what the pending cells would send, run them, and turn the answers into values."""

from __future__ import annotations

from ...interop import Uno
from ...main_thread import post
from ...model import prompts
from ...model.commands import GetSettings
from ...model.language import _, ngettext
from ...model.prompts import Progress, PromptCells, Question
from ...model.settings import Settings
from ..link import Link
from .boxes import confirm
from .dialog import LinkedDialog
from .prompt_setup import Place, SetupDialog, as_sent

_WATCH_SECONDS = 0.25


def show(link: Link, frame: Uno, place: Place) -> None:
    """Returns at once. A run goes on after the dialog is closed."""
    post(lambda: _PromptsDialog(link, frame, place).run())


class _PromptsDialog(LinkedDialog):
    def __init__(self, link: Link, frame: Uno, place: Place) -> None:
        super().__init__(link, "prompts", frame.ContainerWindow, _("Prompt cells"))
        self._book, self._sheets, self._place = place.book, place.sheets, place
        self._cells, self._progress = PromptCells([], {}), Progress()
        self.label(summary=_("Looking for prompt cells…"), list_label=_("Pending"), text_label=_("What is sent"))
        self.label(configure=_("Configure…"), freeze=_("Convert to values…"))
        self.label(run=_("Run"), stop=_("Stop"), cancel=_("Close"))
        self.embolden("summary")
        self.on_click(configure=self._configure, freeze=self._freeze, run=self._start)
        self.on_click(stop=lambda: link.request(prompts.StopPrompts(place.book)))
        self.on_choice(list=self._display)
        self._offer()
        self["cancel"].setFocus()
        self.request(GetSettings(), self._name_model)
        self._watch()

    def _name_model(self, settings: Settings) -> None:
        if provider := settings.provider(settings.selected):
            self.label(text_label=_("What is sent to {model}").format(model=f"{provider.model} ({provider.name})"))

    def _watch(self) -> None:
        self.request(prompts.WatchPrompts(self._book), self._follow)

    def _follow(self, progress: Progress) -> None:
        self._progress = progress
        self["bar"].setRange(0, progress.total or 1)
        self["bar"].setValue(progress.answered + len(progress.failures))
        self.say("status", _report(progress), is_error=bool(progress.failures))
        if progress.state == "running":
            self.label(summary=_("Running… You can close this and go on working."), others="")
            post(self._watch, _WATCH_SECONDS)
        else:
            self._refresh()
        self._offer()

    def _refresh(self) -> None:
        self._cells = PromptCells([], {})  # Only what is on show may be sent.
        self.request(prompts.ListPrompts(self._book, self._sheets), self._list)

    def _list(self, cells: PromptCells) -> None:
        self._cells = cells
        self.label(summary=_summary(cells))
        self.say("others", _others(cells.counts))
        self.offer("list", [*map(self._title, cells.questions)], 0 if cells.questions else -1)
        self._display()
        self._offer()

    def _title(self, question: Question) -> str:
        more = f" +{len(question.cells) - 1}" if question.cells[1:] else ""
        title = self._place.spell(question.cells[0]) + more
        return _("{cell} (failed)").format(cell=title) if question.key in self._progress.failures else title

    def _display(self) -> None:
        row = self["list"].getSelectedItemPos()
        question = self._cells.questions[row] if 0 <= row < len(self._cells.questions) else None
        self["text"].setText(as_sent(question.text) if question else "")
        if question and question.key in self._progress.failures:
            self.say("status", _report(self._progress, question.key), is_error=True)

    def _offer(self) -> None:
        running = self._progress.state == "running"
        self["bar"].setVisible(running)
        self.enable(running, "stop")
        self.enable(not running, "configure")
        self.enable(not running and bool(self._cells.questions), "run")
        self.enable(not running and "answered" in self._cells.counts, "freeze")

    def _start(self) -> None:
        self.enable(False, "run")
        self.request(prompts.RunPrompts(self._book, self._cells.questions), self._follow)

    def _configure(self) -> None:
        if SetupDialog(self.link, self.window.Peer, self._place).run():
            self._changed("")

    def _freeze(self) -> None:
        count = self._cells.counts["answered"]
        question = ngettext(
            "Replace {count} answered prompt cell with its value? Edit > Undo brings it back.",
            "Replace {count} answered prompt cells with their values? Edit > Undo brings them back.",
            count,
        )
        if confirm(self.window.Peer, _("Convert to values"), question.format(count=count)):
            freeze = prompts.FreezePrompts(self._book, self._sheets)
            self.request(freeze, lambda nothing: self._changed(_("Converted to values.")))

    def _changed(self, status: str) -> None:
        self.say("status", status)
        self._refresh()
        self._offer()

    def fail(self, reason: str) -> None:
        self._progress = Progress()
        if not self._cells.counts:
            self.label(summary="")
        super().fail(reason)
        self._offer()


def _summary(cells: PromptCells) -> str:
    count, requests = cells.counts.get("pending", 0), len(cells.questions)
    if not count:
        return _("No cell is pending.")
    pending = ngettext("{count} cell is pending.", "{count} cells are pending.", count)
    sent = ngettext("Run sends {count} request.", "Run sends {count} requests.", requests)
    return f"{pending.format(count=count)} {sent.format(count=requests)}"


def _others(counts: dict[str, int]) -> str:
    names = {
        "answered": _("Answered: {count}."),
        "later": _("Left for the next run: {count}."),
        "waiting": _("Waiting for another prompt cell: {count}."),
        "withheld": _("Held back until you choose their sheets under Data: {count}."),
        "long": _("Over {limit} characters, and never sent: {count}."),
    }
    if not counts:
        return _('Type =PROMPT("Name the country"; A2) into a cell and fill it down, or press Configure.')
    listed = (state for state in names if state in counts)
    return " ".join(names[state].format(count=counts[state], limit=prompts.QUESTION_CHARACTERS) for state in listed)


def _report(progress: Progress, failed: str = "") -> str:
    """With the reason for the question `failed`, or else for the first that did."""
    if progress.state == "idle":
        return ""
    opening = {"stopped": _("Stopped."), "failing": _("Stopped after repeated failures.")}.get(progress.state, "")
    parts = [opening, _("{count} of {total} answered.").format(count=progress.answered, total=progress.total)]
    if progress.failures:
        reason = progress.failures[failed or next(iter(progress.failures))]
        parts.append(_("Failed: {count}.").format(count=len(progress.failures)) + f"\n{reason}")
    return " ".join(parts).strip()
