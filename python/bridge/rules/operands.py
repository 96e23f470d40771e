"""What a rule compares with, as formula text."""

from __future__ import annotations

from datetime import date, time

from ...interop import Uno
from ...model.addresses import Area
from ...model.codec import Scalar
from ...model.comparands import comparand
from ...model.formulas.tokens import text_constant
from ...model.values import Formula, parse, show
from ..book import Book
from ..dates import Calendar
from ..formulas import to_calc
from ..transaction import Transaction


def operand(tx: Transaction, given: Scalar, area: Area, *, as_text: bool = False) -> str:
    """In the syntax of Calc's API, for the first cell of an area."""
    value = parse(given) if as_text else comparand(given)
    if isinstance(value, Formula):
        return to_calc(tx, value.text, area.part(0, 0))[1:]
    if isinstance(value, (date, time)):
        value = Calendar(tx.book.document).serial(value)
    return show(float(value)) if isinstance(value, (bool, float)) else text_constant(str(value or ""))


class Spelling:
    """Conditional formats take and give formulas as the user would type them, in the user's language."""

    def __init__(self, book: Book, area: Area) -> None:
        self._local, self._api = (book.document.createInstance("com.sun.star.sheet.FormulaParser") for _ in range(2))
        self._api.CompileEnglish = True
        self._at = book.corner(area)

    def local(self, text: str) -> str:
        return self._between(self._api, self._local, text)

    def api(self, text: str) -> str:
        return self._between(self._local, self._api, text)

    def _between(self, reader: Uno, writer: Uno, text: str) -> str:
        return str(writer.printFormula(reader.parseFormula(text, self._at), self._at)) if text else ""
