"""`function`: a workbook's own functions."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.errors import Refusal
from ...model.formulas.definitions import MARK, Definition, expand, uses
from ...model.formulas.tokens import tokenize
from ...model.language import _, ngettext
from ...model.tools.function import Function
from ...model.transcript import Change
from .. import guards
from ..book import Book
from ..formulas import Translation, admit, reaches_outside, to_excel
from ..formulas.functions import is_reserved
from ..formulas.names import NAME
from ..formulas.own_functions import find_function, own_functions
from ..functions.callers import callers_of, checked, enter, written_out
from ..receipts import Receipt
from ..transaction import Transaction
from ..wording import counted, listed
from ..writing.rewriting import Standing

_LONGEST_NAME = 60


@dataclass(frozen=True)
class _Plan:
    """`edited` are the callers that someone has changed inside, and that therefore stay as they are."""

    old: Definition | None
    new: Definition
    translation: Translation
    following: list[Standing]
    edited: list[Standing]


def preview(book: Book, call: Function) -> Change:
    if call.remove:
        return Change(call.label(), loss=_("No cell uses it"), code=_shown(book, _removable(book, call)))
    plan = _plan(book, call)
    count = _cells(plan.following)
    detail = ngettext("{count:,} cell changes", "{count:,} cells change", count).format(count=count)
    loss = _("Replaces {definition}").format(definition=_shown(book, plan.old)) if plan.old else ""
    return Change(call.label(), detail if plan.old else "", loss, code=_shown(book, plan.new))


def apply(tx: Transaction, call: Function) -> Receipt:
    book, names = tx.book, tx.book.document.NamedRanges
    if call.remove:
        old = _removable(book, call)
        names.removeByName(MARK + old.name)
        return Receipt(f"Removed {_shown(book, old)}")
    plan = _plan(book, call)
    admit(tx, plan.translation, call.formula)
    lines = [f"Defined {_shown(book, plan.new)}"]
    if plan.old is None:
        names.addNewByName(MARK + plan.new.name, plan.new.stored(), book.corner(book.area("A1")), 0)
        return Receipt(lines[0])
    names.getByName(MARK + plan.new.name).setContent(plan.new.stored())
    enter(tx, written_out(tx, plan.following))
    lines += [f"It was {_shown(book, plan.old)}", f"Updated {_places(plan.following)}."]
    if plan.edited:
        lines.append(f"Left alone, because the call was edited by hand: {_places(plan.edited)}.")
    return Receipt("\n".join(lines), book.cells(plan.following[0].area) if plan.following else None)


def _existing(book: Book, name: str) -> Definition | None:
    guards.check_structure(book)
    old = find_function(book.document, name)
    if old and reaches_outside(book, old.body, book.home):
        raise Refusal(f"{name} reaches a sheet that the user has not chosen. Ask them to choose all sheets.")
    return old


def _removable(book: Book, call: Function) -> Definition:
    name = call.name.upper()
    old = _existing(book, name)
    if old is None:
        raise Refusal(f"This workbook defines no function {name:.60}.")
    for other in own_functions(book.document):
        if name in _called(other.body):
            raise Refusal(f"{name} is used by the function {other.name}. Change or remove that first.")
    callers = callers_of(book, name)
    if callers:
        raise Refusal(f"{name} is used in {_places(callers)}. Replace those formulas first.")
    return old


def _plan(book: Book, call: Function) -> _Plan:
    name = call.name.upper()
    old = _existing(book, name)
    if old is None:
        _check_name(book, name)
    _check_body(call)
    draft = Definition(name, tuple(call.parameters), call.formula)

    def find(called: str) -> Definition | None:
        return draft if called == name else find_function(book.document, called)

    expand(call.formula, find, within=(name,))
    new, translation = checked(book, name, call.parameters, call.formula)
    callers = callers_of(book, name) if old else []
    following = [caller for caller in callers if not uses(caller.text, name)]
    others = [other for other in own_functions(book.document) if name in _called(other.body)]
    for place, text in [*((other.name, other.body) for other in others), *((c.area, c.text) for c in following)]:
        try:
            expand(text, find)
        except Refusal as refusal:
            raise Refusal(f"{place} calls {name} in a way that would no longer work: {refusal}") from None
    for caller in following:
        guards.check_unlocked(book, caller.area)
    return _Plan(old, new, translation, following, [caller for caller in callers if uses(caller.text, name)])


def _check_name(book: Book, name: str) -> None:
    document = book.document
    if not NAME.fullmatch(name) or len(name) > _LONGEST_NAME or name.startswith("_"):
        raise Refusal(
            f"{name!r:.60} cannot name a function. Use letters, digits and _, beginning with a letter, "
            "and nothing that reads as a cell (such as VAT20)."
        )
    if is_reserved(document, name):
        raise Refusal(f"{name} is a built-in function. Choose another name.")
    lists = [document.NamedRanges, document.DatabaseRanges, *(sheet.NamedRanges for sheet in document.Sheets)]
    if any(names.hasByName(taken) for names in lists for taken in (name, MARK + name)):
        raise Refusal(f"The workbook has a name or table {name} or {MARK}{name}. Choose another name.")


def _check_body(call: Function) -> None:
    if "LET" in _called(call.formula):
        raise Refusal("LET could mistake an argument for one of its variables. Make the parts functions of their own.")
    parameters = set(map(str.upper, call.parameters))
    for token in tokenize(call.formula):
        if token.kind == "reference" and parameters & set(token.text.upper().split(":")):
            raise Refusal(f"{token.text} reads as whole columns. Give the parameters longer names.")


def _called(formula: str) -> set[str]:
    return {token.text.upper() for token in tokenize(formula) if token.kind == "function"}


def _shown(book: Book, function: Definition) -> str:
    return f"{function.signature} ={to_excel(book, function.body)}"


def _cells(callers: list[Standing]) -> int:
    return sum(caller.area.size for caller in callers)


def _places(callers: list[Standing]) -> str:
    where = f" ({listed([str(caller.area) for caller in callers], 5)})" if callers else ""
    return counted(_cells(callers), "cell") + where
