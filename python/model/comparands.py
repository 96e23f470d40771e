"""What a filter or a rule compares cells with."""

from __future__ import annotations

from .codec import Scalar
from .errors import Refusal
from .moments import read_dates
from .numbers import read_numbers
from .values import Value, parse


def comparand(given: Scalar) -> Value:
    """As `parse`, but `10%`, `$1,200` and `15.01.2024` are what they spell. As texts they would match no number."""
    value = parse(given)
    if not isinstance(value, str) or value != given:
        return value
    for found in (read_numbers([value]), read_dates([value])):
        if found.ambiguous:
            raise Refusal(
                f"{value!r} can be read in two ways. Write it as 1200.5 or 2024-01-31, or a text with a leading '."
            )
        if found.values[0] is not None:
            return found.values[0]
    return value
