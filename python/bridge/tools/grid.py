"""`grid`: rows, columns and blocks of cells."""

from __future__ import annotations

from dataclasses import replace

from ...model.addresses import Area
from ...model.language import ngettext
from ...model.tools.grid import Grid
from ...model.transcript import Change
from .. import guards
from ..book import Book
from ..grid import deleting, freezing, grouping, lines, merging, moving, shifting
from ..previews import cell_count, removal
from ..receipts import Receipt
from ..transaction import Transaction

_ACTIONS = {
    "insert": shifting.insert,
    "delete": deleting.delete,
    "size": lines.size,
    "autofit": lines.autofit,
    "hide": lines.hide,
    "show": lines.show,
    "group": grouping.group,
    "ungroup": grouping.ungroup,
    "merge": merging.merge,
    "unmerge": merging.unmerge,
    "freeze": freezing.freeze,
    "unfreeze": freezing.freeze,
}


def apply(tx: Transaction, call: Grid) -> Receipt:
    if call.to:
        return moving.carry(tx, call)
    areas, now = _areas(tx.book, call), ""
    if call.action in ("insert", "delete"):
        inserted = call.action == "insert"
        now = lines.renumbering(areas if inserted else deleting.doomed(tx.book, call, areas), inserted)
    return Receipt(_ACTIONS[call.action](tx, call, areas) + now)


def preview(book: Book, call: Grid) -> Change:
    if call.to:
        source, target = moving.places(book, call)
        moving.check(book, call, source, target)
        areas, lost = [source], moving.replaced(book, call, source, target)
    else:
        areas, lost = _areas(book, call), []
    if call.action == "delete":
        areas = lost = deleting.doomed(book, call, areas)
    for area in areas if call.action == "merge" else ():
        merging.check_merge(book, area, call.overwrite)
        lost += merging.covered(area)
    return replace(removal(book, call.label(), lost), detail="" if "freeze" in call.action else _count(areas))


def _areas(book: Book, call: Grid) -> list[Area]:
    areas = lines.listed_areas(book, call.range)
    # Calc lets the user of a protected sheet freeze, and none of the rest. UNO would let most of it through.
    for sheet in {area.sheet for area in areas} if "freeze" not in call.action else ():
        guards.check_unprotected(book, sheet)
    return areas


def _count(areas: list[Area]) -> str:
    if areas[0].whole_rows:
        count = sum(area.height for area in areas)
        return ngettext("{count:,} row", "{count:,} rows", count).format(count=count)
    if areas[0].whole_columns:
        count = sum(area.width for area in areas)
        return ngettext("{count:,} column", "{count:,} columns", count).format(count=count)
    return cell_count(sum(area.size for area in areas))
