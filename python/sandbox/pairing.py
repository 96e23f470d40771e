"""A table's index is its sheet rows, and what code builds itself counts from 0. pandas would pair the two by label."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from .messages import ROW_LABEL

_CLASH = (
    "A table's index is its sheet rows, but the other side counts from 0, so pandas would pair the wrong rows. "
    "Build it with index=df.index, or pass its values."
)


def _clash(one: Any, other: Any) -> bool:
    """Whether `one` counts from 0, and `other` holds sheet rows."""
    is_counted = isinstance(one, pd.RangeIndex) and one.start == 0 and one.step == 1 and len(one) > 1
    return is_counted and not _is_rows(one) and _is_rows(other)


def _is_rows(index: Any) -> bool:
    return isinstance(index, pd.Index) and str(index.name).startswith(ROW_LABEL)


def _checked(pair: Callable[..., Any]) -> Callable[..., Any]:
    def checked(index: Any, other: Any, *arguments: Any, **options: Any) -> Any:
        if _clash(index, other) or _clash(other, index):
            raise RuntimeError(_CLASH)  # pandas would reword a ValueError.
        return pair(index, other, *arguments, **options)

    return checked


def guard_pandas() -> None:
    """A new column of the table's length is taken by position. Any other such pairing is an error."""
    reindex = _checked(pd.RangeIndex.reindex)

    def by_position(index: Any, target: Any, *arguments: Any, **options: Any) -> Any:
        if _clash(index, target) and len(index) == len(target):
            return target, None
        return reindex(index, target, *arguments, **options)

    pd.RangeIndex.reindex = by_position  # type: ignore[method-assign,assignment]
    for name in ("join", "union", "intersection"):
        setattr(pd.Index, name, _checked(getattr(pd.Index, name)))
