"""Faults planted in a workbook, at places chosen by plain rules that know nothing of the audit."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from calc_agent.model.addresses import Area
from calc_agent.model.formulas.patterns import pattern_of
from calc_agent.model.formulas.tokens import references

MOST_ROWS, MOST_COLUMNS, FEWEST = 300, 40, 4
DATE_FORMATS = 6  # NumberFormat.DATE | TIME
RELATIVE_ROW = re.compile(r"(?<![\w$.'\"])(\$?[A-Z]{1,2})([0-9]+)(?![\w(.'\"])")
PLAIN_SUM = re.compile(r"=\+?(?:SUM|AVERAGE)\([$A-Z0-9]+:[$A-Z0-9]+\)")
ARITHMETIC = re.compile(r"=[-+*/()$A-Z0-9.]+")


@dataclass(frozen=True)
class Plant:
    """`entry` goes into `cell`, and the audit should then name `shows`."""

    kind: str
    cell: Area
    entry: str | float
    shows: Area | None = None


def plants(document, sheet, chance: random.Random) -> list[Plant]:
    """Every candidate in the top left of a sheet."""
    cursor = sheet.createCursor()
    cursor.gotoEndOfUsedArea(False)
    end = cursor.RangeAddress
    cells = sheet.getCellRangeByPosition(0, 0, min(end.EndColumn, MOST_COLUMNS), min(end.EndRow, MOST_ROWS))
    grid = {
        Area(sheet.Name, row, column, row, column): (text, value)
        for row, pairs in enumerate(map(zip, cells.getFormulaArray(), cells.getDataArray(), strict=False))
        for column, (text, value) in enumerate(pairs)
        if text
    }
    return [*_in_runs(grid), *_in_formulas(grid), *_in_columns(document, sheet, grid, chance)]


def _in_runs(grid):
    """In four or more like formulas, down or across, at either end too."""
    patterns = {
        cell: pattern_of(text, cell.top, cell.left, calc=True) for cell, (text, _) in grid.items() if text[0] == "="
    }
    for line, place in (("left", "top"), ("top", "left")):
        ordered = sorted(patterns, key=attrgetter(line, place))
        keys = {
            cell: (getattr(cell, line), getattr(cell, place) - at, patterns[cell]) for at, cell in enumerate(ordered)
        }
        for _, run in groupby(ordered, keys.get):
            cells = list(run)
            for cell in cells if len(cells) >= FEWEST and patterns[cells[0]].rows else ():
                text, value = grid[cell]
                if value not in ("", None):
                    yield Plant("typed over a formula", cell, value if isinstance(value, float) else f"'{value}")
                if RELATIVE_ROW.search(text):
                    slipped = RELATIVE_ROW.sub(lambda found: f"{found[1]}{int(found[2]) + 1}", text, count=1)
                    yield Plant("reference one row off", cell, slipped)


def _in_formulas(grid):
    for cell, (text, value) in grid.items():
        if text[0] != "=" or not isinstance(value, float):
            continue
        yield Plant("circular reference", cell, f"{text}+{cell.local}")
        areas = [Area(cell.sheet, a.top, a.left, a.bottom, a.right) for a in references(text, calc=True) if not a.sheet]
        if (
            PLAIN_SUM.fullmatch(text)
            and areas
            and min(areas[0].height, areas[0].width) == 1
            and areas[0].size >= FEWEST
        ):
            area = areas[0]
            short = area.part(0, 0, max(1, area.height - 1), max(1, area.width - 1))
            if isinstance(grid.get(area.part(area.height - 1, area.width - 1), ("", ""))[1], float):
                yield Plant("sum stops short", cell, f"{text.partition('(')[0]}({short.local})")
        for area in areas if ARITHMETIC.fullmatch(text) and re.search(r"\d[-+*/]", text) else ():
            entry, number = grid.get(area, ("=", ""))
            if entry[0] != "=" and isinstance(number, float):
                yield Plant("reference to an empty cell", area, "", cell)


def _in_columns(document, sheet, grid, chance):
    """Among four or more typed values of a kind in a column, but not the first."""
    columns = {}
    for cell, (text, value) in grid.items():
        if text[0] not in "={":
            columns.setdefault((cell.left, type(value)), []).append(cell)
    for (_, kind), cells in columns.items():
        if len(cells) < FEWEST:
            continue
        cell = chance.choice(cells[1:])
        value, target = grid[cell][1], sheet.getCellByPosition(cell.left, cell.top)
        if kind is float:
            shown = document.NumberFormats.getByKey(target.NumberFormat).Type & DATE_FORMATS
            if not shown:
                yield Plant("number as text", cell, f"'{value:.15g}")
            elif shown & 2:
                yield Plant("date as text", cell, f"'{target.String}")
            continue
        yield Plant("stray space", cell, f"'{value} ")
        counts = Counter(grid[other][1] for other in cells)
        if counts[value] > FEWEST and re.fullmatch("[A-Za-z ]*[A-Za-z]{5}", value):
            slip = chance.choice(
                [value.swapcase(), value[:-3] + value[-2:], value[:-3] + value[-2] + value[-3] + value[-1]]
            )
            yield from [Plant("near-duplicate category", cell, f"'{slip}")] * (slip != value)
