"""Excel's results of functions that this Calc lacks. They hold while their formulas and inputs are the same."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import Dict, Iterable, Iterator, Set, Tuple
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from ...model.addresses import Area, column_of
from ...model.formulas.tokens import Token, tokenize
from ..book import Book
from ..dependents import Uses, all_runs
from ..formulas.functions import plain_name
from ..formulas.names import find_name
from ..survey.formula_runs import Run
from .archive import CELL, FORMULA, WORKBOOK, Parts

_ADDRESS = re.compile(r"([A-Z]+)([0-9]+)")
_FIXED_RANGE = re.compile(r"\$(?:'(?:[^']|'')+'|\w+)\.(?:\$[A-Z0-9]+|:)+")
_READ_MORE = {"INDIRECT", "OFFSET", "CELL", "SUBTOTAL", "AGGREGATE", "FORMULA", "ISFORMULA", "SHEET", "SHEETS", ":"}
_EMPTY = ("n", "")

Value = Tuple[str, str]
"""A cell's type and value, as a file has them for the result of a formula."""
Values = Dict[Tuple[int, int], Value]
Places = Dict[str, Set[Tuple[int, int]]]


@dataclass(frozen=True)
class Reading:
    """Of a run of formulas. It is `opaque` if its results rest on more than the values in `inputs`."""

    inputs: frozenset[Area]
    unknown: str
    opaque: bool


def readings(book: Book) -> dict[Run, Reading]:
    book = book.unrestricted()
    uses, found = Uses(book), {}
    for run in all_runs(book):
        inputs = {first if first == last else _spanning(first, last) for first, last in uses.of_run(run)}
        tokens = list(_spelled_out(book, run.text, run.area.sheet, set()))
        unknown = [plain_name(token.text) for token in tokens if token.kind == "function" and token.text.islower()]
        if "ANCHORARRAY" in unknown:
            inputs |= {book.array_at(area) for area in inputs if area.size == 1}
        opaque = any(token.kind == "defined" or token.text in _READ_MORE for token in tokens)
        found[run] = Reading(frozenset(inputs), unknown[0] if unknown else "", opaque)
    return found


def _spanning(first: Area, last: Area) -> Area:
    return replace(first, top=min(first.top, last.top), bottom=max(first.bottom, last.bottom))


def _spelled_out(book: Book, formula: str, sheet: str, seen: set[str]) -> Iterator[Token]:
    """With the definitions of its names. One that is no fixed range adds a token of the kind `defined`."""
    for token in tokenize(formula, calc=True):
        yield token
        if token.kind in ("name", "function") and token.text not in seen:
            seen.add(token.text)
            name = find_name(book, token._replace(local=token.local or token.text), sheet)[1]
            if name and not _FIXED_RANGE.fullmatch(name.Content):
                yield token._replace(kind="defined")
                yield from _spelled_out(book, name.Content, sheet, seen)


def mend_results(book: Book, before: dict[Run, Reading], original: Parts, draft: Parts) -> str:
    """Puts back all that were lost, or none. Then it gives the cause."""
    stored, now = _values(original), readings(book)
    results = (_at(stored, cell) for run in before if before[run].unknown for cell in run.area.cells())
    if all(result in (_EMPTY, ("e", "#NAME?")) for result in results):
        return ""
    saved = _values(draft)
    changed = {sheet: _differing(stored.get(sheet, {}), values) for sheet, values in saved.items()}
    lacking = [run for run in now if now[run].unknown and _touch(changed, [run.area, *now[run].inputs])]
    lost = _with_dependents(lacking, now)
    replaced = [run for run in lost if _touch(changed, [run.area])]
    for run in replaced:
        changed[run.area.sheet] -= {(cell.top, cell.left) for cell in run.area.cells()}
    is_edited = book.document.UndoManager.isUndoPossible()
    if (
        any(before.get(run) != now[run] for run in lost)
        or _touch(changed, {area for run in lost for area in now[run].inputs})
        or (is_edited and any(now[run].opaque for run in replaced))
    ):
        first = lacking[0]
        what = f"{now[first].unknown} in {first.area}" if first.area.sheet in book.sheet_names() else "a function"
        return f"this LibreOffice cannot calculate {what}, and Excel's stored results may no longer be right"
    for sheet, name in draft.sheets().items():
        cells = (cell for run in replaced if run.area.sheet == sheet for cell in run.area.cells())
        _put(draft, name, {cell.local: _at(stored, cell) for cell in cells})
    return ""


