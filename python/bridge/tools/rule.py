"""`rule`: conditional formats and validation."""

from __future__ import annotations

from ...model.addresses import Area, whole_sheet
from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.rule import Rule
from ...model.transcript import Change
from .. import guards
from ..book import Book
from ..receipts import Receipt
from ..rules import conditional, validation
from ..rules.catalog import rule_lines
from ..rules.graphics import graphic
from ..rules.highlights import highlight
from ..transaction import Transaction
from ..wording import places
from ..writing.validation import broken_rules

_LISTED = 50


def look(book: Book, call: Rule) -> str:
    sheets = (whole_sheet(name) for name in book.sheet_names())
    areas = [_listed(book, call.range)] if call.range else sheets
    return (
        "\n".join(f"{area.sheet}: {line}" for area in areas for line in rule_lines(book, area, _LISTED)) or "No rules."
    )


def _listed(book: Book, given: str) -> Area:
    """A sheet's name means its empty cells too, where dropdowns often are."""
    area = book.source(given)
    return whole_sheet(area.sheet) if book.is_sheet(given) else area


def preview(book: Book, call: Rule) -> Change:
    area = _checked(book, call)
    there = (call.action == "remove" or call.overwrite) and any(rule_lines(book, area, 1))
    terms = [call.test or "", *map(str, call.values), call.formula]
    return Change(call.label(), " ".join(filter(None, terms)), _("Removes the rules that are there") if there else "")


def _checked(book: Book, call: Rule) -> Area:
    area = book.area(call.range)
    guards.check_unprotected(book, area.sheet)
    if call.sets_validation() and not call.overwrite and validation.validations_in(book, area):
        raise Refusal(f"{area} has validation. Set overwrite to replace it. {' '.join(rule_lines(book, area, 3))}")
    return area


def apply(tx: Transaction, call: Rule) -> Receipt:
    book = tx.book
    area = _checked(book, call)
    if call.action == "remove":
        formats = call.only != "validation" and conditional.remove(tx, area)
        checks = call.only != "formats" and validation.remove(tx, area)
        return Receipt(f"Removed the rules of {area}." if formats or checks else f"{area} has no such rule.")
    notes = []
    if call.sets_validation():
        validation.validate(tx, area, call)
        notes = [
            f"Already there, and not allowed: {places(cells, 10)}"
            for cells, _rule in broken_rules(book, book.clip(area))
        ]
    else:
        build = highlight(tx, area, call) if call.action == "highlight" else graphic(book, call)
        if call.overwrite:
            conditional.remove(tx, area)
        if call.action == "highlight" and conditional.formats_in(book, area):
            notes = ["Where an older highlight holds too, that one shows. Add the narrowest first, with overwrite."]
        conditional.add(tx, area, build)
    return Receipt("\n".join([f"The rules of {area} are now:", *rule_lines(book, area, 10), *notes]))
