"""Charts, pictures and drawings on a sheet."""

from __future__ import annotations

from functools import partial
from itertools import count

from ..interop import Uno
from .undo import unrecorded

CAPTION = "com.sun.star.drawing.CaptionShape"


def shapes_of(sheet: Uno) -> list[Uno]:
    """Without the boxes of notes."""
    return [shape for shape in sheet.DrawPage if shape.ShapeType != CAPTION]


def free_name(document: Uno, stem: str) -> str:
    taken = {shape.Name for sheet in document.Sheets for shape in sheet.DrawPage}
    return next(name for name in (f"{stem} {number}" for number in count(1)) if name not in taken)


def label(document: Uno, shape: Uno, **texts: str) -> None:
    """Set `Name` or `Description`. The undo of a recorded one records it again, which crashes the office."""
    for field, text in texts.items():
        unrecorded(document, partial(setattr, shape, field, text))
