"""The cells that call a workbook's functions. The formula around a call may be the user's, and is never translated."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache, partial
from typing import Callable, Iterable, Iterator, Sequence

from ...model.addresses import Area, cell_at, whole_sheet
from ...model.errors import Refusal
from ...model.formulas.definitions import Definition, calls_in, collapse, expand, uses
from ...model.formulas.tokens import tokenize
from ..book import Book
from ..formulas import Translation, admit, to_excel, translate
from ..formulas.names import anchored, check_chosen
from ..formulas.own_functions import find_function
from ..rules.conditional import formats_in
from ..rules.validation import validations_in
from ..transaction import Transaction
from ..writing.rewriting import Standing, rewrite, standing_in


def checked(book: Book, name: str, parameters: Sequence[str], formula: str) -> tuple[Definition, Translation]:
    """A definition from a body in Excel's syntax, which is checked like any formula."""
    translation = translate(book, formula, cell_at(book.home, 0, 0), qualify=True, parameters=parameters)
    body = collapse(translation.text[1:], partial(find_function, book.document))
    body = "".join(anchored(token) for token in tokenize(body, calc=True) if token.kind != "space")
    return Definition(name, tuple(parameters), body), translation


def callers_in(book: Book, area: Area, wanted: Callable[[str], object]) -> Iterator[Standing]:
    """Those whose formula, as it stands in the cell, is wanted, with their calls collapsed."""
    find = partial(find_function, book.document)
    return (found._replace(text=collapse(found.text, find)) for found in standing_in(book, area, wanted))


def callers_of(book: Book, name: str) -> list[Standing]:
    """Refuses if the function is used where it cannot be kept in step: out of scope, in a rule or in a name."""
    whole, found = book.unrestricted(), []
    for sheet in whole.sheet_names():
        here = list(callers_in(whole, whole.used(sheet), lambda text: uses(text, name)))
        others = [place for place, text in _rules_and_names(whole, sheet) if uses(text, name)]
        check_chosen(book, [sheet] if here or others else [], f"A change to {name}")
        if others:
            raise Refusal(f"{name} is used by {others[0]}, which cannot follow a change. Remove that first.")
        found += here
    for other in book.document.NamedRanges:
        if uses(other.Content, name):
            raise Refusal(f"{name} is used by the name {other.Name}, which cannot follow a change. Remove that first.")
    return found


def _rules_and_names(book: Book, sheet: str) -> Iterator[tuple[str, str]]:
    area = whole_sheet(sheet)
    rules = validations_in(book, area)
    for group, parts in formats_in(book, area):
        rules += [(entry, parts) for entry in map(group.getByIndex, range(group.Count)) if hasattr(entry, "Formula1")]
    yield from ((f"the rule in {min(parts)}", f"{rule.Formula1} {rule.Formula2}") for rule, parts in rules)
    yield from ((f"the name {name.Name}", name.Content) for name in book.sheet(sheet).NamedRanges)


def written_out(tx: Transaction, callers: Iterable[Standing]) -> list[tuple[Standing, bool]]:
    """Each with the formula that the present definitions give it, and whether that needs an array. It is claimed."""
    book = tx.book

    @lru_cache(maxsize=None)
    def find(name: str) -> Definition | None:
        stored = find_function(book.document, name)
        if stored is None:
            return None
        formula = to_excel(book, stored.body)
        function, translation = checked(book, name, stored.parameters, formula)
        admit(tx, translation, formula)
        return function

    found = []
    for caller in callers:
        text = expand(caller.text, find)
        array = not caller.whole and any(_needs_array(book, call, caller.area) for call in calls_in(caller.text, find))
        tx.claim(caller.area, overwrite=True)
        found.append((caller._replace(text=text), array))
    return found


def _needs_array(book: Book, call: str, area: Area) -> bool:
    with suppress(Refusal):  # A user's arguments may hold what the agent could not write.
        translation = translate(book, to_excel(book, call, area.sheet), area.part(0, 0))
        return translation.array and not translation.spills
    return False


def enter(tx: Transaction, formulas: Iterable[tuple[Standing, bool]]) -> None:
    for caller, array in formulas:
        rewrite(tx, caller, array=array)
