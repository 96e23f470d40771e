"""Many of Calc's calls decline in silence. That they left no undo entry is the one sign that all of them give."""

from __future__ import annotations

from typing import Callable

from com.sun.star.uno import RuntimeException

from ..interop import Uno
from .book import Book
from .undo import UndoListener


class _Counter(UndoListener):
    entries = 0

    def undoActionAdded(self, event: Uno) -> None:
        self.entries += 1


def took_effect(book: Book, call: Callable[[], object]) -> bool:
    """Make a call that Calc records. The others decline with an exception that has no text."""
    counter = _Counter()
    book.document.UndoManager.addUndoManagerListener(counter)
    try:
        call()
    except RuntimeException:
        return False
    finally:
        book.document.UndoManager.removeUndoManagerListener(counter)
    return counter.entries > 0
