"""Borders from a few words, such as `outline thick blue`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..interop import Uno, struct
from ..model.errors import Refusal
from .colors import parse_color

_OUTLINE, _INNER = ("Top", "Bottom", "Left", "Right"), ("Horizontal", "Vertical")
_SIDES = {
    **{side.lower(): (side,) for side in _OUTLINE + _INNER},
    **dict.fromkeys(("all", "grid", "true"), _OUTLINE + _INNER),
    **dict.fromkeys(("outline", "outer", "outside", "box"), _OUTLINE),
    **dict.fromkeys(("inner", "inside"), _INNER),
}
_WIDTHS = {"none": 0, "hair": 2, "thin": 26, "medium": 62, "thick": 88}  # Those that xlsx can hold.
_STYLES = {"solid": 0, "dotted": 1, "dashed": 2, "double": 15}  # BorderLineStyle


@dataclass(frozen=True)
class Borders:
    sides: tuple[str, ...]
    color: int = 0
    width: int = _WIDTHS["thin"]
    style: int = _STYLES["solid"]


def parse_borders(text: str) -> Borders:
    words = [word for word in re.findall(r"[#\w]+", text.lower()) if word != "and"] or ["none"]
    sides = tuple(side for word in words for side in _SIDES.get(word, ()))
    style = next((word for word in words if word in _STYLES), "solid")
    width = next((word for word in words if word in _WIDTHS), "medium" if style == "double" else "thin")
    rest = " ".join(word for word in words if word not in {**_SIDES, **_WIDTHS, **_STYLES})
    try:
        color = max(parse_color(rest), 0)
    except Refusal:
        raise Refusal(
            f"`borders` does not know {rest!r:.40}. Name sides (all, outline, inner, top, bottom, left, right, "
            f"horizontal, vertical), then if you like one of {', '.join([*_WIDTHS, *_STYLES])} and a colour."
        ) from None
    return Borders(sides or _SIDES["all"], color, _WIDTHS[width], _STYLES[style])


def draw(cells: Uno, borders: Borders) -> None:
    """The sides that are not named stay as they are. Undo needs a `Restyling` around this."""
    line = struct("table.BorderLine2", Color=borders.color, LineWidth=borders.width, LineStyle=borders.style)
    table = struct("table.TableBorder2")
    for side in borders.sides:
        setattr(table, f"{side}Line", line)
        setattr(table, f"Is{side}LineValid", True)
    cells.TableBorder2 = table
