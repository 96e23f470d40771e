"""Telling a chat which of its edits stand and which are undone, also by Calc's own Undo and Redo."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from com.sun.star.document import XUndoManagerListener

from ..interop import Uno
from ..main_thread import post
from ..model.errors import Refusal
from ..panel.listeners import listener
from ..panel.state import Chat

if TYPE_CHECKING:
    from ..bridge.steps import Step


def follow_undo(document: Uno, chat: Chat) -> None:
    book = document.RuntimeUID
    steps: dict[str, Step] = {}
    sought = {""}

    def seek(anew: bool) -> None:
        new = {change.step for turn in chat.turns[-1:] for change in turn.changes} - sought
        sought.update(new)
        if new and not anew:  # The steps of a conversation that is opened are known already, or are of the past.
            from ..bridge.library import book_of

            with suppress(Refusal):  # The workbook is closing.
                steps.update({step.id: step for step in book_of(book).steps.standing()})
            tell()

    def tell() -> None:
        undone = {identity: step.undone for identity, step in steps.items()}
        if undone != chat.undone:
            chat.undone = undone
            chat.changed()

    chat.watchers.append(seek)
    document.UndoManager.addUndoManagerListener(
        listener(XUndoManagerListener, actionUndone=lambda event: post(tell), actionRedone=lambda event: post(tell))
    )
