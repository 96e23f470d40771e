"""Addresses, formulas and numbers as this user's Calc shows them. The model and the engine spell them as Excel does."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property, lru_cache

from ..interop import Uno, configuration, service
from ..model.errors import Refusal

_ENTRIES_KEPT = 5000
_NATIVE, _API = 3, 6  # FormulaLanguage
_SEPARATORS, _ARRAY_SEPARATORS, _FUNCTIONS = 1, 2, 16  # FormulaMapGroup
_SHEET_MARK = re.compile(r"(?<=[\w'])!(?=\$?[A-Z]{1,3}\$?[0-9:]|\$?[0-9]+:)")
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+(?:[eE][-+]?[0-9]+)?")


class OfficeSpelling:
    """Its tables are made when the first formula is shown."""

    def __init__(self, document: Uno) -> None:
        self._document = document
        self.entry = lru_cache(maxsize=_ENTRIES_KEPT)(self._entry)  # A turn is spelled anew for each piece of a stream.
        is_excels = configuration("/org.openoffice.Office.Calc/Formula/Syntax").Grammar  # None or 0 is Calc's own.
        self._sheet_mark = "!" if is_excels else "."

    def addresses(self, text: str) -> str:
        return _SHEET_MARK.sub(self._sheet_mark, text)

    def _entry(self, text: str) -> str:
        if text.startswith(("=", "{=")):
            return f"{{{self._formula(text[1:-1])}}}" if text[0] == "{" else self._formula(text)
        if text in ("TRUE", "FALSE"):
            return self._function(text)
        return text.replace(".", self._decimal) if _FRACTION.fullmatch(text) else text

    def _formula(self, formula: str) -> str:
        """One that the model has written in the user's own way stays as it is."""
        from ..model.formulas.tokens import tokenize

        parts, brackets = [], ""
        for kind, text, *_place in tokenize(formula):
            if kind == "bracket":
                brackets = brackets + text if text in "({" else brackets[:-1]
            elif kind == "separator":
                if (local := self._separators.get(brackets[-1:] + text)) is None:
                    return formula
                text = local
            elif kind == "function" or (kind == "name" and text in ("TRUE", "FALSE")):
                text = self._function(text)
            elif kind == "reference":
                text = self.addresses(text)
            elif kind == "number":
                text = text.replace(".", self._decimal)
            parts.append(text)
        return "".join(parts)

    def _function(self, name: str) -> str:
        from ..bridge.formulas.functions import calc_name, plain_name

        with suppress(Refusal):  # It is the workbook's own, or this Calc lacks it.
            return self._functions.get(calc_name(self._document, plain_name(name)), name)
        return name

    @cached_property
    def _functions(self) -> dict[str, str]:
        """By their names in the API. All add-ins share one code, and carry their names beside it."""
        built_in = {entry.Token.OpCode: entry.Name for entry in self._mappings(_API, _FUNCTIONS)}
        local = self._mappings(_NATIVE, _FUNCTIONS)
        return {(entry.Token.Data or built_in.get(entry.Token.OpCode, "")).upper(): entry.Name for entry in local}

    @cached_property
    def _separators(self) -> dict[str, str]:
        """By Excel's, after the bracket that it stands in."""
        argument = self._mappings(_NATIVE, _SEPARATORS)[-1].Name
        row, column = (entry.Name for entry in self._mappings(_NATIVE, _ARRAY_SEPARATORS)[-2:])
        return {"(,": argument, "{;": row, "{,": column}

    @cached_property
    def _decimal(self) -> str:
        return str(service("com.sun.star.sheet.FunctionAccess").callFunction("FIXED", (0.5, 1))[1])

    def _mappings(self, language: int, group: int) -> tuple[Uno, ...]:
        mapper = self._document.createInstance("com.sun.star.sheet.FormulaOpCodeMapper")
        return tuple(mapper.getAvailableMappings(language, group))
