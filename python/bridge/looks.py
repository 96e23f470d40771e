"""The look of cells: reading it, copying it, and giving new cells that of their neighbours."""

from __future__ import annotations

import re
from typing import Any, Dict, Iterable, Sequence

from ..interop import Uno, enum
from ..model.addresses import Area
from ..model.errors import Refusal
from . import guards, headings
from .book import Book
from .colors import NO_COLOR
from .flags import FORMULAS, NUMBERS
from .look_undo import Restyling
from .number_formats import DATE, LOGICAL, PERCENT, TEXT, TIME, format_code, format_kind, is_general
from .occupancy import content_areas
from .transaction import Transaction

Look = Dict[str, Any]
"""UNO's cell properties by name."""

BOLD, REGULAR = 150.0, 100.0  # FontWeight
ALIGNMENTS = {
    word: enum("table.CellHoriJustify", name)
    for word, name in {"general": "STANDARD", "left": "LEFT", "center": "CENTER", "right": "RIGHT"}.items()
}
VERTICAL_ALIGNMENTS = {"top": 1, "middle": 2, "bottom": 3}  # CellVertJustify2
DEFAULT_STYLE = "Default"

_SCRIPTS = ("", "Asian", "Complex")
_BORDERS = ("TopBorder2", "BottomBorder2", "LeftBorder2", "RightBorder2")
_PROPERTIES = (
    *(name + script for name in ("CharFontName", "CharHeight", "CharWeight", "CharPosture") for script in _SCRIPTS),
    *("CharColor", "CharUnderline", "CharStrikeout", "CellBackColor", "NumberFormat", *_BORDERS),
    *("HoriJustify", "VertJustify", "ParaIndent", "IsTextWrapped", "ShrinkToFit", "RotateAngle"),
)
_MOST_BLOCKS, _MOST_TILES = 2_000, 20_000
_SAMPLE_ROWS = 200
WIDEST_TABLE = 256


def look_of(cells: Uno) -> Look:
    """What cells that look alike have of their own: their style, and what is set on top of it."""
    names = _own(cells)
    style = cells.CellStyle
    return {
        **({} if style == DEFAULT_STYLE else {"CellStyle": style}),
        **dict(zip(names, cells.getPropertyValues(names))),
    }


def _own(cells: Uno) -> list[str]:
    states = cells.getPropertyStates(_PROPERTIES)
    return sorted(name for name, state in zip(_PROPERTIES, states) if state.value != "DEFAULT_VALUE")


def font_look(**properties: object) -> Look:
    """A cell has a font for each kind of script, and a person means all of them."""
    return {name + script: value for name, value in properties.items() for script in _SCRIPTS}


def cell_styles(document: Uno) -> Uno:
    return document.StyleFamilies.getByName("CellStyles")


def paint(cells: Uno, look: Look) -> None:
    """Set properties in one call. Calc applies a style first, wherever it stands in the list."""
    if look:
        cells.setPropertyValues(*zip(*sorted(look.items())))


def general_blocks(book: Book, area: Area) -> list[Area]:
    """Those that have no number format."""
    formats = book.cells(area).getUniqueCellFormatRanges()
    return [block for alike in formats if is_general(alike.NumberFormat) for block in book.areas_in(area, alike)]


def together(book: Book, areas: Sequence[Area]) -> Uno:
    """Areas of one sheet as one UNO object, whose properties can be set in a single call."""
    return book.cells(areas[0]) if len(areas) == 1 else book.ranges(areas)


def clear(book: Book, area: Area) -> bool:
    """Dates and booleans would turn into bare numbers, so they keep their format. Says whether there were any."""
    kept = [
        (book.areas_in(area, alike), alike.NumberFormat)
        for alike in book.cells(area).getUniqueCellFormatRanges()
        if format_kind(book, alike.NumberFormat) & (DATE | TIME | LOGICAL)
        and alike.queryContentCells(NUMBERS | FORMULAS).Count
    ]
    _reset(book, area)
    for blocks, key in kept:
        together(book, blocks).NumberFormat = key
    return bool(kept)


