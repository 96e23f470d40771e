"""Where the tables of a result land: in a place of their own, or on the input that they came from."""

from dataclasses import replace
from itertools import combinations

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.packing import pack
from ...model.tools.run_code import Revision, RunCode, Target
from ...sandbox.messages import Block, Report
from .inputs import Original, area_of
from .matching import match
from .revising import Reviser


def land(call: RunCode, report: Report, originals: list[Original], home: str) -> tuple[list[Target], list[Revision]]:
    targets, revisions, places = [], [], []
    reshaped: list[tuple[Area, Area]] = []
    for block in report.blocks:
        corner = _corner(block.corner, home, originals)
        area = corner.part(0, 0, max(1, block.height + bool(block.names)), max(1, len(block.columns)))
        places.append(area)
        original = _landing_on(block, area, originals)
        if original:
            revision = Reviser(call, match(call.code, original, block, corner), set(report.unread)).revision()
            revisions.append(revision)
            if revision.order is not None or revision.layout:
                reshaped.append((area, original.table))
        elif block.columns and (block.height or block.names):
            targets.append(Target(str(area), _with_header(block, originals), _warning(block, area, originals)))
    for one, other in combinations(places, 2):
        if one.overlap(other):
            raise Refusal(f"Nothing was changed: the results for {one} and {other} overlap. Place them further apart.")
    for own, table in reshaped:
        if any(area is not own and area.overlap(replace(table, right=table.right + 1)) for area in places):
            raise Refusal(f"Nothing was changed: records of {table} move, so it can take only one result in a run.")
    return targets, sorted(revisions, key=lambda revision: area_of(revision.range), reverse=True)


def _corner(text: str, home: str, originals: list[Original]) -> Area:
    area = area_of(text)
    sheets = {original.area.sheet.casefold(): original.area.sheet for original in originals}
    area = replace(area, sheet=sheets.get((area.sheet or home).casefold(), area.sheet or home))
    for original in originals:  # `A:E` means the same table for the output as for the input, title or not.
        if area.size > 1 and area.contains(original.area) and area.left == original.area.left:
            return original.area.part(0, 0)
    return area.part(0, 0)


def _landing_on(block: Block, area: Area, originals: list[Original]) -> Original | None:
    """The input whose records the block stands for, if it is written over them or beside them."""
    numbers = {origin[0] for origin in block.origins if origin}
    for original in sorted(originals, key=lambda original: original.number not in numbers):
        given, traced = original.area, original.number in numbers
        if area.sheet != given.sheet:
            continue
        if (
            given.left <= area.left <= given.right
            and _is_level(area, original)
            and (traced or block.names or block.height > 1)
        ):
            return original
        is_copy = len(set(block.names) & set(original.names)) > 1
        if traced and _is_beside(area, original) and not is_copy:
            return original
        if area.overlap(given) and (traced or block.names):
            raise Refusal(
                f"Nothing was changed: at {area} the result would cover a part of its input {given.local}, out of line "
                f"with the records. To edit in place, set output to {given.part(0, 0).local}; or choose a free place."
            )
    return None


def _is_level(area: Area, original: Original) -> bool:
    return area.sheet == original.area.sheet and area.top - original.area.top in (0, original.header)


def _is_beside(area: Area, original: Original) -> bool:
    """Whether a person would read the area as further columns of the input's table."""
    touches = original.table.left - area.width <= area.left <= original.table.right + 1
    return touches and _is_level(area, original) and not area.overlap(original.area)


def _warning(block: Block, area: Area, originals: list[Original]) -> str:
    beside = [original.area.local for original in originals if block.height > 1 and _is_beside(area, original)]
    if not beside:
        return ""
    return f" Its rows are in the result's order, not matched to the records of {beside[0]}: check that they line up."


def _with_header(block: Block, originals: list[Original]) -> list[list[object]]:
    """A name that was made from a heading, such as from the number 2026, is written as that heading."""
    if not block.names:
        return block.columns
    headings = {
        name: heading
        for original in originals
        for name, heading in zip(original.names, original.headings, strict=True)
        if original.header and not isinstance(heading, str | None)
    }
    header = pack(headings.get(name, name or None) for name in block.names)
    return [[name, *column] for name, column in zip(header, block.columns, strict=True)]
