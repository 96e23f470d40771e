"""The agent's transactions on a workbook's undo stack, and taking the last of them back."""

from __future__ import annotations

import time
import uuid
from dataclasses import dataclass, field
from functools import partial
from typing import Collection

from ..interop import Uno
from ..model.errors import Refusal
from ..model.language import _
from ..model.transcript import Change
from .undo import Reversal, after_undo, undo_top

_STEPS_KEPT = 100  # As many as Calc can undo.


@dataclass
class Step:
    """Its changes name none of the sheets in `unchosen`."""

    title: str
    changes: list[Change]
    unchosen: set[str]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    time: float = field(default_factory=time.time)
    undone: bool = False


class Steps:
    def __init__(self, document: Uno) -> None:
        self._document = document
        self._steps: list[Step] = []

    def add(self, step: Step) -> None:
        """For the entry on top of the stack. Two entries may have one title, so each reports its own undo and redo."""
        manager = self._document.UndoManager
        manager.enterHiddenUndoContext()
        manager.addUndoAction(Reversal(partial(self._mark, step, True), partial(self._mark, step, False)))
        manager.leaveUndoContext()
        self._steps = [*self._steps[1 - _STEPS_KEPT :], step]

    def _mark(self, step: Step, undone: bool) -> None:
        step.undone = undone
        if not self._document.isAutomaticCalculationEnabled():  # Formulas that come back would show 0.
            after_undo(self._document, self._document.calculate)

    def standing(self) -> list[Step]:
        """Those that are not undone, newest first."""
        return [step for step in reversed(self._steps) if not step.undone]

    def on_top(self, ids: Collection[str]) -> list[Step]:
        """The standing ones among these steps, if nothing lies on or between them."""
        steps = [step for step in self.standing() if step.id in ids]
        titles = self._document.UndoManager.getAllUndoActionTitles()[: len(steps)]
        return steps if steps == self.standing()[: len(steps)] and [*titles] == [step.title for step in steps] else []

    def undo_answer(self, ids: Collection[str]) -> None:
        """At the user's wish, so the refusals are in their language."""
        known = [step for step in self._steps if step.id in ids]
        if known and all(step.undone for step in known):
            raise Refusal(_("This answer is already undone."))
        steps = self.on_top(ids)
        if len(known) < len({*ids} - {""}) or self._document.isReadonly():
            raise Refusal(_("This answer can no longer be undone. Go to the version from before it."))
        if not steps:
            raise Refusal(_("Later changes lie on top of this answer. Undo them first, or go to an earlier version."))
        self.undo(steps)

    def undo(self, steps: list[Step]) -> None:
        """`steps` are what `on_top` gave."""
        for _step in steps:
            undo_top(self._document)
