"""`pivot`: add, change, refresh and remove pivot tables."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.grid_text import grid_text
from ...model.language import _
from ...model.tidying import folded
from ...model.tools.pivot import Pivot
from ...model.transcript import Change
from ...model.values import Value
from .. import guards
from ..book import Book
from ..charts.following import follow, followers
from ..charts.making import remove
from ..dependents import Dependents
from ..guards import merged_labels
from ..occupancy import content_areas
from ..pivots import output
from ..pivots.catalog import GROWS, Found, all_pivots, describe, find_pivot
from ..pivots.design import Design, check_groups
from ..pivots.fields import MOST_ITEMS, field_names, hides_empty, placed_fields, read_filters
from ..pivots.sources import Source, source_at
from ..reading import count_filtered, read_values
from ..receipts import Receipt
from ..tables import table_range
from ..targets import new_sheet, provide_sheet
from ..transaction import Transaction
from ..wording import listed, rounded

_LAYOUT = ("source", "rows", "columns", "values", "filters", "sort", "top", "target")
_CELLS_SHOWN, _COLUMNS_SHOWN = 400, 20


def apply(tx: Transaction, call: Pivot) -> Receipt:
    book = tx.book
    old = find_pivot(book, call.name)
    if not old:
        return _report("Added", *_create(tx, call))
    guards.check_unprotected(book, old.sheet)
    given, before = _given(call), old.area
    longer = _longer_source(old, call) if given.keys() == {"source"} else None
    given = {} if longer else given
    if (given or call.remove) and not (old.is_ours or call.overwrite):
        raise Refusal(f"The user made the pivot {old.name!r} at {old.area}. Set overwrite, or use another name.")
    charts = followers(old)
    if call.remove:
        text = f"Removed the pivot {old.name!r} from {old.area}."
        for shown, _plot in charts:
            named = repr(shown.title or shown.name)
            text += f" Removed its chart {named}." if shown.is_ours else f" The user's chart {named} is now empty."
            if shown.is_ours:
                remove(tx, shown)
        output.erase(tx, old)
        return Receipt(text)
    found, notes = _rebuild(tx, call, old) if given else _refresh(tx, call, old, longer)
    notes += _pointing_into(book, before) if found.area != before else []
    return _report("Updated" if given else "Refreshed", found, notes + follow(tx, found, charts))


def _longer_source(old: Found, call: Pivot) -> Source | None:
    """The call's source, if it only ends in another row than the pivot's, which then needs no rebuilding."""
    source, now = source_at(old.book, table_range(old.book, call.source or "")), old.stored_source
    return source if now and replace(now, bottom=source.area.bottom) == source.area else None


def _pointing_into(book: Book, area: Area) -> list[str]:
    users = [str(cells) for cells in Dependents(book).of(area) if "GETPIVOTDATA(" not in book.cell(cells).Formula]
    return [f"Its items have moved, so check the formulas that use its cells: {listed(users, 5)}."] if users else []


def _given(call: Pivot) -> dict[str, Any]:
    return {name: getattr(call, name) for name in _LAYOUT if getattr(call, name) is not None}


def _create(tx: Transaction, call: Pivot) -> tuple[Found, list[str]]:
    book = tx.book
    pivots = all_pivots(book)
    if call.remove or not call.source:
        known = ", ".join(repr(found.name) for found in pivots if found.sheet in book.sheet_names()) or "none"
        advice = "" if call.remove else " Give `source` to add one."
        raise Refusal(f"There is no pivot {call.name!r}.{advice} The pivots are: {known:.2000}.")
    if any(found.name == call.name.strip() for found in pivots):
        raise Refusal(f"The name {call.name!r} is taken. Choose another.")
    source = source_at(book, table_range(book, call.source))
    corner = _corner(tx, call, source)
    design = Design(source, call)
    found = output.insert(tx, call.name.strip(), corner, design, overwrite=call.overwrite)
    return found, design.notes + follow(tx, found, [])


def _rebuild(tx: Transaction, call: Pivot, old: Found) -> tuple[Found, list[str]]:
    """Undo does not restore a layout that was changed in place."""
    book = tx.book
    layout = replace(old.layout, **{"filters": read_filters(old.table), **_given(call)})
    source = source_at(book, table_range(book, call.source)) if call.source else _source_now(old)
    corner, was_users = old.area.part(0, 0), not old.is_ours
    output.erase(tx, old)
    corner = _corner(tx, call, source) if call.target else corner
    design = Design(source, layout)
    if was_users:
        design.notes.append(
            f"Rebuilt without subtotals, hand-made order or names, or filters among over {MOST_ITEMS:,} items."
        )
    return output.insert(tx, old.name, corner, design, overwrite=call.overwrite), design.notes


def _refresh(tx: Transaction, call: Pivot, old: Found, longer: Source | None) -> tuple[Found, list[str]]:
    book, source = tx.book, longer or _source_now(old)
    area = source.area if longer or old.is_ours else old.source
    named = (
        names.getByIndex(i)
        for names in (book.document.NamedRanges, book.document.DatabaseRanges)
        for i in range(names.Count)
    )
    cells = (name.ReferredCells for name in named)
    if not (old.is_ours or call.overwrite) and any(c and book.area_of(c.RangeAddress) == old.source for c in cells):
        raise Refusal(
            f"The pivot {old.name!r} may read {old.source} through its name, and would then be tied to the cells "
            "instead. Set overwrite to accept that, or ask the user to refresh it."
        )
    fields = field_names(old.table)
    output.refresh(tx, old, area, overwrite=call.overwrite)
    # Calc drops a field whose header is gone. In a file that was just opened it has done so already.
    if field_names(old.table) != fields or not (old.table.DataFields.Count or old.table.PageFields.Count):
        raise Refusal(f"{area} no longer has the pivot's headers. Give `source`, `rows` and `values` anew.")
    notes = [] if source.grows else ["The table goes on below the source. Give `source` to take in those rows."]
    layout = replace(old.layout, filters=read_filters(old.table))
    notes += [f"Only {f.field}: {', '.join(f.values):.300}." for f in layout.filters or () if f.values]
    filtered = {selection.field for selection in layout.filters or () if selection.values}
    for name in (
        name for name, field in placed_fields(old.table).items() if name not in filtered and hides_empty(field)
    ):
        with suppress(Refusal):
            notes.append(source.empty_note(source.table.column(name)))
    if old.is_ours:
        check_groups(source, layout)
    for measure in layout.values or ():
        with suppress(Refusal):  # Calc makes up names for columns whose headers are missing or repeat.
            if measure.function != "count":
                notes.append(source.text_note(source.table.column(measure.field)))
    return old, notes


def _source_now(pivot: Found) -> Source:
    return source_at(pivot.book, pivot.source, grow=pivot.table.Tag.endswith(GROWS))


def _corner(tx: Transaction, call: Pivot, source: Source) -> Area:
    """A sheet of its own lets it grow, and keeps it clear of filters and deleted rows in the data."""
    book = tx.book
    provide_sheet(tx, call.target)
    if call.target:
        sheet = book.sheet_meant(call.target)
    else:
        sheet = source.area.sheet if book.document.isProtected() else new_sheet(tx, call.name, source.area.sheet)
    if sheet:
        used = book.used(sheet)
        corner = used.part(0, used.width + 1) if content_areas(book, used.part(0, 0)) or used.size > 1 else used
    else:
        corner = book.area(call.target or "").part(0, 0)
    guards.check_unprotected(book, corner.sheet)
    return corner


def _report(verb: str, found: Found, notes: list[str]) -> Receipt:
    book, grid = found.book, found.grid
    width = min(grid.width, _COLUMNS_SHOWN)
    height = min(grid.height, _CELLS_SHOWN // max(width, 8))
    head, last = grid.part(0, 0, height, width), grid.part(grid.height - 1, 0, 1, width)
    lines = [f"{verb} {describe(found)}.", grid_text(head, _rounded(book, head))]
    if height < grid.height:
        lines += ["…", *grid_text(last, _rounded(book, last)).splitlines()[1:]]
    if (height, width) != (grid.height, grid.width):
        lines.append(f"That is a part of its {grid.height:,} rows and {grid.width:,} columns; `read` gives the rest.")
    if merged := merged_labels(book, found.source):
        lines.append(f"Warning: the source {merged}.")
    if filtered := count_filtered(book, found.source):
        lines.append(f"It includes the {filtered:,} rows that a filter hides. Only its own `filters` leave rows out.")
    return Receipt("\n".join([*lines, *filter(None, dict.fromkeys([*notes, _twins(found)]))]))


def _rounded(book: Book, area: Area) -> list[list[Value]]:
    """Without the noise that long sums gather in their last digits."""
    return [[rounded(value, 14) for value in row] for row in read_values(book, area)]


def _twins(found: Found) -> str:
    """Calc takes labels in another case for the same, but not those with stray spaces."""
    headings = (replace(found.grid, right=found.figures.left - 1), replace(found.grid, bottom=found.figures.top - 1))
    labels = {
        v for a in headings if a.size > 0 for row in found.book.cells(a).getDataArray() for v in row if type(v) is str
    }
    counts = Counter(folded(label) for label in labels if label.strip())
    twins = sorted(label for label in labels if counts[folded(label)] > 1)
    if len({label.casefold() for label in twins}) < 2:
        return ""
    return f"Warning: labels that differ only in spaces are counted apart: {', '.join(map(repr, twins[:8]))}."


def preview(book: Book, call: Pivot) -> Change:
    old = find_pivot(book, call.name)
    if old and call.remove:
        return Change(
            call.label(), loss=_("The pivot table in {range} and its charts are deleted.").format(range=old.area)
        )
    place = call.target or (old.area if old else _("a new sheet"))
    detail = _("From {source}, in {target}").format(source=call.source or (old.source if old else ""), target=place)
    if old and _given(call) and not (old.is_ours or (_given(call).keys() == {"source"} and _longer_source(old, call))):
        return Change(call.label(), detail, _("A pivot table that you made is rebuilt."))
    return Change(call.label(), detail, _("Cells in its way are overwritten.") if call.overwrite else "")
