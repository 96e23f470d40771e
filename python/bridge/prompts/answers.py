"""The answers of a workbook's prompt cells, by the hash of their arguments."""

from __future__ import annotations

from functools import lru_cache
from typing import Union

from ...enclosures import Enclosure
from ...interop import Uno

Answer = Union[str, float]

STORED = Enclosure("Calc Agent prompt answers", 1)


def known_answers(document: Uno) -> dict[str, Answer]:
    """Those in the file, and all that came since. One that a save dropped is still here for an undo."""
    known = _memory(document.RuntimeUID)
    stored = None if known else STORED.read(document)
    if isinstance(stored, dict):
        known.update({key: answer for key, answer in stored.items() if isinstance(answer, (str, float))})
    return known


@lru_cache(maxsize=64)
def _memory(workbook: str) -> dict[str, Answer]:
    """The cache gives each workbook's id a dictionary of its own."""
    return {}
