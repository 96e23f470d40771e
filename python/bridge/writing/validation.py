"""Which cells break their validation rule. Calc checks only what a person types."""

from __future__ import annotations

import operator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Iterator

from ...interop import Uno
from ...model.addresses import Area, cell_at
from ...model.errors import Refusal
from ...model.formulas.patterns import Pattern, pattern_of
from ...model.formulas.tokens import text_in, tokenize
from ...model.values import show
from ..book import Book
from ..dates import Calendar
from ..evaluation import evaluate_at, find_spot
from ..formulas import to_excel, translate
from ..validated import validated
from .constants import stored

_OWN_OPERANDS = 30
_LIST_ROWS = 5_000
_COMPARISONS: dict[str, Any] = {
    "EQUAL": operator.eq,
    "NOT_EQUAL": operator.ne,
    "GREATER": operator.gt,
    "GREATER_EQUAL": operator.ge,
    "LESS": operator.lt,
    "LESS_EQUAL": operator.le,
    "BETWEEN": lambda value, *ends: min(ends) <= value <= max(ends),
    "NOT_BETWEEN": lambda value, *ends: not min(ends) <= value <= max(ends),
}


def broken_rules(book: Book, area: Area) -> Iterator[tuple[list[Area], str]]:
    """For each rule that is broken: the cells, and what it allows."""
    for alike, rule in validated(book.cells(area)):
        with suppress(Refusal):  # A rule that uses a sheet which is not chosen, or that cannot be evaluated.
            cells = list(_breaking(book, rule, book.areas_in(area, alike)))
            if cells:
                yield cells, _allowed(book, rule, area.sheet)


def rule_formulas(rule: Uno) -> list[str]:
    is_pair = rule.Type.value not in ("LIST", "CUSTOM") and rule.Operator.value.endswith("BETWEEN")
    return [rule.Formula1, rule.Formula2] if is_pair else [rule.Formula1]


def rule_patterns(rule: Uno) -> list[Pattern]:
    """Its formulas, for any of its cells."""
    origin = rule.SourcePosition
    return [pattern_of(formula, origin.Row, origin.Column, calc=True) for formula in rule_formulas(rule)]


def rule_words(rule: Uno) -> str:
    """Such as "whole between"."""
    words = [rule.Type.value, *([] if rule.Type.value in ("LIST", "CUSTOM") else [rule.Operator.value])]
    return " ".join(words).lower().replace("_", " ")


def _allowed(book: Book, rule: Uno, sheet: str) -> str:
    operands = " and ".join(to_excel(book, formula, sheet) for formula in rule_formulas(rule))
    return f"{rule_words(rule)} {operands:.200}"


def _breaking(book: Book, rule: Uno, blocks: list[Area]) -> Iterator[Area]:
    kind, comparison, patterns = rule.Type.value, rule.Operator.value, rule_patterns(rule)
    known: dict[tuple[str, ...], list[set[float | str]]] = {}
    for block in blocks:
        for row, values in enumerate(book.cells(block).getDataArray(), block.top):
            for column, value in enumerate(values, block.left):
                cell = cell_at(block.sheet, row, column)
                texts = tuple(pattern.at(row, column) for pattern in patterns)
                if value in ("", None) or (texts not in known and len(known) >= _OWN_OPERANDS):
                    continue
                if texts not in known:
                    known[texts] = [_operand(book, text, cell) for text in texts]
                if _is_valid(kind, comparison, value, known[texts]):
                    continue
                if kind != "LIST" or _folded(book.cell(cell).String) not in known[texts][0]:  # Such as TRUE or 10%.
                    yield cell


def _operand(book: Book, text: str, cell: Area) -> set[float | str]:
    """The values that a rule's formula gives."""
    tokens = [token for token in tokenize(text, calc=True) if token.kind not in ("separator", "space")]
    if all(token.kind in ("text", "number") for token in tokens):
        return {float(t.text) if t.kind == "number" else text_in(t.text).casefold() for t in tokens}
    formula = translate(book, to_excel(book, text, cell.sheet), cell, detached=True)
    if len(tokens) == 1 and len(formula.areas) == 1:
        return {_folded(value) for row in book.cells(book.clip(formula.areas[0])).getDataArray() for value in row}
    spot = find_spot(book, [formula], _LIST_ROWS)
    result = evaluate_at(book, [replace(formula, array=True, spills=True)], spot)[0] if spot else None
    if not result or result.height > len(result.rows) or result.width > len(result.rows[0]):
        raise Refusal("The rule cannot be evaluated.")
    return {_folded(value) for value in stored(Calendar(book.document), [v for row in result.rows for v in row])}


def _folded(value: float | str | None) -> float | str:
    return value if isinstance(value, float) else (value or "").casefold()


def _is_valid(kind: str, comparison: str, value: float | str, operands: list[set[float | str]]) -> bool:
    if kind == "LIST":
        return _folded(value) in operands[0] or show(value) in operands[0]
    numbers = [number for operand in operands for number in operand if isinstance(number, float)]
    if kind == "CUSTOM":
        return any(numbers)
    if kind == "TEXT_LEN":
        value = float(len(value if isinstance(value, str) else show(value)))
    if isinstance(value, str) or (kind == "WHOLE" and value % 1):
        return False
    return len(numbers) != len(operands) or comparison not in _COMPARISONS or _COMPARISONS[comparison](value, *numbers)
