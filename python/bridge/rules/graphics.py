"""Colour scales, data bars and icons. The API cannot give them their stops, so they are read from a tiny document."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path

from ...interop import Uno
from ...model.addresses import LAST_COLUMN, LAST_ROW, Area
from ...model.errors import Refusal
from ...model.tools.rule import Rule
from .. import files
from ..book import Book
from ..colors import parse_color, show_color
from ..guards import merges
from ..named_tables import tables_before
from ..undo import unrecorded
from .conditional import Build, formats_in

_SHEET = "CalcAgentRule"
_DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:x="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="{_SHEET}">
<table:table-row><table:table-cell/></table:table-row>
<x:conditional-formats><x:conditional-format x:target-range-address="{_SHEET}.A1:{_SHEET}.A1">{{}}
</x:conditional-format></x:conditional-formats></table:table></office:spreadsheet></office:body></office:document>"""
_ICONS = {"arrows": "3Arrows", "lights": "3TrafficLights1", "flags": "3Flags", "symbols": "3Symbols"}
_SCALE, _BAR = ("#F4A09B", "#FFF2B3", "#8FD19E"), "#7FB0E8"


def graphic(book: Book, call: Rule) -> Build:
    return partial(_build, book, _definition(call))


def _definition(call: Rule) -> str:
    def color(text: str) -> str:
        return show_color(max(0, parse_color(text)))

    if call.action == "scale":
        colors = call.colors or _SCALE
        kinds = ("minimum", "percentile", "maximum")[:: 4 - len(colors)]
        stops = (
            f'<x:color-scale-entry x:value="50" x:type="{kind}" x:color="{color(c)}"/>'
            for kind, c in zip(kinds, colors)
        )
        return f"<x:color-scale>{''.join(stops)}</x:color-scale>"
    stop = '<x:formatting-entry x:value="{}" x:type="{}"/>'.format
    if call.action == "icons":
        stops = (stop(percent, "percent") for percent in (0, 33, 67))
        return f'<x:icon-set x:icon-set-type="{_ICONS[call.icons]}">{"".join(stops)}</x:icon-set>'
    positive = color(call.color or call.fill or next(iter(call.colors), _BAR))
    return (
        f'<x:data-bar x:max-length="100" x:positive-color="{positive}" x:negative-color="#F4A09B" x:gradient="false" '
        f'x:axis-color="#808080">{stop(0, "auto-minimum")}{stop(0, "auto-maximum")}</x:data-bar>'
    )


def _build(book: Book, definition: str, area: Area) -> Uno:
    """The format comes in on a sheet of its own, is copied to a spare cell, and is then given its range."""
    document, spare = book.document, _spare_cell(book, area.sheet)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rule.fods")
        path.write_text(_DOCUMENT.format(definition), encoding="utf-8")
        source = files.load(path, hidden=True)
    index = next(place for place in range(document.Sheets.Count, 0, -1) if not tables_before(book, place))
    unrecorded(document, partial(document.Sheets.importSheet, source, _SHEET, index))
    source.close(True)
    carrier = document.Sheets.getByIndex(index)
    address = carrier.getCellByPosition(0, 0).RangeAddress
    unrecorded(document, partial(book.sheet(area.sheet).copyRange, book.corner(spare), address))
    unrecorded(document, partial(document.Sheets.removeByName, carrier.Name))
    ((made, _parts),) = formats_in(book, spare)
    made.Range = book.ranges([area])
    below = book.cells(spare.part(1, 0)).RangeAddress
    unrecorded(document, partial(book.sheet(area.sheet).copyRange, book.corner(spare), below))
    return made


def _spare_cell(book: Book, sheet: str) -> Area:
    """One with no content and no rule, which a copy of the cell below makes as it was."""
    used = book.used(sheet)
    top = min(used.bottom + 1, LAST_ROW - 1)
    for column in range(used.right + 1, min(used.right + 200, LAST_COLUMN)):
        pair = Area(sheet, top, column, top + 1, column)
        is_plain = not (formats_in(book, pair) or merges(book, pair))
        if is_plain and book.cells(pair).getUniqueCellFormatRanges().Count == 1:
            return pair.part(0, 0)
    raise Refusal(f"The sheet {sheet!r} is formatted to its edge, which leaves no cell in which to build this rule.")
