"""Adding, renaming, ordering and removing sheets."""

from __future__ import annotations

import re
from contextlib import ExitStack, nullcontext
from functools import partial
from itertools import chain, count
from typing import Iterable

from ...interop import Uno
from ...model.addresses import whole_sheet
from ...model.errors import Refusal
from ...model.formulas.tokens import Token, tokenize
from ...model.tools.sheet import Sheet
from .. import guards
from ..book import Book
from ..changed_results import ChangedInPlace
from ..charts.ranges import point_at_copy
from ..colors import parse_color, show_color
from ..dependents import all_runs
from ..flags import COMMENTS
from ..grid import freezing
from ..named_tables import keep_tables_before, tables_aside
from ..recording import clear
from ..referring import record_formulas, referring
from ..relocation import Relocation
from ..shapes import free_name, label, shapes_of
from ..survey.formula_runs import Run
from ..table_bounds import named_tables
from ..transaction import Transaction
from ..undo import after_undo, unrecorded
from ..writing.rewriting import rewrite, standing_in
from .notes import keep_copied_notes

_LONGEST_NAME = 31  # In an xlsx file.
_FORBIDDEN = re.compile(r"[\[\]*?:/\\\x00-\x1f]|^'|'$")


def checked_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or _FORBIDDEN.search(name):
        raise Refusal(
            f"{name!r:.60} cannot name a sheet. Use 1 to {_LONGEST_NAME} characters, "
            "without [ ] * ? : / \\ and with no ' at either end."
        )
    return name


def _unused(book: Book, name: str) -> str:
    name = checked_name(name)
    if book.document.Sheets.hasByName(name):
        raise Refusal(f"The name {name!r} is taken. Choose another.")
    return name


def fitting_name(wish: str, taken: Iterable[str]) -> str:
    """The nearest name that a sheet may have, and that is not taken in any case."""
    stem, used = _FORBIDDEN.sub("_", wish.strip()) or "Sheet", {name.casefold() for name in taken}
    endings = chain([""], (f" ({number})" for number in count(2)))
    names = (stem[: _LONGEST_NAME - len(ending)].rstrip("' ") + ending for ending in endings)
    return next(name for name in names if name.casefold() not in used)


def _index(book: Book, position: int, others: list[str]) -> int:
    """The model counts only the sheets in scope. A position past the last means the end."""
    if position < 1:
        raise Refusal(f"`position` counts from 1; got {position}.")
    every = list(book.document.Sheets.ElementNames)
    return every.index(others[position - 1]) if position <= len(others) else len(every)


def _admit(tx: Transaction, call: Sheet, name: str) -> str:
    tx.book.admit(name)
    if call.color:
        tx.book.sheet(name).TabColor = parse_color(call.color)
    return f"{name!r} as sheet {tx.book.sheet_names().index(name) + 1}"


def add(tx: Transaction, call: Sheet) -> str:
    book, sheets = tx.book, tx.book.document.Sheets
    guards.check_structure(book)
    name = _unused(book, call.name) if call.name else fitting_name(f"Sheet{sheets.Count + 1}", sheets.ElementNames)
    index = sheets.Count if call.position is None else _index(book, call.position, book.sheet_names())
    keep_tables_before(book, index)
    sheets.insertNewByName(name, index)
    return f"Added {_admit(tx, call, name)}. A range without a sheet still means {book.home!r}."


def copy(tx: Transaction, call: Sheet) -> str:
    book, source = tx.book, tx.book.sheet(call.name or "")
    guards.check_structure(book)
    original, sheets = source.Name, book.document.Sheets
    name = _unused(book, call.new_name) if call.new_name else fitting_name(original, sheets.ElementNames)
    index = _place_after(book, original) if call.position is None else _index(book, call.position, book.sheet_names())
    panes: dict[str, freezing.Panes] = {}
    tx.on_redo(lambda: panes.update({each: freezing.frozen(book, each) for each in sheets.ElementNames}))
    keep_tables_before(book, sheets.Count)
    _copy_to_end(book.document, source, name)
    tx.on_redo(lambda: _freeze_again(book, {**panes, name: panes[original]}))
    keep_copied_notes(tx, original, name)
    # Undo first points the charts back, or they would lose their cells with the sheet.
    with nullcontext() if call.position is None else ChangedInPlace(tx), Relocation(tx):
        point_at_copy(sheets.getByName(name), original)
        _put(book, name, index)
    said = _admit(tx, call, name)
    _use_own_cells(tx, original, name)
    return f"Copied {original!r} to {said}."