def _reset(book: Book, area: Area) -> None:
    """`clearContents` would take merges, rules and locks too."""
    cells = book.cells(area)
    if own := _own(cells):
        guards.check_arrays(book, area)  # Calc resets nothing in a part of one.
    for name in own:
        cells.setPropertyToDefault(name)
    if cells.CellStyle != DEFAULT_STYLE:
        cells.CellStyle = DEFAULT_STYLE


def copy(book: Book, source: Area, target: Area) -> None:
    """Give `target` the look of `source`, repeated as often as it fits."""
    source = source.part(0, 0, min(source.height, target.height), min(source.width, target.width))
    formats = book.cells(source).getUniqueCellFormatRanges()
    found = [(look_of(alike), book.areas_in(source, alike)) for alike in formats]
    # What is one row or column wide is stretched, which takes no time however far it goes.
    tall = target.height if source.height == 1 else 1
    wide = target.width if source.width == 1 else 1
    tops = range(target.top, target.bottom + 1, source.height * tall)
    lefts = range(target.left, target.right + 1, source.width * wide)
    if len(tops) * len(lefts) * sum(len(blocks) for look, blocks in found if look) > _MOST_TILES:
        raise Refusal(f"The pattern of {source} has too many parts to repeat over {target}. Copy from one row.")

    def tile(block: Area, top: int, left: int) -> Area | None:
        top, left = top + block.top - source.top, left + block.left - source.left
        bottom, right = top + block.height * tall - 1, left + block.width * wide - 1
        return target.overlap(Area(target.sheet, top, left, bottom, right))

    _reset(book, target)
    for look, blocks in found:
        tiles = [tile(block, top, left) for top in tops for left in lefts for block in blocks] if look else []
        if any(tiles):
            paint(together(book, list(filter(None, tiles))), look)


def stands_out(book: Book, row: Area) -> bool:
    """Whether a row of a table is a header or a total, whose look is not that of the data."""
    cells = book.cells(row)
    values = cells.getDataArray()[0]
    filled = [cells.getCellByPosition(left, 0) for left, value in enumerate(values) if value != ""]
    if not filled:
        return False
    if all(cell.CharWeight > REGULAR for cell in filled) or _sums_above(cells, row):
        return True
    above = book.cells(row.part(-1, 0, 1, row.width)).getDataArray()[0] if row.top else ()
    is_first = sum(value != "" for value in above) < min(2, len(filled))
    all_text = all(isinstance(value, str) for value in values)
    return is_first and (all_text or filled[0].CellBackColor != NO_COLOR)


def _sums_above(cells: Uno, row: Area) -> bool:
    formulas = enumerate(cells.getFormulaArray()[0], row.left)
    return any(headings.sums_above(formula, row.top, column) for column, formula in formulas)


def blend(tx: Transaction, area: Area) -> None:
    """After a write into an area that was empty: dress it like the table that it extends.

    Formats that the cells already had are kept.
    """
    book = tx.book
    if book.sheet(area.sheet).isProtected():
        return
    table = book.region(area)
    if area.width <= WIDEST_TABLE:
        last = _last_record(book, area, table)
        if last:
            with Restyling(tx, area):
                _continue_rows(book, area, last, min(3, area.top - table.top))
        elif table.left < area.left:
            with Restyling(tx, area):
                _continue_columns(book, area)


def _last_record(book: Book, area: Area, table: Area) -> Area | None:
    """The row of data that an area lies right under."""
    if table.top == area.top or not content_areas(book, area.part(-1, 0, 1, area.width)):
        return None
    left = max(table.left, area.left - WIDEST_TABLE)
    last = Area(area.sheet, area.top - 1, left, area.top - 1, min(table.right, area.right + WIDEST_TABLE))
    return None if stands_out(book, last) else last


