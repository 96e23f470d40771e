"""How many digits computed figures deserve."""

from __future__ import annotations

import math
from typing import Sequence


def plain_code(numbers: Sequence[float]) -> str:
    """A number format for figures whose cells have none: thousands apart, and decimals only where they tell."""
    if all(number == round(number) for number in numbers):
        return "#,##0"
    largest = max(map(abs, numbers))
    return "#,##0." + "0" * min(max(2, 2 - math.floor(math.log10(largest))), 12)
