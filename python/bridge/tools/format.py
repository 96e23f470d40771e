"""`format`: the look of cells."""

from __future__ import annotations

from dataclasses import replace
from operator import itemgetter
from typing import Any

from ...interop import enum
from ...model.addresses import LAST_COLUMN, Area, column_of
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.format import Format
from ...model.transcript import Change
from .. import guards, looks
from ..book import Book
from ..borders import draw, parse_borders
from ..colors import parse_color
from ..grid.lines import listed_areas
from ..look_undo import Restyling
from ..looks import cell_styles
from ..number_formats import TEXT, format_key, format_kind
from ..previews import cell_count
from ..receipts import Receipt
from ..table_look import tidy
from ..tables import part_in, table_at
from ..transaction import Transaction
from ..widths import POINT, fit

_INDENT_STEP = 10 * POINT
_WIDENING = {"number_format", "bold", "font", "size", "indent", "style", "like", "clear"}
_GLANCE_ROWS, _GLANCE_COLUMNS, _GLANCE_SHOWN = 200, 20, 6
_STYLES_NAMED = 40
_LAST_IN_SIGHT = column_of("AZ")


def preview(book: Book, call: Format) -> Change:
    _look(book, call)
    areas = _targets(book, call)
    for area in areas:
        guards.check_unlocked(book, area)
    settings = [
        name.replace("_", " ") + ("" if value is True else f": {value}") for name, value in call.given().items()
    ]
    return Change(call.label(), " · ".join([cell_count(sum(book.clip(area).size for area in areas)), *settings]))


def apply(tx: Transaction, call: Format) -> Receipt:
    book, notes = tx.book, []
    look, borders = _look(book, call), None if call.borders is None else parse_borders(call.borders)
    if call.number_format is not None:
        look["NumberFormat"] = format_key(book, call.number_format)
    areas = _targets(book, call)
    for area in areas:
        cells = tx.claim_look(area)
        with Restyling(tx, area):
            if call.clear and looks.clear(book, area):
                notes.append("Dates, times and booleans kept their number format.")
            if call.like:
                looks.copy(book, book.area(call.like), area)
            if call.table:
                table = table_at(book, area)  # If the claim is one cell, this is the whole table around it.
                notes.append(tidy(book, part_in(table, area) or table))
            looks.paint(cells, look)
            if borders:
                draw(cells, borders)
            if _WIDENING & call.given().keys():
                fit(book, area)
    if call.number_format is not None:
        notes.append(_glance(book, areas[:_GLANCE_SHOWN], look["NumberFormat"]))
    return Receipt(" ".join(filter(None, [f"Formatted {name_ranges(areas)}.", *dict.fromkeys(notes)])))


def _targets(book: Book, call: Format) -> list[Area]:
    areas = listed_areas(book, call.range)
    if call.table:
        return [table_at(book, area).area for area in areas]
    areas = [_within_reach(book, area) for area in areas]
    if call.like:
        model = book.area(call.like)
        return [area.part(0, 0, model.height, model.width) if area.size == 1 else area for area in areas]
    return areas


def _within_reach(book: Book, area: Area) -> Area:
    """Formats to the last column could be undone only by waking all 16,384, which slows every later edit."""
    if area.right < LAST_COLUMN:
        return area
    return replace(area, right=max(area.left, book.used(area.sheet).right, _LAST_IN_SIGHT))


def _look(book: Book, call: Format) -> looks.Look:
    def choose(wanted: bool | None, yes: Any, no: Any) -> Any:
        return None if wanted is None else yes if wanted else no

    slant = choose(call.italic, "ITALIC", "NONE")
    align = call.align or ("left" if call.indent else None)  # Only aligned text is indented.
    look = {
        **looks.font_look(
            CharFontName=call.font or None,
            CharHeight=call.size,
            CharWeight=choose(call.bold, looks.BOLD, looks.REGULAR),
            CharPosture=slant and enum("awt.FontSlant", slant),
        ),
        "CharUnderline": choose(call.underline, 1, 0),
        "CharStrikeout": choose(call.strikethrough, 1, 0),
        "CharColor": None if call.color is None else parse_color(call.color),
        "CellBackColor": None if call.fill is None else parse_color(call.fill),
        "HoriJustify": align and looks.ALIGNMENTS[align],
        "VertJustify": call.valign and looks.VERTICAL_ALIGNMENTS[call.valign],
        "ParaIndent": None if call.indent is None else round(call.indent * _INDENT_STEP),
        "IsTextWrapped": call.wrap,
        "CellStyle": _style_name(book, call.style) if call.style else None,
    }
    return {name: value for name, value in look.items() if value is not None}


def _style_name(book: Book, given: str) -> str:
    styles = cell_styles(book.document)
    wanted = {"normal": "default", "title": "heading", "total": "result"}.get(given.casefold(), given.casefold())
    names: tuple[str, ...] = styles.ElementNames
    for spelling in (given.casefold(), wanted):
        for name in names:
            if spelling in (name.casefold(), styles.getByName(name).DisplayName.casefold()):
                return name
    raise Refusal(f"There is no cell style {given!r:.60}. The styles are: {', '.join(names[:_STYLES_NAMED])}.")


def _glance(book: Book, areas: list[Area], key: int) -> str:
    """What the number format has made of the first number of each range, and of the extremes near the top."""
    shown: list[Area] = []
    numbers: list[tuple[float, Area]] = []
    text = None
    for area in areas:
        head = area.part(0, 0, min(area.height, _GLANCE_ROWS), min(area.width, _GLANCE_COLUMNS))
        rows = enumerate(book.cells(head).getDataArray())
        cells = [(value, head.part(top, left)) for top, row in rows for left, value in enumerate(row) if value != ""]
        own = [(value, cell) for value, cell in cells if type(value) is float]
        texts = (cell for value, cell in cells if isinstance(value, str) and value[-1:].isdigit())
        text = text or next((cell for cell in texts if cell.top > area.top or not own), None)
        shown += [cell for _value, cell in own[:1]]
        numbers += own
    shown += [end(numbers, key=itemgetter(0))[1] for end in (min, max) if numbers]
    said = [f"{cell.local} shows {_shown(book, cell)!r}" for cell in dict.fromkeys(shown)]
    notes = [f"{', '.join(said)}."] if said else []
    if text and format_kind(book, key) != TEXT:
        notes.append(
            f"{text.local} = {_shown(book, text)!r:.40} is text, on which a number format has no effect. "
            "`table` clean turns such text into numbers and dates."
        )
    return " ".join(notes)


def _shown(book: Book, cell: Area) -> str:
    return str(book.cell(cell).String)
