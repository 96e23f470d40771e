"""Measuring text and drawing a display list, in the office's own font and colours."""

from __future__ import annotations

from functools import lru_cache
from typing import Iterable

import uno
from com.sun.star.awt.FontWeight import BOLD, NORMAL

from ..interop import Uno, properties, service, struct
from .icons import disc, svg
from .layout.display import BODY, Action, Box, Font, Icon, Item, Rect, Target, Text
from .palette import mix, palette

_FIXED_PITCH = 1
_MONOSPACED = "DejaVu Sans Mono;Consolas;Menlo;Liberation Mono"
_POINTS_PER_METRE = 72 / 0.0254
# With a scaled desktop a pixel of the toolkit is several of the screen, and nothing tells how many.
_OVERSAMPLING = 2


def appearance(window: Uno) -> tuple[str, float, int, int]:
    """What a painter depends on: the font's name and its height in pixels, the background and the text colour."""
    style = window.StyleSettings
    pixels = round(style.LabelFont.Height * window.Info.PixelPerMeterY / _POINTS_PER_METRE)
    return style.LabelFont.Name, pixels, style.FieldColor, style.FieldTextColor


def rectangle(place: tuple[int, ...]) -> Uno:
    return uno.createUnoStruct("com.sun.star.awt.Rectangle", *place)


class Painter:
    """Draws on a buffer of its own. `scale` is the pixels in a unit of the layout."""

    def __init__(self, window: Uno) -> None:
        self.appearance = appearance(window)
        self._family, pixels, page, ink = self.appearance
        self.scale = pixels / BODY.size
        self.colors = palette(page & 0xFFFFFF, ink & 0xFFFFFF)
        self.measure = lru_cache(maxsize=50_000)(self._measure)
        self._font = lru_cache(maxsize=None)(self._load_font)
        self._window, self._toolkit = window, window.Toolkit
        self._size = (0, 0)
        self.resize(1, 1)

    def resize(self, width: int, height: int) -> None:
        if (width, height) != self._size:
            self._size = (width, height)
            self.buffer = self._window.createDevice(width, height)
            self._graphics = self.buffer.createGraphics()

    @property
    def input_line(self) -> float:
        """The height of a line in the native input."""
        return self._font(BODY)[2] / self.scale

    def pixels(self, rect: Rect) -> tuple[int, int, int, int]:
        x, y = round(rect.x * self.scale), round(rect.y * self.scale)
        return x, y, max(1, round(rect.width * self.scale)), max(1, round(rect.height * self.scale))

    def region(self, place: tuple[int, ...]) -> Uno:
        region = self._toolkit.createRegion()
        region.unionRectangle(rectangle(place))
        return region

    def paint(self, items: Iterable[Item], area: Rect, hover: Action | None, focus: Action | None, phase: int) -> None:
        """`phase` is how far the spinners have turned."""
        self._graphics.setClipRegion(self.region(self.pixels(area)))
        self._fill(self.pixels(area), self.colors["page"], 0)
        reach = area.grown(3)
        for item in items:
            if not item.rect.meets(reach):
                continue
            if isinstance(item, Text):
                self._text(item)
            elif isinstance(item, Icon):
                x, y, size, _ = self.pixels(item.rect)
                picture = _picture(item.name, size, self.colors[item.color], phase * (item.name == "spinner"))
                self._graphics.drawImage(x, y, size, size, 0, picture)
            elif isinstance(item, Box):
                self._box(item.rect, self.colors[item.fill], item.radius, item.edge and self.colors[item.edge])
            else:
                self._target(item, item.action == hover, item.action == focus)

    def _measure(self, text: str, font: Font) -> float:
        return float(self._font(font)[0].getStringWidth(_printable(text)) / self.scale)

    def _load_font(self, font: Font) -> tuple[Uno, int, int]:
        """The office's font, with its ascent and its height in pixels."""
        loaded = self.buffer.getFont(
            struct(
                "awt.FontDescriptor",
                Name=_MONOSPACED if font.mono else self._family,
                Pitch=_FIXED_PITCH if font.mono else 0,
                Height=round(font.size * self.scale),
                Weight=BOLD if font.bold else NORMAL,
                Slant=uno.Enum("com.sun.star.awt.FontSlant", "ITALIC" if font.italic else "NONE"),
                Strikeout=int(font.struck),
            )
        )
        metric = loaded.FontMetric
        return loaded, metric.Ascent, metric.Ascent + metric.Descent

    def _text(self, text: Text) -> None:
        font, ascent, _ = self._font(text.font)
        x, y, _, height = self.pixels(text.rect)
        baseline = y + round(height * 0.73)  # By the line and not the font, so that mixed fonts share it.
        self._graphics.setFont(font)
        self._graphics.setTextColor(self.colors[text.color])
        self._graphics.drawText(x, baseline - ascent, _printable(text.text))

    def _target(self, target: Target, hovered: bool, focused: bool) -> None:
        colors, rect = self.colors, target.rect
        if focused:
            self._box(rect.grown(2), colors["page"], target.radius + 2, colors["link"])
        if target.look == "primary":
            self._box(rect, mix(colors["accent"], 0, 0.15 * hovered), target.radius)
        elif target.look == "outline":
            self._box(rect, colors["shade" if hovered else "page"], target.radius, colors["line"])
        elif target.look == "quiet" and hovered:
            self._box(rect, colors["hover"], target.radius)
        elif target.look == "link" and hovered:
            self._box(Rect(rect.x, rect.bottom - 3, rect.width, 1), colors["link"], 0)

    def _box(self, rect: Rect, fill: int, radius: float, edge: int | None = None) -> None:
        x, y, width, height = self.pixels(rect)
        corner = round(radius * self.scale)
        if edge is not None:
            self._fill((x, y, width, height), edge, corner)
            line = max(1, int(self.scale))
            x, y, width, height, corner = x + line, y + line, width - 2 * line, height - 2 * line, corner - line
        self._fill((x, y, width, height), fill, corner)

    def _fill(self, place: tuple[int, int, int, int], color: int, corner: int) -> None:
        """The toolkit's rounded rectangles are angular, so the corners are pictures of a disc."""
        x, y, width, height = place
        corner = min(corner, width // 2, height // 2)
        graphics, across = self._graphics, 2 * corner
        graphics.setLineColor(-1)  # Transparent.
        graphics.setFillColor(color)
        if corner > 0:
            round_end = _picture("disc", across, color, 0)
            for left in {x, x + width - across}:
                for top in {y, y + height - across}:
                    graphics.drawImage(left, top, across, across, 0, round_end)
            if height > across:
                graphics.drawRect(x, y + corner, width, height - across)
        if width > across:
            graphics.drawRect(x + corner, y, width - across, height)


def _printable(text: str) -> str:
    """Half of a surrogate pair, as a model's stream may end in, cannot be handed to UNO."""
    return text.encode("utf-8", "replace").decode()


@lru_cache(maxsize=512)
def _picture(name: str, pixels: int, color: int, phase: int) -> Uno:
    pixels *= _OVERSAMPLING
    content = disc(pixels, color) if name == "disc" else svg(name, pixels, color, phase)
    stream = service("com.sun.star.io.SequenceInputStream")
    stream.initialize((uno.ByteSequence(content),))
    return service("com.sun.star.graphic.GraphicProvider").queryGraphic(properties(InputStream=stream))