def _place_after(book: Book, name: str) -> int:
    """The first one behind a sheet that no reference over several sheets takes in."""
    order = list(book.document.Sheets.ElementNames)
    place = order.index(name) + 1
    spans = _spans(book, all_runs(book.unrestricted())) if place < len(order) else ()
    for first, last in sorted(sorted(map(order.index, span)) for span in spans if set(span) <= set(order)):
        place = last + 1 if first < place <= last else place
    return place


def _spans(book: Book, runs: Iterable[Run]) -> set[tuple[str, ...]]:
    """The first and last sheet of each reference over several, in these formulas and in names."""
    names = (name for owner in (book.document, *book.document.Sheets) for name in owner.NamedRanges)
    texts = chain((run.text for run in runs), (name.Content for name in names))
    return {token.sheets for text in texts for token in tokenize(text, calc=True) if token.sheets[1:]}


def _use_own_cells(tx: Transaction, original: str, copy: str) -> None:
    """Calc leaves the copy's formulas with the original's tables, and with its cells where they name the sheet."""
    book = tx.book
    twins = {area.local: table.Name for table, area in named_tables(book, copy)}
    names = {table.Name: twins[area.local] for table, area in named_tables(book, original) if area.local in twins}

    def own(token: Token) -> str:
        if token.kind == "reference" and set(token.sheets) == {original}:
            return token.local
        name, bracket, rest = token.text.partition("[")
        return names.get(name, name) + bracket + rest if token.kind in ("table", "name") else token.text

    def spelled(text: str) -> str:
        return "".join(map(own, tokenize(text, calc=True)))

    for found in list(standing_in(book, book.used(copy), lambda text: spelled(text) != text)):
        tx.claim(found.area, overwrite=True)
        rewrite(tx, found._replace(text=spelled(found.text)))


def _freeze_again(book: Book, panes: dict[str, freezing.Panes]) -> None:
    """Redo of a copy hands each sheet's view to its neighbour."""
    for name, counts in panes.items():
        if freezing.frozen(book, name) != counts:
            freezing.set_frozen(book, name, counts)


def _copy_to_end(document: Uno, source: Uno, name: str) -> None:
    """Anywhere else, redo puts the boxes of its notes on the next sheet, and saving then fails."""
    named = {place: shape.Name for place, shape in enumerate(shapes_of(source)) if shape.Name}
    originals = shapes_of(source)
    with ExitStack() as names:  # Calc would rename the copies, and record that.
        for place, text in named.items():
            names.callback(label, document, originals[place], Name=text)
            label(document, originals[place], Name="")
        document.Sheets.copyByName(source.Name, name, document.Sheets.Count)
    copies = shapes_of(document.Sheets.getByName(name))
    for place, text in named.items():
        label(document, copies[place], Name=free_name(document, text.rstrip("0123456789 ") or text))


def rename(tx: Transaction, call: Sheet) -> str:
    book, old = tx.book, tx.book.sheet_name(call.name or "")
    guards.check_structure(book)
    new = checked_name(call.new_name or "")
    sheet = book.sheet(old)
    sheet.Name = new if new.casefold() == old.casefold() else _unused(book, new)
    if sheet.Name != new:
        raise Refusal(f"LibreOffice declined to rename {old!r} to {new!r}.")
    book.follow(old, new)
    recalculate = partial(
        after_undo, book.document, lambda: book.document.calculate()
    )  # INDIRECT names sheets in text.
    tx.remember(recalculate, recalculate)
    return f"Renamed {old!r} to {new!r}. References followed."


