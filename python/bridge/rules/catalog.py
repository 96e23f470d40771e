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
from ..looks import cell_styles
from ..wording import clipped, listed, places
from ..writing.validation import rule_words
from .conditional import formats_in
from .highlights import TESTS
from .operands import Spelling
from .validation import formulas_at, terms_of, validations_in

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
        rules.setdefault(terms_of(rule), (rule, []))[1].extend(parts)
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
        top, left = _origin(book, entry, first)
        moved = (pattern_of(text, top, left, calc=True).at(first.top, first.left) for text in texts)
        operands = " and ".join(to_excel(book, text, first.sheet) for text in moved)
        yield f"{test} {clipped(operands, _CHARACTERS)}".strip() + _look(book, entry.StyleName)


def _origin(book: Book, entry: Uno, first: Area) -> tuple[int, int]:
    """The cell for which its formulas are written, which may have left the format. Only the older API tells it."""
    older = (each for each in book.cells(first.part(0, 0)).ConditionalFormatLocal if each.Formula1 == entry.Formula1)
    return next(((each.SourcePosition.Row, each.SourcePosition.Column) for each in older), (first.top, first.left))


def _look(book: Book, name: str) -> str:
    if not cell_styles(book.document).hasByName(name):
        return ""
    style = cell_styles(book.document).getByName(name)
    colors = {"fill": style.CellBackColor, "text": style.CharColor}
    return f" ({', '.join(f'{part} {show_color(color)}' for part, color in colors.items() if color > 0) or name})"


def _allowed(book: Book, rule: Uno, first: Area) -> str:
    operands = " and ".join(to_excel(book, text, first.sheet) for text in formulas_at(rule, first))
    return f"{rule_words(rule)} {clipped(operands, _CHARACTERS)}"
