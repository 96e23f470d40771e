"""What no undo of Calc's restores: the addresses in validation, and a sheet's own AutoFilter."""

from __future__ import annotations

from ..interop import Uno
from .autofilters import conditions_of, own_filter
from .undo import never_recorded
from .validated import validated


class Leftovers:
    """Of all sheets. Noted on one side of a step, and mended once an undo or redo has led back there."""

    def __init__(self, document: Uno) -> None:
        self._document = document
        self._validations = [
            (alike.RangeAddresses, rule) for sheet in document.Sheets for alike, rule in validated(sheet)
        ]
        owns = (own_filter(document, index) for index in range(document.Sheets.Count))
        self._filters = [(own.DataArea, conditions_of(own)) for own in owns if own]

    def __bool__(self) -> bool:
        return bool(self._validations or self._filters)

    def mend(self) -> None:
        document = self._document
        for addresses, rule in self._validations:
            cells = document.createInstance("com.sun.star.sheet.SheetCellRanges")
            cells.addRangeAddresses(addresses, False)
            if _terms(cells.Validation) != _terms(rule):
                with never_recorded(document):
                    cells.Validation = rule
        for address, conditions in self._filters:
            own = own_filter(document, address.Sheet)
            if own and own.DataArea != address:
                with never_recorded(document):
                    own.DataArea = address
            if own and conditions_of(own) != conditions:
                with never_recorded(document):
                    own.getFilterDescriptor().setFilterFields3(conditions)


def _terms(rule: Uno) -> tuple[object, ...]:
    return rule.Formula1, rule.Formula2, rule.SourcePosition
