"""A table's AutoFilter."""

from __future__ import annotations

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from datetime import date, time, timedelta
from functools import partial
from itertools import chain, count, product
from math import prod
from typing import Callable, Iterator, TypeVar

from ...interop import Uno, enum, struct
from ...model.addresses import Area, letters
from ...model.comparands import comparand
from ...model.errors import Refusal
from ...model.moments import read_dates
from ...model.tools.table import Condition
from ...model.tools.table import Table as Call
from ...model.values import Value, parse, show
from ..autofilters import conditions_of, own_filter
from ..book import Book
from ..dates import Calendar
from ..flags import FORMULAS, PLAIN_NUMBERS
from ..guards import check_unprotected, merged_labels
from ..look_undo import Restyling
from ..number_formats import DATE, TIME, format_kind, is_general
from ..occupancy import content_areas, text_areas
from ..receipts import Receipt, sample_text
from ..tables import Table
from ..transaction import Transaction
from ..undo import unrecorded
from ..wording import listed, row_spans

# FilterOperator2
_OPERATORS = {"empty": 0, "not_empty": 1, "equals": 2, "not": 3, ">": 4, ">=": 5, "<": 6, "<=": 7}
_TEXT_OPERATORS = {"contains": 12, "starts": 14, "ends": 16}
_MOST_COMBINATIONS = 1_000
_DAY = timedelta(days=1)
_TEXT = 1  # FilterFieldType
T = TypeVar("T")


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
    old = conditions_of(ranges)
    kept = [[field for field in group if field.Field not in named] for group in _grouped(old)]
    kept = kept if named and not call.match_any and all(kept) else []
    _set(tx, ranges, _groups(book, table, call, area.left, kept), table.body.bottom)
    area = book.area_of(ranges.DataArea)
    if area.bottom > table.body.bottom and table.total:  # 7.4 filters a named table's totals row as well.
        area = replace(area, bottom=table.body.bottom)
        book.cells(table.total).Rows.IsVisible = True
    others = ", ".join(sorted({letters(area.left + field.Field) for field in chain(*kept)}))
    merged = merged_labels(book, table.body) if call.where else ""
    notes = [others and f"The filter on column {others} stays.", merged and f"Warning: the table {merged}."]
    return Receipt("\n".join(filter(None, [_result(book, area), *notes])))


def _existing(book: Book, area: Area) -> Uno:
    """The range that holds the table's filter, or could."""
    own = [*filter(None, [own_filter(book.document, book.corner(area).Sheet)])]
    met = [each for each in [*own, *book.document.DatabaseRanges] if book.area_of(each.DataArea).overlap(area)]
    filtering = (each for each in met if each.AutoFilter or conditions_of(each))
    tables = (each for each in met if each not in own and each.DataArea.StartRow == area.top)
    return next(chain(filtering, tables), None)


def _created(book: Book, area: Area) -> Uno:
    """A named range, since switching on the unnamed one's filter cannot be undone."""
    named = book.document.DatabaseRanges
    name = next(name for name in map("Filter_{}".format, count(1)) if not named.hasByName(name))
    named.addNewByName(name, book.cells(area).RangeAddress)
    return named.getByName(name)


def _set(tx: Transaction, ranges: Uno, groups: list[list[Uno]], bottom: int) -> None:
    """Calc reads a filter as groups joined by OR, of conditions joined by AND."""
    document, address = tx.book.document, ranges.DataArea

    def grow() -> None:
        if ranges.DataArea != address:
            unrecorded(document, partial(setattr, ranges, "DataArea", address))

    if bottom > address.EndRow:  # Rows were added below. Calc's redo does not take them into an unnamed range again.
        address.EndRow = bottom
        ranges.DataArea = address
        tx.on_redo(grow)
    cells, is_named = ranges.ReferredCells, document.DatabaseRanges.hasByName(ranges.Name)
    if is_named:
        ranges.ContainsHeader = ranges.AutoFilter = True
    tx.mend_after_undo()
    descriptor = _descriptor(cells, groups)

    def apply() -> None:
        cells.filter(descriptor)  # Undo of the range's `refresh` would empty comments.

    with _unrounded(tx, tx.book.area_of(address), groups):
        apply()
        if not cells.Spreadsheet.IsVisible:  # Calc's redo needs the sheet in sight.
            tx.on_redo(partial(unrecorded, document, apply))
    if any(len(field.Values) > 1 for field in chain(*groups)):  # As lists, they show as ticks in the column's menu.
        lists = _joined("sheet.TableFilterField3", groups, lambda field: {"Values": field.Values})
        ranges.getFilterDescriptor().setFilterFields3(lists)


