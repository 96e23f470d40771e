"""The panel's colours, derived from those of the office's text fields so that they suit any theme."""

from __future__ import annotations

from .layout.display import Color


def palette(page: int, ink: int) -> dict[Color, int]:
    dark = sum(_channels(page)) < sum(_channels(ink))
    accent = 0x3574E0 if dark else 0x1F66DB
    link, danger, good = (0x8AB8FF, 0xFF9A8F, 0x6FD08F) if dark else (0x1A5CC8, 0xB3261E, 0x1B7F43)
    return {
        "page": page,
        "ink": ink,
        "faint": mix(page, ink, 0.68 if dark else 0.72),
        "line": mix(page, ink, 0.2),
        "hover": mix(page, ink, 0.11),
        "shade": mix(page, ink, 0.06),
        "accent": accent,
        "on_accent": 0xFFFFFF,
        "bubble": mix(page, accent, 0.28 if dark else 0.11),
        "marked": mix(page, accent, 0.6 if dark else 0.3),
        "link": link,
        "danger": danger,
        "danger_shade": mix(page, 0xE5484D, 0.17 if dark else 0.1),
        "good": good,
        "good_shade": mix(page, 0x2DA160, 0.22 if dark else 0.13),
    }


def mix(base: int, other: int, share: float) -> int:
    mixed = (round(a + (b - a) * share) for a, b in zip(_channels(base), _channels(other)))
    return int.from_bytes(bytes(mixed), "big")


def _channels(color: int) -> bytes:
    return (color & 0xFFFFFF).to_bytes(3, "big")
