"""The conditional formats of a sheet, each with its cells."""

from __future__ import annotations

from typing import Iterator

from ...interop import Uno


def conditions(sheet: Uno) -> Iterator[tuple[Uno, Uno]]:
    """Those of conditional formats that have formulas."""
    for rule in sheet.ConditionalFormats.ConditionalFormats:
        entries = (rule.getByIndex(at) for at in range(rule.Count))
        yield from (
            (rule.Range, each) for each in entries if each and each.PropertySetInfo.hasPropertyByName("Operator")
        )
