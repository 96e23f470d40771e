"""How a sheet is printed."""

from __future__ import annotations

import re
from functools import partial
from itertools import count
from typing import Any

from ...interop import Uno, struct
from ...model.addresses import Area, find_area
from ...model.errors import Refusal
from ...model.range_lists import name_ranges
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..transaction import Transaction
from ..undo import unrecorded
from .places import areas

_PAPERS = {
    "a3": (29_700, 42_000),
    "a4": (21_000, 29_700),
    "a5": (14_800, 21_000),
    "letter": (21_590, 27_940),
    "legal": (21_590, 35_560),
    "tabloid": (27_940, 43_180),
}
_SETTING = re.compile(
    rf"(?P<turn>landscape|portrait)|(?P<paper>{'|'.join(_PAPERS)})\b|repeat (?:rows? |columns? )?(?P<repeat>[$\w:]+)"
    r"|(?P<pages>[1-9][0-9]{0,2}|one) (?:pages? )?(?P<way>wide|tall|pages?)|(?P<scale>[1-9][0-9]{1,2}) ?%"
    r"|(?P<no_grid>no )?(?P<grid>grid ?lines)|margins? (?P<margin>[0-9](?:\.[0-9]+)?) ?(?P<unit>cm|in)\b"
    r"|[\s,;]+|\b(?:fit|to|on|and|by|paper)\b|(?P<unknown>\S+)"
)
_ADVICE = (
    f"`page` takes: landscape or portrait; {', '.join(_PAPERS)}; 1 wide, 2 tall, 1 page or 80%; "
    "repeat 1:2, repeat A:A or repeat none; gridlines or no gridlines; margins 1.5 cm."
)
_MARGINS = ("LeftMargin", "RightMargin", "TopMargin", "BottomMargin")
_UNITS = {"cm": 1_000, "in": 2_540}
_SCALES = ("PageScale", "ScaleToPages", "ScaleToPagesX", "ScaleToPagesY")
_LARGEST_SCALE = 400
_READ_ONLY = 16  # PropertyAttribute


def set_up(tx: Transaction, call: Sheet) -> str:
    book, printed = tx.book, areas(tx.book, call)
    name = book.sheet_name(call.name or (printed[0].sheet if printed else ""))
    if any(area.sheet != name for area in printed):
        raise Refusal(f"The print area must lie on the sheet {name!r}.")
    guards.check_unprotected(book, name)
    sheet = book.sheet(name)
    if call.range is not None:
        sheet.setPrintAreas([book.cells(area).RangeAddress for area in printed])
        if not printed:  # Otherwise the sheet is left out as soon as another has a print area.
            sheet.AutomaticPrintArea = True
    page: dict[str, Any] = {}
    for setting in _SETTING.finditer((call.page or "").lower()):
        if setting["repeat"]:
            _repeat(book, name, setting["repeat"])
        else:
            _read(setting, _styles(book).getByName(sheet.PageStyle), page)
    if page:
        _restyle(tx, name, page)
    shown = name_ranges([book.area_of(address).local for address in sheet.getPrintAreas()])
    return f"{name!r} prints {shown or 'all its cells'}{': ' + call.page if call.page else ''}."


def _repeat(book: Book, name: str, given: str) -> None:
    sheet = book.sheet(name)
    if given == "none":
        sheet.setPrintTitleRows(False)
        sheet.setPrintTitleColumns(False)
        return
    lines = find_area(given if ":" in given else f"{given}:{given}")
    if not lines or lines.whole_rows == lines.whole_columns:
        raise Refusal(f"{given!r} is neither rows nor columns. {_ADVICE}")
    address = book.cells(Area(name, lines.top, lines.left, lines.bottom, lines.right)).RangeAddress
    (sheet.setTitleRows if lines.whole_rows else sheet.setTitleColumns)(address)


def _read(setting: re.Match[str], style: Uno, page: dict[str, Any]) -> None:
    """Add one setting to the page style's properties in `page`."""
    if setting["unknown"] or int(setting["scale"] or 0) > _LARGEST_SCALE:
        raise Refusal(f"{setting[0]!r:.40} is no print setting. {_ADVICE}")
    if setting["turn"] or setting["paper"]:
        size = page.get("Size", style.Size)
        landscape = setting["turn"] == "landscape" if setting["turn"] else page.get("IsLandscape", style.IsLandscape)
        width, height = sorted(_PAPERS.get(setting["paper"], (size.Width, size.Height)), reverse=landscape)
        page.update(IsLandscape=landscape, Size=struct("awt.Size", Width=width, Height=height))
    elif setting["pages"]:
        pages = 1 if setting["pages"] == "one" else int(setting["pages"])
        page.update({"ScaleToPagesX": 0 if setting["way"] == "tall" else 1, "ScaleToPagesY": 0, **page})
        page["ScaleToPagesX" if setting["way"] == "wide" else "ScaleToPagesY"] = pages
    elif setting["scale"]:
        page["PageScale"] = int(setting["scale"])
    elif setting["grid"]:
        page["PrintGrid"] = not setting["no_grid"]
    elif setting["margin"]:
        page.update(dict.fromkeys(_MARGINS, round(float(setting["margin"]) * _UNITS[setting["unit"]])))


def _styles(book: Book) -> Uno:
    return book.document.StyleFamilies.getByName("PageStyles")


def _restyle(tx: Transaction, name: str, page: dict[str, Any]) -> None:
    """Calc has no undo for page styles."""
    book = tx.book
    used = [sheet.PageStyle for sheet in book.document.Sheets]
    style = _styles(book).getByName(book.sheet(name).PageStyle)
    if used.count(style.Name) > 1 or not style.isUserDefined():
        _give_own_style(tx, name, style)
    own = book.sheet(name).PageStyle
    before = {setting: style.getPropertyValue(setting) for setting in page if setting not in _SCALES}
    scale = {setting: value for setting, value in _settings(style).items() if setting in _SCALES}

    def assign(settings: dict[str, Any]) -> None:
        for setting, value in settings.items():
            _styles(book).getByName(own).setPropertyValue(setting, value)

    tx.remember(partial(assign, {**before, **(scale or {"PageScale": 100})}), partial(assign, page))
    assign(page)


def _give_own_style(tx: Transaction, name: str, shared: Uno) -> None:
    """A copy, so that other sheets print as they did."""
    book, styles = tx.book, _styles(tx.book)
    old, kept = shared.Name, _settings(shared)
    new = next(free for free in (f"{name} {number}" for number in count(1)) if not styles.hasByName(free))

    def use(style: str) -> None:
        unrecorded(book.document, partial(setattr, book.document.Sheets.getByName(name), "PageStyle", style))

    def again() -> None:
        style = book.document.createInstance("com.sun.star.style.PageStyle")
        styles.insertByName(new, style)
        for setting, value in kept.items():
            style.setPropertyValue(setting, value)
        use(new)

    def back() -> None:
        use(old)
        styles.removeByName(new)

    tx.remember(back, again)
    again()


def _settings(style: Uno) -> dict[str, Any]:
    """What a page style has that a new one may lack. The kinds of scale reset each other, so only the one in use."""
    names = [found.Name for found in style.PropertySetInfo.Properties if not found.Attributes & _READ_ONLY]
    states = zip(names, style.getPropertyStates(names))
    own = [name for name, state in states if state.value == "DIRECT_VALUE"]
    values = zip(own, style.getPropertyValues(own))
    return {name: value for name, value in values if value is not None and (value or name not in _SCALES)}
