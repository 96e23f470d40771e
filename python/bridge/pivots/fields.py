"""The words of a `pivot` call for the settings of Calc's fields, and a pivot's layout read back in those words."""

from __future__ import annotations

from typing import Iterable

from ...interop import Uno
from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.pivot import Measure, Pivot, Selection
from ...model.values import show

FUNCTIONS = {  # GeneralFunction2
    "sum": 2,
    "count": 3,
    "average": 4,
    "max": 5,
    "min": 6,
    "product": 7,
    "count_numbers": 8,
    "stdev": 9,
    "stdevp": 10,
    "var": 11,
    "varp": 12,
    "median": 13,
}
SHOWN_AS = {"running": 4, "row_percent": 5, "column_percent": 6, "percent": 7}  # DataPilotFieldReferenceType
PERIODS = {"hour": 4, "day": 8, "month": 16, "quarter": 32, "year": 64}  # DataPilotFieldGroupBy
BY_LABEL, BY_VALUE = 2, 3  # DataPilotFieldSortMode

MOST_ITEMS = 2_000
"""Of a filtered field. Calc goes through all its items to reach one."""

_SYNONYMS = {"total": "sum", "mean": "average", "avg": "average", "counta": "count", "std": "stdev"}
_SYNONYMS.update(minimum="min", maximum="max", variance="var", countnums="count_numbers")


def function_named(word: str) -> str:
    word = word.strip().lower().replace(" ", "_")
    name = _SYNONYMS.get(word, word)
    if name not in FUNCTIONS:
        raise Refusal(
            f"A pivot has no function {word!r:.40}. Use one of {', '.join(FUNCTIONS)}; or, for anything else such as "
            "a distinct count, formulas or run_code."
        )
    return name


def caption(measure: Measure) -> str:
    """The heading of a value's column."""
    named = {
        "sum": _("Sum of {field}"),
        "count": _("Count of {field}"),
        "average": _("Average of {field}"),
        "median": _("Median of {field}"),
        "max": _("Maximum of {field}"),
        "min": _("Minimum of {field}"),
    }.get(measure.function, "{field} (" + measure.function + ")")
    shown = {
        "percent": _("{value}, % of total"),
        "row_percent": _("{value}, % of row"),
        "column_percent": _("{value}, % of column"),
        "running": _("{value}, running"),
    }.get(measure.show or "", "{value}")
    return shown.format(value=named.format(field=measure.field))


def fields_of(collection: Uno) -> dict[str, Uno]:
    """By the source's header, in the pivot's order. The field that stands for several values has no name."""
    return {name: collection.getByName(name) for name in collection.ElementNames if name}


def read_layout(table: Uno) -> Pivot:
    """Without the filters, whose items take long to read."""
    rows, columns = fields_of(table.RowFields), fields_of(table.ColumnFields)
    last = [*(rows or columns).values()][-1:]
    return Pivot(
        table.Name,
        rows=[_spelled(*named) for named in rows.items()],
        columns=[_spelled(*named) for named in columns.items()],
        values=[_measure(*named) for named in fields_of(table.DataFields).items()],
        sort=next((_order(field.SortInfo) for field in last), None),
        top=next((_top(field.AutoShowInfo) for field in last), None),
    )


def read_filters(table: Uno) -> list[Selection]:
    pages = fields_of(table.PageFields)
    filters = ((name, field, kept_items(field)) for name, field in placed_fields(table).items())
    return [Selection(_spelled(name, field), kept) for name, field, kept in filters if kept or name in pages]


def placed_fields(table: Uno) -> dict[str, Uno]:
    return {**fields_of(table.PageFields), **fields_of(table.RowFields), **fields_of(table.ColumnFields)}


def field_names(table: Uno) -> set[str]:
    return {*placed_fields(table), *fields_of(table.DataFields)}


def _spelled(name: str, field: Uno) -> str:
    group = field.GroupInfo
    if not group:
        return name
    header = group.SourceField.Name if group.SourceField else name
    period = next((word for word, code in PERIODS.items() if code == group.GroupBy), "")
    return f"{header}:{period or show(group.Step)}" if period or group.Step else name


def _measure(name: str, field: Uno) -> Measure:
    function = next((word for word, code in FUNCTIONS.items() if code == field.Function2), "sum")
    kind = field.Reference and field.Reference.ReferenceType
    shown: Uno = next((word for word, code in SHOWN_AS.items() if code == kind), None)
    return Measure(name.rstrip("*"), function, shown)  # Calc adds a star for each further use of a field.


def kept_items(field: Uno) -> list[str]:
    """Empty where there are too many items to look at, or none is hidden but the empty one, as xlsx files have it."""
    items = list(field.Items) if field.Items.Count <= MOST_ITEMS else []
    is_filtered = any(item.IsHidden and item.Name for item in items)
    return [item.Name for item in items if not item.IsHidden] if is_filtered else []


def hides_empty(field: Uno) -> bool:
    return bool(field.Items.hasByName("") and field.Items.getByName("").IsHidden)


def keep_only(field: Uno, kept: Iterable[str]) -> None:
    """Whatever their case and outer spaces."""
    items, wanted = field.Items, {name.strip().casefold() for name in kept}
    for index, name in enumerate(items.ElementNames):
        if name.strip().casefold() not in wanted and not (item := items.getByIndex(index)).IsHidden:
            item.IsHidden = True


def _order(sorting: Uno) -> Uno:
    if not sorting or sorting.Mode != BY_VALUE:
        return None
    return "ascending" if sorting.IsAscending else "descending"


def _top(shown: Uno) -> int | None:
    if not shown or not shown.IsEnabled:
        return None
    return int(-shown.ItemCount if shown.ShowItemsMode else shown.ItemCount)