def move(tx: Transaction, call: Sheet) -> str:
    book, name = tx.book, tx.book.sheet_name(call.name or "")
    guards.check_structure(book)
    index = _index(book, call.position or 0, [other for other in book.sheet_names() if other != name])
    now = book.sheet(name).RangeAddress.Sheet
    if index not in (now, now + 1):
        with ChangedInPlace(tx), Relocation(tx):
            _put(book, name, index - (index > now))
    return f"The sheets are now: {', '.join(book.sheet_names())}."


def _put(book: Book, name: str, place: int) -> None:
    """Sheets only move towards the front, since versions differ in what a later index means, and in its undo."""
    sheets = book.document.Sheets
    order = list(sheets.ElementNames)
    now = order.index(name)
    for index, moved in [(place, name)] if place < now else enumerate(order[now + 1 : place + 1], now):
        sheets.moveByName(moved, index)


def set_visible(tx: Transaction, call: Sheet) -> str:
    book, sheet, visible = tx.book, tx.book.sheet(call.name or ""), call.action == "show"
    guards.check_structure(book)
    if not visible:
        _check_not_last(book, sheet.Name)
    sheet.IsVisible = visible
    if sheet.IsVisible != visible:
        raise Refusal(f"LibreOffice declined to {call.action} the sheet {sheet.Name!r}.")
    return f"The sheet {sheet.Name!r} is {'shown' if visible else 'hidden'}."


def color(tx: Transaction, call: Sheet) -> str:
    sheet = tx.book.sheet(call.name or "")
    guards.check_structure(tx.book)
    guards.check_unprotected(tx.book, sheet.Name)
    sheet.TabColor = parse_color(call.color or "")
    return f"The colour of the tab {sheet.Name!r} is {show_color(sheet.TabColor)}."


def _check_not_last(book: Book, name: str) -> None:
    if not any(sheet.IsVisible and sheet.Name != name for sheet in book.document.Sheets):
        raise Refusal(f"{name!r} is the only sheet that shows, and a workbook needs one. Add or show another first.")


def check_delete(book: Book, name: str) -> list[Run]:
    """Gives the formulas of other sheets that refer to it."""
    guards.check_structure(book)
    guards.check_unprotected(book, name)
    _check_not_last(book, name)
    if book.sheet_names() == [name]:
        raise Refusal(f"{name!r} is the only sheet that the user chose. Add another first.")
    runs = referring(book, whole_sheet(name))
    if not {run.area.sheet for run in runs} <= set(book.sheet_names()):
        raise Refusal(f"Sheets that the user has not chosen depend on {name!r}. Ask them to choose all sheets.")
    return runs


def _keep_layout(tx: Transaction, name: str) -> None:
    """A sheet comes back from an undo without its page style and its frozen panes."""
    book = tx.book
    style, panes = book.sheet(name).PageStyle, freezing.frozen(book, name)

    def back() -> None:
        unrecorded(book.document, partial(setattr, book.document.Sheets.getByName(name), "PageStyle", style))
        if any(panes):
            freezing.set_frozen(book, name, panes)

    tx.on_undo(back)


def delete(tx: Transaction, call: Sheet) -> str:
    book, name = tx.book, tx.book.sheet_name(call.name or "")
    runs = check_delete(book, name)
    with ChangedInPlace(tx) if runs else nullcontext(), Relocation(tx, leaving=[whole_sheet(name)]):
        record_formulas(book, runs)
        _keep_layout(tx, name)
        if book.sheet(name).Annotations.Count:  # On 7.4 they would come back empty from an undo.
            clear(book.sheet(name), COMMENTS)
        with tables_aside(book, book.sheet(name).RangeAddress.Sheet):
            book.document.Sheets.removeByName(name)
    if book.scope is not None:
        book.scope = [other for other in book.scope if other != name]
    if book.home != name:
        return f"Deleted the sheet {name!r}."
    book.home = book.sheet_names()[0]
    return f"Deleted the sheet {name!r}. A range without a sheet now means {book.home!r}."
