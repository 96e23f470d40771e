"""The Versions dialog: mark the present, or go back to an earlier state of the workbook."""

from __future__ import annotations

import time
from functools import partial
from typing import Callable

from ...interop import Uno
from ...main_thread import post
from ...model.language import _
from ...model.requests import ListVersions, MarkVersion, RestoreVersion, Version
from ..link import Link
from .boxes import confirm, show_error
from .dialog import LinkedDialog


def show(link: Link, frame: Uno, book: str, chosen: int, reloaded: Callable[[str], object]) -> None:
    """Returns at once. `chosen` is the version to select, or 0. `reloaded` gets the id of one that was loaded."""

    def run() -> None:
        dialog = _VersionsDialog(link, frame, book, chosen)
        if dialog.run():  # The dialog must be gone before its workbook is.
            failed = partial(show_error, frame.ContainerWindow, _("Versions"))
            link.request(RestoreVersion(book, dialog.chosen), reloaded, failed)

    post(run)


class _VersionsDialog(LinkedDialog):
    def __init__(self, link: Link, frame: Uno, book: str, chosen: int) -> None:
        super().__init__(link, "versions", frame.ContainerWindow, _("Versions"))
        self.chosen = chosen
        self._book = book
        self._listed: list[Version] = []
        self.label(
            name_label=_("Name"), mark=_("Mark the present"), restore=_("Go to this version…"), cancel=_("Close")
        )
        self.on_click(mark=self._mark, restore=self._restore)
        self.on_double_click(list=self._restore)
        self.enable(False, "restore")
        self._refresh()

    def _refresh(self) -> None:
        self.request(ListVersions(self._book), self._list)

    def _list(self, versions: list[Version]) -> None:
        self._listed = versions
        row = next((row for row, version in enumerate(versions) if version.number == self.chosen), 0)
        self.offer("list", [*map(_title, versions)], row if versions else -1)
        self.enable(bool(versions), "restore")
        if not versions:
            self.say("status", _("No versions yet. One is kept before the agent edits, and at each save."))
        elif self.chosen and versions[row].number != self.chosen:
            self.say("status", _("The version from before that answer is no longer kept."))
        else:
            self.say("status", "")

    def _mark(self) -> None:
        self.request(MarkVersion(self._book, self["name"].getText().strip()), self._marked)

    def _marked(self, version: Version) -> None:
        self.chosen = version.number
        self["name"].setText("")
        self._refresh()

    def _restore(self) -> None:
        row = self["list"].getSelectedItemPos()
        if row < 0:
            return
        question = _(
            "Go to “{version}”?\n\nThe workbook as it is now is kept as a version first. "
            "The undo history is cleared, and your file changes only when you save."
        )
        if confirm(self.window.Peer, _("Go to a version"), question.format(version=_title(self._listed[row]))):
            self.chosen = self._listed[row].number
            self.accept()


def _title(version: Version) -> str:
    kinds = {
        "agent": _("Before agent edits"),
        "save": _("Saved"),
        "restore": _("Before going back"),
        "mark": _("Marked"),
    }
    return f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(version.time))} · {version.label or kinds[version.kind]}"
