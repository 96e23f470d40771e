"""Adding and removing conditional formats.

A format is an entry in its sheet's list, and a mark with that entry's number on each of its cells. Calc's API records
no change to the list, and sets marks only in some calls. So undo of the marks is recorded first, and the list is kept
by undo actions of our own.
"""

from __future__ import annotations

from functools import partial
from typing import Callable

from ...interop import Uno, configuration, enum, properties
from ...model.addresses import Area
from ...model.errors import Refusal
from .. import guards
from ..book import Book
from ..look_undo import Restyling
from ..occupancy import hull
from ..reading import hidden_rows
from ..recording import record_rules
from ..transaction import Transaction
from ..undo import never_recorded, unrecorded

_MARKING_VERSION = (26, 8)
"""The oldest version in which a new format was seen to mark its cells."""
_TOUCHING = 20  # In 1/100 mm.

Build = Callable[[Area], Uno]
"""Adds one format for an area to the end of the list, with no undo entry, and gives it."""


def formats_in(book: Book, area: Area) -> list[tuple[Uno, list[Area]]]:
    """Those that reach into an area, each with all its ranges."""
    formats = book.sheet(area.sheet).ConditionalFormats.ConditionalFormats
    found = [(each, [book.area_of(address) for address in each.Range.RangeAddresses]) for each in formats]
    return [(each, areas) for each, areas in found if any(map(area.overlap, areas))]


def new_format(book: Book, area: Area) -> Uno:
    formats = book.sheet(area.sheet).ConditionalFormats
    number = formats.createByRange(book.ranges([area]))
    return next(each for each in formats.ConditionalFormats if number == each.ID)


def add(tx: Transaction, area: Area, build: Build) -> None:
    book, document = tx.book, tx.book.document
    formats = book.sheet(area.sheet).ConditionalFormats
    stacked = bool(formats_in(book, area))
    by_copy = stacked and not _creation_marks()
    made: list[int] = []

    def make() -> None:
        # A removed format leaves its marks, and the next one gets its number.
        if not stacked:
            _mark_alone(book, area)
            formats.removeByID(max(each.ID for each in formats.ConditionalFormats))
        elif not by_copy:
            formats.removeByID(new_format(book, area).ID)
        made[:] = [build(area).ID]

    with Restyling(tx, area):
        tx.remember(lambda: [formats.removeByID(number) for number in made], make)
        with never_recorded(document):
            make()
        if by_copy:
            _mark_by_copy(tx, area)


def _creation_marks() -> bool:
    product = configuration("/org.openoffice.Setup/Product")
    return tuple(map(int, product.ooSetupVersion.split("."))) >= _MARKING_VERSION


def _mark_alone(book: Book, area: Area) -> None:
    """The old API marks cells in every version, but removes their other formats."""
    cells = book.cells(area)
    entries = cells.ConditionalFormat
    entries.addNew(properties(Operator=enum("sheet.ConditionOperator", "FORMULA"), Formula1="0"))
    unrecorded(book.document, partial(setattr, cells, "ConditionalFormat", entries))


def _mark_by_copy(tx: Transaction, area: Area) -> None:
    """A copy onto itself marks cells for all their formats. It must hold each of them whole, or it would cut them."""
    book, whole = tx.book, area
    while True:
        parts = [part for _, parts in formats_in(book, whole) for part in parts]
        wider = hull([whole, *parts, *guards.merges(book, whole)])
        if wider == whole:
            break
        whole = wider
    guards.check_arrays(book, whole)
    guards.check_unlocked(book, whole)
    covered = any(_covers(shape, book.cells(whole)) for shape in book.sheet(area.sheet).DrawPage)
    if covered or hidden_rows(book, whole) or book.document.RecordChanges:
        raise Refusal(
            f"{area} has a rule already. This LibreOffice can add a second one only while {whole.local} has no hidden "
            "rows, no chart or picture over it, and no tracking of changes. Change that first, or set overwrite."
        )
    book.sheet(area.sheet).copyRange(book.corner(whole), book.cells(whole).RangeAddress)


def _covers(shape: Uno, cells: Uno) -> bool:
    (left, top), (x, y) = ((each.Position.X, each.Position.Y) for each in (cells, shape))
    across = min(left + cells.Size.Width, x + shape.Size.Width) > max(left, x) + _TOUCHING
    return bool(across and min(top + cells.Size.Height, y + shape.Size.Height) > max(top, y) + _TOUCHING)


def remove(tx: Transaction, area: Area) -> int:
    """Take all formats off an area; outside it they stay. Gives how many there were."""
    book = tx.book

    def take_off() -> None:
        for each, parts in formats_in(book, area):
            rest = [piece for part in parts for piece in part.without(area)]
            if rest:
                each.Range = book.ranges(rest)
            else:
                book.sheet(area.sheet).ConditionalFormats.removeByID(each.ID)
        unrecorded(book.document, partial(book.cells(area).setPropertyToDefault, "ConditionalFormat"))

    count = len(formats_in(book, area))
    if count:
        guards.check_arrays(book, area)
        with Restyling(tx, area):
            record_rules(book, area.sheet)
            tx.on_redo(take_off)
            take_off()
    return count
