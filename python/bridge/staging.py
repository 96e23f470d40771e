"""The edits of one message, described for an approval card before any of them is made."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ..model.addresses import Area, whole_sheet
from ..model.calls import Tool
from ..model.errors import Refusal
from ..model.footprints import places
from ..model.language import _
from ..model.transcript import Change
from .book import Book
from .tools import implementation

_IN_PLACE = ("write", "format")
"""Tools that touch the cells they name and no others."""
_ADDING = ("chart", "rule", "function")
"""Tools that leave every cell's content where it is."""


def footprint(book: Book, edit: Tool) -> list[Area]:
    """The places that an edit names, as far as they exist now. A corner stands for all that its values fill."""
    found = []
    rows = getattr(edit, "values", None) if edit.tool() == "write" else None
    for holds, text in places(edit):
        with suppress(Refusal):
            area = whole_sheet(book.sheet_name(text)) if holds == "sheet" else book.area(text)
            found.append(area.part(0, 0, len(rows), max(1, *map(len, rows))) if rows and area.size == 1 else area)
    return found


def describe(book: Book, edit: Tool, earlier: list[tuple[Tool, list[Area]]]) -> Change:
    """Raises the refusal of an edit that is certain to fail. `earlier` are the edits before it, with their places."""
    own = footprint(book, edit)
    preview = getattr(implementation(edit), "preview", None)
    try:
        change: Change = preview(book, edit) if preview else Change(edit.label())
    except Refusal:
        if all(_apart(edit, own, *other) for other in earlier):
            raise
        return _in_words(edit, "")
    if any(_disturbs(own, *other) for other in earlier) and (change.cells or change.loss):
        return replace(_in_words(edit, change.loss), title=change.title, code=change.code)
    return change


def _apart(edit: Tool, own: list[Area], other: Tool, theirs: list[Area]) -> bool:
    """Whether an earlier edit can have no bearing on whether this one succeeds."""
    return edit.tool() in _IN_PLACE and other.tool() in _IN_PLACE and not _overlap(own, theirs)


def _disturbs(own: list[Area], other: Tool, theirs: list[Area]) -> bool:
    """Whether an earlier edit may have moved other content to this one's places."""
    if other.tool() in (*_IN_PLACE, *_ADDING):
        return False
    return bool({area.sheet for area in own} & {area.sheet for area in theirs})


def _overlap(these: list[Area], those: list[Area]) -> bool:
    return any(this.overlap(that) for this in these for that in those)


def _in_words(edit: Tool, loss: str) -> Change:
    deletes = getattr(edit, "action", "") in ("delete", "remove")
    if loss or deletes or getattr(edit, "overwrite", False) or edit.is_drastic():
        loss = _("Deletes or replaces what is there by then")
    return Change(edit.label(), _("Builds on the steps above"), loss)
