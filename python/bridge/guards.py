"""What must hold before cells are changed. UNO checks little of it, and often fails in silence."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator, Sequence

from ..model import limits
from ..model.addresses import Area, whole_sheet
from ..model.errors import Refusal
from ..model.values import Value, show
from .book import Book
from .flags import FORMULAS
from .occupancy import SLICE_CELLS, content_areas, filled_areas
from .reading import read_values
from .wording import counted, listed

Rows = Sequence[Sequence[Value]]

_PLACES_TRIED = 200


def check_content(book: Book, area: Area, *, overwrite: bool, rows: Rows | None = None) -> None:
    """All that must hold before the content of an area is set, to `rows` if they are known."""
    check_size(area, area.size)
    check_unlocked(book, area)
    check_merges(book, area, rows)
    check_arrays(book, area)
    check_pivots(book, area)
    if not overwrite:
        check_empty(book, area)


def check_size(area: Area, cells: int) -> None:
    """`cells` counts the area together with those before it in its message."""
    if cells > limits.TRANSACTION_CELLS:
        raise Refusal(
            f"{area} takes this message past {limits.TRANSACTION_CELLS:,} cells. "
            "Name only the rows that hold data, or send the edit in parts."
        )


def check_unlocked(book: Book, area: Area) -> None:
    if not book.sheet(area.sheet).isProtected():
        return
    locked = _blocks(book, area, locked=True)
    if not locked:
        return
    which = f"{area} is locked" if _covers(locked, area) else f"{min(locked)}, a part of {area.local}, is locked"
    free = _nearest_free(book, area)
    offer = f"The nearest free area is {free}" if free else "The sheet has no free, unlocked area of that size"
    raise Refusal(f"{which} and the sheet is protected. {offer}. Only the user can agree to lift the protection.")


def _blocks(book: Book, area: Area, *, locked: bool) -> list[Area]:
    formats = book.cells(area).getUniqueCellFormatRanges()
    return [
        block for alike in formats if alike.CellProtection.IsLocked == locked for block in book.areas_in(area, alike)
    ]


def _covers(blocks: list[Area], area: Area) -> bool:
    """The blocks must not overlap each other."""
    return sum(shared.size for shared in map(area.overlap, blocks) if shared) == area.size


def _nearest_free(book: Book, area: Area) -> Area | None:
    """The closest place of the same shape that is unlocked and empty."""
    unlocked = _blocks(book, whole_sheet(area.sheet), locked=False)
    filled = filled_areas(book, book.used(area.sheet))
    corners = {(block.bottom + 1, block.left) for block in filled} | {(block.top, block.right + 1) for block in filled}
    for block in unlocked:
        top = max(block.top, min(area.top, block.bottom - area.height + 1))
        left = max(block.left, min(area.left, block.right - area.width + 1))
        corners |= {(top, left), (top, block.left), (block.top, left), (block.top, block.left)}
    corners |= {(area.top, block.right + 1) for block in filled} | {(block.bottom + 1, area.left) for block in filled}
    nearest = sorted(corners, key=lambda corner: (abs(corner[0] - area.top) + abs(corner[1] - area.left), corner))
    places = (Area(area.sheet, top, left, top + area.height - 1, left + area.width - 1) for top, left in nearest)
    for place, _ in zip(places, range(_PLACES_TRIED)):
        if _covers(unlocked, place) and not any(map(place.overlap, filled)):
            return place
    return None


def check_unprotected(book: Book, sheet: str) -> None:
    if book.sheet(sheet).isProtected():
        raise Refusal(f"The sheet {sheet!r} is protected. Ask the user whether to lift the protection.")


def check_structure(book: Book) -> None:
    if book.document.isProtected():
        raise Refusal("The workbook's structure is protected. Ask the user whether to lift the protection.")


def check_editable(book: Book) -> None:
    if book.document.isReadonly():
        raise Refusal("The workbook is open read-only. The user can switch on Edit > Edit Mode, or save a copy.")


def check_empty(book: Book, area: Area) -> None:
    filled = filled_areas(book, area)
    if filled:
        first = min(filled).part(0, 0)
        raise Refusal(
            f"{area} holds {counted(sum(block.size for block in filled), 'filled cell')}, such as {first.local} = "
            f"{show(read_values(book, first)[0][0])!r:.60}. Set overwrite to replace them, or choose another place."
        )


def merges(book: Book, area: Area) -> list[Area]:
    """The merged areas that overlap an area, from the top."""
    hull = book.with_merges(area)
    cells = book.cells(hull)
    if not cells.getIsMerged():
        return []
    found = []
    # A merge's size is one of its first cell's formats, so one look serves all cells that are formatted alike.
    for alike in cells.getUniqueCellFormatRanges():
        if alike.getByIndex(0).getCellByPosition(0, 0).getIsMerged():
            blocks = book.areas_in(hull, alike)
            shape = book.with_merges(blocks[0].part(0, 0))
            found += [cell.part(0, 0, shape.height, shape.width) for block in blocks for cell in block.cells()]
    return sorted(merge for merge in found if merge.overlap(area))


def merged_labels(book: Book, records: Area) -> str:
    """A remark on merges over several records, or nothing. Only the first records are looked at."""
    tall = [merge.local for merge in merges(book, next(records.slices(SLICE_CELLS))) if merge.height > 1]
    return f"has merged cells ({listed(tall, 3)}), whose value counts only for their first row" if tall else ""


def check_merges(book: Book, area: Area, rows: Rows | None = None) -> None:
    """A cell that a merge covers would take a value unseen."""
    for merge in merges(book, area):
        first, shared = merge.part(0, 0), merge.overlap(area)
        assert shared
        lines = (rows or ())[shared.top - area.top : shared.bottom - area.top + 1]
        values = [value for line in lines for value in line[shared.left - area.left : shared.right - area.left + 1]]
        covered = values[1:] if area.contains(first) else values
        if any(value not in (None, "") for value in covered) or not (area.contains(first) or (rows and area.size > 1)):
            raise Refusal(f"{merge} is merged, and only {first.local} shows. Use {first.local}, or unmerge it first.")


def check_arrays(book: Book, area: Area) -> None:
    """An array formula may be replaced whole, but not in part."""
    for edge in _shared_edges(book, area):
        seen: list[Area] = []
        texts = (text for row in book.cells(edge).getFormulaArray() for text in row)
        for offset in (offset for offset, text in enumerate(texts) if text.startswith("{")):
            cell = edge.part(*divmod(offset, edge.width))
            if seen and seen[-1].contains(cell):
                continue
            seen.append(book.array_at(cell))
            if not area.contains(seen[-1]):
                raise Refusal(f"{area} cuts the array formula in {seen[-1].local}. Include all of that range.")


def _shared_edges(book: Book, area: Area) -> Iterator[Area]:
    """The stretches of an area's rim where formulas lie on both sides. Only there can an array cross it."""
    sides = (
        (replace(area, bottom=area.top), -1, 0),
        (replace(area, top=area.bottom), 1, 0),
        (replace(area, right=area.left), 0, -1),
        (replace(area, left=area.right), 0, 1),
    )
    for side, down, across in sides:
        outside = Area(area.sheet, side.top + down, side.left + across, side.bottom + down, side.right + across)
        if whole_sheet(area.sheet).contains(outside):
            for block in content_areas(book, outside, FORMULAS):
                yield from content_areas(book, block.part(-down, -across, block.height, block.width), FORMULAS)


def check_pivots(book: Book, area: Area) -> None:
    """What is written into a pivot's output vanishes at its next refresh."""
    for pivot in book.sheet(area.sheet).DataPilotTables:
        output = book.area_of(pivot.OutputRange)
        if output.overlap(area):
            raise Refusal(
                f"{area} reaches into the pivot table {pivot.Name!r} at {output.local}. "
                "Change the pivot or its source, or choose another place."
            )
