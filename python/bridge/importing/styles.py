"""Calc gives an imported cell the workbook's own style of the same name, whatever that looks like."""

from __future__ import annotations

from itertools import count

from ...interop import Uno
from ..flags import CONTENT
from ..looks import DEFAULT_STYLE, cell_styles
from ..number_formats import is_general
from .rules import conditions

_FONT = ("CharFontName", "CharHeight")
_LOOK = (
    *("CellBackColor", "CharColor", "CharWeight", "CharPosture", "CharUnderline", "CharStrikeout"),
    *("HoriJustify", "VertJustify", "IsTextWrapped", "CellProtection"),
    *("TopBorder", "BottomBorder", "LeftBorder", "RightBorder"),
)


def keep_looks(source: Uno, sheets: list[str], target: Uno) -> None:
    """Where two styles differ, the source's cells get the difference as their own format.

    A style that only conditions use gets a number instead. Renaming one that a cell has crashes 26.8.
    """
    theirs, ours = (cell_styles(document) for document in (source, target))
    unlike = {name: _differences(source, target, name) for name in theirs.ElementNames if ours.hasByName(name)}
    if not any(unlike.values()):
        return
    of_cells = set()
    for sheet in source.Sheets:
        for alike in sheet.getUniqueCellFormatRanges():
            name = alike.CellStyle
            of_cells.add(name)
            while name and sheet.Name in sheets:
                for part in unlike.get(name, ()):
                    filled = alike.queryContentCells(CONTENT) if name == DEFAULT_STYLE else alike
                    filled.setPropertyValue(part, alike.getPropertyValue(part))
                name = theirs.getByName(name).ParentStyle
    for name in {entry.StyleName for sheet in sheets for _, entry in conditions(source.Sheets.getByName(sheet))}:
        if unlike.get(name) and name not in of_cells:
            numbered = (f"{name} ({number})" for number in count(2))
            theirs.getByName(name).Name = next(n for n in numbered if not (theirs.hasByName(n) or ours.hasByName(n)))


def _differences(source: Uno, target: Uno, name: str) -> list[str]:
    """The default style stays the target's, with its font but not its number format."""
    style, rival = (cell_styles(document).getByName(name) for document in (source, target))
    font = [part for part in _FONT if "DIRECT_VALUE" in (each.getPropertyState(part).value for each in (style, rival))]
    parts = [] if name == DEFAULT_STYLE else [*_LOOK, *font]
    found = [part for part in parts if style.getPropertyValue(part) != rival.getPropertyValue(part)]
    return found + ["NumberFormat"] * (_code(source, style) != _code(target, rival))


def _code(document: Uno, style: Uno) -> str:
    return "" if is_general(style.NumberFormat) else document.NumberFormats.getByKey(style.NumberFormat).FormatString
