"""The panel's pictograms, as strokes on a grid of 24, and the disc from which round corners are made."""

from __future__ import annotations

import math
import struct
import zlib
from functools import lru_cache

SPINNER_PHASES = 12

_FILLED = ' fill="currentColor"'
_SHAPES = {
    "arrow": '<path d="M4 12h16M14 6l6 6-6 6"/>',
    "bolt": '<path d="M13.5 3 5 13.5h6.5L10.5 21 19 10.5h-6.5z"/>',
    "check": '<path d="m4.5 12.5 5 5 10-11"/>',
    "circle": '<circle cx="12" cy="12" r="7.5"/>',
    "clip": '<path d="M18 8v7.5a6 6 0 0 1-12 0V6.5a4 4 0 0 1 8 0V15a2 2 0 0 1-4 0V8" transform="rotate(35 12 12)"/>',
    "clock": '<circle cx="12" cy="12" r="9"/><path d="M12 7v5.2l3.5 2"/>',
    "close": '<path d="m6 6 12 12M18 6 6 18"/>',
    "code": '<path d="m8 7-5 5 5 5M16 7l5 5-5 5"/>',
    "compose": '<path d="M12 4.5v15M4.5 12h15"/>',
    "copy": '<rect x="8.5" y="8.5" width="12" height="12" rx="2.5"/>'
    '<path d="M4.5 15.5a2.5 2.5 0 0 1-1-2V6A2.5 2.5 0 0 1 6 3.5h7.5a2.5 2.5 0 0 1 2 1"/>',
    "dots": "".join(f'<circle cx="{x}" cy="12" r="1"{_FILLED}/>' for x in (4.5, 12, 19.5)),
    "down": '<path d="m5 9 7 7 7-7"/>',
    "grid": '<rect x="3" y="4" width="18" height="16" rx="2.5"/><path d="M3 10h18M10 4v16"/>',
    "info": '<circle cx="12" cy="12" r="9.5"/><path d="M12 11v6M12 7.3v.2"/>',
    "insert": '<path d="M12 3v12M7 10l5 5 5-5M4 16v4h16v-4"/>',
    "lock": '<rect x="4.5" y="10.5" width="15" height="10.5" rx="2.5"/><path d="M8 10V7a4 4 0 0 1 8 0v3"/>',
    "pencil": '<path d="m4.5 19.5 1-4.5L16 4.5a2.47 2.47 0 0 1 3.5 3.5L9 18.5z"/>',
    "retry": '<path d="M19.5 9A8 8 0 1 0 20 13.5M20 3.5V9h-5.5"/>',
    "right": '<path d="m9 5 7 7-7 7"/>',
    "search": '<circle cx="10.5" cy="10.5" r="7"/><path d="m16 16 5 5"/>',
    "sparkle": f'<path d="M10 5q1 8 8 9-7 1-8 9-1-8-8-9 7-1 8-9zM18.5 1q.5 4 4 4.5-3.5.5-4 4.5-.5-4-4-4.5 '
    f'3.5-.5 4-4.5z" stroke="none"{_FILLED}/>',
    "spinner": '<path d="M12 3.5A8.5 8.5 0 1 1 3.5 12" stroke-width="2.4"/>',
    "stop": f'<rect x="6" y="6" width="12" height="12" rx="1.5"{_FILLED}/>',
    "sum": '<path d="M18.5 7V4h-13l7 8-7 8h13v-3"/>',
    "up": '<path d="M12 20V4.5M5.5 11 12 4.5l6.5 6.5" stroke-width="2.6"/>',
    "warning": '<path d="M12 3.5 2.5 20.5h19zM12 10v4.5M12 17.4v.2"/>',
}


def svg(name: str, pixels: int, color: int, phase: int = 0) -> bytes:
    """`phase` turns the picture by that many of the spinner's steps."""
    return (
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="0 0 24 24">'
            '<g fill="none" stroke="currentColor" stroke-width="2" stroke-linecap="round" stroke-linejoin="round" '
            f'transform="rotate({phase * 360 // SPINNER_PHASES} 12 12)">{_SHAPES[name]}</g></svg>'
        )
        .replace("currentColor", f"#{color:06x}")
        .encode()
    )


def disc(pixels: int, color: int) -> bytes:
    """A PNG file. 7.4 blends an SVG shape's edge with white, which shows around every box of a dark theme."""
    rows = b""
    for opacities in _disc_opacities(pixels):
        row = bytearray((color << 8).to_bytes(4, "big") * pixels)
        row[3::4] = opacities
        rows += b"\0" + row
    header = struct.pack(">IIBBBBB", pixels, pixels, 8, 6, 0, 0, 0)  # Eight bits each of red, green, blue and alpha.
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


@lru_cache(maxsize=None)
def _disc_opacities(pixels: int) -> list[bytes]:
    offsets = [index + 0.5 - pixels / 2 for index in range(pixels // 2)]
    depths = [[pixels / 2 + 0.5 - math.hypot(x, y) for x in offsets] for y in offsets]
    quarter = [
        bytes([255 if depth >= 1 else 0 if depth <= 0 else round(255 * depth) for depth in row]) for row in depths
    ]
    return [row + row[::-1] for row in quarter + quarter[::-1]]
