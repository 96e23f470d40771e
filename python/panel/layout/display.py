"""What a display list is made of. Colours are named by role, so a list holds for any theme."""

from __future__ import annotations

from typing import Callable, Literal, NamedTuple, Union

Color = Literal[
    "page", "ink", "faint", "line", "shade", "hover", "bubble", "accent", "on_accent", "link", "marked",
    "danger", "danger_shade", "good", "good_shade",
]  # fmt: skip
Look = Literal["bare", "link", "quiet", "outline", "primary"]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def meets(self, other: Rect) -> bool:
        return self.y < other.bottom and other.y < self.bottom and self.x < other.right and other.x < self.right

    def grown(self, by: float) -> Rect:
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Font(NamedTuple):
    size: int = 13
    bold: bool = False
    italic: bool = False
    mono: bool = False
    struck: bool = False

    @property
    def line(self) -> int:
        return round(self.size * 1.5)


BODY = Font()
STRONG = Font(bold=True)
SMALL = Font(12)
LABEL = Font(12, bold=True)
TINY = Font(11)
CODE = Font(11, mono=True)

Measure = Callable[[str, Font], float]


class Action(NamedTuple):
    """What a target does. `turn` is the index of the turn that it belongs to."""

    name: str
    argument: str = ""
    turn: int = -1


class Box(NamedTuple):
    rect: Rect
    fill: Color
    radius: float = 0
    edge: Color | None = None


class Text(NamedTuple):
    """A run on one line. `joint` goes before it in a copy; it is None for a caption, which cannot be selected."""

    rect: Rect
    text: str
    font: Font
    color: Color
    joint: str | None = None


class Icon(NamedTuple):
    rect: Rect
    name: str
    color: Color


class Target(NamedTuple):
    """Something to click. It comes before its caption in the list. With `tip`, the label shows under the pointer."""

    rect: Rect
    action: Action
    label: str
    look: Look = "quiet"
    radius: float = 7
    tip: bool = False


Item = Union[Box, Text, Icon, Target]


def moved(item: Item, right: float, down: float) -> Item:
    x, y, width, height = item.rect
    return item._replace(rect=Rect(x + right, y + down, width, height))