def _continue_rows(book: Book, area: Area, last: Area, depth: int) -> None:
    """Column by column like the `depth` rows above."""
    if depth > 1 and stands_out(book, last.part(1 - depth, 0, 1, last.width)):
        depth -= 1
    head = book.cells(area.part(0, 0, min(area.height, _SAMPLE_ROWS), area.width)).getDataArray()
    for offset, values in enumerate(zip(*head)):
        column = area.part(0, offset, area.height)
        above = [book.cell(column.part(-1 - up, 0)) for up in range(depth)]
        if above[0].getIsMerged():
            continue
        looks = [look_of(cell) for cell in above]
        key = looks[0].pop("NumberFormat", 0)
        fills = [cell.CellBackColor for cell in above]
        is_banded = depth == 3 and fills[0] == fills[2] != fills[1] and area.height <= 2 * _MOST_BLOCKS
        was_bare = "CellBackColor" not in _own(book.cells(column))
        # What only the last row has is a highlight or the table's closing line.
        shared = {name: value for name, value in looks[0].items() if depth == 1 or looks[1].get(name) == value}
        _dress(book.cells(column), shared)
        for start, fill in enumerate([fills[1], fills[0]] if is_banded and was_bare else ()):
            if fill != NO_COLOR and start < area.height:
                together(book, [column.part(row, 0) for row in range(start, area.height, 2)]).CellBackColor = fill
        if not is_general(key) and all(cell.NumberFormat == key for cell in above[:2]):
            _continue_number_format(book, column, above[0], [value for value in values if type(value) is float])


def _continue_number_format(book: Book, column: Area, model: Uno, numbers: list[float]) -> None:
    key = model.NumberFormat
    kind = format_kind(book, key)
    if not numbers or kind & (TEXT | LOGICAL) or _misstates(format_code(book, key), kind, model.Value, numbers):
        return
    for alike in book.cells(column).getUniqueCellFormatRanges():
        own = alike.NumberFormat
        if kind & (DATE | TIME):
            # The writer has given dates a format. A plain number is no date, and a time must not be hidden.
            fits = format_kind(book, own) in (kind, kind & DATE) and not is_general(own)
        else:
            fits = is_general(own)
        if fits:
            alike.NumberFormat = key


def _misstates(code: str, kind: int, neighbour: float, numbers: Iterable[float]) -> bool:
    """A rate under amounts would show as 0, and a count under rates as thousands of percent."""
    if kind & (DATE | TIME):
        return False
    if kind & PERCENT:
        return any(abs(number) > max(5, 10 * abs(neighbour)) for number in numbers)
    places = re.search(r"[0#](?:\.([0#]*))?(,*)(?![0#,.])", code)
    unit = 10.0 ** (3 * len(places[2]) - len(places[1] or "")) if places else 1
    return any(0 < abs(number) < unit / 2 for number in numbers)


def _continue_columns(book: Book, area: Area) -> None:
    """Row by row like the column to the left. What its numbers mean says nothing about the new ones."""
    neighbour = area.part(0, -1, area.height)
    for alike in book.cells(neighbour).getUniqueCellFormatRanges():
        blocks = book.areas_in(neighbour, alike)
        if not 0 < len(blocks) <= _MOST_BLOCKS or book.cells(blocks[0].part(0, 0)).getIsMerged():
            continue
        look = look_of(alike)
        look.pop("NumberFormat", None)
        if "CellStyle" in look and not is_general(cell_styles(book.document).getByName(look["CellStyle"]).NumberFormat):
            del look["CellStyle"]
        if blocks[0].height > 1:  # Data is aligned by its kind.
            look.pop("HoriJustify", None)
        _dress(together(book, [block.part(0, 1, block.height, area.width) for block in blocks]), look)


def _dress(cells: Uno, look: Look) -> None:
    own = _own(cells) if look else []
    if own or cells.CellStyle != DEFAULT_STYLE:  # A style would replace what is set.
        own.append("CellStyle")
    paint(cells, {name: value for name, value in look.items() if name not in own})
