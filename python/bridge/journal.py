"""What happened to a workbook since the last question, and what of it the model has not yet been told."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Sequence

from ..model.addresses import Area, quote_sheet
from ..model.shifts import Shift
from .watch import Watch

if TYPE_CHECKING:
    from .book import Book

_EVENTS_KEPT = 500
_EVENTS_NAMED = 20


@dataclass
class Event:
    """`sheet` follows renames, while `area` and `text` stay as they were. `former` is a sheet's name before the event.

    The text of an agent's edit may name any sheet but those in `unchosen`.
    """

    kind: Literal["typed", "shifted", "rearranged", "renamed", "deleted", "added", "edit"]
    sheet: str
    text: str
    area: Area | None = None
    shift: Shift | None = None
    former: str = ""
    unchosen: set[str] = field(default_factory=set)

    @property
    def by_user(self) -> bool:
        return self.kind != "edit"


def sheet_changes(before: Sequence[str], after: Sequence[str]) -> list[tuple[str, str]]:
    """The old and new name of each sheet that one step renamed. A deleted sheet's new name is empty."""
    gone = [name for name in before if name not in after]
    if len(before) == len(after):
        return [(old, new if new not in before else "") for old, new in zip(before, after) if old in gone]
    return [(name, "") for name in gone]


def describe(events: Sequence[Event]) -> str:
    lines = []
    for who, by_user in (("The user", True), ("You", False)):
        texts = [event.text for event in events if event.by_user == by_user]
        texts = texts if by_user else list(dict.fromkeys(texts))  # An edit is noted once for each of its sheets.
        more = [f"and {len(texts) - _EVENTS_NAMED} more"] if len(texts) > _EVENTS_NAMED else []
        if texts:
            lines.append(f"{who}: {'; '.join([*texts[:_EVENTS_NAMED], *more])}.")
    return "\n".join(lines)


class Journal:
    """Nothing listens until the first question. Its addresses are those of the moment when the model was last told."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._watch: Watch | None = None
        self._names: Sequence[str] = ()
        self._events: list[Event] = []
        self._told = 0

    def take(self) -> list[Event] | None:
        """A question is asked: the events in scope since the last one, or None if it is the first."""
        first = self._watch is None
        self.pause()
        events, self._events, self._told = self._visible(self._events), [], 0
        self._watch = self._watch or Watch(self._book, self)
        self._watch.renew(self._book.document.Sheets.ElementNames)
        self.resume()
        return None if first else events

    def untold(self) -> list[Event]:
        if self._watch:
            self._watch.settle()
        return [event for event in self._events[self._told :] if event.by_user]

    def tell(self) -> str:
        """A note for the model on what the user did since its last one. From here on, addresses are present ones."""
        events, changed = self._visible(self.untold()), {event.sheet for event in self._events[self._told :]}
        self._told = len(self._events)
        if changed and self._watch:
            self.pause()
            self._watch.renew(changed)
            self.resume()
        return (
            f"The workbook changed meanwhile; use present addresses from now on. {describe(events)}" if events else ""
        )

    def doubt(self) -> None:
        """Call this after a read. If rows moved while it ran, nobody knows which of its addresses are the old ones."""
        for sheet in {event.sheet for event in self.untold() if event.shift}:
            self.rearranged(sheet)

    def pause(self) -> None:
        """What follows is the agent's doing, until `resume`."""
        if self._watch:
            self._watch.stop()

    def resume(self) -> None:
        if self._watch:
            self._names = self._book.document.Sheets.ElementNames
            self._watch.start()

    def edited(self, sheet: str, label: str) -> None:
        self._add(Event("edit", sheet, label, unchosen=self._book.unchosen()))

    def typed(self, area: Area) -> None:
        self._add(Event("typed", area.sheet, f"changed {area}", area))

    def shifted(self, sheet: str, shift: Shift) -> None:
        band = shift.band(sheet)
        text = f"{'inserted' if shift.count > 0 else 'deleted'} {'rows' if shift.rows else 'columns'} {band}"
        self._add(Event("shifted", sheet, text, band, shift))

    def rearranged(self, sheet: str) -> None:
        self._add(Event("rearranged", sheet, f"sorted, moved, replaced or undid something on {quote_sheet(sheet)}"))

    def compare_sheets(self) -> None:
        before, self._names = self._names, self._book.document.Sheets.ElementNames
        if before == self._names:
            return
        changes = sheet_changes(before, self._names)
        for old, new in changes:
            chosen = self._book.scope is None or old in self._book.scope
            self._book.follow(old, new)
            self.follow(old, new)
            if new:
                self._add(Event("renamed", new, f"renamed the sheet {old!r} to {new!r}", former=old))
            elif chosen:
                self._add(Event("deleted", "", f"deleted the sheet {old!r}", former=old))
        known = {*before, *(new for _, new in changes)}
        for name in (name for name in self._names if name not in known):
            self._add(Event("added", name, f"added the sheet {name!r}"))

    def new_name(self, former: str) -> str:
        """What a sheet is called since the user renamed it, or nothing."""
        return next((event.sheet for event in self._events if event.former == former), "")

    def follow(self, old: str, new: str) -> None:
        for event in self._events:
            event.sheet = new if event.sheet == old else event.sheet
        if self._watch:
            self._watch.follow(old, new)

    def _add(self, event: Event) -> None:
        if self._watch is None:
            return
        if len(self._events) >= _EVENTS_KEPT and event.area:
            event = Event("rearranged", event.sheet, f"changed much more on {quote_sheet(event.sheet)}")
        if event.kind != "rearranged" or event not in self._events[self._told :]:
            self._events.append(event)

    def _visible(self, events: list[Event]) -> list[Event]:
        chosen = set(self._book.sheet_names())
        return [
            event
            for event in events
            if (event.sheet in chosen or event.kind == "deleted")
            and (event.by_user or self._book.may_show(event.unchosen))
        ]
