"""Putting a question together: its text, the selection, the sheets and the attachments."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Callable

from com.sun.star.awt import XTextListener

from ..interop import Uno, struct
from ..model.addresses import find_area
from ..model.hints import Hint
from ..model.language import _
from .completion import begun, completions
from .desk import Desk
from .listeners import listener
from .screen import Screen
from .state import Draft

if TYPE_CHECKING:
    from ..model.commands import Ask
    from ..model.transcript import Choice


class Composer:
    def __init__(self, desk: Desk, screen: Screen) -> None:
        self._desk, self._screen = desk, screen
        self._chat, self._view, self._draft = screen.chat, screen.view, screen.view.draft
        self._input = screen.surface.input
        self._selection_removed = False
        self.touched = False  # Whether Ctrl+Z is meant for typing, also once the input is empty again.
        self._names: list[str] | None = None
        self._input.addTextListener(listener(XTextListener, textChanged=self._typed))

    def focus(self) -> None:
        self._input.setFocus()

    def write(self, text: str) -> None:
        self._input.Text = text
        self._move_caret(_units(text))
        self._typed(None)
        self.touched = bool(text)
        self._view.completions = []

    def insert(self, text: str) -> None:
        self._input.insertText(self._input.Selection, text)
        self._typed(None)

    def follow_workbook(self, selected: bool = False) -> None:
        """`selected` says that the user has just chosen other cells."""
        draft, names, active = self._draft, self._desk.sheet_names(), self._desk.active_sheet()
        if self._chat.chosen and names != list(self._chat.sheet_marks):
            self._follow_renaming()
        draft.sheets = [name for name in names if name in self._chat.chosen] or [active]
        draft.unseen = "" if active in draft.sheets else active
        if selected if self._selection_removed else not draft.text:
            draft.selection, self._selection_removed = self._desk.selection(), False
        draft.selection = self.in_scope(draft.selection)
        self._screen.refresh()

    def remove_selection(self) -> None:
        self._draft.selection, self._selection_removed = "", True

    def choose_sheets(self, sheets: list[str]) -> None:
        self._chat.chosen, self._names = sheets, None
        self._chat.changed()
        self.follow_workbook()

    def about_selection(self) -> None:
        """Begin a question about the selected cells, and choose their sheet."""
        self.follow_workbook()
        area = find_area(self._desk.selection(even_empty=True))
        if area:
            self.choose_sheets([*self._draft.sheets, area.sheet])
            opening = _("Analyze range {range} on sheet {sheet}").format(range=area.local, sheet=area.sheet)
            self.write(f"{self._draft.text}\n{opening}".lstrip())
            self._draft.selection = str(area)

    def edit(self, index: int) -> None:
        turn, draft = self._chat.turns[index], self._draft
        aside = replace(draft) if draft.replaces is None else draft.aside
        self.take_up(Draft(turn.question, turn.selection, [], list(turn.attachments), index, aside))

    def clear(self) -> None:
        """After an edit of a question, what was being typed before it comes back."""
        self.take_up(self._draft.aside or Draft())

    def take_up(self, other: Draft) -> None:
        draft, self._selection_removed = self._draft, False
        self.write(other.text)
        draft.attachments, draft.replaces, draft.aside = other.attachments, other.replaces, other.aside
        if other.text:
            draft.selection = self.in_scope(other.selection)

    def complete(self, name: str) -> None:
        caret = self._input.Selection.Max
        word = begun(self._before_caret())
        self._input.insertText(struct("awt.Selection", Min=caret - _units(word), Max=caret), name)
        self._typed(None)
        self._view.completions = []

    def send(self) -> None:
        """While a card waits, what is typed is the reason for rejecting it."""
        text = self._draft.text.strip()
        if text and self._chat.card:
            self.decide("reject")
        elif text and not self._chat.busy:
            self.submit(self.question(text), self.clear)

    def decide(self, choice: Choice) -> None:
        self._view.anchor = None
        self._view.toggled -= {fold for fold in self._view.toggled if fold[1].startswith("card")}
        self._desk.session().decide(choice, self._draft.text.strip() if choice == "reject" else "")
        if choice == "reject":
            self.write("")

    def ask(self, text: str, hint: Hint | None = None) -> None:
        """Ask without touching what is being typed."""
        if self._chat.busy:
            self._chat.notify(_("The agent is still working. Ask again when it has finished: {q}").format(q=text))
            return
        self.submit(self.question(text, hint, drafted=False))

    def submit(self, ask: Ask, sent: Callable[[], object] = lambda: None) -> None:
        """The answers that it replaces take their Undo button with them, so the user decides on their edits first."""
        from .dialogs.boxes import yes_no_or_cancel

        session = self._desk.session()
        first = len(self._chat.turns) if ask.replaces is None else ask.replaces

        def go() -> None:
            self._view.anchor = self._view.selected = None
            self._view.toggled -= {fold for fold in self._view.toggled if fold[0] >= first}
            session.ask(ask)
            sent()

        steps = self._chat.standing(first)
        question = _("The agent has changed the workbook since this question. Undo those changes before asking again?")
        undo = yes_no_or_cancel(self._desk.frame.ContainerWindow, _("Ask again"), question) if steps else False
        if undo:
            session.undo(steps, go)
        elif undo is not None:
            go()

    def question(self, text: str, hint: Hint | None = None, drafted: bool = True) -> Ask:
        from ..model.commands import Ask
        from .dialogs import instructions

        self._desk.make_current()
        self.follow_workbook()
        draft = self._draft
        return Ask(
            self._desk.session().book,
            text,
            draft.sheets,
            self.in_scope(self._desk.selection(even_empty=True)) if hint == "fill" else draft.selection,
            draft.attachments if drafted else [],
            self._chat.mode,
            hint,
            draft.replaces if drafted else None,
            instructions.accepted(self._desk.frame),
        )

    def in_scope(self, address: str) -> str:
        area = find_area(address)
        return address if area and area.sheet in self._draft.sheets else ""

    def _follow_renaming(self) -> None:
        chat, before, now = self._chat, self._chat.sheet_marks, self._desk.sheet_marks()
        new = {mark: name for name, mark in now.items() if name not in before}
        chat.chosen = [name if name in now else new.get(before.get(name, ""), name) for name in chat.chosen]
        chat.sheet_marks = now

    def _typed(self, event: Uno) -> None:
        text = self._input.Text
        self.touched = self.touched or text != self._draft.text
        if bool(text) != bool(self._draft.text):
            self._draft.text, self._names = "", None
            self.follow_workbook()
        self._draft.text = text
        before = self._before_caret()
        if self._names is None and begun(before):
            self._names = self._desk.names(self._draft.sheets)
        self._view.completions, self._view.completion = completions(before, self._names or []), 0
        self._screen.refresh()

    def _before_caret(self) -> str:
        return self._draft.text.encode("utf-16-le")[: 2 * self._input.Selection.Max].decode("utf-16-le", "ignore")

    def _move_caret(self, place: int) -> None:
        self._input.Selection = struct("awt.Selection", Min=place, Max=place)


def _units(text: str) -> int:
    """The office counts text in UTF-16."""
    return len(text.encode("utf-16-le")) // 2
