"""Configure a prompt: its instruction, its context and its destination."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, NamedTuple

from ...interop import Uno
from ...main_thread import post
from ...model.language import _, ngettext
from ...model.prompts import GUIDANCE, Draft, DraftPrompt, PlacePrompt, Propose
from ..link import Link
from .dialog import LinkedDialog, folded

_TYPING_SECONDS = 0.2
_COUNTS = (1, 3, 5)


class Place(NamedTuple):
    """Where the prompt dialogs work. `spell` gives the addresses in a text as the user's Calc has them."""

    book: str
    sheets: list[str]
    selection: str
    spell: Callable[[str], str]


def as_sent(question: str) -> str:
    return folded(f"{question}\n\n{_('With this fixed guidance:')}\n{GUIDANCE}")


def _destinations() -> dict[Any, str]:
    return {
        "here": _("This cell"),
        "beside": _("A new cell beside it"),
        "replace": _("A proposed replacement of it"),
    }


def _contexts() -> dict[tuple[Any, int], str]:
    return {
        ("none", 0): _("None"),
        **{("left", n): ngettext("{count} cell to the left", "{count} cells to the left", n) for n in _COUNTS},
        **{("above", n): ngettext("{count} cell above", "{count} cells above", n) for n in _COUNTS},
        ("range", 0): _("A range"),
        ("sheets", 0): _("The chosen sheets"),
    }


class SetupDialog(LinkedDialog):
    def __init__(self, link: Link, parent: Uno, place: Place) -> None:
        super().__init__(link, "prompt_setup", parent, _("Configure a prompt"))
        self._book, self._sheets, self._spell = place.book, place.sheets, place.spell
        self._draft: Draft | None = None
        self._answer = ""
        self.label(instruction_label=_("Instruction"), destination_label=_("Destination"), cells_label=_("Cells"))
        self.label(context_label=_("Context"), range_label=_("Range"), propose=_("Ask for a proposal"))
        self.label(cancel=_("Cancel"))
        self.offer("destination", list(_destinations().values()), 0)
        self.offer("context", [text.format(count=count) for (kind, count), text in _contexts().items()], 1)
        self["cells"].setText(self._spell(place.selection))
        self.on_typing(instruction=self._changed, cells=self._changed, range=self._changed)
        self.on_choice(destination=self._changed, context=self._changed)
        self.on_click(propose=self._propose, place=self._place)
        self["instruction"].setFocus()
        self._changed()

    def _changed(self) -> None:
        destination = list(_destinations())[self["destination"].getSelectedItemPos()]
        context, count = list(_contexts())[self["context"].getSelectedItemPos()]
        instruction, cells, source = (self[name].getText().strip() for name in ("instruction", "cells", "range"))
        asked = self.awaited = DraftPrompt(
            self._book, self._sheets, instruction, cells, destination, context, count, source
        )
        self._draft, self._answer = None, ""
        self.enable(context == "range", "range", "range_label")
        self.enable(False, "propose", "place")
        self["propose"].setVisible(destination == "replace")
        self.label(place=_("Apply") if destination == "replace" else _("Insert"), text_label=_("What is sent"))
        if instruction:
            post(partial(self._ask, asked), _TYPING_SECONDS)
        else:
            self["text"].setText("")
            self.say("status", _("Say what the model is to do, such as “Name the country”."))

    def _ask(self, asked: DraftPrompt) -> None:
        if asked is self.awaited:
            self.await_only(asked, partial(self._drafted, asked), self._refused)

    def _refused(self, reason: str) -> None:
        self["text"].setText("")
        self.fail(reason)

    def _drafted(self, asked: DraftPrompt, draft: Draft) -> None:
        self._draft = draft
        self["text"].setText(as_sent(draft.text))
        cells = self._spell(draft.cells)
        if asked.destination == "replace":
            self.say("status", _("{cells} changes only when you press Apply.").format(cells=cells))
            self.enable(True, "propose")
        else:
            self.say("status", _("Goes into {cells}. Nothing is sent until you press Run.").format(cells=cells))
            self.enable(True, "place")

    def _propose(self) -> None:
        assert self._draft
        self.enable(False, "propose", "place")
        self.say("status", _("Thinking…"))
        self.request(Propose(self._book, self._draft.text), partial(self._proposed, self._draft))

    def _proposed(self, draft: Draft, answer: str) -> None:
        if draft is not self._draft:
            return
        self._answer, (shown, *entries) = answer, draft.before
        now = "".join(entry for entry in entries if entry.startswith("=")) or shown
        self.label(text_label=_("The proposal for {cells}").format(cells=self._spell(draft.cells)))
        self["text"].setText(folded(_("Now:\n{old}\n\nProposed:\n{new}").format(old=now, new=answer)))
        self.say("status", "")
        self.enable(True, "propose", "place")

    def _place(self) -> None:
        assert self._draft
        self.enable(False, "place")
        place = PlacePrompt(self._book, self._sheets, self._draft, self._answer)
        self.request(place, lambda nothing: self.accept())

    def fail(self, reason: str) -> None:
        super().fail(self._spell(reason))
        self.enable(self._draft is not None, "propose")
