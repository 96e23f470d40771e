"""A conditional format that gives cells a style when a condition holds."""

from __future__ import annotations

from functools import partial

from ...interop import Uno, new_document, properties
from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.tools.rule import Rule
from ..colors import WHITE, is_dark, parse_color, show_color
from ..formulas import to_calc
from ..looks import BOLD, DEFAULT_STYLE, Look, cell_styles, font_look
from ..transaction import Transaction
from ..undo import unrecorded
from .conditional import Build, new_format
from .operands import Spelling, operand

TESTS = (
    *("equals", "<", ">", "<=", ">=", "not", "between", "not between", "duplicate", "unique", "top", "bottom"),
    *("top percent", "bottom percent", "above average", "below average", "average or above", "average or below"),
    *("error", "no error", "starts", "ends", "contains", "does not contain", "formula"),
)
"""In the order of ConditionFormatOperator."""
_ON_TEXT = ("starts", "ends", "contains", "does not contain", "top", "bottom")
_CONDITION = 0  # ConditionEntryType
_USUAL_FILL = "#FFE699"


def highlight(tx: Transaction, area: Area, call: Rule) -> Build:
    texts = [to_calc(tx, call.formula, area.part(0, 0))[1:]] if call.formula else []
    texts += [operand(tx, value, area, as_text=call.test in _ON_TEXT) for value in call.values if call.test]
    if call.test in ("top", "bottom") and not texts[0].isdigit():
        raise Refusal(f"`{call.test}` takes how many cells, as in values: [10].")
    spelled, style = [*map(Spelling(tx.book, area).local, texts)], _style(tx, call)

    def build(area: Area) -> Uno:
        made = new_format(tx.book, area)
        made.createEntry(_CONDITION, 0)
        entry = made.getByIndex(0)
        entry.Operator, entry.StyleName = TESTS.index(call.test or "formula"), style
        for name, text in zip(("Formula1", "Formula2"), spelled):
            entry.setPropertyValue(name, text)
        return made

    return build


def _style(tx: Transaction, call: Rule) -> str:
    """A style is named after its look, so that rules which look alike share it."""
    look: Look = dict(font_look(CharWeight=BOLD)) if call.bold else {}
    if call.fill or not (call.color or call.bold):
        look["CellBackColor"] = fill = parse_color(call.fill or _USUAL_FILL)
        look.update({"CharColor": WHITE} if is_dark(fill) else {})
    if call.color:
        look["CharColor"] = parse_color(call.color)
    colors = {"fill": look.get("CellBackColor"), "text": look.get("CharColor")}
    words = [f"{part} {show_color(color)}" for part, color in colors.items() if isinstance(color, int)]
    name, family = " ".join(["Highlight", *words, *["bold"] * call.bold]), cell_styles(tx.book.document)

    def create() -> None:
        document = tx.book.document
        if not any(sheet.isProtected() for sheet in document.Sheets):
            _define(document, name, look)
            return
        # Calc changes no style while any sheet is protected, but it does load one.
        known, source = {name, *family.ElementNames}, new_document(Hidden=True)
        _define(source, name, look)
        document.StyleFamilies.loadStylesFromDocument(source, properties(OverwriteStyles=False, LoadPageStyles=False))
        source.close(True)
        for other in set(family.ElementNames) - known:
            family.removeByName(other)

    if not family.hasByName(name):
        tx.remember(lambda: unrecorded(tx.book.document, partial(family.removeByName, name)), create)
        create()
    return name


def _define(document: Uno, name: str, look: Look) -> None:
    family = cell_styles(document)
    family.insertByName(name, document.createInstance("com.sun.star.style.CellStyle"))
    family.getByName(name).ParentStyle = DEFAULT_STYLE
    for setting, value in look.items():
        unrecorded(document, partial(family.getByName(name).setPropertyValue, setting, value))
