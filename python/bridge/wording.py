"""Values and lists in few characters, for the model."""

from __future__ import annotations

from operator import attrgetter
from typing import Iterable, Sequence

from ..model.addresses import Area, letters, runs
from ..model.grid_text import cell_text, quoted
from ..model.values import Value

EXAMPLE_CHARACTERS = 40
_FAR_SIDE = {"left": "right", "top": "bottom"}


def clipped(text: str, length: int) -> str:
    """Without its middle: paths, keys and formulas that start alike tend to differ at the end."""
    return text if len(text) <= length else f"{text[: length // 2]}…{text[length // 2 + 1 - length :]}"


def example(value: Value, length: int = EXAMPLE_CHARACTERS) -> str:
    """Text is always quoted, so that it is told from a number and from the words around it."""
    if isinstance(value, str):
        return quoted(clipped(value, length))
    return cell_text(rounded(value, 10))


def rounded(value: Value, digits: int = 15) -> Value:
    """Without the binary noise that Calc does not show either."""
    return float(f"{value:.{digits}g}") if isinstance(value, float) and value % 1 else value


def listed(items: Sequence[str], most: int, separator: str = ", ", total: int = 0) -> str:
    most += total <= len(items) == most + 1  # One more takes no more room than to say so.
    rest = max(total, len(items)) - min(most, len(items))
    return separator.join(items[:most]) + (f" and {rest:,} more" if rest else "")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def row_spans(stretches: Iterable[tuple[int, int]]) -> list[str]:
    return [str(first + 1) if first == last else f"{first + 1}:{last + 1}" for first, last in stretches]


def column_spans(stretches: Iterable[tuple[int, int]]) -> list[str]:
    return [letters(first) if first == last else f"{letters(first)}:{letters(last)}" for first, last in stretches]


def rows_named(rows: Iterable[int], most: int) -> str:
    return listed(row_spans(runs(rows)), most)


def places(areas: Iterable[Area], most: int) -> str:
    """Addresses without their sheet. Areas that touch along a whole side are named as one."""
    found = list(areas)
    for across, along in (("left", "top"), ("top", "left")):
        found = _joined(found, across, along)
    return listed([area.local for area in sorted(found)], most)


def _joined(areas: list[Area], across: str, along: str) -> list[Area]:
    side = attrgetter(across, _FAR_SIDE[across])
    found: list[Area] = []
    for area in sorted(areas, key=lambda area: (side(area), getattr(area, along))):
        if found and side(found[-1]) == side(area) and getattr(found[-1], _FAR_SIDE[along]) + 1 == getattr(area, along):
            found[-1] = Area(area.sheet, found[-1].top, found[-1].left, area.bottom, area.right)
        else:
            found.append(area)
    return found
