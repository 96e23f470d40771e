"""`trace`: a cell's precedents and dependents, nearest first."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from itertools import islice
from typing import Callable, Iterable

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.grid_text import cell_text
from ...model.tools.trace import Trace
from ..book import Book
from ..dependents import Dependents, Uses
from ..formulas import to_excel
from ..occupancy import error_areas
from ..reading import read_values
from ..survey.formula_runs import runs_in

_LINES = 30
_VALUES = 5
_VALUE_CHARACTERS, _FORMULA_CHARACTERS = 40, 300


def look(book: Book, call: Trace) -> str:
    area = book.area(call.cell)
    if area.width > 1 and area.height > 1:
        raise Refusal(f"{area} is not one cell. Name a cell, or a part of one row or column.")
    uses, dependents = Uses(book), Dependents(book)

    def precedents(cells: Area) -> list[Area]:
        runs = islice(runs_in(book, book.clip(cells)), _LINES)
        return [replace(first, bottom=last.bottom) for run in runs for first, last in uses.of_run(run)]

    lines = [_line(book, area), *_tree(book, "Uses", area, precedents), *_tree(book, "Used by", area, dependents.of)]
    if dependents.computed:
        lines.append(f"Formulas with INDIRECT or OFFSET ({dependents.computed:,}) may reach cells not listed here.")
    if book.scope is not None:
        lines.append("Only the chosen sheets were searched.")
    return "\n".join(lines)


def _tree(book: Book, title: str, root: Area, step: Callable[[Area], Iterable[Area]]) -> list[str]:
    """Near cells are found first, so that it is the far ones that are left out."""
    chosen = set(book.sheet_names())
    children: dict[Area, list[Area]] = {root: []}
    waiting, left_out = deque([root]), set()
    while waiting:
        parent = waiting.popleft()
        for area in step(parent) if parent.sheet in chosen else ():
            if area in children:
                continue
            if len(children) > _LINES:
                left_out.add(area)
                continue
            children[parent].append(area)
            children[area] = []
            waiting.append(area)

    def lines(parent: Area, depth: int) -> Iterable[str]:
        for area in children[parent]:
            yield " " * depth + (_line(book, area) if area.sheet in chosen else "cells of a sheet that is not chosen")
            yield from lines(area, depth + 1)

    more = [f"… and at least {len(left_out):,} more; trace one of the above to go on."] if left_out else []
    return [f"{title}:", *lines(root, 1), *more] if children[root] else [f"{title}: no cells"]


def _line(book: Book, area: Area) -> str:
    filled = book.clip(area)
    width = min(filled.width, _VALUES)
    head = filled.part(0, 0, min(filled.height, _VALUES // width), width)
    values = [
        f"{cell_text(value):.{_VALUE_CHARACTERS}}" or "(empty)" for row in read_values(book, head) for value in row
    ]
    first = book.cell(area)
    formula = (
        f" {to_excel(book, first.Formula, area.sheet):.{_FORMULA_CHARACTERS}}" if first.Type.value == "FORMULA" else ""
    )
    text = f"{area}{formula and ' from' * (area.size > 1) + formula} → {', '.join(values)}"
    if head == filled:
        return text
    errors = error_areas(book, filled)
    return f"{text}, …" + (f" (the first error is in {min(errors).part(0, 0).local})" if errors else "")
