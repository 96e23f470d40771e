"""Which record each row of a result stands for, and which column each of its columns."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.packing import unpack
from ...model.tidying import text_of
from ...model.values import Value
from ...sandbox.messages import Block, row_label
from .inputs import Original

# A result that lacks the last columns may be meant to drop them, or to update only the first ones. The code tells.
_DROPS_COLUMNS = re.compile(r"\bdel\s|\.pop\(|\.drop(?:na)?\(.*(?:columns\s*=|axis\s*=\s*(?:1|.columns))")


@dataclass(frozen=True)
class Match:
    """`records` and `places` give the input's record and column for each row and column of the result, None if new.

    A `whole` result is the table as it is to be: what it lacks is deleted. Any other only sets cells, and its places
    may lie outside the input. `names` is empty if the header stays.
    """

    original: Original
    names: list[str]
    columns: list[list[Value]]
    records: list[int | None]
    places: list[int | None]
    whole: bool
    untraced: bool


def match(code: str, original: Original, block: Block, corner: Area) -> Match:
    names, columns = block.names, [unpack(column) for column in block.columns]
    on_header = original.header and corner.top == original.area.top
    records = _traced_records(original, block)
    if not names and records is None and on_header:
        names = [text_of(column[0]) for column in columns]
        columns = [column[1:] for column in columns]
    label = row_label(original.number)
    if label in names and label not in original.names:
        columns = [column for name, column in zip(names, columns, strict=True) if name != label]
        names = [name for name in names if name != label]
    if not columns:
        raise Refusal("Nothing was changed: the result has no columns.")
    offset, width = corner.left - original.area.left, original.area.width
    places: list[int | None] = list(range(offset, offset + len(columns)))
    at_corner = on_header and offset == 0
    whole = offset == 0 and len(columns) >= min(2, width)
    if whole and names:
        drops = bool(_DROPS_COLUMNS.search(code))
        places = _places(original, names, columns, records, drops)
        whole = drops or len(columns) >= width or places != list(range(len(columns)))
    elif whole:
        places = [place if place < width else None for place in range(len(columns))]
        whole = len(columns) >= width
    elif (
        names
        and offset in range(width)
        and (names[0] == original.names[offset] or (at_corner and names[0] in original.names))
    ):
        named = [original.names.index(name) if name in original.names else None for name in names]
        spare = iter(range(original.table.right - original.area.left + 1, original.table.width + len(names) + width))
        places = [next(spare) if place is None else place for place in named]
    untraced = records is None and not _is_anchored(original, columns, places)
    if records is None:
        records = [record if record < original.records else None for record in range(len(columns[0]))]
    elif repeated := [record for record, count in Counter(records).items() if count > 1 and record is not None]:
        if not whole:
            row = original.address(repeated[0], 0).top + 1
            raise Refusal(f"Nothing was changed: the result has several rows for sheet row {row}. Keep one of each.")
        firsts = {record: position for position, record in reversed(list(enumerate(records)))}
        records = [record if firsts[record] == position else None for position, record in enumerate(records)]
        untraced = True
    return Match(original, names if on_header else [], columns, records, places, whole, untraced)


def _traced_records(original: Original, block: Block) -> list[int | None] | None:
    first = original.area.top + 1 + original.header
    found = [origin[1] - first if origin and origin[0] == original.number else -1 for origin in block.origins]
    records = [record if 0 <= record < original.records else None for record in found]
    is_traced = len(records) == block.height and (not records or any(record is not None for record in records))
    return records if is_traced else None


def _places(
    original: Original, names: list[str], columns: list[list[Value]], records: list[int | None] | None, drops: bool
) -> list[int | None]:
    """Columns are known by name, else by name in another style, else by content, else by what stands around them."""
    places: list[int | None] = [None] * len(names)

    def pair(of_result: Callable[[int], Hashable], of_input: Callable[[int], Hashable]) -> None:
        taken = set(places)
        free = {of_input(place): place for place in reversed(range(original.area.width)) if place not in taken}
        for position, place in enumerate(places):
            if place is None and free and (key := of_result(position)):
                places[position] = free.pop(key, None)

    def held(place: int) -> list[Value]:
        return [None if record is None else original.columns[place][record] for record in records or ()]

    if names != original.names and sorted(names) == sorted(original.names):  # Only the headings may have been swapped.
        for position, name in enumerate(names):
            if name != original.names[position] and held(position) == columns[position] != held(
                original.names.index(name)
            ):
                places[position] = position
    pair(names.__getitem__, original.names.__getitem__)
    pair(lambda position: _bare(names[position]), lambda place: _bare(original.names[place]))
    if records and None in places:
        pair(lambda position: tuple(columns[position]), lambda place: tuple(held(place)))
    following = 0
    for position, place in enumerate(places):
        if place is None and not drops and following < original.area.width and following not in places:
            place = places[position] = following
        following = following if place is None else place + 1
    return places


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _is_anchored(original: Original, columns: list[list[Value]], places: list[int | None]) -> bool:
    """Whether unchanged columns prove that each record is still in its row. A running number proves nothing."""
    pairs = [
        (column[: original.records], original.columns[place])
        for column, place in zip(columns, places, strict=True)
        if place is not None and place in range(original.area.width)
    ]
    if len(pairs) == original.area.width and all(new == old for new, old in pairs):
        return True
    keys = [old for new, old in pairs if new == old and not _counts_up(old)]
    return bool(keys) and len(set(zip(*keys, strict=True))) == original.records


def _counts_up(column: list[Value]) -> bool:
    first = column[0] if column else None
    return isinstance(first, float) and column == [first + step for step in range(len(column))]
