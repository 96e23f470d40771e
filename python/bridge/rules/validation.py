"""Dropdowns and other checks of what is typed."""

from __future__ import annotations

from datetime import date

from ...interop import Uno, enum
from ...model.addresses import Area, cell_at, find_area, whole_sheet
from ...model.comparands import comparand
from ...model.errors import Refusal
from ...model.formulas.tokens import text_constant
from ...model.tools.rule import Rule
from ...model.values import parse, show
from .. import guards
from ..book import Book
from ..formulas import to_calc
from ..look_undo import Restyling
from ..looks import together
from ..occupancy import hull
from ..transaction import Transaction
from ..validated import validated
from ..writing.validation import rule_formulas, rule_patterns
from .operands import operand

_KINDS = {"number": "DECIMAL", "whole": "WHOLE", "date": "DATE", "length": "TEXT_LEN"}
_OPERATORS = {
    "equals": "EQUAL",
    "not": "NOT_EQUAL",
    ">": "GREATER",
    ">=": "GREATER_EQUAL",
    "<": "LESS",
    "<=": "LESS_EQUAL",
    "between": "BETWEEN",
}
_LIST_CHARACTERS = 255  # In an xlsx file.


def validations_in(book: Book, area: Area) -> list[tuple[Uno, list[Area]]]:
    """A rule appears once for each set of other formats that its cells have."""
    return [(rule, book.areas_in(area, alike)) for alike, rule in validated(book.cells(area))]


def validate(tx: Transaction, area: Area, call: Rule) -> None:
    kind, operator, formulas = _terms(tx, area, call)
    former = _origins(tx.book, area)
    with Restyling(tx, area):
        cells = tx.book.cells(area)
        cells.setPropertyToDefault("Validation")
        rule = cells.Validation
        rule.Type = enum("sheet.ValidationType", kind)
        rule.Operator = enum("sheet.ConditionOperator", operator)
        rule.SourcePosition = tx.book.corner(area)
        rule.Formula1, rule.Formula2 = [*formulas, ""][:2]
        rule.ShowErrorMessage, rule.ErrorMessage = True, call.message
        cells.Validation = rule
    _anchor_anew(tx, area, former)


def _origins(book: Book, area: Area) -> list[Uno]:
    """The rules whose formulas are written for a cell in an area."""
    rules = (rule for rule, _parts in validations_in(book, area))
    return [r for r in rules if area.contains(_origin(r, area.sheet))]


def _origin(rule: Uno, sheet: str) -> Area:
    place = rule.SourcePosition
    return cell_at(sheet, place.Row, place.Column)


def terms_of(rule: Uno) -> tuple[object, ...]:
    return rule.Type.value, rule.Operator.value, rule.Formula1, rule.Formula2


def formulas_at(rule: Uno, cell: Area) -> list[str]:
    return [pattern.at(cell.top, cell.left) for pattern in rule_patterns(rule)]


def _anchor_anew(tx: Transaction, lost: Area, rules: list[Uno]) -> None:
    """For rules that have lost their first cell. An xlsx file would give its formula to the first of the others."""
    book = tx.book
    left = validations_in(book, whole_sheet(lost.sheet)) if rules else []

    def key(rule: Uno) -> object:
        return terms_of(rule), _origin(rule, lost.sheet)

    for own, rule in {key(rule): rule for rule in rules}.items():
        parts = [part for other, found in left if key(other) == own for part in found if not lost.overlap(part)]
        formulas = formulas_at(rule, min(parts)) if parts else []
        if parts and formulas != rule_formulas(rule):
            rule.SourcePosition = book.corner(min(parts))
            rule.Formula1, rule.Formula2 = [*formulas, ""][:2]
            with Restyling(tx, hull(parts)):
                together(book, parts).Validation = rule


def _terms(tx: Transaction, area: Area, call: Rule) -> tuple[str, str, list[str]]:
    if call.action == "dropdown":
        return "LIST", "EQUAL", [_source(tx, area, call.formula) if call.formula else _entries(call)]
    if call.formula:
        return "CUSTOM", "FORMULA", [to_calc(tx, call.formula, area.part(0, 0))[1:]]
    if call.test not in _OPERATORS:
        raise Refusal(f"Validation can test: {', '.join(_OPERATORS)}. For anything else give `formula`.")
    formulas = [operand(tx, value, area) for value in call.values]
    if any(text.startswith('"') for text in formulas):
        raise Refusal("Validation compares with numbers or ISO dates. For a choice of texts use dropdown.")
    is_date = any(isinstance(comparand(value), date) for value in call.values)
    return _KINDS["date" if is_date else call.allow], _OPERATORS[call.test], formulas


def _source(tx: Transaction, area: Area, formula: str) -> str:
    """A plain range is fixed with `$`, or each cell's list would slide along."""
    plain = find_area(formula.lstrip("="))
    return to_calc(tx, plain.absolute if plain else formula, area.part(0, 0))[1:]


def _entries(call: Rule) -> str:
    values = [parse(value) for value in call.values]
    texts = [value if isinstance(value, str) else show(value) for value in values]
    if len(",".join(texts)) > _LIST_CHARACTERS or any("," in text or '"' in text for text in texts):
        raise Refusal(
            f"An xlsx file holds such entries only without commas or quotes, up to {_LIST_CHARACTERS} characters. "
            "Write them into cells, and give that range as `formula`."
        )
    return ";".join(map(text_constant, texts))


def remove(tx: Transaction, area: Area) -> bool:
    found = bool(validations_in(tx.book, area))
    if found:
        guards.check_arrays(tx.book, area)
        former = _origins(tx.book, area)
        with Restyling(tx, area):
            tx.book.cells(area).setPropertyToDefault("Validation")
        _anchor_anew(tx, area, former)
    return found
