"""How the sheets in scope differ from those of an earlier version."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Dict, Iterator

from ...model import limits
from ...model.addresses import Area, cell_at, quote_sheet
from ...model.alignment import align, match
from ...model.errors import Refusal
from ...model.formulas.tokens import tokenize
from ...model.grid_text import cell_text
from ...model.shifts import Shift
from ..book import Book
from ..occupancy import SLICE_CELLS, filled_areas
from ..previews import shown_part
from ..reading import paced, read_entries
from ..wording import clipped

Cells = Dict[int, Dict[int, str]]
"""What was entered, by row and then by column."""

_KEY_CELLS = 3
_SHOWN_OF_A_BAND = 12


@dataclass
class _Pair:
    """One sheet in both states. `rows` and `columns` lead from its old positions to the new ones."""

    old_name: str
    name: str
    old: Cells
    new: Cells
    rows: dict[int, int]
    columns: dict[int, int]
    shifts: list[tuple[int, Shift]]


def differences(earlier: Book, book: Book, sheet: str = "") -> str:
    """Contents only. An inserted row is one change, and the references that moved with it are none."""
    before, now = earlier.sheet_names(), book.document.Sheets.ElementNames
    gone = [name for name in before if name not in now]
    if book.scope is not None:  # Old formulas must not name the other sheets either.
        earlier.scope = [_old_name(name, before, now) for name in book.sheet_names()]
    lines, pairs = [], {}
    for name in [book.sheet_name(sheet)] if sheet else book.sheet_names():
        old_name = _old_name(name, before, now)
        if not old_name:
            lines.append(f"Added the sheet {name!r} ({book.used(name).local}).")
            continue
        if old_name != name:
            gone.remove(old_name)
            lines.append(f"Renamed the sheet {old_name!r} to {name!r}.")
        pairs[old_name] = _pair(old_name, name, _cells(earlier, old_name), _cells(book, name))
    if not sheet and not book.restricted:  # Otherwise it may be an unchosen sheet under its old name.
        lines += [f"Deleted the sheet {name!r}." for name in gone]
    count = len(lines)
    for pair in pairs.values():
        room = max(0, limits.CHANGES_SHOWN - len(lines))
        cells = list(_changed_cells(book, pair, pairs))
        count += len(pair.shifts) + len(cells)
        bands = (_band_line(earlier, book, pair, *shift) for shift in pair.shifts)
        values = (f"{new}: {_entry(earlier, old)} -> {_entry(book, new)}" for old, new in cells)
        lines += islice(chain(bands, values), room)
    if count > len(lines):
        lines.append(f"… and {count - len(lines):,} more. Name one `sheet` to see more of it.")
    return "\n".join(lines) or "No cell's content differs."


def _old_name(name: str, before: list[str], now: tuple[str, ...]) -> str:
    """A new name in the place of one that is gone is taken for a rename."""
    if name in before:
        return name
    return next((before[old] for old, new in align(before, now) if now[new] == name and before[old] not in now), "")


def _cells(book: Book, sheet: str) -> Cells:
    blocks = filled_areas(book, book.used(sheet))
    if sum(block.size for block in blocks) > limits.CODE_CELLS:
        raise Refusal(f"{quote_sheet(sheet)} has over {limits.CODE_CELLS:,} cells to compare. Name another `sheet`.")
    cells: Cells = defaultdict(dict)
    for band in (band for block in blocks for band in block.slices(SLICE_CELLS)):
        for row, texts in enumerate(book.cells(band).getFormulaArray(), band.top):
            cells[row].update(enumerate(texts, band.left))
        book.breathe()
    return dict(cells)


def _key(text: str) -> str:
    """A formula's text changes when rows move, so it cannot help to find them."""
    return "=" if text.startswith(("=", "{=")) else text


def _pair(old_name: str, name: str, old: Cells, new: Cells) -> _Pair:
    columns, column_shifts = match(_column_keys(old), _column_keys(new), rows=False)
    rows, row_shifts = match(_row_keys(old, [*columns]), _row_keys(new, [*columns.values()]), rows=True)
    return _Pair(old_name, name, old, new, rows, columns, [*row_shifts, *column_shifts])


def _column_keys(cells: Cells) -> list[tuple[str, ...]]:
    tops: dict[int, list[str]] = defaultdict(list)
    for row in sorted(cells):
        for column, text in cells[row].items():
            if len(tops[column]) < _KEY_CELLS:
                tops[column].append(_key(text))
    return [tuple(tops.get(column, ())) for column in range(max(tops, default=-1) + 1)]


def _row_keys(cells: Cells, columns: list[int]) -> list[tuple[tuple[int, str], ...]]:
    order = {column: place for place, column in enumerate(columns)}
    keys: list[tuple[tuple[int, str], ...]] = [()] * (max(cells, default=-1) + 1)
    for row, texts in cells.items():
        keys[row] = tuple(sorted((order[column], _key(text)) for column, text in texts.items() if column in order))
    return keys


def _changed_cells(book: Book, pair: _Pair, pairs: dict[str, _Pair]) -> Iterator[tuple[Area, Area]]:
    """The old and the new address of each."""
    sources = {new: old for old, new in pair.columns.items()}
    columns_stayed = all(new == old for new, old in sources.items())
    for old_row, row in paced(book, pair.rows.items()):
        old, new = pair.old.get(old_row, {}), pair.new.get(row, {})
        if columns_stayed and old == new:
            continue
        columns = {pair.columns[column] for column in old if column in pair.columns} | (new.keys() & sources.keys())
        for column in sorted(columns):
            source = sources[column]
            was, now = old.get(source, ""), new.get(column, "")
            if was != now and not (_key(was) == _key(now) and _moved_only(was, now, pair, pairs)):
                yield cell_at(pair.old_name, old_row, source), cell_at(pair.name, row, column)


def _moved_only(was: str, now: str, pair: _Pair, pairs: dict[str, _Pair]) -> bool:
    old, new = tokenize(was, calc=True), tokenize(now, calc=True)
    return len(old) == len(new) and all(
        one.text == other.text
        or (one.kind == other.kind == "reference" and _carried(one.area, pair, pairs) == other.area)
        for one, other in zip(old, new)
    )


def _carried(area: Area, home: _Pair, pairs: dict[str, _Pair]) -> Area | None:
    pair = pairs.get(area.sheet) if area.sheet else home
    if pair is None:
        return None
    carried: Area | None = replace(area, sheet=area.sheet and pair.name)
    for _, shift in pair.shifts:
        carried = carried and shift.carry(carried)
    return carried


def _band_line(earlier: Book, book: Book, pair: _Pair, old_start: int, shift: Shift) -> str:
    kind = "rows" if shift.rows else "columns"
    if shift.count > 0:
        band, owner, opening = shift.band(pair.name), book, f"New {kind}"
    else:
        band, owner, opening = (
            replace(shift, start=old_start).band(pair.old_name),
            earlier,
            f"Deleted the former {kind}",
        )
    blocks = sorted(filled_areas(owner, band))
    firsts = (cell for block in blocks for cell in shown_part(block, _SHOWN_OF_A_BAND).cells())
    values = [f"{cell.local} {_entry(owner, cell)}" for cell in islice(firsts, _SHOWN_OF_A_BAND)]
    rest = sum(block.size for block in blocks) - len(values)
    return f"{opening} {band}: {', '.join([*values, f'and {rest:,} more'] if rest else values) or 'empty'}"


def _entry(book: Book, cell: Area) -> str:
    return clipped(cell_text(read_entries(book, cell)[0][0]), 60) or "(empty)"
