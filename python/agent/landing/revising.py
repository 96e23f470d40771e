"""The difference between an input and the result that lands on it: records that go or move, and cells that change."""

import math
from collections import Counter
from datetime import date, datetime, time

from ...model import limits
from ...model.addresses import Area, letters, runs
from ...model.errors import Refusal
from ...model.grid_text import cell_text
from ...model.packing import pack
from ...model.tools.run_code import Cells, Revision, RunCode
from ...model.transcript import CellChange
from ...model.values import Error, Value, show
from .matching import Match

_ROUNDING = 1e-14  # Calc and numpy may differ in the last digit of the same sum.
_RUNS_NAMED, _COLUMNS_NAMED, _NAME_CHARACTERS = 20, 8, 80
_REMARKS = {
    "formula": "Kept formulas where the result had other values: {}. To replace them, set replace_formulas.",
    "unread": "Left as they were, since to_number could not read them: {}.",
    "emptied": "Emptied cells that held a value: {}.",
    "text": "Numbers or dates that became text: {}.",
}


def _is_same(old: Value, new: Value) -> bool:
    if type(old) is float and type(new) is float:
        return math.isclose(old, new, rel_tol=_ROUNDING)
    if type(old) is date and type(new) is datetime:
        return datetime.combine(old, time()) == new
    return new is None if isinstance(old, Error) else type(old) is type(new) and old == new


