"""A turn with its addresses, formulas and numbers as the user's Calc spells them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Callable, Protocol

from ..model.transcript import Block, Change, Span, Step, Turn

_FORMULA_LINE = re.compile(r"^=.+", re.MULTILINE)
_FORMULA_IN_MARKDOWN = re.compile(r"(?<=`)=[^`\n]+|^=(?!=).+", re.MULTILINE)


class Spelling(Protocol):
    def addresses(self, text: str) -> str:
        """Those that stand in a text."""

    @property
    def entry(self) -> Callable[[str], str]:
        """Of a cell's whole content, such as a formula or a number."""


def spelled(turn: Turn, spelling: Spelling) -> Turn:
    def span(old: Span) -> Span:
        if old.code:
            return replace(old, text=_FORMULA_LINE.sub(lambda line: spelling.entry(line[0]), old.text))
        return replace(old, text=spelling.addresses(old.text)) if old.address else old

    def block(old: Block) -> Block:
        return replace(old, spans=[*map(span, old.spans)], rows=[[[*map(span, c)] for c in row] for row in old.rows])

    def step(old: Step) -> Step:
        return replace(old, label=spelling.addresses(old.label))

    def change(old: Change) -> Change:
        cells = [replace(c, before=spelling.entry(c.before), after=spelling.entry(c.after)) for c in old.cells]
        return replace(old, title=spelling.addresses(old.title), detail=spelling.addresses(old.detail), cells=cells)

    return replace(
        turn,
        selection=spelling.addresses(turn.selection),
        status=spelling.addresses(turn.status),
        plan=[*map(step, turn.plan)],
        steps=[*map(step, turn.steps)],
        card=turn.card and replace(turn.card, changes=[*map(change, turn.card.changes)]),
        blocks=[*map(block, turn.blocks)],
        changes=[*map(change, turn.changes)],
    )


def spelled_markdown(answer: str, spelling: Spelling) -> str:
    """For a copy, whose formulas are to work when they are pasted."""
    return _FORMULA_IN_MARKDOWN.sub(lambda formula: spelling.entry(formula[0]), answer)
