"""The History dialog: find, open and tidy conversations."""

from __future__ import annotations

import re
import time
from functools import partial
from typing import Literal
from urllib.parse import unquote

from com.sun.star.awt.grid import XGridSelectionListener
from com.sun.star.style.VerticalAlignment import MIDDLE

from ...interop import Uno, struct
from ...main_thread import post
from ...model.commands import Conversation, ListConversations, Manage, Switch
from ...model.language import _
from ..link import Link
from ..listeners import listener
from ..state import Chat
from .boxes import confirm, file_to_write
from .dialog import Dialog, LinkedDialog, set_typed

_ON_SELECTION = ("open", "rename", "export", "clear", "delete")
_ROW_HEIGHT = 13
_END = 2**31 - 1


def show(link: Link, frame: Uno, book: str, chat: Chat) -> None:
    """Returns at once."""
    post(lambda: _HistoryDialog(link, frame, book, chat).run())


def may_leave(parent: Uno, chat: Chat) -> bool:
    """There is no way back to a temporary conversation."""
    if not (chat.turns and chat.conversation and chat.conversation.kind == "temporary"):
        return True
    return confirm(parent, _("Temporary"), _("This conversation is not saved. Discard it?"))


class _HistoryDialog(LinkedDialog):
    def __init__(self, link: Link, frame: Uno, book: str, chat: Chat) -> None:
        super().__init__(link, "history", frame.ContainerWindow, _("History"))
        self._book, self._chat = book, chat
        self._current = chat.conversation.id if chat.conversation else ""
        self._listed: list[Conversation] = []
        self.label(
            query_label=_("Search"),
            everywhere=_("All workbooks"),
            open=_("Show"),
            rename=_("Rename…"),
            export=_("Export…"),
            clear=_("Clear…"),
            delete=_("Delete…"),
            new=_("New"),
            shared=_("Global"),
            temporary=_("Temporary"),
            cancel=_("Close"),
        )
        self["shared"].Model.HelpText = _("One conversation that goes on in every workbook")
        self["temporary"].Model.HelpText = _("A conversation that is never saved")
        self._dress_list()
        self.on_click(open=self._open, rename=self._rename, export=self._export, clear=self._clear, delete=self._delete)
        self.on_click(
            new=partial(self._switch, Switch(book)),
            shared=partial(self._switch, Switch(book, kind="global")),
            temporary=partial(self._switch, Switch(book, kind="temporary")),
        )
        self.on_typing(query=self._search)
        self.on_choice(everywhere=self._search)
        self["list"].addSelectionListener(
            listener(XGridSelectionListener, selectionChanged=lambda event: self._follow_selection())
        )
        self.on_double_click(list=self._open)
        self["query"].setFocus()
        self._follow_selection()
        self._search()

    def _dress_list(self) -> None:
        grid, style = self["list"].Model, self.window.StyleSettings
        grid.RowHeight = grid.ColumnHeaderHeight = _ROW_HEIGHT
        grid.VerticalAlign = MIDDLE
        grid.BackgroundColor, grid.TextColor = style.FieldColor, style.FieldTextColor
        set_typed(grid, "RowBackgroundColors", "[]long", (style.FieldColor,))
        # The grid's own colours for a selection without the focus are grey on grey.
        grid.InactiveSelectionBackgroundColor = style.HighlightColor
        grid.InactiveSelectionTextColor = style.HighlightTextColor
        for title, width in {_("Conversation"): 0, _("Workbook"): 64, _("Last used"): 62}.items():
            column = grid.ColumnModel.createColumn()
            column.Title, column.ColumnWidth, column.Flexibility = title, width, int(not width)
            grid.ColumnModel.addColumn(column)

    def _search(self) -> None:
        query = self["query"].getText().strip()
        self.await_only(ListConversations(self._book, query, bool(self["everywhere"].getState())), self._list)

    def _list(self, found: list[Conversation]) -> None:
        grid, before = self["list"], self._selected()
        grid.deselectAllRows()
        grid.Model.GridDataModel.removeAllRows()
        self._listed = found
        if found:
            grid.Model.GridDataModel.addRows(("",) * len(found), tuple(map(_row, found)))
            wanted = before.id if before else self._current
            row = next((index for index, conversation in enumerate(found) if conversation.id == wanted), 0)
            grid.goToCell(0, row)
            grid.selectRow(row)
        self._follow_selection()
        nothing = _("No conversation has these words.") if self["query"].getText() else _("No conversations yet.")
        self.say("status", "" if found else nothing)

    def _selected(self) -> Conversation | None:
        return next((self._listed[row] for row in self["list"].getSelectedRows()), None)

    def _follow_selection(self) -> None:
        self.enable(self._selected() is not None, *_ON_SELECTION)

    def _open(self) -> None:
        selected = self._selected()
        if selected:
            self._switch(Switch(self._book, selected.id))

    def _switch(self, switch: Switch) -> None:
        if may_leave(self.window.Peer, self._chat):
            self.request(switch, lambda nothing: self.accept())

    def _rename(self) -> None:
        conversation = self._selected()
        assert conversation
        dialog = Dialog("rename", self.window.Peer, _("Rename conversation"))
        dialog.label(title_label=_("Title"), accept=_("Rename"), cancel=_("Cancel"))
        field = dialog["title"]

        def rename() -> None:
            if field.getText().strip():
                self._manage(Manage(conversation.id, "rename", field.getText().strip()))
                dialog.accept()

        dialog.on_click(accept=rename)
        field.setText(conversation.title)
        field.setSelection(struct("awt.Selection", Max=_END))
        field.setFocus()
        dialog.run()

    def _export(self) -> None:
        conversation = self._selected()
        assert conversation
        name = re.sub(r"[^\w -]", "", _title(conversation))[:60].strip()
        if path := file_to_write(f"{name}.md", "Markdown", "*.md"):
            done = _("Exported to {file}").format(file=path)
            self.request(Manage(conversation.id, "export", path), lambda nothing: self.say("status", done))

    def _clear(self) -> None:
        self._confirm("clear", _("Clear conversation"), _("Remove all messages from “{title}”? This cannot be undone."))

    def _delete(self) -> None:
        self._confirm("delete", _("Delete conversation"), _("Delete “{title}”? This cannot be undone."))

    def _confirm(self, action: Literal["clear", "delete"], title: str, question: str) -> None:
        conversation = self._selected()
        assert conversation
        if confirm(self.window.Peer, title, question.format(title=_title(conversation))):
            self._manage(Manage(conversation.id, action))

    def _manage(self, request: Manage) -> None:
        self.request(request, lambda nothing: self._search())


def _title(conversation: Conversation) -> str:
    return conversation.title or _("New conversation")


def _row(conversation: Conversation) -> tuple[str, str, str]:
    _folder, has_file, name = conversation.workbook.rpartition("/")
    file = unquote(name) if has_file else _("Not saved")
    place = {"workbook": file, "global": _("Global"), "temporary": _("Temporary")}[conversation.kind]
    return _title(conversation), place, time.strftime("%Y-%m-%d %H:%M", time.localtime(conversation.updated))
