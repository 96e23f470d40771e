"""The cells that have a validation."""

from __future__ import annotations

from ..interop import Uno


def validated(cells: Uno) -> list[tuple[Uno, Uno]]:
    """Of a UNO range or sheet: cells that are formatted alike, and their rule. So one rule may come several times."""
    if cells.getPropertyState("Validation").value == "DEFAULT_VALUE":
        return []
    found = ((alike, alike.Validation) for alike in cells.getUniqueCellFormatRanges())
    return [(alike, rule) for alike, rule in found if rule.Type.value != "ANY"]
