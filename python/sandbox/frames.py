"""A run's inputs as code sees them, and the care that columns of mixed text and numbers need."""

import math
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from numbers import Real
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd

from ..model.numbers import read_numbers
from ..model.packing import unpack_bands
from ..model.tidying import currencies_of
from ..model.values import Error, Value
from .messages import Input, row_label

FIFTEEN_DIGITS = 10**15
"""From here on a cell cannot hold every integer, so `int` is written as text."""
_EXAMPLES = 8
_TEXT_TO_TEXT = {
    *("strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "casefold", "swapcase", "replace"),
    *("normalize", "translate", "removeprefix", "removesuffix"),
}


def grid_of(given: Input) -> list[list[Any]]:
    return [list(map(_plain, row)) for row in zip(*unpack_bands(given.bands), strict=True)]


def frame_of(number: int, given: Input) -> pd.DataFrame:
    rows = pd.RangeIndex(given.first_row + given.header, given.last_row + 1, name=row_label(number))
    columns = (pd.Series(_typed(column[given.header :]), rows) for column in unpack_bands(given.bands))
    return pd.DataFrame(dict(zip(given.names, columns, strict=True)))


def _typed(values: list[Value]) -> Any:
    """As `_plain` for each value. A column of one kind is converted whole, which is quicker."""
    kinds = set(map(type, values)) - {NoneType}
    if kinds == {float}:
        numbers = np.array(values, float)
        return numbers.astype(np.int64) if ((numbers % 1 == 0) & (abs(numbers) < FIFTEEN_DIGITS)).all() else numbers
    if kinds and kinds <= {date, datetime}:
        return pd.DatetimeIndex(values, dtype="M8[us]")
    return values if kinds == {str} else list(map(_plain, values))


def _plain(value: Value) -> Any:
    """A whole number as `int`, a date as `Timestamp` and an error as None."""
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < FIFTEEN_DIGITS else value
    if isinstance(value, date):
        return pd.Timestamp(value).as_unit("us")
    return None if isinstance(value, Error) else value


class MixedText:
    """`.str` of a column that also holds numbers or dates. pandas would turn those into NaN; here they stay."""

    def __init__(self, column: Any, methods: Any) -> None:
        self._column, self._methods = column, methods

    def __getitem__(self, key: Any) -> Any:
        return self._methods[key]

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._methods, name)
        if name not in _TEXT_TO_TEXT:
            return method
        is_text = [isinstance(value, str) for value in self._column]
        return lambda *arguments, **options: method(*arguments, **options).astype(object).where(is_text, self._column)


def guard_text(owner: Any, name: str, value: Any) -> Any:
    mixed = name == "str" and isinstance(owner, pd.Series) and owner.dtype == object
    return MixedText(owner, value) if mixed else value


def _number(value: Any) -> float | None:
    """None for what has to be read as text. A time gives days, as the sheet holds it and as longer durations come."""
    if isinstance(value, str):
        return None
    if pd.isna(value):
        return math.nan
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    return float(value) if isinstance(value, Real) else None


class NumberReader:
    """`to_number` for one run, with all that it could not convert."""

    def __init__(self) -> None:
        self.unread: dict[str, str] = {}
        """Each text, and where it was first seen."""

    def to_number(self, data: Any, decimal: str = "") -> Any:
        if decimal not in ("", ".", ","):
            raise ValueError('decimal must be "." or ",".')
        if isinstance(data, pd.DataFrame):
            return data.apply(self.to_number, decimal=decimal)
        if isinstance(data, pd.Series):
            return self._column(data, decimal)
        if isinstance(data, Iterable) and not isinstance(data, str):
            return self._column(pd.Series(list(data), dtype=object), decimal).tolist()
        return self._read([data], decimal)[0]

    def _column(self, column: Any, decimal: str) -> Any:
        known = set(self.unread)
        numbers = pd.Series(self._read(column.tolist(), decimal), column.index, float, column.name)
        if str(column.index.name).startswith(row_label(0)):
            for row, value in column[numbers.isna()].items():
                if str(value) not in known and self.unread.get(str(value)) == "":
                    self.unread[str(value)] = f" (row {row})"
        return numbers

    def _read(self, values: list[Any], decimal: str) -> list[float]:
        known = [value if type(value) in (int, float) else _number(value) for value in values]
        texts = [str(value) for value, number in zip(values, known, strict=True) if number is None]
        numbers = read_numbers(texts, decimal)
        if numbers.ambiguous:
            raise ValueError(
                f"{texts[numbers.ambiguous[0]]!r} is ambiguous, and no other value shows the decimal mark. "
                'Pass the whole column, or say to_number(..., decimal=".") or decimal=",".'
            )
        mixed = currencies_of(texts, numbers.values)
        if len(mixed) > 1:
            raise ValueError(
                f"These amounts mix {' and '.join(mixed)}. Keep the currency in a column of its own, and take it out "
                "of the texts first."
            )
        for position in numbers.failed:
            self.unread.setdefault(texts[position], "")
        read = (math.nan if number is None else number for number in numbers.values)
        return [next(read) if number is None else float(number) for number in known]

    def notes(self) -> list[str]:
        if not self.unread:
            return []
        examples = ", ".join(f"{text!r:.40}{place}" for text, place in list(self.unread.items())[:_EXAMPLES])
        return [f"to_number gave NaN for {len(self.unread):,} different texts that are not numbers: {examples}."]