def _with_dependents(runs: list[Run], every: dict[Run, Reading]) -> list[Run]:
    users: dict[Area, list[Run]] = {}
    for run, reading in every.items():
        for area in reading.inputs:
            users.setdefault(area, []).append(run)
    found, waiting = dict.fromkeys(runs), list(runs)
    while waiting:
        cells = waiting.pop().area
        for area in [area for area in users if area.sheet == cells.sheet and area.overlap(cells)]:
            new = dict.fromkeys(run for run in users.pop(area) if run not in found)
            found.update(new)
            waiting += new
    return list(found)


def _touch(places: Places, areas: Iterable[Area]) -> bool:
    def touches(area: Area, cells: set[tuple[int, int]]) -> bool:
        if area.size < len(cells):
            return any((cell.top, cell.left) in cells for cell in area.cells())
        return any(area.top <= row <= area.bottom and area.left <= column <= area.right for row, column in cells)

    return any(touches(area, places.get(area.sheet, set())) for area in areas)


def _at(values: dict[str, Values], cell: Area) -> Value:
    return values.get(cell.sheet, {}).get((cell.top, cell.left), _EMPTY)


def _differing(stored: Values, saved: Values) -> set[tuple[int, int]]:
    def agree(first: Value, second: Value) -> bool:
        if first[1] and second[1] and {first[0], second[0]} <= {"n", "b"}:  # Calc saves 15 digits.
            return math.isclose(float(first[1]), float(second[1]), rel_tol=1e-14)
        return first == second

    return {at for at in stored.keys() | saved.keys() if not agree(stored.get(at, _EMPTY), saved.get(at, _EMPTY))}


def _values(parts: Parts) -> dict[str, Values]:
    def text_of(item: Element) -> str:
        return "".join(each.text or "" for path in ("{*}t", "{*}r/{*}t") for each in item.iterfind(path))

    tables = parts.related(WORKBOOK, "sharedStrings").values()
    shared = dict(enumerate(text_of(item) for name in tables for item in parts.root(name)))
    found: dict[str, Values] = {}
    for sheet, name in parts.sheets().items():
        values, row = found.setdefault(sheet, {}), -1
        for line in parts.root(name).iterfind("{*}sheetData/{*}row"):
            row, column = int(line.get("r", row + 2)) - 1, -1
            for cell in line:
                address = _ADDRESS.match(cell.get("r", ""))
                column = column_of(address[1]) if address else column + 1
                kind, value = cell.get("t", "n"), cell.findtext("{*}v", "")
                if kind == "s" and value:
                    kind, value = "str", shared.get(int(value), "")
                elif kind == "inlineStr":
                    kind, value = "str", "".join(map(text_of, cell))
                if (kind, value) != _EMPTY:
                    values[row, column] = kind, value
    return found


def _put(draft: Parts, name: str, values: dict[str, Value]) -> None:
    def filled(cell: re.Match[str]) -> str:
        if cell[1] not in values:
            return cell[0]
        (kind, value), formula = values[cell[1]], FORMULA.match(cell[3] or "")
        attributes = re.sub(r' t="\w+"', "", cell[2])
        result = "" if (kind, value) == _EMPTY else f"<v>{escape(value)}</v>"
        return f'<c r="{cell[1]}"{attributes} t="{kind}">{formula[0] if formula else ""}{result}</c>'

    if values:
        draft[name] = CELL.sub(filled, draft.text(name)).encode()
