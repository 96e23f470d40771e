"""An answer's paragraphs, lists, code and tables."""

from __future__ import annotations

from typing import Sequence

from ...model.transcript import Block, Span
from .display import BODY, SMALL, Color, Font
from .page import Page
from .wrapping import Run, widest_word

_HEADING = Font(14, bold=True)
_COLUMN_GAP = 12
_LEVEL = 20
_LONGEST_UNBROKEN = 110


def add_answer(page: Page, blocks: Sequence[Block]) -> None:
    for number, block in enumerate(blocks):
        if number:
            page.y += 3 if block.kind == blocks[number - 1].kind == "item" else 12 if block.kind == "heading" else 8
        with page.inset(min(_LEVEL * block.depth, page.width / 3)):
            _block(page, block)


def _block(page: Page, block: Block) -> None:
    if block.kind == "item":
        _item(page, block)
    elif block.kind == "table":
        _table(page, block)
    elif block.kind == "code":
        page.code("".join(span.text for span in block.spans))
    elif block.kind == "quote":
        with page.barred():
            page.flow(_runs(block.spans, color="faint"))
    elif block.kind == "rule":
        page.rule()
    else:
        page.flow(_runs(block.spans, _HEADING if block.kind == "heading" else BODY))


def _runs(spans: Sequence[Span], font: Font = BODY, color: Color = "ink") -> list[Run]:
    return [
        Run(
            span.text,
            Font(font.size - span.code, font.bold or span.bold, span.italic, span.code, span.struck),
            "link" if span.address else color,
            span.address,
            span.code and not span.address,
        )
        for span in spans
    ]


def _item(page: Page, block: Block) -> None:
    top = page.y
    with page.inset(2):
        hanging = max(_LEVEL, page.text(block.marker, color="faint") + 7)
    page.y = top
    with page.inset(hanging):
        page.flow(_runs(block.spans), joint=" ")


def _table(page: Page, block: Block) -> None:
    rows = [[_runs(cell, SMALL._replace(bold=not number)) for cell in row] for number, row in enumerate(block.rows)]
    widths = _column_widths(page, rows)
    if widths is None:
        _records(page, block)
        return
    for row in rows:
        top, bottom, left = page.y + 4, page.y, 0.0
        for column, (cell, width) in enumerate(zip(row, widths)):
            page.y = top
            with page.inset(left, page.width - left - width):
                right_aligned = any(block.right_aligned[column : column + 1])
                page.flow(cell or [Run(" ", SMALL, "ink")], right_aligned, "\t" if column else "\n")
            bottom, left = max(bottom, page.y), left + width + _COLUMN_GAP
        page.y = bottom + 4
        page.rule()


def _column_widths(page: Page, rows: list[list[list[Run]]]) -> list[float] | None:
    """None where the columns cannot stand side by side without cutting words and numbers."""
    columns = list(zip(*rows))
    room = page.width - _COLUMN_GAP * (len(columns) - 1)
    # Words measured one by one can add up to a little more than their line.
    wanted = [3 + max(sum(page.measure(r.text, r.font) for r in cell) for cell in column) for column in columns]
    if sum(wanted) <= room:
        return [width + (room - sum(wanted)) / len(columns) for width in wanted]
    least = [min(_LONGEST_UNBROKEN, 1 + max(widest_word(cell, page.measure) for cell in column)) for column in columns]
    if sum(least) > room:
        return None
    share = (room - sum(least)) / (sum(wanted) - sum(least))
    return [low + (high - low) * share for low, high in zip(least, wanted)]


def _records(page: Page, block: Block) -> None:
    """A table too wide for the panel: each row becomes a list of headings and values."""
    headings, *rows = block.rows
    for row in rows or [[[] for _ in headings]]:
        page.y += 4
        for heading, cell in zip(headings, row):
            top = page.y
            with page.inset(0, page.width * 0.6 + _COLUMN_GAP):
                page.flow(_runs(heading, SMALL, "faint"))
            bottom, page.y = page.y, top
            with page.inset(page.width * 0.4):
                page.flow(_runs(cell, SMALL), joint="\t")
            page.y = max(bottom, page.y)
        page.y += 4
        page.rule()
