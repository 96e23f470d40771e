"""The Permissions and Tools pages of the settings."""

from __future__ import annotations

from dataclasses import replace
from typing import get_args

from com.sun.star.style.VerticalAlignment import MIDDLE

from ...model.language import _
from ...model.settings import Preset, Ruling, Settings
from ...model.tools import TOOLS
from .dialog import Dialog

_RULINGS: tuple[Ruling | None, ...] = (None, "allow", "ask", "deny")
# The grid of tools, in dialog units.
_COLUMN, _ROW, _ROWS = 178, 21, 9
_LABEL_WIDTH, _LIST_WIDTH, _HEIGHT = 94, 68, 15


def fill(dialog: Dialog, settings: Settings) -> None:
    dialog.label(
        paranoid=_("Paranoid"),
        paranoid_note=_("The agent sees nothing of the workbook and changes nothing."),
        guarded=_("Guarded"),
        guarded_note=_("It asks before everything, even before reading."),
        cautious=_("Cautious"),
        cautious_note=_("It reads freely, and asks before edits, code and imports. Recommended."),
        open=_("Open"),
        open_note=_("It edits and runs code freely, and asks before imports, new workbooks and deleting a sheet."),
        full=_("Full control"),
        full_note=_("It does all of this without asking."),
        review=_("Review only"),
        review_note=_("Nothing is changed, whatever the preset and the tools allow."),
        always_note=_("Lifting protection, links to the outside and unconfined code always need your consent."),
        tools_note=_("A choice here overrides the preset for that tool."),
    )
    dialog.embolden(*get_args(Preset), "review")
    dialog[settings.preset].setState(True)
    dialog["review"].setState(int(settings.review))
    _add_tools(dialog, settings)


def _add_tools(dialog: Dialog, settings: Settings) -> None:
    titles, note = _tool_titles(), dialog["tools_note"].Model
    for index, tool in enumerate(sorted(TOOLS, key=[*titles, *TOOLS].index)):
        x, y = note.PositionX + _COLUMN * (index // _ROWS), note.PositionY + _ROW * (1 + index % _ROWS)
        order = note.TabIndex + 2 * index
        both = {"Step": note.Step, "PositionY": y, "Height": _HEIGHT, "HelpText": tool}
        label = {"Label": titles.get(tool, tool), "VerticalAlign": MIDDLE, "TabIndex": order + 1}
        dialog.add("FixedText", f"{tool}_label", PositionX=x, Width=_LABEL_WIDTH, **label, **both)
        choice = {"Dropdown": True, "TabIndex": order + 2}
        dialog.add("ListBox", f"{tool}_ruling", PositionX=x + _LABEL_WIDTH, Width=_LIST_WIDTH, **choice, **both)
        ruling = _RULINGS.index(settings.overrides.get(tool))
        dialog.offer(f"{tool}_ruling", [_("Default"), _("Allow"), _("Ask first"), _("Deny")], ruling)


def apply(dialog: Dialog, settings: Settings) -> Settings:
    rulings = {tool: _RULINGS[dialog[f"{tool}_ruling"].getSelectedItemPos()] for tool in TOOLS}
    return replace(
        settings,
        preset=next(preset for preset in get_args(Preset) if dialog[preset].getState()),
        review=bool(dialog["review"].getState()),
        overrides={tool: ruling for tool, ruling in rulings.items() if ruling},
    )


def _tool_titles() -> dict[str, str]:
    """A tool that is missing here goes by its own name."""
    return {
        "inspect": _("Inspect structure"),
        "read": _("Read cells"),
        "search": _("Search"),
        "calculate": _("Calculate"),
        "trace": _("Trace formulas"),
        "plan": _("Show a plan"),
        "history": _("Versions and undo"),
        "run_code": _("Run code"),
        "import_file": _("Import files"),
        "write": _("Write cells"),
        "format": _("Format"),
        "grid": _("Rows and columns"),
        "sheet": _("Sheets and names"),
        "table": _("Sort, filter, clean"),
        "rule": _("Rules and validation"),
        "chart": _("Charts"),
        "pivot": _("Pivot tables"),
        "function": _("Workbook functions"),
    }
