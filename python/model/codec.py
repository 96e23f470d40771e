"""Dataclasses to JSON and back. One decoder checks tool arguments, wire messages and stored files."""

from __future__ import annotations

import json
from dataclasses import MISSING, fields, is_dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, Iterator, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from .errors import Refusal

T = TypeVar("T")
Scalar = Union[bool, int, float, str, None]

_SCALARS = {bool, int, float, str, type(None)}
_KINDS = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}
_messages: dict[str, type] = {}


class Message:
    """A dataclass that travels with its class name, so that a field may hold any subclass of its declared type."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if _messages.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"Two messages are called {cls.__name__}")


def dumps(value: object) -> str:
    return _ENCODER.encode(value)


def dumps_in_pieces(value: object) -> Iterator[str]:
    """Slower, but the caller can do something else between them."""
    return _ENCODER.iterencode(value)


def _body(value: Any) -> dict[str, Any]:
    body = {name: getattr(value, name) for name in _names(value.__class__)}
    return {"@": type(value).__name__, **body} if isinstance(value, Message) else body


_ENCODER = json.JSONEncoder(default=_body, check_circular=False, separators=(",", ":"))


@lru_cache(maxsize=None)
def _names(cls: Any) -> list[str]:
    return [field.name for field in fields(cls)]


@lru_cache(maxsize=None)
def field_types(cls: Any) -> dict[str, Any]:
    """The type of each field, without `Optional`."""
    declared = get_type_hints(cls)
    return {field.name: _required(declared[field.name]) for field in fields(cls)}


def _required(hint: Any) -> Any:
    return get_args(hint)[0] if get_origin(hint) is Union and hint != Scalar else hint


def decode(cls: type[T], data: Any, place: str = "") -> T:
    """Build `cls` from JSON data, or refuse, naming the place and what belongs there."""
    return cast("T", _decode(cls, data, place))


def _decode(hint: Any, data: Any, place: str) -> Any:
    origin = get_origin(hint)
    if hint is Any or type(data) is hint or (hint == Scalar and type(data) in _SCALARS):
        return data
    if origin is list:
        return _decode_list(get_args(hint)[0], data, place)
    if origin is Literal:
        word = str(data).lower()
        if word in get_args(hint):
            return word
        raise Refusal(f"`{place}` must be one of {', '.join(get_args(hint))}; got {data!r:.80}.")
    if isinstance(data, dict):
        if origin is dict:
            return {key: _decode(get_args(hint)[1], item, f"{place}.{key}") for key, item in data.items()}
        if is_dataclass(hint) or (isinstance(hint, type) and issubclass(hint, Message)):
            return _decode_fields(hint, data, place)
    return _convert(hint, data, place)


def _decode_list(item: Any, data: Any, place: str) -> Any:
    if not isinstance(data, list):
        if item == Scalar or get_origin(item) is list:
            raise Refusal(f'`{place}` must be a list, as in [["a", "b"], ["c", "d"]]; got {data!r:.80}.')
        data = [data]
    if item is Any or (item == Scalar and set(map(type, data)) <= _SCALARS):
        return data
    if get_args(item) == (Scalar,) and _are_scalar_rows(data):
        return data
    return [_decode(item, element, f"{place}[{index}]") for index, element in enumerate(data)]


def _are_scalar_rows(data: list[Any]) -> bool:
    return set(map(type, data)) <= {list} and set(map(type, chain.from_iterable(data))) <= _SCALARS


def _decode_fields(cls: Any, data: dict[str, Any], place: str) -> Any:
    named = _messages.get(str(data.get("@")))
    if named and issubclass(named, cls):
        cls, data = named, {name: item for name, item in data.items() if name != "@"}
    known, prefix, given = field_types(cls), f"{place}." if place else "", {}
    for name, item in data.items():
        if name not in known:
            raise Refusal(f"There is no argument `{prefix}{name}`. Use: {', '.join(known)}.")
        if item is not None:
            given[name] = item if type(item) is known[name] else _decode(known[name], item, prefix + name)
    for name in _mandatory(cls):
        if name not in given:
            raise Refusal(f"The argument `{prefix}{name}` is missing.")
    return cls(**given)


@lru_cache(maxsize=None)
def _mandatory(cls: Any) -> list[str]:
    return [field.name for field in fields(cls) if field.default is MISSING and field.default_factory is MISSING]


def _convert(hint: Any, data: Any, place: str) -> Any:
    """Models quote numbers and booleans, and leave the quotes off text such as a year."""
    if hint is str and type(data) in (int, float):
        return str(data)
    if hint is bool and str(data).lower() in ("true", "false"):
        return str(data).lower() == "true"
    if hint in (int, float) and type(data) in (int, float, str):
        try:
            number = float(data)
            if number == int(number) or hint is float:
                return hint(number)
        except (ValueError, OverflowError):
            pass
    wanted = "one cell's value" if hint == Scalar else _KINDS.get(hint, "an object")
    raise Refusal(f"`{place or 'arguments'}` must be {wanted}; got {data!r:.80}.")
