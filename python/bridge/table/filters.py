"""A table's AutoFilter."""

from __future__ import annotations

from dataclasses import replace
from datetime import date, time
from itertools import count, product
from typing import Sequence

import uno

from ...interop import Uno, struct
from ...model.addresses import Area, letters
from ...model.codec import Scalar
from ...model.errors import Refusal
from ...model.tools.table import Condition
from ...model.tools.table import Table as Call
from ...model.values import parse, show
from ..book import Book
from ..dates import Calendar
from ..guards import check_unprotected
from ..receipts import Receipt, sample_text
from ..tables import Table
from ..transaction import Transaction
from ..undo import unrecorded

# FilterOperator2
_OPERATORS = {"empty": 0, "not_empty": 1, "equals": 2, "not": 3, ">": 4, ">=": 5, "<": 6, "<=": 7}
_TEXT_OPERATORS = {"contains": 12, "starts": 14, "ends": 16}
_MOST_TERMS = 64


def filter_table(tx: Transaction, table: Table, call: Call) -> Receipt:
    book = tx.book
    check_unprotected(book, table.area.sheet)
    if not table.header or not table.body:
        raise Refusal(f"A filter needs a header row and rows below it, and {table.area} lacks one. Try `header`.")
    area = replace(table.area, top=table.header.bottom, bottom=table.body.bottom)
    ranges = _existing(book, area)
    if not ranges and not call.where:
        return Receipt(f"{table.area} has no filter.")
    ranges = ranges or _created(book, area)
    area = book.area_of(ranges.DataArea)
    named = {table.column(name) - area.left for name in [*call.by, *(each.column for each in call.where)]}
    if not named <= set(range(area.width)):
        raise Refusal(f"The filter here covers only {area}. Filter by one of its columns.")
    old = _conditions(ranges)
    combinable = named and not call.match_any and all(field.Connection.value == "AND" for field in old[1:])
    kept = [field for field in old if field.Field not in named] if combinable else []
    _set(tx, ranges, _fields(book, table, call, area.left, kept))
    others = ", ".join(sorted({letters(area.left + field.Field) for field in kept}))
    return Receipt(_result(book, area) + (f"\nThe filter on column {others} stays." if kept else ""))


def _own_filter(book: Book, area: Area) -> Uno:
    """Each sheet has one unnamed range, which is where the menu puts a filter."""
    index, unnamed = book.corner(area).Sheet, book.document.getPropertyValue("UnnamedDatabaseRanges")
    return unnamed.getByTable(index) if unnamed.hasByTable(index) and unnamed.getByTable(index).AutoFilter else None


def _existing(book: Book, area: Area) -> Uno:
    candidates = [each for each in [_own_filter(book, area), *book.document.DatabaseRanges] if each is not None]
    for ranges in sorted(candidates, key=lambda each: not each.AutoFilter):
        theirs = book.area_of(ranges.DataArea)
        if theirs.overlap(area) and (ranges.AutoFilter or theirs.top == area.top):
            return ranges
    return None


def _conditions(ranges: Uno) -> list[Uno]:
    """Calc hands out its texts marked as numbers, and would take them back as such."""
    fields = list(ranges.getFilterDescriptor().getFilterFields3())
    for field in fields:
        values = field.Values
        for value in values:
            value.FilterType = value.FilterType or int(not value.IsNumeric)
        field.Values = values
    return fields


def _created(book: Book, area: Area) -> Uno:
    """A named range, since switching on the unnamed one's filter cannot be undone."""
    named = book.document.DatabaseRanges
    name = next(name for name in map("Filter_{}".format, count(1)) if not named.hasByName(name))
    named.addNewByName(name, book.cells(area).RangeAddress)
    return named.getByName(name)


