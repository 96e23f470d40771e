"""A copy of a conversation inside the workbook. It is only ever shown here: the engine never gets it."""

from dataclasses import asdict, dataclass
from typing import List, Sequence

from ...enclosures import Enclosure
from ...interop import Uno
from ...main_thread import post
from ...model.codec import decode
from ...model.errors import Refusal
from ...model.language import _
from ...model.transcript import Turn
from .boxes import confirm
from .dialog import Dialog, folded

_INCLUDED = Enclosure("Calc Agent conversation", 1)


@dataclass(frozen=True)
class _Told:
    """What the panel shows of a turn while its steps are folded."""

    question: str
    answer: str


def title(frame: Uno) -> str:
    """For the menu, where it tells whoever opens the file that there is something to read."""
    return (
        _("Read the included conversation…") if _INCLUDED.is_in(frame.Controller.Model) else _("Include conversation…")
    )


def show(frame: Uno, turns: Sequence[Turn]) -> None:
    """Returns at once."""
    current = [_Told(turn.question, turn.answer) for turn in turns]
    post(lambda: _IncludedDialog(frame, current).run())


class _IncludedDialog(Dialog):
    def __init__(self, frame: Uno, current: List[_Told]) -> None:
        super().__init__("included", frame.ContainerWindow, _("Conversation in the workbook"))
        self._document, self._current = frame.Controller.Model, current
        self.label(kept=_("In this workbook"), current=_("The current conversation"))
        self.label(include=_("Include"), remove=_("Remove"), cancel=_("Close"))
        self.on_choice(kept=self._display, current=self._display)
        self.on_click(include=lambda: self._keep(current), remove=lambda: self._keep([]))
        self["kept" if _INCLUDED.is_in(self._document) else "current"].setState(True)
        self["cancel"].setFocus()
        self._display()

    def _display(self) -> None:
        is_current, is_included = bool(self["current"].getState()), _INCLUDED.is_in(self._document)
        told = self._current if is_current else self._kept()
        turns = (_("Question: {question}\n\nAnswer: {answer}").format(**asdict(turn)) for turn in told)
        self["text"].setText(folded("\n\n\n".join(turns)))
        is_editable = not self._document.isReadonly()
        self.enable(is_editable and is_current and bool(told), "include")
        self.enable(is_editable and not is_current and is_included, "remove")
        if is_current:
            status = _("Include puts this text into the workbook, where everyone who gets the file can read it.")
        elif told:
            status = _("This text is saved with the workbook. It is never sent to a model.")
        elif is_included:
            status = _("The included conversation is damaged, or comes from a newer Calc Agent.")
        else:
            status = _("This workbook holds no conversation.")
        self.say("status", status)

    def _kept(self) -> List[_Told]:
        try:
            return decode(List[_Told], _INCLUDED.read(self._document) or [])
        except Refusal:
            return []

    def _keep(self, told: List[_Told]) -> None:
        heading = _("Change the included conversation")
        question = _("The conversation that this workbook holds now will be gone from it. Go on?")
        if _INCLUDED.is_in(self._document) and not confirm(self.window.Peer, heading, question):
            return
        _INCLUDED.write(self._document, [asdict(turn) for turn in told])
        self._document.setModified(True)
        self["kept"].setState(True)
        self._display()
