"""Plain text to and from the system's clipboard."""

from __future__ import annotations

import uno
import unohelper
from com.sun.star.datatransfer import UnsupportedFlavorException, XTransferable

from ..interop import Uno, service, struct

_CLIPBOARD = "com.sun.star.datatransfer.clipboard.SystemClipboard"
_TEXT = "text/plain;charset=utf-16"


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
