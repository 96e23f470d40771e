"""How Excel writes the formulas that this Calc has no words for: unknown functions, and arrays that spill."""

from __future__ import annotations

import re
from html import unescape
from typing import Iterator

from ...interop import Uno
from ...model.addresses import find_area
from ...model.formulas.tokens import tokenize
from ..formulas.functions import is_built_in
from .archive import FORMULA, MAIN, OFFICE, RELATIONS, WORKBOOK, Parts

_FORMULAS = re.compile(r"(<(?:\w+:)?(?:f|formula[12]?|definedName)(?: [^>]*)?(?<!/)>)([^<]+)")
# Texts and quoted names of sheets are matched, so that nothing within them is.
_WORDS = re.compile(r"""("|'|&quot;|&apos;).*?\1|(?<![\w.])(_xl(?:pm|eta)\.[\w.]+|[\w.]+(?=\())""", re.DOTALL)
_ARRAY = re.compile(r'(<c r="[A-Z0-9]+"[^>]*)>(<f [^>]*t="array"[^>]*>[^<]*</f>)')
_SPILLING = (
    f'<metadata xmlns="{MAIN}" xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray">'
    '<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" '
    'pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" coerce="1" '
    'cellMeta="1"/></metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst>'
    '<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"/></ext>'
    '</extLst></bk></futureMetadata><cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata></metadata>'
)


def unknown_words(document: Uno, original: Parts) -> dict[str, str]:
    """Excel's spelling of functions that Calc lacks and of their variables, by Calc's, which is in lower case."""
    texts = {text for name in _with_formulas(original) for _tag, text in _FORMULAS.findall(original.text(name))}
    words = {word for text in texts if "(" in text for _quote, word in _WORDS.findall(text) if word}
    return {word.lower(): word for word in words if not is_built_in(document, word.upper().replace("_XLFN.", ""))}


def mend_words(words: dict[str, str], draft: Parts) -> None:
    def spelled(formula: re.Match[str]) -> str:
        return formula[1] + _WORDS.sub(lambda word: words.get(word[0], word[0]), formula[2])

    for name in _with_formulas(draft) if words else ():
        draft[name] = _FORMULAS.sub(spelled, draft.text(name)).encode()


def _with_formulas(parts: Parts) -> list[str]:
    return [WORKBOOK, *parts.sheets().values()]


def mend_spills(original: Parts, draft: Parts) -> None:
    """An array formula spills again if all of its kind did."""
    if not original.related(WORKBOOK, "sheetMetadata") or draft.related(WORKBOOK, "sheetMetadata"):
        return
    arrays = set(_arrays(original))
    spilling = {kind for kind, spills in arrays if spills and (kind, False) not in arrays}

    def marked(cell: re.Match[str]) -> str:
        ((attributes, text),) = FORMULA.findall(cell[2])
        kind = _kind(re.findall(r' ref="([^"]*)"', attributes)[0], unescape(text))
        return f'{cell[1]} cm="1">{cell[2]}' if kind in spilling else cell[0]

    for name in draft.sheets().values() if spilling else ():
        draft[name] = _ARRAY.sub(marked, draft.text(name)).encode()
    if spilling:
        content_type = f"{OFFICE}.spreadsheetml.sheetMetadata+xml"
        draft.add("xl/metadata.xml", _SPILLING.encode(), content_type, f"{RELATIONS}/sheetMetadata")


def _arrays(original: Parts) -> Iterator[tuple[tuple[object, ...], bool]]:
    for name in original.sheets().values():
        for cell in original.root(name).iterfind("{*}sheetData/*/{*}c") if b"array" in original.get(name, b"") else ():
            for formula in cell.iterfind("{*}f[@t='array']"):
                yield _kind(formula.get("ref", ""), formula.text or ""), "cm" in cell.attrib


def _kind(cells: str, formula: str) -> tuple[object, ...]:
    """What stays of an array formula when its cells or its inputs move, and when Calc respells it."""
    area = find_area(cells)
    words = (token.text.upper() for token in tokenize(formula) if token.kind in ("function", "operator", "text"))
    return area and (area.height, area.width), *(word for word in words if word not in ("TRUE", "FALSE"))
