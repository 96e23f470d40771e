"""The "Your functions" dialog: show, insert, edit and remove a workbook's own functions."""

from __future__ import annotations

import re
from typing import Callable

from ...interop import Uno
from ...model.errors import Refusal
from ...model.language import _
from ...model.tools.function import Function
from .dialog import Dialog


class FunctionsDialog(Dialog):
    """It is accepted when the function `chosen` is to be inserted. `change` gets the window to put questions over."""

    def __init__(
        self, parent: Uno, read: Callable[[], list[Function]], change: Callable[[Uno, Function], None]
    ) -> None:
        super().__init__("functions", parent, _("Your functions"))
        self.chosen = ""
        self._read, self._change = read, change
        self._listed: list[Function] = []
        self.label(
            name_label=_("Name"),
            parameters_label=_("Parameters"),
            formula_label=_("Formula, with English function names and a decimal point"),
            new=_("New"),
            remove=_("Remove"),
            save=_("Save"),
            insert=_("Insert into cell"),
            cancel=_("Close"),
        )
        self.on_click(new=self._new, remove=self._remove, save=self._save, insert=self._insert)
        self.on_choice(list=lambda: self._show(self._listed[self["list"].getSelectedItemPos()]))
        self.on_double_click(list=self._insert)
        self._refresh("")
        if not self._listed:
            self.say("status", _("No functions yet. Define one here, or ask the agent for one."))

    def _refresh(self, name: str) -> None:
        self._listed = self._read()
        row = next((row for row, function in enumerate(self._listed) if function.name == name), 0)
        self.offer("list", [function.name for function in self._listed], row if self._listed else -1)
        self._show(self._listed[row] if self._listed else None)

    def _show(self, function: Function | None) -> None:
        self.chosen = function.name if function else ""
        self["name"].setText(self.chosen)
        self["name"].setEditable(not function)
        self["parameters"].setText(", ".join(function.parameters) if function else "")
        self["formula"].setText(function.formula if function else "")
        self.enable(bool(function), "remove", "insert")
        self.say("status", "")

    def _new(self) -> None:
        self.offer("list", [function.name for function in self._listed])
        self._show(None)
        self["name"].setFocus()

    def _save(self) -> None:
        name = self["name"].getText().strip().upper()
        if not self.chosen and any(function.name == name for function in self._listed):
            self.fail(_("There is a function {name} already.").format(name=name))
            return
        parameters = re.findall(r"[^\s,;]+", self["parameters"].getText())
        self._make(lambda: Function(name, parameters, self["formula"].getText()), _("Saved. Its cells follow it."))

    def _remove(self) -> None:
        self._make(lambda: Function(self.chosen, remove=True), _("Removed. Edit > Undo brings it back."))

    def _make(self, build: Callable[[], Function], done: str) -> None:
        before = self._listed
        try:
            call = build()
            self._change(self.window.Peer, call)
        except Refusal as refusal:
            self.fail(str(refusal))
            return
        if self._read() != before:
            self._refresh(call.name)
            self.say("status", done)

    def _insert(self) -> None:
        if self.chosen:
            self.accept()
