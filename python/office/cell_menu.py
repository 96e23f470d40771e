"""The entry "Ask the agent" for cells, rows and columns. It loads on a right click, so it imports little."""

from __future__ import annotations

import uno

from ..interop import Uno
from ..model.language import _
from ..user_profile import speak_office_language

_MENUS = {f"private:resource/popupmenu/{name}" for name in ("cell", "colheader", "rowheader")}


def extend(menu: Uno) -> Uno:
    """Gives the interceptor's verdict."""
    if menu.getName() not in _MENUS:
        return uno.Enum("com.sun.star.ui.ContextMenuInterceptorAction", "IGNORED")
    speak_office_language()
    entry = menu.createInstance("com.sun.star.ui.ActionTrigger")
    entry.setPropertyValue("Text", _("Ask the agent"))
    entry.setPropertyValue("CommandURL", "service:org.calcagent.Sidebar?selection")
    menu.insertByIndex(menu.Count, menu.createInstance("com.sun.star.ui.ActionTriggerSeparator"))
    menu.insertByIndex(menu.Count, entry)
    return uno.Enum("com.sun.star.ui.ContextMenuInterceptorAction", "CONTINUE_MODIFIED")
