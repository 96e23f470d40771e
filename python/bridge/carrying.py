"""Edits carried past what the user did after the model last looked, or refused where that cannot be done."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..model.addresses import Area, cell_at, find_area
from ..model.calls import Tool
from ..model.errors import Refusal
from ..model.footprints import places, rewrite
from ..model.formulas.tokens import respell
from .book import Book
from .staging import footprint

_DESTROYING = ("delete", "move", "merge")
"""Actions that lose content without claiming it."""
_STEADY = ("write", "format", "chart", "pivot", "rule", "sheet", "function")
"""Tools after which the addresses in a message mean what they meant before."""
_LETTERED = ("table", "pivot")
"""Tools that may name a column by its letter."""


class Stale(Refusal):
    def __init__(self, place: object, cause: str) -> None:
        super().__init__(f"Since you last looked, the user {cause}, which affects {place}. Read it again, then edit.")


class Drift:
    """The user's changes that the model has not been told of."""

    def __init__(self, book: Book) -> None:
        self._book, self._events = book, book.journal.untold()

    def carry(self, edits: list[Tool], position: int) -> Tool:
        """One edit of a message, with the present addresses. Call it before any edit of the message is made."""
        edit = edits[position]
        if not self._events:
            return edit
        addresses = [find_area(text) for holds, text in places(edit) if holds == "address"]
        target = next((area for area in addresses if area), cell_at("", 0, 0))
        carried = rewrite(edit, partial(self._text, edit, target), ("address", "formula", "sheet"))
        unsteady = any(earlier.tool() not in _STEADY for earlier in edits[:position])
        for area in footprint(self._book, carried):
            for event in (event for event in self._events if event.sheet == area.sheet):
                lettered = edit.tool() in _LETTERED and event.shift and not event.shift.rows
                if lettered or (event.shift and unsteady) or (event.kind == "rearranged" and edit.tool() != "sheet"):
                    raise Stale(area, event.text)
            if edit.tool() == "write" or getattr(edit, "action", "") in _DESTROYING:
                self.check(area)
        return carried

    def check(self, area: Area) -> None:
        """Refuse to replace the content of an area, at its present address, that is no longer what the model saw."""
        for position, event in enumerate(self._events):
            if event.sheet != area.sheet:
                continue
            seam = event.shift and event.shift.count < 0
            spot = event.shift.seam(area.sheet) if event.shift and seam else event.area
            for later in self._events[position + 1 :]:
                if spot and later.shift and later.sheet == area.sheet:
                    spot = later.shift.carry(spot)
            shared = spot and area.overlap(replace(spot, sheet=area.sheet))
            if event.shift and seam and shared and (shared.height if event.shift.rows else shared.width) < 2:
                continue
            if shared or event.kind == "rearranged":
                raise Stale(area, event.text)

    def _text(self, edit: Tool, target: Area, holds: str, text: str) -> str:
        if holds == "formula":
            fill = target if isinstance(getattr(edit, "formula", None), str) else target.part(0, 0)
            return respell(text, partial(self._reference, target.sheet, fill))
        area = find_area(text) if holds == "address" else None
        if area:
            carried = self._area(area, area.sheet)
            return text if carried == area else str(carried)
        name = self._sheet(text)
        if name != text or holds == "sheet":
            return name
        return respell(text, lambda part: self._area(part, part.sheet))  # A list of ranges.

    def _reference(self, sheet: str, fill: Area, area: Area) -> Area:
        """A filled formula's references step along with it, so all that they sweep must have moved as one."""
        carried = self._area(area, area.sheet or sheet)
        swept = replace(area, bottom=area.bottom + fill.height - 1, right=area.right + fill.width - 1)
        moved = self._area(swept, area.sheet or sheet)
        if (moved.height - carried.height, moved.width - carried.width) != (fill.height - 1, fill.width - 1):
            raise Stale(area, "inserted or deleted rows or columns")
        return carried

    def _area(self, area: Area, sheet: str) -> Area:
        name = self._sheet(sheet) if sheet else self._book.home
        carried = replace(area, sheet=name if area.sheet else "")
        for event in self._events:
            if event.sheet.casefold() != name.casefold() or not self._in_scope(event.sheet):
                continue
            moved = event.shift.carry(carried) if event.shift else carried
            if moved is None or event.kind == "rearranged":
                raise Stale(area, event.text)
            carried = moved
        return carried

    def _sheet(self, given: str) -> str:
        for event in self._events:
            if event.former and event.former.casefold() == given.casefold():
                if not event.sheet:
                    raise Stale(repr(given), "deleted a sheet")
                return event.sheet if self._in_scope(event.sheet) else given
        return given

    def _in_scope(self, sheet: str) -> bool:
        return self._book.scope is None or sheet in self._book.scope