def _set(tx: Transaction, ranges: Uno, fields: list[Uno]) -> None:
    document, cells, old = tx.book.document, ranges.ReferredCells, _conditions(ranges)

    def choose(conditions: Sequence[Uno]) -> None:
        ranges.getFilterDescriptor().setFilterFields3(tuple(conditions))

    if not document.DatabaseRanges.hasByName(ranges.Name):  # Calc records no setting of the unnamed range.
        tx.remember(
            lambda: unrecorded(document, lambda: choose(old)), lambda: unrecorded(document, lambda: choose(fields))
        )
    elif not ranges.AutoFilter:
        ranges.ContainsHeader = ranges.AutoFilter = True
    choose(fields)
    if fields:
        # Calc repeats a filter for whatever is selected.
        tx.remember(lambda: None, lambda: document.CurrentController.select(cells.getCellByPosition(0, 0)))
        ranges.refresh()  # The range's own `filter` would keep only the first value of a list.
    else:
        nothing = cells.createFilterDescriptor(True)
        nothing.ContainsHeader = True
        cells.filter(nothing)


def _fields(book: Book, table: Table, call: Call, left: int, kept: list[Uno]) -> list[Uno]:
    """Calc reads a filter as groups joined by OR, of conditions joined by AND."""
    choices = [_alternatives(book, each, table.column(each.column) - left) for each in call.where]
    if call.match_any:
        groups = [group for alternatives in choices for group in alternatives]
    else:
        groups = []
        for chosen in product(*choices):
            groups.append([*kept, *(field for group in chosen for field in group)])
            if len(groups) > _MOST_TERMS:
                break
    if sum(map(len, groups)) > _MOST_TERMS:
        raise Refusal(f"A filter may have {_MOST_TERMS} conditions. Use `equals` with a list, or a helper column.")
    return [
        struct(
            "sheet.TableFilterField3",
            Connection=uno.Enum("com.sun.star.sheet.FilterConnection", "OR" if number and not position else "AND"),
            Field=field.Field,
            Operator=field.Operator,
            Values=field.Values,
        )
        for number, group in enumerate(groups)
        for position, field in enumerate(group)
    ]


def _alternatives(book: Book, condition: Condition, column: int) -> list[list[Uno]]:
    def field(*values: Uno) -> Uno:
        operator = {**_OPERATORS, **_TEXT_OPERATORS}[condition.test]
        return struct("sheet.TableFilterField3", Field=column, Operator=operator, Values=values)

    if condition.test in ("empty", "not_empty"):
        return [[field()]]
    values = [_value(book, given, condition.test in _TEXT_OPERATORS) for given in condition.values]
    if condition.test == "equals":
        return [[field(*values)]]
    return [[field(value) for value in values]] if condition.test == "not" else [[field(value)] for value in values]


def _value(book: Book, given: Scalar, as_text: bool) -> Uno:
    value = parse(given)
    if isinstance(value, (date, time)) and not as_text:
        value = Calendar(book.document).serial(value)
    if isinstance(value, (bool, float)) and not as_text:
        return struct("sheet.FilterFieldValue", IsNumeric=True, NumericValue=float(value))
    return struct("sheet.FilterFieldValue", StringValue=value if isinstance(value, str) else show(value), FilterType=1)


def _result(book: Book, area: Area) -> str:
    body = replace(area, top=area.top + 1)
    visible = book.areas_in(body, book.cells(body).queryVisibleCells())
    rows = sorted({(block.top, block.bottom) for block in visible})
    shown = sum(bottom - top + 1 for top, bottom in rows)
    listed = ", ".join(f"{top + 1}" if top == bottom else f"{top + 1}:{bottom + 1}" for top, bottom in rows[:20])
    text = f"{shown:,} of the {body.height:,} rows of {area} show"
    if shown in (0, body.height):
        return f"{text}."
    first = sample_text(book, replace(body, top=rows[0][0], bottom=rows[0][0]))
    return f"{text}: {listed}{', …' if len(rows) > 20 else ''}. The first:\n{first}"