def _descriptor(cells: Uno, groups: list[list[Uno]]) -> Uno:
    """`filter` knows no lists, so it gets each value apart."""
    descriptor = cells.createFilterDescriptor(True)
    descriptor.ContainsHeader = True
    descriptor.setFilterFields2(_joined("sheet.TableFilterField2", _single_valued(groups), _single_value))
    return descriptor


def _grouped(fields: list[Uno]) -> list[list[Uno]]:
    groups: list[list[Uno]] = []
    for field in fields:
        if not groups or field.Connection.value == "OR":
            groups.append([])
        groups[-1].append(field)
    return groups


def _groups(book: Book, table: Table, call: Call, left: int, kept: list[list[Uno]]) -> list[list[Uno]]:
    assert table.body
    columns = [replace(table.body, left=(place := table.column(each.column)), right=place) for each in call.where]
    choices = [_alternatives(book, each, cells, cells.left - left) for each, cells in zip(call.where, columns)]
    if call.match_any:
        return [group for alternatives in choices for group in alternatives]
    return [[*chain(*chosen)] for chosen in _combinations([kept or [[]], *choices])]


def _combinations(choices: list[list[T]]) -> Iterator[tuple[T, ...]]:
    if prod(map(len, choices)) > _MOST_COMBINATIONS:
        raise Refusal(f"A filter may have {_MOST_COMBINATIONS} combinations of values. Filter by a helper column.")
    return product(*choices)


def _single_valued(groups: list[list[Uno]]) -> list[list[Uno]]:
    def apart(field: Uno) -> list[Uno]:
        if any(value.FilterType > _TEXT for value in field.Values):
            raise Refusal("The filter that is there goes by colour or by a group of dates. Ask the user to clear it.")
        if field.Operator == _OPERATORS["empty"]:  # `filter` would turn it into its opposite.
            return [struct("sheet.TableFilterField3", Field=field.Field, Operator=_OPERATORS["equals"])]
        lone = partial(struct, "sheet.TableFilterField3", Field=field.Field, Operator=field.Operator)
        return [lone(Values=(value,)) for value in field.Values] or [field]

    return [list(chosen) for group in groups for chosen in _combinations([*map(apart, group)])]


def _single_value(field: Uno) -> dict[str, object]:
    names = ("IsNumeric", "NumericValue", "StringValue")
    return {name: getattr(value, name) for value in field.Values for name in names}


def _joined(kind: str, groups: list[list[Uno]], values: Callable[[Uno], dict[str, object]]) -> list[Uno]:
    return [
        struct(
            kind,
            Connection=enum("sheet.FilterConnection", "OR" if number and not position else "AND"),
            Field=field.Field,
            Operator=field.Operator,
            **values(field),
        )
        for number, group in enumerate(groups)
        for position, field in enumerate(group)
    ]


