"""A column that is filled from the top, and the few controls that the panel is built from."""

from __future__ import annotations

from contextlib import contextmanager
from typing import Iterator, NamedTuple, Sequence

from .display import (
    BODY,
    CODE,
    LABEL,
    SMALL,
    Action,
    Box,
    Color,
    Font,
    Icon,
    Item,
    Look,
    Measure,
    Rect,
    Target,
    Text,
    moved,
)
from .wrapping import Run, shortened, wrap

MARGIN = 12
CONTROL = 28
ICON = 16
_GAP = 6
_PADDING = {"quiet": 7, "outline": 9, "primary": 14}


class Button(NamedTuple):
    """With `caption` off it shows only its icon, and the label as a tip. `after` is a second icon, at the end.

    `in_full` says more than a short label can, as a tip and to a screen reader.
    """

    label: str
    action: Action
    look: Look = "outline"
    icon: str = ""
    after: str = ""
    caption: bool = True
    color: Color | None = None
    in_full: str = ""


class Page:
    """`y` is where the next thing goes, and so in the end the height. `turn` is stamped on every action."""

    def __init__(self, measure: Measure, left: float, width: float, turn: int = -1) -> None:
        self.measure, self.left, self.width, self.turn = measure, left, width, turn
        self.items: list[Item] = []
        self.y = 0.0

    @property
    def right(self) -> float:
        return self.left + self.width

    @contextmanager
    def inset(self, left: float, right: float = 0) -> Iterator[None]:
        outer = self.left, self.width
        self.left, self.width = self.left + left, self.width - left - right
        yield
        self.left, self.width = outer

    @contextmanager
    def boxed(self, fill: Color, edge: Color | None = None, radius: float = 10, pad: float = 10) -> Iterator[None]:
        place, top = len(self.items), self.y
        self.y += pad * 0.7
        with self.inset(pad, pad):
            yield
        self.y += pad * 0.7
        self.items.insert(place, Box(Rect(self.left, top, self.width, self.y - top), fill, radius, edge))

    @contextmanager
    def barred(self, indent: float = 12) -> Iterator[None]:
        top = self.y
        with self.inset(indent):
            yield
        self.items.append(Box(Rect(self.left, top, 2, self.y - top), "line"))

    @contextmanager
    def beside(self, icon: str, color: Color, font: Font = SMALL) -> Iterator[None]:
        """What is added stands to the right of an icon."""
        self.icon(icon, self.left, self.y + (font.line - 14) / 2, color, 14)
        with self.inset(20):
            yield

    def rule(self) -> None:
        self.items.append(Box(Rect(self.left, self.y, self.width, 1), "line"))
        self.y += 1

    def icon(self, name: str, x: float, y: float, color: Color, size: float = ICON) -> None:
        self.items.append(Icon(Rect(x, y, size, size), name, color))

    def target(self, rect: Rect, action: Action, label: str, look: Look, radius: float = 7, tip: bool = False) -> None:
        self.items.append(Target(rect, action._replace(turn=self.turn), label, look, radius, tip))

    def caption(self, text: str, x: float, y: float, room: float, font: Font = SMALL, color: Color = "ink") -> float:
        """One line that cannot be selected, cut to `room`. Returns its width."""
        text = shortened(text, font, room, self.measure)
        width = self.measure(text, font)
        self.items.append(Text(Rect(x, y, width, font.line), text, font, color))
        return width

    def text(self, text: str, font: Font = BODY, color: Color = "ink", align: float = 0) -> float:
        return self.flow([Run(text, font, color)], align)

    def flow(self, runs: Sequence[Run], align: float = 0, joint: str = "\n", hang: float = 0) -> float:
        """Wrapped, selectable text. `align` runs from 0, left, to 1, right. `hang` indents wrapped lines.

        Returns the widest line's width.
        """
        height, widest, pending = max((run.font.line for run in runs), default=BODY.line), 0.0, ""
        for number, line in enumerate(wrap(runs, self.width, self.measure, hang)):
            pending += joint if number == 0 else "\n" * line.fresh
            widths = [self.measure(run.text, run.font) for run in line.runs[:-1]]
            widths += [self.measure(run.text.rstrip(), run.font) for run in line.runs[-1:]]
            x = self.left + max(0, self.width - sum(widths)) * align + hang * (not line.fresh)
            for run, width in zip(line.runs, widths):
                self._run(run, Rect(x, self.y, width, height), pending)
                x, pending = x + width, ""
            widest = max(widest, sum(widths))
            self.y += height
        return widest

    def _run(self, run: Run, rect: Rect, joint: str) -> None:
        if run.shaded:
            self.items.append(Box(Rect(rect.x - 2, rect.y + 1, rect.width + 4, rect.height - 2), "shade", 4))
        if run.address:
            self.target(rect, Action("show", run.address), run.text.strip(), "link", 3)
        self.items.append(Text(rect, run.text, run.font, run.color, joint))

    def code(self, text: str) -> None:
        with self.boxed("shade", radius=8, pad=8):
            self.flow([Run(text.rstrip(), CODE, "ink")], hang=13)

    def natural_width(self, button: Button) -> float:
        if not button.caption:
            return CONTROL
        padding = 2 * _PADDING[button.look]
        return self.measure(button.label, SMALL) + padding + 19 * bool(button.icon) + 15 * bool(button.after)

    def button(self, button: Button, x: float, room: float | None = None) -> float:
        """At the present height, which it leaves as it is. Returns its width."""
        natural = self.natural_width(button)
        width = min(natural, self.right - x if room is None else room)
        colors: dict[Look, Color] = {"primary": "on_accent", "quiet": "faint"}
        color = button.color or colors.get(button.look, "ink")
        radius = CONTROL / 2 if button.look == "primary" and not button.caption else 8
        label, tip = button.in_full or button.label, bool(button.in_full) or not button.caption or width < natural
        self.target(Rect(x, self.y, width, CONTROL), button.action, label, button.look, radius, tip)
        if not button.caption:
            self.icon(button.icon, x + (CONTROL - ICON) / 2, self.y + (CONTROL - ICON) / 2, color)
            return width
        x += _PADDING[button.look]
        if button.icon:
            self.icon(button.icon, x, self.y + 7, color, 14)
            x += 19
        text_room = self.measure(button.label, SMALL) - (natural - width)
        x += self.caption(button.label, x, self.y + (CONTROL - SMALL.line) / 2, text_room + 0.01, SMALL, color)
        if button.after:
            self.icon(button.after, x + 3, self.y + 8, color, 12)
        return width

    def buttons(self, buttons: Sequence[Button], gap: float = _GAP) -> float:
        """A row that wraps. Returns where the last one ends."""
        x = self.left
        for button in buttons:
            if x > self.left and x + self.natural_width(button) > self.right:
                x, self.y = self.left, self.y + CONTROL + _GAP
            x += self.button(button, x) + gap
        self.y += CONTROL
        return x - gap

    def fold(self, label: str, key: str, is_open: bool, icon: str = "") -> None:
        """A line that opens and closes what follows it."""
        with self.inset(-7):
            self.button(Button(label, Action("fold", key), "quiet", icon, "down" if is_open else "right"), self.left)
        self.y += CONTROL

    def problem(self, title: str, text: str, button: Button | None) -> None:
        with self.boxed("danger_shade"):
            with self.beside("warning", "danger"):
                self.text(title, LABEL, "danger")
            self.y += 2
            self.text(text, SMALL)
            if button:
                self.y += 8
                self.buttons([button])
                self.y += 3

    def add(self, other: Page, right: float = 0) -> None:
        self.items += [moved(item, right, self.y) for item in other.items]
        self.y += other.y
