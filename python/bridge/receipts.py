"""What an edit reports, so that the model needs no read to check its work."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..interop import Uno
from ..model.addresses import Area, letters
from ..model.grid_text import cell_text, letters_line, row_line
from ..model.requests import Outcome
from .book import Book
from .reading import read_values

_HEAD_ROWS, _TAIL_ROWS, _COLUMNS, _CELL_CHARACTERS = 8, 3, 12, 60


@dataclass(frozen=True)
class Receipt:
    """`sample` is a UNO range, whose values are shown as they stand after the message's last edit."""

    text: str
    sample: Uno = None


def noted(outcome: Outcome, note: str) -> Outcome:
    return replace(outcome, text=f"{outcome.text}\n{note}") if note else outcome


def sample_text(book: Book, area: Area, brief: bool = False) -> str:
    """The first and last rows of an area, or nothing if they are empty."""
    head, tail = (2, 1) if brief else (_HEAD_ROWS, _TAIL_ROWS)
    shown = area.part(0, 0, area.height, min(area.width, _COLUMNS))
    skipped = area.height - head - tail
    if skipped > 1:
        first = _lines(book, shown.part(0, 0, head, shown.width))
        last = _lines(book, shown.part(area.height - tail, 0, tail, shown.width))
        lines = [*first, f"… {skipped:,} more rows", *last] if first or last else []
    else:
        lines = _lines(book, shown)
    if lines and shown != area:
        lines.append(f"… and columns {letters(shown.right + 1)} to {letters(area.right)}")
    return "\n".join([letters_line(shown), *lines]) if lines else ""


def _lines(book: Book, area: Area) -> list[str]:
    rows = enumerate(read_values(book, area), area.top)
    lines = (row_line(number, area.left, [short(cell_text(value)) for value in row]) for number, row in rows)
    return [line for line in lines if line]


def short(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else text[:_CELL_CHARACTERS] + "…"
