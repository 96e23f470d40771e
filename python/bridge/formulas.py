"""Formulas between the model's Excel syntax and the syntax of Calc's API."""

from __future__ import annotations

from ..interop import Uno

_CALC_A1, _EXCEL_A1 = 0, 1  # AddressConvention
_EXCEL_ENGLISH = 4  # FormulaLanguage
_ALL_GROUPS = 0x7FFFFFFF


class Translator:
    def __init__(self, document: Uno) -> None:
        mapper = document.createInstance("com.sun.star.sheet.FormulaOpCodeMapper")
        self._excel, self._calc = (document.createInstance("com.sun.star.sheet.FormulaParser") for _ in range(2))
        self._excel.CompileEnglish = self._calc.CompileEnglish = True
        self._excel.FormulaConvention, self._calc.FormulaConvention = _EXCEL_A1, _CALC_A1
        self._excel.OpCodeMap = mapper.getAvailableMappings(_EXCEL_ENGLISH, _ALL_GROUPS)

    def to_calc(self, formula: str, position: Uno) -> str:
        """Text for `setFormula`, from what the model wrote. `position` is a `CellAddress`."""
        return f"={self._calc.printFormula(self._excel.parseFormula(formula, position), position)}"

    def to_excel(self, formula: str, position: Uno) -> str:
        """Text for the model, from `getFormula`."""
        return f"={self._excel.printFormula(self._calc.parseFormula(formula, position), position)}"
