"""Typed cell values in JSON, for bulk data: what JSON lacks travels as a pair such as `["date", "2026-08-27"]`."""

from __future__ import annotations

import json
from datetime import date, datetime, time
from functools import lru_cache
from itertools import chain
from typing import Any, Callable, Iterable

from .values import Error, Value

_PLAIN = {type(None), bool, float, str}
_READERS: dict[str, Callable[[str], Value]] = {
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "error": Error,
}


def pack(values: Iterable[Value]) -> list[Any]:
    return [value if type(value) in _PLAIN else _pair(value) for value in values]


@lru_cache(maxsize=4096)
def _pair(value: Any) -> list[str]:
    return ["error", value.name] if isinstance(value, Error) else [type(value).__name__, value.isoformat()]


def unpack(packed: Iterable[Any]) -> list[Value]:
    return [item if type(item) in _PLAIN else _READERS[item[0]](item[1]) for item in packed]


def pack_band(columns: list[list[Value]]) -> str:
    """Some rows of a large table. As text they take no time to pass on, and little memory."""
    return json.dumps(columns, default=_pair, check_circular=False, ensure_ascii=False, separators=(",", ":"))


def unpack_bands(bands: Iterable[str]) -> list[list[Value]]:
    """The columns of the whole table."""
    return [unpack(chain(*parts)) for parts in zip(*map(json.loads, bands))]
