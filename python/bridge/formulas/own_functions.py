"""The functions that a workbook defines. Anyone may have written them, so a body is translated before each use."""

from __future__ import annotations

from ...interop import Uno
from ...model.formulas.definitions import MARK, Definition, from_stored
from .functions import is_built_in


def find_function(document: Uno, name: str) -> Definition | None:
    """`name` is in capitals. No file can give a built-in function another meaning."""
    if is_built_in(document, name) or not document.NamedRanges.hasByName(MARK + name):
        return None
    stored = document.NamedRanges.getByName(MARK + name)
    return from_stored(name, stored.Content) if stored.Name == MARK + name else None


def own_functions(document: Uno) -> list[Definition]:
    names = (name[len(MARK) :].upper() for name in document.NamedRanges.ElementNames if name.startswith(MARK))
    return [function for function in (find_function(document, name) for name in names) if function]
