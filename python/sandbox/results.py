"""Whatever code left in `result`, as tables of cell values."""

import math
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..model import limits
from ..model.addresses import find_area
from ..model.errors import Refusal
from ..model.packing import pack
from ..model.values import Value, show
from .frames import FIFTEEN_DIGITS
from .lineage import Lineage
from .messages import Block

_DAY = timedelta(days=1)
_FEW_ROWS, _YEARS = 100, range(1900, 2101)


class Results:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._cells = self._infinite = 0

    def blocks(self, result: Any, output: str) -> list[Block]:
        if _names_targets(result, output):
            return [self._block(corner, table) for corner, table in result.items()]
        return [self._block(output, result)]

    def notes(self) -> list[str]:
        return [f"{self._infinite:,} infinite values, as from a division by zero, became empty."] * bool(self._infinite)

    def _block(self, corner: str, table: Any) -> Block:
        frame, headed = _frame(table)
        height = len(frame)
        self._lineage.check_labels(frame)
        frame = frame if corner else frame.head(limits.CODE_ROWS_SHOWN)
        self._cells += frame.size
        if self._cells > limits.CODE_CELLS:
            raise Refusal(f"The result has over {limits.CODE_CELLS:,} cells. Summarise it, or write a part.")
        origins = self._lineage.origins(frame)
        named = [*self._labels(frame), *((_heading(name), column) for name, column in frame.items())]
        columns = [self._packed(column) for _, column in named]
        return Block(corner, height, columns, [name for name, _ in named] if headed else [], origins)

    def _labels(self, frame: pd.DataFrame) -> list[tuple[str, Any]]:
        """The levels of the index that hold group labels rather than row numbers."""
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        return [
            (_heading(level.name), level)
            for level in levels
            if not self._lineage.traces(level.name)
            and not (level.name is None and (level.empty or self._are_positions(level)))
            and not (level.name in list(frame.columns) and level.equals(pd.Index(frame[[level.name]].iloc[:, 0])))
        ]

    def _are_positions(self, level: Any) -> bool:
        """Whole numbers count rows, unless they are years or lie beyond all rows."""
        if level.dtype.kind not in "iu":
            return False
        last = max([_FEW_ROWS, *(rows.stop for rows in self._lineage.rows)])
        return not (level.min() > last or (level.min() in _YEARS and level.max() in _YEARS))

    def _packed(self, column: Any) -> list[Any]:
        """Columns of one kind are converted whole, which is quicker."""
        if column.dtype.kind == "M":  # pandas is slow to make each moment, and days repeat.
            codes, moments = column.factorize(use_na_sentinel=False)
            return list(map(self._packed(moments.astype(object)).__getitem__, codes.tolist()))
        if isinstance(column.dtype, pd.StringDtype):
            return [text or None for text in column.to_numpy(object, na_value="").tolist()]
        if column.dtype == np.float32:
            column = column.astype(str).astype(float)  # Or 0.1 would be 0.10000000149.
        if column.dtype in (np.float64, np.int64):
            numbers = column.to_numpy(float)
            if not (abs(numbers) >= FIFTEEN_DIGITS).any():
                return list(np.where(np.isnan(numbers), np.array(None), numbers))
        values = list(map(_value, column.tolist()))
        infinite = values.count(math.inf) + values.count(-math.inf)
        self._infinite += infinite
        if all(value.time() == time() for value in values if type(value) is datetime):
            values = [value.date() if type(value) is datetime else value for value in values]
        return pack([None if value in (math.inf, -math.inf) else value for value in values] if infinite else values)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def _names_targets(result: Any, output: str) -> bool:
    """`{"Q1": 5, "Q2": 7}` is data, although its keys are also addresses."""
    if not (isinstance(result, dict) and result and all(isinstance(key, str) and find_area(key) for key in result)):
        return False
    return any(
        "!" in key or isinstance(table, pd.DataFrame) or (not output and _is_collection(table))
        for key, table in result.items()
    )


def _frame(table: Any) -> tuple[pd.DataFrame, bool]:
    """The table as a frame, and whether its column names are a header."""
    if isinstance(table, pd.DataFrame):
        return table, True
    if isinstance(table, pd.Series):
        return table.to_frame("" if table.name is None else table.name), table.name is not None
    if isinstance(table, Mapping):
        if table and all(map(_is_collection, table.values())) and len({len(part) for part in table.values()}) == 1:
            return pd.DataFrame(dict(table)), True
        table = list(table.items())
    items = list(table) if _is_collection(table) else [table]
    if items and all(isinstance(item, Mapping | pd.Series) for item in items):
        return pd.DataFrame(items), True
    return pd.DataFrame([list(item) if _is_collection(item) else [item] for item in items], dtype=object), False


def _heading(name: Any) -> str:
    if isinstance(name, tuple):
        return " ".join(filter(None, map(_heading, name)))
    value = _value(name)
    return value if isinstance(value, str) else show(value).removesuffix(" 00:00")


def _value(value: Any) -> Value:
    if type(value) is str:
        return value or None
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if value is None or value is pd.NaT or value is pd.NA:
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, np.datetime64 | np.timedelta64):
        return _value(pd.Series([value]).iloc[0])
    if isinstance(value, int | Integral):
        return float(value) if abs(int(value)) < FIFTEEN_DIGITS else str(value)
    if isinstance(value, Real | Decimal):
        return _value(float(value))
    if isinstance(value, datetime):
        return datetime.combine(value.date(), value.time())
    if isinstance(value, time):
        return value.replace(tzinfo=None)
    if isinstance(value, timedelta):
        return value / _DAY
    if isinstance(value, date):
        return value
    return (", ".join(map(_heading, value)) if isinstance(value, list | set | np.ndarray) else str(value)) or None
