"""A table's style, calculated columns and totals.

The original says which columns have them. Their formulas come from the saved cells, which have followed every edit.
"""

from __future__ import annotations

import re
from collections import Counter
from html import unescape
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from ...model.addresses import Area, find_area
from ...model.formulas.patterns import Pattern, like_runs
from ..book import Book
from .archive import CELL, FORMULA, OFFICE, RELATIONS, WORKBOOK, Parts, copied, element

_STYLES = "xl/styles.xml"
_TOTALS = ("totalsRowFunction", "totalsRowLabel")
_SUBTOTALS = {
    "average": 101, "countNums": 102, "count": 103, "max": 104, "min": 105, "stdDev": 107, "sum": 109, "var": 110,
}  # fmt: skip


def mend_tables(book: Book, original: Parts, draft: Parts) -> None:
    roots = (original.root(name) for name in original if name.startswith("xl/tables/") and name.endswith(".xml"))
    given = {root.get("displayName"): root for root in roots}
    for sheet, part in draft.sheets().items() if given else ():
        names = [name for name in draft.related(part, "table").values() if draft.root(name).get("displayName") in given]
        cells = CELL.findall(draft.text(part)) if names else []
        formulas = {address: found for address, _attributes, content in cells if (found := FORMULA.match(content))}
        for name in names:
            old = given[draft.root(name).get("displayName")]
            _mend_columns(book, sheet, formulas, old, draft, name)
            style = old.find("{*}tableStyleInfo")
            if style is not None and b"<tableStyleInfo" not in draft[name]:
                draft.replace(name, "</tableColumns>", f"</tableColumns>{copied(style)}")
                _add_style(original, draft, style.get("name", ""))


def _mend_columns(
    book: Book, sheet: str, formulas: dict[str, re.Match[str]], old: Element, draft: Parts, name: str
) -> None:
    table = draft.root(name)
    area = find_area(table.attrib["ref"])
    assert area is not None
    top, totals = area.top + int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
    given = {column.get("name", "").lower(): column for column in old.iterfind("{*}tableColumns/{*}tableColumn")}
    columns = []
    for left, column in enumerate(table.iterfind("{*}tableColumns/{*}tableColumn"), area.left):
        # Excel spells a line break in this way, and Calc does not.
        attributes = {key: text.replace("\n", "_x000a_") for key, text in column.items() if key not in _TOTALS}
        before, children = given.get(attributes["name"].lower(), Element("new")), ""
        if before.find("{*}calculatedColumnFormula") is not None:
            children += _calculated(formulas, Area(sheet, top, left, area.bottom - totals, left))
        kept = {key: value for key, value in before.items() if key in _TOTALS}
        if totals:
            cell = Area(sheet, area.bottom, left, area.bottom, left)
            reference = f"{table.get('displayName')}[{column.get('name')}]"
            kept, formula = _total(book, cell, formulas.get(cell.local), reference)
            children += formula
        elif kept.get("totalsRowFunction") == "custom":
            kept = {}
        columns.append(element("tableColumn", {**attributes, **kept}, children))
    for saved in re.findall(r"<tableColumn\b.*(?=</tableColumns>)", draft.text(name), re.DOTALL):
        draft.replace(name, saved, "".join(columns))


def _calculated(formulas: dict[str, re.Match[str]], data: Area) -> str:
    """The formula that most of a column's cells have, as it reads in the first."""
    cells = [formulas.get(cell.local) for cell in data.cells()]
    counts: Counter[Pattern] = Counter()
    for _row, length, pattern in like_runs([unescape(cell[2]) if cell else "" for cell in cells], data.top, data.left):
        counts[pattern] += length
    for pattern, count in counts.most_common(1):
        if pattern.template and count * 2 > data.height and pattern.fits(data.top, data.left):
            is_array = sum('t="array"' in cell[1] for cell in cells if cell) * 2 > data.height
            return _formula("calculatedColumnFormula", escape(pattern.at(data.top, data.left)), is_array)
    return ""


def _total(book: Book, cell: Area, formula: re.Match[str] | None, column: str) -> tuple[dict[str, str], str]:
    """The attributes and the child that describe a cell of the totals row."""
    if not formula:
        content = book.cell(cell)
        return {"totalsRowLabel": content.String} if content.Type.value == "TEXT" else {}, ""
    for name, number in _SUBTOTALS.items():
        if unescape(formula[2]) == f"SUBTOTAL({number},{column})":
            return {"totalsRowFunction": name}, ""
    return {"totalsRowFunction": "custom"}, _formula("totalsRowFormula", formula[2], 't="array"' in formula[1])


def _formula(tag: str, escaped: str, is_array: bool) -> str:
    return element(tag, {"array": "1"} if is_array else {}, escaped)


def _add_style(original: Parts, draft: Parts, name: str) -> None:
    """What a style's name stands for: the theme's colours, and the definition unless it is one of Excel's own."""
    for theme in original.related(WORKBOOK, "theme").values():
        has_pictures = b":embed=" in original.get(theme, b"")
        if theme in original and not has_pictures and not draft.related(WORKBOOK, "theme"):
            draft.add("xl/theme/theme1.xml", original[theme], f"{OFFICE}.theme+xml", f"{RELATIONS}/theme")
    if re.fullmatch(r"(?:TableStyle(?:Light|Medium|Dark)[0-9]+)?", name):
        return
    given, saved = original.root(_STYLES), draft.root(_STYLES)
    styles = saved.findall("{*}tableStyles/{*}tableStyle")
    style = next((each for each in given.iterfind("{*}tableStyles/*") if each.get("name") == name), None)
    if style is None or any(each.get("name") == name for each in styles):
        return
    looks, count = given.findall("{*}dxfs/{*}dxf"), len(saved.findall("{*}dxfs/{*}dxf"))
    added: list[str] = []
    for piece in style:
        if (index := int(piece.attrib.pop("dxfId", len(looks)))) < len(looks):
            piece.set("dxfId", str(count + len(added)))
            added.append(copied(looks[index]))
    text = draft.text(_STYLES)
    held = re.search(r"</cellStyles>(?:<dxfs[^>]*/>|<dxfs[^>]*>(.*)</dxfs>)?(?:<tableStyles.*</tableStyles>)?", text)
    assert held is not None
    dxfs = element("dxfs", {"count": str(count + len(added))}, (held[1] or "") + "".join(added))
    every = element("tableStyles", {"count": str(len(styles) + 1)}, "".join(map(copied, [*styles, style])))
    draft.replace(_STYLES, held[0], f"</cellStyles>{dxfs}{every}")
