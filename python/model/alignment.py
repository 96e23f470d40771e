"""Which rows or columns of two states of a sheet are the same ones."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from typing import Hashable, Sequence

from .shifts import Shift


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Rising pairs of an old and a new position. What is in no pair was deleted or inserted.

    `difflib` takes quadratic time here. Items that occur once on both sides anchor the rest, as in a patience diff.
    """
    pairs: list[tuple[int, int]] = []
    left = right = 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        shared, head, tail = min(old_end - left, new_end - right), 0, 0
        while head < shared and old[left + head] == new[right + head]:
            head += 1
        while head + tail < shared and old[old_end - 1 - tail] == new[new_end - 1 - tail]:
            tail += 1
        pairs += [(left + step, right + step) for step in range(shared - tail)]
        pairs += [(old_end - step, new_end - step) for step in range(tail, -1, -1)]
        left, right = old_end + 1, new_end + 1
    return pairs[:-1]


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The longest chain of unique items that keeps its order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: place for place, item in enumerate(new) if new_counts[item] == old_counts[item] == 1}
    matches = [(place, places[item]) for place, item in enumerate(old) if item and item in places]
    ends: list[int] = []
    lengths = []
    for _, place in matches:
        lengths.append(bisect_left(ends, place))
        ends[lengths[-1] : lengths[-1] + 1] = [place]
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(matches), reversed(lengths)):
        if length == len(ends) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]


def match(
    old: Sequence[Hashable], new: Sequence[Hashable], *, rows: bool
) -> tuple[dict[int, int], list[tuple[int, Shift]]]:
    """The new position of each old one that is left, and the shifts that lead there, each with its old position."""
    pairs, shifts = align(old, new), []
    left = right = 0
    for was, now in [*pairs, (len(old), len(new))]:
        if was > left:
            shifts.append((left, Shift(rows, right, left - was)))
        if now > right:
            shifts.append((left, Shift(rows, right, now - right)))
        left, right = was + 1, now + 1
    return dict(pairs), shifts
