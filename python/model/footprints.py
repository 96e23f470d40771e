"""The arguments of a call that name places, found by their `holds` mark."""

from __future__ import annotations

from dataclasses import fields, is_dataclass, replace
from typing import Any, Callable, Container, TypeVar

from .calls import Tool

T = TypeVar("T")


def rewrite(value: T, convert: Callable[[str, str], str], marks: Container[str], holds: str = "") -> T:
    """The call with `convert(holds, text)` for each text that has one of `marks`. What stays is not copied."""
    found: Any = value
    if isinstance(found, str):
        found = convert(holds, found) if holds and found and (holds != "formula" or found[0] == "=") else found
    elif isinstance(found, list):
        items = [rewrite(item, convert, marks, holds) for item in found]
        found = items if any(new is not old for new, old in zip(items, found)) else found
    elif is_dataclass(found) and not isinstance(found, type):
        changes = {}
        for field in fields(found):
            old, mark = getattr(found, field.name), field.metadata.get("holds", "")
            new = rewrite(old, convert, marks, mark) if mark in marks or _has_parts(old) else old
            if new is not old:
                changes[field.name] = new
        found = replace(found, **changes) if changes else found
    return found  # type: ignore[no-any-return]


def _has_parts(value: object) -> bool:
    return is_dataclass(value[0] if isinstance(value, list) and value else value)


def places(call: Tool) -> list[tuple[str, str]]:
    """The `holds` and the text of each argument that is an address or a sheet's name."""
    found = []

    def note(holds: str, text: str) -> str:
        found.append((holds, text))
        return text

    rewrite(call, note, ("address", "sheet"))
    return found
