"""Sheets that are one chart and have no cells. Calc makes an empty worksheet of each, with the chart on it."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from .archive import MAIN, RELATIONS, TYPES, WORKBOOK, Parts, copied, element, relations_of

_ANCHOR = re.compile(r"<xdr:twoCellAnchor\b.*?</xdr:to>(.*?)</xdr:twoCellAnchor>", re.DOTALL)
_WHOLE_PAGE = '<xdr:absoluteAnchor><xdr:pos x="0" y="0"/><xdr:ext cx="9300000" cy="6080000"/>{}</xdr:absoluteAnchor>'
_ONLY_FOR_CELLS = ("sheetData/*/*", "mergeCells", "conditionalFormatting", "dataValidations", "legacyDrawing")


def mend_chart_sheet(given: Element, draft: Parts, sheet: str) -> bool:
    """`given` is the original's part. False if the sheet has to stay a worksheet."""
    name = draft.sheets().get(sheet, "")
    saved, drawings = draft.root(name), draft.related(name, "drawing")
    if len(drawings) != 1 or any(saved.find(f"{{*}}{path}") is not None for path in _ONLY_FOR_CELLS):
        return False
    ((identity, drawing),) = drawings.items()
    shapes = _ANCHOR.findall(draft.text(drawing))
    if len(shapes) != 1 or not draft.related(drawing, "chart") or _is_referred_to(draft, sheet):
        return False
    draft[drawing] = _ANCHOR.sub(lambda shape: _WHOLE_PAGE.format(shape[1]), draft.text(drawing)).encode()

    def attributes(root: Element, path: str, *names: str) -> dict[str, str]:
        return {key: value for each in root.iterfind(path) for key, value in each.items() if key in names}

    view = {
        **attributes(given, "{*}sheetViews/*", "zoomScale", "zoomToFit"),
        **attributes(saved, "{*}sheetViews/*", "tabSelected"),
        "workbookViewId": "0",
    }
    lock = attributes(saved, "{*}sheetProtection", "password", "algorithmName", "hashValue", "saltValue", "spinCount")
    is_locked = saved.find("{*}sheetProtection") is not None
    header = re.search(r"<headerFooter\b.*</headerFooter>", draft.text(name), re.DOTALL)
    children = [
        element("sheetPr", {}, "".join(map(copied, saved.iterfind("{*}sheetPr/{*}tabColor")))),
        element("sheetViews", {}, element("sheetView", view)),
        element("sheetProtection", {**lock, "content": "1", "objects": "1"}) if is_locked else "",
        *map(copied, saved.iterfind("{*}pageMargins")),
        element("pageSetup", attributes(saved, "{*}pageSetup", "paperSize", "orientation")),
        header[0] if header else "",
        element("drawing", {"r:id": identity}),
    ]
    new = name.replace("/worksheets/", "/chartsheets/")
    del draft[name]
    draft[new] = element("chartsheet", {"xmlns": MAIN, "xmlns:r": RELATIONS}, "".join(children)).encode()
    draft[relations_of(new)] = draft.pop(relations_of(name))
    for index in (TYPES, relations_of(WORKBOOK)):
        (entry,) = re.findall(rf'<[^<]*{re.escape(name[len("xl/") :])}"[^>]*>', draft.text(index))
        draft.replace(index, entry, entry.replace("worksheet", "chartsheet"))
    return True


def _is_referred_to(draft: Parts, sheet: str) -> bool:
    """A chart sheet has no cells that a formula or a name could use."""
    quoted = sheet.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("'", "&apos;" * 2)
    reference = re.compile(rf"(?<![\w.\]]){re.escape(quoted)}(?:&apos;)?![$A-Z0-9]")
    return any(reference.search(draft.text(name)) for name in (WORKBOOK, *draft.sheets().values()))
