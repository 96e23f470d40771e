"""The rules of an area, as lines for the model."""

from __future__ import annotations

from itertools import islice
from typing import Iterator

from ...interop import Uno
from ...model.addresses import Area
from ...model.formulas.patterns import pattern_of
from ..book import Book
from ..colors import show_color
from ..formulas import to_excel
from ..looks import styles
from ..survey.wording import clipped, listed, places
from ..writing.validation import rule_formulas, rule_words
from .conditional import formats_in
from .highlights import TESTS
from .operands import Spelling
from .validation import validations_in

_GRAPHICS = {"ColorScaleEntries": "colour scale", "DataBarEntries": "data bars", "IconSetEntries": "icons"}
_NO_OPERAND = ("duplicate", "unique", "error", "average")
_CHARACTERS = 200


def rule_lines(book: Book, area: Area, most: int) -> Iterator[str]:
    formats = formats_in(book, area)
    if formats:
        said = [
            f"{places(parts, 3)} {', then '.join(_entries(book, each, min(parts)))}" for each, parts in formats[:most]
        ]
        yield f"Conditional formats: {listed(said, most, '; ', len(formats))}"
    rules: dict[tuple[object, ...], tuple[Uno, list[Area]]] = {}
    for rule, parts in validations_in(book, area):
        key = (rule.Type.value, rule.Operator.value, rule.Formula1, rule.Formula2)
        rules.setdefault(key, (rule, []))[1].extend(parts)
    if rules:
        said = [
            f"{places(parts, 3)} {_allowed(book, rule, min(parts))}" for rule, parts in islice(rules.values(), most)
        ]
        yield f"Validation: {listed(said, most, '; ', len(rules))}"


def _entries(book: Book, rule: Uno, first: Area) -> Iterator[str]:
    for entry in map(rule.getByIndex, range(min(rule.Count, 6))):
        has = entry.PropertySetInfo.hasPropertyByName if entry else lambda name: False
        if not has("Operator"):
            yield next((kind for name, kind in _GRAPHICS.items() if has(name)), "by date or by another test")
            continue
        test = TESTS[entry.Operator or 0]
        count = 0 if any(word in test for word in _NO_OPERAND) else 2 if "between" in test else 1
        texts = map(Spelling(book, first).api, (entry.Formula1, entry.Formula2)[:count])
        operands = " and ".join(to_excel(book, text, first.sheet) for text in texts)
        yield f"{test} {clipped(operands, _CHARACTERS)}".strip() + _look(book, entry.StyleName)


def _look(book: Book, name: str) -> str:
    if not styles(book).hasByName(name):
        return ""
    style = styles(book).getByName(name)
    colors = {"fill": style.CellBackColor, "text": style.CharColor}
    return f" ({', '.join(f'{part} {show_color(color)}' for part, color in colors.items() if color > 0) or name})"


def _allowed(book: Book, rule: Uno, first: Area) -> str:
    origin = rule.SourcePosition
    patterns = (pattern_of(text, origin.Row, origin.Column, calc=True) for text in rule_formulas(rule))
    operands = " and ".join(to_excel(book, pattern.at(first.top, first.left), first.sheet) for pattern in patterns)
    return f"{rule_words(rule)} {clipped(operands, _CHARACTERS)}"
