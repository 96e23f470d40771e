"""`history`: the versions of a workbook, what changed since one, and the agent's own edits."""

from __future__ import annotations

import re
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import date, datetime

from ...interop import file_of
from ...model import limits
from ...model.errors import Refusal
from ...model.grid_text import quoted
from ...model.language import _
from ...model.requests import Version
from ...model.tools.history import History
from ...model.transcript import Change
from .. import guards
from ..book import Book
from ..journal import sheet_changes
from ..steps import Step
from ..versions.comparison import differences
from ..versions.shelf import Entry
from ..wording import clipped

_KINDS = {"agent": "Before agent edits", "save": "Saved", "restore": "Before going back", "mark": "Marked"}
_FILE = "file"


def look(book: Book, call: History) -> str:
    if call.action == "list":
        return _listing(book)
    if not call.version:
        return _own_edits(book)
    title, entry = _find(book, call.version.strip())
    with ExitStack() as stack:
        earlier = Book(book.versions.open(entry, stack))
        return f"Since {title} (contents only, old -> new):\n{differences(earlier, book, call.sheet)}"


def preview(book: Book, call: History) -> Change:
    step = _last_step(book)
    cells = [cell for change in step.changes for cell in change.cells][: limits.CHANGES_SHOWN]
    return Change(
        _("Undo “{step}”").format(step=step.title),
        cells=[replace(cell, before=cell.after, after=cell.before) for cell in cells],
    )


def undo(book: Book) -> str:
    """Runs outside any transaction, since Calc cannot undo while a step is open."""
    step, before = _last_step(book), book.document.Sheets.ElementNames
    book.steps.undo([step])
    after = book.document.Sheets.ElementNames
    for old, new in sheet_changes(before, after):
        book.follow(old, new)
        book.journal.follow(old, new)
    for name in set(after) - set(before) - set(book.sheet_names()):
        book.admit(name)
    return f"Undid: {'; '.join(change.title for change in step.changes)}."


def _last_step(book: Book) -> Step:
    guards.check_editable(book)
    standing = book.steps.standing()
    if not standing:
        raise Refusal("You have no edit to undo in this workbook since it was opened.")
    if not book.steps.on_top([standing[0].id]):
        raise Refusal("The user has worked since your last edit, and undo would take their work. Write the old values.")
    if not book.may_show(standing[0].unchosen):
        raise Refusal("Your last edit may concern a sheet that is no longer chosen. The user can undo it.")
    return standing[0]


def _title(version: Version) -> str:
    label = f" {quoted(version.label)}" if version.label else ""
    return f"version {version.number}, {_moment(version.time)}, {_KINDS[version.kind]}{label}"


def _moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _listing(book: Book) -> str:
    entries, file = book.versions.entries(), file_of(book.document)
    lines = [_title(entry.version) for entry in entries[: limits.VERSIONS_LISTED]]
    if len(entries) > len(lines):
        lines.append(f"… and {len(entries) - len(lines)} older ones, from {_moment(entries[-1].version.time)} on.")
    if file:
        lines.append(f"version {_FILE}, {_moment(file.stat().st_mtime)}, the workbook as last saved")
    return "\n".join([f"It is {_moment(time.time())}.", *(lines or ["There are no versions yet."])])


def _find(book: Book, wanted: str) -> tuple[str, Entry | None]:
    """A title, and a version or None for the file. A time means the last version up to it, or else the first after."""
    known: list[tuple[Version, str, Entry | None]]
    known = [(entry.version, _title(entry.version), entry) for entry in book.versions.entries()]
    if file := file_of(book.document):
        saved = Version(0, file.stat().st_mtime, "save")
        known.append((saved, f"the save of {_moment(saved.time)}", None))
    name = re.sub(r"^version\s+", "", wanted.casefold())
    for version, title, entry in known:
        if name in (str(version.number or _FILE), version.label.casefold(), _KINDS[version.kind].casefold()):
            return title, entry
    moment = _parse_time(wanted)
    if moment is None or not known:
        raise Refusal(f"There is no version {wanted!r}. Give a number, a label, or a time as 09:00.\n{_listing(book)}")
    known.sort(key=lambda found: found[0].time)
    return next((found for found in reversed(known) if found[0].time <= moment), known[0])[1:]


def _parse_time(text: str) -> float | None:
    """Times are listed by the minute, so one stands for the end of its minute."""
    for spelling in (text, f"{date.today()} {text.zfill(5)}") if ":" in text or "-" in text else ():
        with suppress(ValueError):
            return datetime.fromisoformat(spelling).timestamp() + 60
    return None


def _own_edits(book: Book) -> str:
    steps = book.steps.standing()
    shown = [step for step in steps if book.may_show(step.unchosen)]
    lines = []
    for step in shown:
        for change in step.changes:
            lines.append(f"{_moment(step.time)} {change.title}{f' ({change.detail})' if change.detail else ''}")
            lines += [f"  {cell.address}: {_value(cell.before)} -> {_value(cell.after)}" for cell in change.cells]
    if len(lines) > limits.CHANGES_SHOWN:
        lines[limits.CHANGES_SHOWN :] = ["… and more. Compare with a version to see all."]
    if len(shown) < len(steps):
        lines.append(f"{len(steps) - len(shown)} edits are left out: they may concern sheets that are not chosen.")
    if not lines:
        return f"You have made no edit since the workbook was opened. To see others, give `version`.\n{_listing(book)}"
    return "\n".join(["Your edits, newest first, at the addresses of their time (old -> new):", *lines])


def _value(text: str) -> str:
    return clipped(text.replace("\n", " "), 60) or "(empty)"
