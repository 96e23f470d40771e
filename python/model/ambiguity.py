"""A column of texts, some of which can be read in two ways: by their decimal mark, or the order of day and month."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Generic, Iterable, Mapping, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Settled(Generic[T]):
    """`values` has None where there is none. `failed` and `ambiguous` are positions; blanks are in neither."""

    values: list[T | None]
    failed: list[int]
    ambiguous: list[int]


def settle(texts: Iterable[str], readings: Callable[[str], Mapping[str, T]], way: str) -> Settled[T]:
    """A text of two meanings follows `way`, else the way that the other texts agree on, else it is ambiguous.

    `readings` gives what a text means in each way that fits it. The empty way proves nothing about the others.
    """
    texts = list(texts)
    known = {text: found for text in set(texts) if (found := readings(text))}
    proven = {way} if way else {each for found in known.values() if len(found) == 1 for each in found} - {""}
    chosen = proven.pop() if len(proven) == 1 else ""
    meanings = {text: _meaning(found, chosen) for text, found in known.items()}
    values = list(map(meanings.get, texts))
    unread = [position for position, value in enumerate(values) if value is None and texts[position].strip()]
    return Settled(
        values,
        [position for position in unread if texts[position] not in known],
        [position for position in unread if texts[position] in known],
    )


def _meaning(found: Mapping[str, T], way: str) -> T | None:
    meanings = set(found.values())
    return meanings.pop() if len(meanings) == 1 else found.get(way)
