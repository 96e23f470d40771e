"""What an edit reports, so that the model needs no read to check its work."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..interop import Uno
from ..model.addresses import Area, letters
from ..model.grid_text import cell_text, letters_line, row_line
from ..model.requests import Outcome
from ..model.values import Value
from .book import Book
from .reading import read_values

_HEAD_ROWS, _TAIL_ROWS, _COLUMNS, _CELL_CHARACTERS = 8, 3, 12, 60
_WHOLE_ROWS, _WHOLE_CHARACTERS, _WHOLE_IF_BRIEF = 30, 1_500, 600
_DIGITS, _TYPED_DIGITS = 12, 15


@dataclass(frozen=True)
class Receipt:
    """`sample` is a UNO range, whose values are shown as they stand after the message's last edit."""

    text: str
    sample: Uno = None


def noted(outcome: Outcome, note: str) -> Outcome:
    return replace(outcome, text=f"{outcome.text}\n{note}") if note else outcome


def sample_text(book: Book, area: Area, brief: bool = False) -> str:
    """A small area whole, else its first and last rows, or nothing if they are empty."""
    head, tail = (2, 1) if brief else (_HEAD_ROWS, _TAIL_ROWS)
    shown = area.part(0, 0, area.height, min(area.width, _COLUMNS))
    skipped = area.height - head - tail
    is_few = area.height <= _WHOLE_ROWS
    lines = _lines(book, shown) if is_few else []
    if skipped > 1 and not (is_few and sum(map(len, lines)) <= (_WHOLE_IF_BRIEF if brief else _WHOLE_CHARACTERS)):
        first = _lines(book, shown.part(0, 0, head, shown.width))
        last = _lines(book, shown.part(area.height - tail, 0, tail, shown.width))
        lines = [*first, f"… {skipped:,} more rows", *last] if first or last else []
    if lines and shown != area:
        lines.append(f"… and columns {letters(shown.right + 1)} to {letters(area.right)}")
    return "\n".join([letters_line(shown), *lines]) if lines else ""


def _lines(book: Book, area: Area) -> list[str]:
    rows = enumerate(zip(read_values(book, area), book.cells(area).getFormulaArray()), area.top)
    lines = (row_line(number, area.left, list(map(_text, *row))) for number, row in rows)
    return [line for line in lines if line]


def _text(value: Value, formula: str) -> str:
    """A constant is computed too if it has more digits than anyone can enter."""
    if type(value) is float and (formula.startswith(("=", "{=")) or value != float(f"{value:.{_TYPED_DIGITS}g}")):
        value = _without_noise(value)
    return short(cell_text(value))


def _without_noise(number: float) -> float:
    """To 12 significant digits, though never less than whole cents."""
    return float(f"{number:.{_DIGITS}g}") if abs(number) < 10 ** (_DIGITS - 2) else round(number, 2)


def short(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else text[:_CELL_CHARACTERS] + "…"
