"""Colours between the model's words or hex codes and UNO's numbers."""

from __future__ import annotations

import re

from ..model.errors import Refusal

WHITE = 0xFFFFFF
NO_COLOR = -1
"""No fill, or the automatic colour of text."""

# Red, green, blue and their kin are those of a spreadsheet's palette, which is what people mean by the words.
_NAMED = {
    "black": 0x000000,
    "white": WHITE,
    "gray": 0x808080,
    "silver": 0xC0C0C0,
    "red": 0xFF0000,
    "orange": 0xFFA500,
    "amber": 0xFFC000,
    "gold": 0xFFD700,
    "yellow": 0xFFFF00,
    "lime": 0x92D050,
    "green": 0x00A650,
    "olive": 0x808000,
    "teal": 0x008080,
    "turquoise": 0x40E0D0,
    "cyan": 0x00FFFF,
    "blue": 0x0000FF,
    "navy": 0x000080,
    "indigo": 0x4B0082,
    "purple": 0x800080,
    "violet": 0x8F45D6,
    "magenta": 0xFF00FF,
    "pink": 0xFFC0CB,
    "maroon": 0x800000,
    "brown": 0x8B4513,
    "beige": 0xF5F5DC,
    "lightgray": 0xD9D9D9,
    "lightred": 0xFFC7CE,
    "lightyellow": 0xFFF9C4,
    "lightgreen": 0xC6EFCE,
    "lightblue": 0xDDEBF7,
    "darkblue": 0x1F3864,
}
_SHADES = {"light": (0xFFFFFF, 0.7), "pale": (0xFFFFFF, 0.8), "dark": (0x000000, 0.4)}
_HEX = re.compile(r"#?(?:ff)?([0-9a-f]{6})|#([0-9a-f]{3})")


def parse_color(text: str) -> int:
    """From `#RRGGBB`, `#RGB`, a name such as `red` or `light blue`, or `none`."""
    word = re.sub(r"[\s_-]", "", text.lower()).replace("grey", "gray")
    if word in ("", "none", "auto", "automatic", "transparent"):
        return NO_COLOR
    if word in _NAMED:
        return _NAMED[word]
    if code := _HEX.fullmatch(word):
        return int(code[1] or "".join(digit * 2 for digit in code[2]), 16)
    for shade, (towards, share) in _SHADES.items():
        if word.startswith(shade) and word[len(shade) :] in _NAMED:
            return mix(_NAMED[word[len(shade) :]], towards, share)
    raise Refusal(f"{text!r:.40} is not a colour. Use #RRGGBB, a plain name such as red or light blue, or none.")


def show_color(color: int) -> str:
    return "none" if color == NO_COLOR else f"#{color & 0xFFFFFF:06X}"


def mix(color: int, other: int, share: float) -> int:
    """`color` with `share`, from 0 to 1, of `other` in it."""
    pairs = zip(_channels(color), _channels(other))
    return int.from_bytes(bytes(round(own + (added - own) * share) for own, added in pairs), "big")


def is_dark(color: int) -> bool:
    """Whether white text is easier to read on it than black."""
    red, green, blue = _channels(color)
    return color != NO_COLOR and 0.299 * red + 0.587 * green + 0.114 * blue < 140


def _channels(color: int) -> bytes:
    return (color & 0xFFFFFF).to_bytes(3, "big")
