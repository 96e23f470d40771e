"""The look of cells, in the words of the `format` and `grid` tools."""

from __future__ import annotations

from itertools import groupby
from typing import Iterator, Sequence

from ...interop import Uno
from ...model.addresses import Area
from ..book import Book
from ..colors import NO_COLOR, show_color
from ..looks import BOLD, DEFAULT_STYLE, VERTICAL_ALIGNMENTS, cell_styles
from ..number_formats import format_code, is_general
from ..reading import paced
from ..rules.catalog import rule_lines
from ..widths import POINT, Ruler
from ..wording import column_spans, example, listed, places, row_spans
from . import features
from .comments import comment_lines

_LISTED = 50
_VERTICAL = {number: word for word, number in VERTICAL_ALIGNMENTS.items()}
_SIDES = ("Top", "Bottom", "Left", "Right")
_SHOWN_CELLS = 60


def detail_lines(book: Book, area: Area) -> Iterator[str]:
    default = cell_styles(book.document).getByName(DEFAULT_STYLE)
    looks: dict[str, list[Area]] = {}
    for alike in paced(book, book.cells(area).getUniqueCellFormatRanges()):
        looks.setdefault(", ".join(_look(book, alike, default)), []).extend(book.areas_in(area, alike))
        book.breathe()
    yield f"Looks, where they differ from {default.CharFontName} {default.CharHeight:g}, General, locked:"
    yield from [f"{places(areas, _LISTED)}: {look}" for look, areas in looks.items() if look] or ["none"]
    cells = book.cells(area)
    ruler = Ruler(default)
    margins, digit = ruler.digits(0), ruler.digits(1) - ruler.digits(0)
    widths = [round(max(column.Width - margins, 0) / digit, 1) for column in cells.Columns]
    heights = [round(row.Height / POINT) for row in paced(book, cells.Rows)]
    yield "Column widths (characters): " + _sizes(widths, area.left, rows=False)
    yield "Row heights (pt): " + _sizes(heights, area.top, rows=True)
    yield from _displayed(book, area) if area.size <= _SHOWN_CELLS else ()
    yield from features.merge_lines(book, area, _LISTED)
    yield from rule_lines(book, area, _LISTED)
    if book.sheet(area.sheet).isProtected():
        yield "The sheet is protected."
    yield from (f"Comment on {line}" for _cell, line in comment_lines(book, area))


def _look(book: Book, cells: Uno, default: Uno) -> Iterator[str]:
    """Of cells that are formatted alike."""
    sides = [side.lower() for side in _SIDES if getattr(cells, f"{side}Border2").LineWidth]
    alignment, protection = cells.HoriJustify.value.lower(), cells.CellProtection
    said = {
        f"style {cells.CellStyle}": cells.CellStyle != DEFAULT_STYLE,
        f"font {cells.CharFontName}": cells.CharFontName != default.CharFontName,
        f"size {cells.CharHeight:g}": cells.CharHeight != default.CharHeight,
        "bold": cells.CharWeight >= BOLD,
        "italic": cells.CharPosture.value != "NONE",
        "underline": cells.CharUnderline,
        "strikethrough": cells.CharStrikeout,
        f"color {show_color(cells.CharColor)}": cells.CharColor not in (NO_COLOR, default.CharColor),
        f"fill {show_color(cells.CellBackColor)}": cells.CellBackColor != NO_COLOR,
        f"align {alignment}": alignment != "standard",
        f"vertical {_VERTICAL.get(cells.VertJustify, 'justified')}": cells.VertJustify not in (0, default.VertJustify),
        "wrap": cells.IsTextWrapped,
        "shrink to fit": cells.ShrinkToFit,
        f"indent {cells.ParaIndent / POINT:.0f}pt": cells.ParaIndent,
        f"rotated {cells.RotateAngle / 100:g}°": cells.RotateAngle,
        f"border {'all' if len(sides) == len(_SIDES) else '+'.join(sides)}": sides,
        "unlocked": not protection.IsLocked,
        "formula hidden": protection.IsFormulaHidden,
    }
    if not is_general(cells.NumberFormat):
        yield f"format {format_code(book, cells.NumberFormat)}"
    yield from (text for text, holds in said.items() if holds)


def _sizes(sizes: Sequence[float], start: int, *, rows: bool) -> str:
    said = []
    for size, same in groupby(sizes):
        end = start + len(list(same))
        said.append(f"{(row_spans if rows else column_spans)([(start, end - 1)])[0]} {size:g}")
        start = end
    return listed(said, _LISTED)


def _displayed(book: Book, area: Area) -> Iterator[str]:
    """How formatted numbers read on the screen, and where links lead."""
    shown, links = [], []
    for place in area.cells():
        cell = book.cell(place)
        if not is_general(cell.NumberFormat) and type(cell.getDataArray()[0][0]) is float:
            shown.append(f"{place.local} {example(cell.String)}")
        fields = [field for field in cell.TextFields if hasattr(field, "URL") and not field.URL.startswith("#")]
        links += [f"{place.local} {example(field.URL, 200)}" for field in fields]
    if shown:
        yield f"Displayed as: {', '.join(shown)}"
    if links:
        yield f"Links: {', '.join(links)}"
