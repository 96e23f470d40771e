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
from .wording import clipped, counted

_HEAD_ROWS, _TAIL_ROWS, _COLUMNS, _CELL_CHARACTERS = 8, 3, 12, 60
_WHOLE_ROWS, _WHOLE_COLUMN, _WHOLE_CHARACTERS, _WHOLE_IF_BRIEF = 30, 60, 1_500, 600
_FEW_CELLS, _FEW_CELLS_CHARACTERS = 3, 400
_SCANNED_CELLS, _ODD_ROWS = 5_000, 4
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
    shown = area.part(0, 0, area.height, min(area.width, _COLUMNS))
    lines = _whole(book, shown, brief) or _ends(book, shown, brief)
    if lines and shown != area:
        lines.append(f"… and columns {letters(shown.right + 1)} to {letters(area.right)}")
    return "\n".join([letters_line(shown), *lines]) if lines else ""


def _whole(book: Book, area: Area, brief: bool) -> list[str]:
    """Nothing if that would be long."""
    blank = _blank_rows(book, area)
    if blank is None or area.height - blank > (_WHOLE_COLUMN if area.width == 1 else _WHOLE_ROWS):
        return []
    lines = _lines(book, area, _FEW_CELLS_CHARACTERS if area.size <= _FEW_CELLS else _CELL_CHARACTERS)
    if not lines or (
        area.size > _FEW_CELLS and sum(map(len, lines)) > (_WHOLE_IF_BRIEF if brief else _WHOLE_CHARACTERS)
    ):
        return []
    return [*lines, f"{counted(blank, 'row')} blank"] if blank else lines


def _ends(book: Book, area: Area, brief: bool) -> list[str]:
    head, tail = (2, 1) if brief else (_HEAD_ROWS, _TAIL_ROWS)
    skipped = area.height - head - tail
    if skipped <= 1:
        return _lines(book, area)
    first = _lines(book, area.part(0, 0, head, area.width))
    last = _lines(book, area.part(area.height - tail, 0, tail, area.width))
    middle = area.part(head, 0, skipped, area.width)
    blank, odd = _blank_rows(book, middle), _odd_rows(book, area, middle)
    gap = f"… {skipped:,} more rows" + (f", {blank:,} of them blank" if blank else "")
    if odd:
        shown = [line for row in odd[:_ODD_ROWS] for line in _lines(book, area.part(row, 0, 1, area.width))]
        gap = "\n".join([f"{gap}; {len(odd):,} are unlike the first and last rows, such as", *shown, "…"])
    return [*first, gap, *last] if first or last or odd else []


def _odd_rows(book: Book, area: Area, middle: Area) -> list[int]:
    """Where the ends of an area are all alike, as zeros are, the rows between them that differ, counted from 0."""
    rows = book.cells(area).getDataArray() if area.size <= _SCANNED_CELLS else ()
    start = middle.top - area.top
    ends = {*rows[1:start], *rows[start + middle.height :]}  # The first may be a heading.
    between = enumerate(rows[start : start + middle.height], start) if len(ends) == 1 else ()
    return [number for number, row in between if row not in ends and row.count("") < len(row)]


def _blank_rows(book: Book, area: Area) -> int | None:
    if area.size > _SCANNED_CELLS:
        return None
    return sum(row.count("") == len(row) for row in book.cells(area).getDataArray())


def _lines(book: Book, area: Area, most: int = _CELL_CHARACTERS) -> list[str]:
    lines = []
    for number, row in enumerate(zip(read_values(book, area), book.cells(area).getFormulaArray()), area.top):
        lines.append(row_line(number, area.left, [clipped(text, most) for text in map(_text, *row)]))
    return [line for line in lines if line]


def _text(value: Value, formula: str) -> str:
    """A constant is computed too if it has more digits than anyone can enter."""
    if type(value) is float and (formula.startswith(("=", "{=")) or value != float(f"{value:.{_TYPED_DIGITS}g}")):
        value = _without_noise(value)
    return cell_text(value)


def _without_noise(number: float) -> float:
    """To 12 significant digits, though never less than whole cents."""
    return float(f"{number:.{_DIGITS}g}") if abs(number) < 10 ** (_DIGITS - 2) else round(number, 2)
