"""A `pivot` call as Calc's descriptor. A pivot that stands is computed anew at each change, a descriptor is not."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from typing import Tuple, Union

from ...interop import Uno, enum, struct
from ...model.addresses import letters
from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.pivot import Measure, Pivot, Selection
from ..number_formats import DATE, TIME, format_kind
from .catalog import GROWS, MARK, Found
from .fields import (
    BY_LABEL,
    BY_VALUE,
    FUNCTIONS,
    MOST_ITEMS,
    PERIODS,
    SHOWN_AS,
    caption,
    fields_of,
    function_named,
    keep_only,
    placed_fields,
)
from .sources import Source, unshared

Key = Tuple[int, Union[str, float]]
"""A column of the sheet and how it is grouped: by a period, by a step, or not ("")."""

_ITEMS_NAMED = 30
_TABULAR = 0  # DataPilotFieldLayoutMode


class Design:
    """`descriptor` is ready to insert. `notes` tell of data that the figures leave out."""

    def __init__(self, source: Source, call: Pivot) -> None:
        self._source, self._book = source, source.book
        self.notes: list[str] = []
        measures = [self._measure(measure) for measure in call.values or ()]
        if not measures:
            raise Refusal('A pivot needs `values`, such as [{"field": "Revenue", "function": "sum"}].')
        self._added_year: Key | None = None
        rows, columns, filters = self._axes(call)
        self._axis = rows or columns
        self._restarting = _restarting(call) if len(self._axis) > 1 else ""
        if self._restarting and not self._added_year:
            self.notes.append(f"{self._restarting} applies within each item of the outer field.")
        self.descriptor = self._start()
        for (column, way), selection in filters.items():
            if not way:  # Once anything is grouped, a descriptor lists no items.
                _keep(self._field(column), selection)
        self._fields = self._group([*rows, *columns, *filters])
        check_groups(source, call)
        for keys, side in (
            (rows, "ROW"),
            (columns, "COLUMN"),
            ([k for k in filters if k not in rows + columns], "PAGE"),
        ):
            for key in keys:
                self._fields[key].Orientation = _orientation(side)
                # Or a group's field comes back from xlsx with a row for each heading, and its chart is on other cells.
                self._fields[key].LayoutInfo = struct("sheet.DataPilotFieldLayoutInfo", LayoutMode=_TABULAR)
        for key in columns[:-1] if rows else ():  # The headings name the series of a chart.
            self._fields[key].RepeatItemLabels = True
        self._of_groups = [(self._fields[key].Name, selection) for key, selection in filters.items() if key[1]]
        if len(measures) > 1:
            self.descriptor.DataLayoutField.Orientation = _orientation("COLUMN")
        self._order(call, rows or columns, measures[0][0])
        self._add_values(list(dict.fromkeys(measures)), rows or columns)

    def filter_groups(self, table: Uno) -> None:
        """Only a pivot that stands knows the items of a grouped field."""
        for name, selection in self._of_groups:
            _keep(placed_fields(table)[name], selection)

    def check_years(self, found: Found) -> None:
        """Calc ranks and accumulates within the year that was put before a period, which the call did not ask for."""
        if not (self._restarting and self._added_year):
            return
        grid, figures, level = found.grid, found.figures, self._axis.index(self._added_year)
        if fields_of(found.table.RowFields):
            labels = replace(figures, left=grid.left + level, right=grid.left + level)
        else:
            labels = replace(figures, top=grid.top + 1 + level, bottom=grid.top + 1 + level)
        if len({v for row in self._book.cells(labels).getDataArray() for v in row if str(v)[:4].isdecimal()}) > 1:
            header = self._source.header(self._added_year[0])
            raise Refusal(
                f"The dates span several years, and {self._restarting} would start anew in each. If that is wanted, "
                f"put '{header}:year' before the period. Else add a column such as =TEXT(A2,\"yyyy-mm\") to the "
                "source and use that field."
            )

    def _start(self) -> Uno:
        area = self._source.area
        descriptor = self._book.sheet(area.sheet).DataPilotTables.createDataPilotDescriptor()
        descriptor.SourceRange = self._book.cells(unshared(self._book, area)).RangeAddress
        descriptor.Tag = MARK + (GROWS if self._source.grows else "")
        descriptor.IgnoreEmptyRows = True
        descriptor.GrandTotalName = _("Total")
        return descriptor

    def _field(self, column: int) -> Uno:
        return self.descriptor.DataPilotFields.getByIndex(column - self._source.area.left)

    def _axes(self, call: Pivot) -> tuple[list[Key], list[Key], dict[Key, Selection]]:
        rows, columns = ([_key(self._source, text) for text in texts or ()] for texts in (call.rows, call.columns))
        filters = {_key(self._source, selection.field): selection for selection in call.filters or ()}
        if len({*rows, *columns}) < len(rows) + len(columns):
            raise Refusal("A field can stand only once in `rows` and `columns`.")
        for keys in (rows, columns):
            for column, period in list(keys):
                # Months alone would add January of one year to January of the next.
                if period in ("day", "month", "quarter") and (column, "year") not in rows + columns:
                    first = next(index for index, key in enumerate(keys) if key[0] == column)
                    keys.insert(first, (column, "year"))
                    if keys is (rows or columns):
                        self._added_year = column, "year"
        return rows, columns, filters

    def _group(self, keys: list[Key]) -> dict[Key, Uno]:
        fields = {}
        for column in dict.fromkeys(column for column, _way in keys):
            ways = {way for other, way in keys if other == column}
            field, header = self._field(column), self._source.header(column)
            if len(ways) > 1 and not ways <= set(PERIODS):
                raise Refusal(f"{header!r} is used in two forms. Give it the same grouping, or periods, everywhere.")
            # The finest period takes the place of the field itself, and each further one adds a field.
            for way in sorted(ways, key=lambda way: PERIODS.get(str(way), 0)):
                fields[column, way] = self._grouped(field, column, way) or field
        return fields

    def _grouped(self, field: Uno, column: int, way: str | float) -> Uno:
        group = struct("sheet.DataPilotFieldGroupInfo", HasAutoStart=True, HasAutoEnd=True)
        if isinstance(way, float):
            group.HasAutoStart, group.Start, group.Step = False, self._source.smallest(column) // way * way, way
            field.GroupInfo = group
        elif way:
            group.HasDateValues, group.GroupBy = True, PERIODS[way]
            return field.createDateGroup(group)
        return None

    def _measure(self, measure: Measure) -> tuple[int, Measure]:
        column = self._source.table.column(measure.field)
        header = self._source.header(column) or letters(column)
        self._source.check_no_subtotals(column)
        has_numbers = bool(self._source.first_number(column))
        function = function_named(measure.function or ("sum" if has_numbers else "count"))
        if function != "count":
            if not has_numbers:
                raise Refusal(f"{header!r} holds no numbers. Use count, or first convert numbers stored as text.")
            self.notes.append(self._source.text_note(column))
        return column, replace(measure, field=header, function=function)

    def _add_values(self, measures: list[tuple[int, Measure]], axis: list[Key]) -> None:
        for column, _measure in measures:
            self._field(column).Orientation = _orientation("DATA")  # Of a field in use, this makes a copy.
        # Only the list of values tells a third copy from the second, and it is made anew when a property is set.
        self.descriptor.ShowFilterButton = False
        for field, (_column, measure) in zip(fields_of(self.descriptor.DataFields).values(), measures):
            field.Function2 = FUNCTIONS[measure.function]
            field.Name = caption(measure)
            if measure.show == "running" and not axis:
                raise Refusal("A running total needs `rows`.")
            if measure.show:
                along = self._fields[axis[-1]].Name if measure.show == "running" else ""
                field.Reference = struct(
                    "sheet.DataPilotFieldReference", ReferenceType=SHOWN_AS[measure.show], ReferenceField=along
                )

    def _order(self, call: Pivot, axis: list[Key], column: int) -> None:
        """By the first value, which is in `column`. Calc adds a star to the name of a field that is used again."""
        value = self._field(column).Name + "*" * any(key[0] == column for key in self._fields)
        sort = call.sort or ("label" if not call.top else "descending" if call.top > 0 else "ascending")
        for key, field in self._fields.items():
            by_value = sort != "label" and key in axis
            field.SortInfo = struct(
                "sheet.DataPilotFieldSortInfo",
                Field=value if by_value else "",
                Mode=BY_VALUE if by_value else BY_LABEL,
                IsAscending=not by_value or sort == "ascending",
            )
        if call.top and axis:
            self._fields[axis[-1]].AutoShowInfo = struct(
                "sheet.DataPilotFieldAutoShowInfo",
                IsEnabled=True,
                ShowItemsMode=int(call.top < 0),
                ItemCount=min(abs(call.top), self._source.area.height),
                DataField=value,
            )
            self.notes.append("The total is that of the rows shown.")


def _key(source: Source, text: str) -> Key:
    table = source.table
    header, colon, way = text.rpartition(":")
    if not colon:
        return table.column(text), ""
    with suppress(Refusal):
        return table.column(text), ""
    column, way = table.column(header), way.strip().lower()
    cell = source.first_number(column)
    is_date = cell and format_kind(source.book, cell.NumberFormat) & (DATE | TIME)
    if way.rstrip("s") in PERIODS and is_date:
        return column, way.rstrip("s")
    with suppress(ValueError):
        if cell and not is_date and 0 < float(way) < math.inf:
            return column, float(way)
    held = "dates" if is_date else "numbers" if cell else "only text, which must be converted first"
    raise Refusal(
        f"{header!r} cannot be grouped by {way!r:.40}: it holds {held}. Dates group by {', '.join(PERIODS)}; "
        "numbers by a step such as 10."
    )


def check_groups(source: Source, call: Pivot) -> None:
    """That the total holds every record which the call does not filter out."""
    chosen = call.filters or []
    texts = [*(call.rows or ()), *(call.columns or ()), *(selection.field for selection in chosen)]
    for column in dict.fromkeys(column for column, way in (_key(source, t) for t in texts if ":" in t) if way):
        counted = [source.table.column(measure.field) for measure in call.values or ()]
        source.check_grouped(column, counted, [(_key(source, selection.field)[0], selection) for selection in chosen])


def _restarting(call: Pivot) -> str:
    """The setting, if any, that Calc applies within each item of an outer field."""
    if any(measure.show == "running" for measure in call.values or ()):
        return "`running`"
    return "`top`" if call.top else "`sort`" if call.sort in ("ascending", "descending") else ""


def _orientation(side: str) -> Uno:
    return enum("sheet.DataPilotFieldOrientation", side)


def _keep(field: Uno, selection: Selection) -> None:
    if not selection.values:
        return
    names = field.Items.ElementNames
    if len(names) > MOST_ITEMS:
        raise Refusal(
            f"{selection.field!r} has {len(names):,} items, and a filter takes {MOST_ITEMS:,}. Add a column that marks "
            "the wanted rows and filter by that, or use SUMIFS."
        )
    wanted = {value.strip().casefold(): value for value in selection.values}
    known = {name.strip().casefold() for name in names}
    if missing := [value for folded, value in wanted.items() if folded not in known]:
        raise Refusal(
            f"{selection.field!r} has no item {missing[0]!r}. Of its {len(names):,} items, the first are: "
            f"{', '.join(map(repr, names[:_ITEMS_NAMED]))}."
        )
    keep_only(field, selection.values)
