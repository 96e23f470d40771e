"""Native pop-up menus, the file chooser and the clipboard."""

from __future__ import annotations

from typing import Callable, NamedTuple, Sequence

import uno
import unohelper
from com.sun.star.datatransfer import UnsupportedFlavorException, XTransferable

from ..interop import Uno, service, struct

_CHECKABLE, _RADIO = 1, 2
_DOWNWARDS, _UPWARDS = 1, 2
_SIMPLE_OPEN = 0
_CLIPBOARD = "com.sun.star.datatransfer.clipboard.SystemClipboard"
_TEXT = "text/plain;charset=utf-16"


class Entry(NamedTuple):
    """Without `run` it is disabled, which some desktops hide, and without `label` a separator."""

    label: str = ""
    run: Callable[[], object] | None = None
    ticked: bool | None = None
    radio: bool = False


def pop_up(parent: Uno, beside: Uno, entries: Sequence[Entry], upwards: bool = False) -> bool:
    """Returns when the menu has closed, with whether an entry was chosen and run."""
    menu = service("com.sun.star.awt.PopupMenu")
    for number, entry in enumerate(entries, 1):
        if not entry.label:
            menu.insertSeparator(number)
            continue
        style = 0 if entry.ticked is None else _RADIO if entry.radio else _CHECKABLE
        menu.insertItem(number, entry.label.replace("~", "∼"), style, number)  # A tilde would mark the shortcut.
        menu.enableItem(number, entry.run is not None)
        if entry.ticked:
            menu.checkItem(number, True)
    chosen = menu.execute(parent, beside, _UPWARDS if upwards else _DOWNWARDS)
    run = entries[chosen - 1].run if chosen else None
    if run:
        run()
    return bool(run)


def choose_files(title: str, kinds: str, patterns: str) -> list[str]:
    picker = service("com.sun.star.ui.dialogs.FilePicker")
    picker.initialize((_SIMPLE_OPEN,))
    picker.setTitle(title)
    picker.setMultiSelectionMode(True)
    picker.appendFilter(kinds, patterns)
    return [uno.fileUrlToSystemPath(url) for url in picker.getSelectedFiles()] if picker.execute() else []


def copy(text: str) -> None:
    service(_CLIPBOARD).setContents(_PlainText(text), None)


def clipboard_text() -> str:
    contents = service(_CLIPBOARD).getContents()
    return str(contents.getTransferData(_flavor())) if contents and contents.isDataFlavorSupported(_flavor()) else ""


def _flavor() -> Uno:
    return struct("datatransfer.DataFlavor", MimeType=_TEXT, DataType=uno.getTypeByName("string"))


class _PlainText(unohelper.Base, XTransferable):
    def __init__(self, text: str) -> None:
        self._text = text

    def getTransferData(self, flavor: Uno) -> str:
        if not self.isDataFlavorSupported(flavor):  # The office asks for UTF-8 first, and converts when refused.
            raise UnsupportedFlavorException(flavor.MimeType, self)
        return self._text

    def getTransferDataFlavors(self) -> tuple[Uno, ...]:
        return (_flavor(),)

    def isDataFlavorSupported(self, flavor: Uno) -> bool:
        return bool(flavor.MimeType == _TEXT)