class Reviser:
    def __init__(self, call: RunCode, match: Match, unread: set[str]) -> None:
        self._call, self._match, self._original, self._unread = call, match, match.original, unread
        self._shown: list[CellChange] = []
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._notes: list[str] = []
        self._totals = 0 if match.untraced else min(match.original.source.totals, match.original.records)

    def revision(self) -> Revision:
        match, original = self._match, self._original
        order, rows = self._arrange()
        layout = match.places if match.whole and match.places != list(range(original.area.width)) else None
        cells = [self._column(position, rows) for position in range(len(match.columns))]
        dropped = sorted(set(range(original.records)) - set(order))
        gone = [name for place, name in enumerate(original.names) if layout and place not in layout]
        self._check_overwrite(dropped, gone)
        if dropped:
            counts = f"{len(dropped):,} of {original.records:,}"
            self._notes.insert(0, f"Deleted {counts} records: the former {self._rows(dropped)}.")
        if gone:
            self._notes.append(f"Deleted {self._columns(gone)}.")
        stays = order == list(range(original.records))
        former = "" if stays and not layout else "the former "
        for kind, remark in _REMARKS.items():
            if self._counts[kind]:
                self._notes.append(remark.format(f"{self._counts[kind]:,}, such as {former}{self._examples[kind]}"))
        return Revision(
            str(original.area),
            original.header,
            self._totals,
            None if stays else order[: len(order) - self._totals],
            layout,
            [column for column in cells if column.rows],
            match.untraced,
            match.whole,
            self._listed(dropped),
            self._counts["replaced"],
            self._notes,
        )

    def _arrange(self) -> tuple[list[int | None], list[int | None]]:
        """The records as they will stand, and the position among them of each row of the result."""
        match, count = self._match, self._original.records
        if not match.whole:
            if None in match.records:
                raise Refusal(
                    f"Nothing was changed: the result has rows that {self._original.area} lacks. To add records, give "
                    "all its columns at its top-left cell."
                )
            if len(match.records) < count:
                self._notes.append(
                    f"{count - len(match.records):,} records were not in the result and stay as they are."
                )
            return list(range(count)), match.records
        totals = range(count - self._totals, count)
        order = [*(record for record in match.records if record not in totals), *totals]
        if totals and order != match.records:
            self._notes.append("The total row stays at the bottom.")
        free = iter(range(len(order)))
        return order, [
            len(order) - count + record if record is not None and record in totals else next(free)
            for record in match.records
        ]

    def _column(self, position: int, rows: list[int | None]) -> Cells:
        match, original = self._match, self._original
        place = match.places[position]
        column = position if match.whole or place is None else place
        known = place if place is not None and 0 <= place < original.area.width else None
        old = [] if known is None else original.columns[known]
        formulas = set() if known is None else original.formulas(known)
        freeze = known is not None and self._may_freeze(known)
        changes: dict[int, Value] = {}
        if match.names and (known is None or match.names[position] != original.names[known]):
            heading = None if known is None else original.headings[known]
            if self._admit(-1, place, column, heading, match.names[position], -1 in formulas and not freeze):
                changes[0] = match.names[position] or None
        for record, row, new in zip(match.records, rows, match.columns[position], strict=True):
            was = old[record] if old and record is not None else None
            unchanged = (was == new and type(was) is type(new)) or _is_same(was, new)
            if unchanged and not (freeze and record in formulas) and (known is not None or place is None):
                continue
            assert row is not None
            if self._admit(
                row if record is None else record, place, column, was, new, record in formulas and not freeze
            ):
                changes[row + original.header] = new
        return Cells(column, sorted(changes), pack(changes[row] for row in sorted(changes)))

    def _may_freeze(self, place: int) -> bool:
        original = self._original
        asked = {name.strip().casefold() for name in self._call.replace_formulas}
        return bool(asked & {original.names[place].strip().casefold(), letters(original.area.left + place).casefold()})

    def _admit(self, record: int, place: int | None, column: int, old: Value, new: Value, is_formula: bool) -> bool:
        """Whether a cell that differs is written. Keeps count of what the model and the user should know."""
        kind = "formula" if is_formula else _kind_of_change(old, new, self._unread)
        admitted = kind not in ("formula", "unread")
        for counted in (kind, "replaced" if admitted and old is not None else ""):
            self._counts[counted] += 1
            if counted not in self._examples:
                cell = self._original.address(record, column if place is None else place)
                self._examples[counted] = f"{cell.local} = {cell_text(old):.60}"
        if admitted and len(self._shown) < limits.CHANGES_SHOWN and (old, new) != (None, None):
            cell = self._original.address(record, column if place is None else place)
            self._shown.append(CellChange(str(cell), show(old), show(new)))
        return admitted

    def _check_overwrite(self, dropped: list[int], gone: list[str]) -> None:
        replaced = self._counts["replaced"]
        losses = [f"replace {replaced:,} filled cells, such as {self._examples['replaced']}"] if replaced else []
        losses += [f"delete {len(dropped):,} records ({self._rows(dropped)})"] * bool(dropped)
        losses += [f"delete {self._columns(gone)}"] * bool(gone)
        if losses and not self._call.overwrite:
            raise Refusal(
                f"Nothing was changed: in {self._original.area} the result would {' and '.join(losses)}. "
                "Set overwrite to do so, or choose another place."
            )

    def _columns(self, names: list[str]) -> str:
        first = ", ".join(
            repr(name if len(name) <= _NAME_CHARACTERS else f"{name[:_NAME_CHARACTERS]}…")
            for name in names[:_COLUMNS_NAMED]
        )
        more = f" and {len(names) - _COLUMNS_NAMED:,} more" * (len(names) > _COLUMNS_NAMED)
        return f"{len(names):,} of {self._original.area.width:,} columns ({first}{more})"

    def _rows(self, records: list[int]) -> str:
        first = self._original.area.top + 1 + self._original.header
        spans = [f"{top + first}" + f"-{bottom + first}" * (bottom > top) for top, bottom in runs(records)]
        return f"rows {', '.join(spans[:_RUNS_NAMED])}" + " and more" * (len(spans) > _RUNS_NAMED)

    def _listed(self, dropped: list[int]) -> list[CellChange]:
        """For the card: each deleted record in one line, and then the changed cells."""
        original, listed = self._original, []
        for record in dropped[: limits.CHANGES_SHOWN - min(len(self._shown), limits.CHANGES_SHOWN // 2)]:
            row: Area = original.address(record, 0).part(0, 0, 1, original.area.width)
            listed.append(CellChange(str(row), " | ".join(show(column[record]) for column in original.columns), ""))
        return (listed + self._shown)[: limits.CHANGES_SHOWN]


def _kind_of_change(old: Value, new: Value, unread: set[str]) -> str:
    if new is None and old is not None and show(old).strip():
        return "unread" if old in unread else "emptied"
    return "text" if isinstance(new, str) and isinstance(old, float | date) else ""