def _alternatives(book: Book, condition: Condition, cells: Area, column: int) -> list[list[Uno]]:
    test = condition.test

    def field(test: str, *values: Value) -> Uno:
        operator, as_text = {**_OPERATORS, **_TEXT_OPERATORS}[test], test in _TEXT_OPERATORS
        items = tuple(_value(book, value, as_text) for value in values)
        return struct("sheet.TableFilterField3", Field=column, Operator=operator, Values=items)

    if test == "empty":
        return [[field(test)]]
    if test == "not_empty":  # To Calc a formula that gives "" is both.
        return [[field("not", "") if content_areas(book, cells, FORMULAS) else field(test)]]
    values = list(map(comparand if test[0] in "<>" else parse, condition.values))
    if test in ("equals", "not") and not text_areas(book, cells):
        values = [_day_or(value) for value in values]
    days = sorted({value for value in values if type(value) is date})
    if days and set(days) == set(values) and test in ("equals", "not", "<=", ">") and _has_times(book, cells):
        starts, ends = [field(">=", day) for day in days], [field("<", day + _DAY) for day in days]
        before, after = [field("<", day) for day in days], [field(">=", day + _DAY) for day in days]
        between = [[before[0]], *map(list, zip(after, before[1:])), [after[-1]], [field("empty")]]
        texts = {value for (value,) in book.cells(cells).getDataArray() if value and type(value) is str}
        between += [[field("equals", *sorted(texts))]] if texts else []
        return {"equals": [*map(list, zip(starts, ends))], "not": between, "<=": [ends[-1:]], ">": [after[:1]]}[test]
    if test not in ("equals", "not"):
        return [[field(test, value)] for value in values]
    if test == "not":
        return [[field(test, value) for value in values]]
    codes = [value for value in values if isinstance(value, str) and value.isdecimal() and value[0] == "0"]
    codes = (
        codes if codes and content_areas(book, cells, PLAIN_NUMBERS | FORMULAS) else []
    )  # Calc takes the text 007 for 7.
    plain = [value for value in values if value not in codes]
    return [*([[field(test, *plain)]] if plain else []), *([field(test, c), field("starts", c)] for c in codes)]


def _day_or(value: Value) -> Value:
    return (read_dates([value]).values[0] if isinstance(value, str) else None) or value


def _has_times(book: Book, column: Area) -> bool:
    """A day then means all of its hours."""
    return any(type(value) is float and value % 1 for (value,) in book.cells(column).getDataArray())


def _unrounded(tx: Transaction, area: Area, groups: list[list[Uno]]) -> ExitStack:
    """Calc compares a number as it shows. In this context, those that are close to a condition's show in full."""
    book, stack = tx.book, ExitStack()
    limits: dict[int, set[float]] = defaultdict(set)
    for field in () if book.document.CalcAsShown else chain(*groups):
        for value in (value for value in field.Values if value.IsNumeric):
            limits[field.Field].add(value.NumericValue)
    for column, numbers in limits.items():
        cells = area.part(1, column, area.height - 1)
        for alike in book.cells(cells).getUniqueCellFormatRanges():
            key = alike.NumberFormat
            if is_general(key) or format_kind(book, key) & (DATE | TIME):
                continue
            values = {value for block in alike for (value,) in block.getDataArray() if type(value) is float}
            if any(abs(value - number) <= 0.5 for value in values if value % 1 for number in numbers):
                stack.enter_context(Restyling(tx, cells))
                if alike.getPropertyState("NumberFormat").value == "DEFAULT_VALUE":
                    stack.callback(alike.setPropertyToDefault, "NumberFormat")
                else:
                    stack.callback(setattr, alike, "NumberFormat", key)
                alike.NumberFormat = 0
    return stack


def _value(book: Book, value: Value, as_text: bool) -> Uno:
    if isinstance(value, (date, time)) and not as_text:
        value = Calendar(book.document).serial(value)
    if isinstance(value, (bool, float)) and not as_text:
        return struct("sheet.FilterFieldValue", IsNumeric=True, NumericValue=float(value))
    return struct(
        "sheet.FilterFieldValue", StringValue=value if isinstance(value, str) else show(value), FilterType=_TEXT
    )


def _result(book: Book, area: Area) -> str:
    body = replace(area, top=area.top + 1)
    visible = book.areas_in(body, book.cells(body).queryVisibleCells())
    rows = sorted({(block.top, block.bottom) for block in visible})
    shown = sum(bottom - top + 1 for top, bottom in rows)
    text = f"{shown:,} of the {body.height:,} rows of {area} show"
    if shown in (0, body.height):
        return f"{text}."
    first = sample_text(book, replace(body, top=rows[0][0], bottom=rows[0][0]))
    return f"{text}: {listed(row_spans(rows), 20)}. The first:\n{first}"
