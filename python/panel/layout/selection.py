"""Text selected in the conversation: from the pointer to a place in the text, and from two places to a copy."""

from __future__ import annotations

import re
from typing import Sequence

from ..state import Caret
from .display import Box, Item, Measure, Rect, Text
from .transcript import Placed, Transcript


def caret_at(placed: Sequence[Placed], x: float, y: float, measure: Measure) -> Caret | None:
    """The nearest place between two characters. `y` counts from the top of the visible part."""
    nearest = min(
        (
            (max(top + item.rect.y - y, 0, y - top - item.rect.bottom), max(item.rect.x - x, 0, x - item.rect.right),
             turn, number, item)
            for turn, top, page in placed
            for number, item in enumerate(page.items)
            if isinstance(item, Text) and item.joint is not None
        ),
        default=None,
    )  # fmt: skip
    if nearest is None:
        return None
    turn, number, text = nearest[2:]
    offsets = range(len(text.text) + 1)
    return Caret(turn, number, min(offsets, key=lambda n: abs(text.rect.x + measure(text.text[:n], text.font) - x)))


def word_at(transcript: Transcript, caret: Caret) -> tuple[Caret, Caret]:
    text = transcript.page(caret.turn).items[caret.item]
    assert isinstance(text, Text)
    words = (match.span() for match in re.finditer(r"\w+(?:[.,:!'’-]\w+)*", text.text))
    start, end = next((span for span in words if span[0] <= caret.offset <= span[1]), (caret.offset, caret.offset))
    return caret._replace(offset=start), caret._replace(offset=end)


def everything(transcript: Transcript) -> tuple[Caret, Caret]:
    last = len(transcript) - 1
    return Caret(0, 0, 0), Caret(last, len(transcript.page(last).items), 0)


def highlight(item: Item, turn: int, number: int, ends: tuple[Caret, Caret], measure: Measure) -> list[Item]:
    """The box that goes behind an item, if any of it is selected."""
    if not isinstance(item, Text):
        return []
    start, end = _part(item, turn, number, ends)
    left, right = measure(item.text[:start], item.font), measure(item.text[:end], item.font)
    return [Box(Rect(item.rect.x + left, item.rect.y, right - left, item.rect.height), "marked")] if start < end else []


def selected_text(transcript: Transcript, ends: tuple[Caret, Caret]) -> str:
    pieces: list[str] = []
    for turn in range(min(ends).turn, min(max(ends).turn + 1, len(transcript))):
        for number, item in enumerate(transcript.page(turn).items):
            if isinstance(item, Text):
                start, end = _part(item, turn, number, ends)
                if start < end:
                    pieces += [item.joint or "", item.text[start:end]]
    return "".join(pieces[1:])


def plain_text(items: Sequence[Item]) -> str:
    return "".join(
        item.joint + item.text for item in items if isinstance(item, Text) and item.joint is not None
    ).strip()


def _part(text: Text, turn: int, number: int, ends: tuple[Caret, Caret]) -> tuple[int, int]:
    start = max(min(ends), Caret(turn, number, 0))
    end = min(max(ends), Caret(turn, number, len(text.text)))
    return (start.offset, end.offset) if start < end and text.joint is not None else (0, 0)
