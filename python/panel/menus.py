"""Native pop-up menus."""

from __future__ import annotations

from typing import Callable, NamedTuple, Sequence

from ..interop import Uno, service

_CHECKABLE, _RADIO = 1, 2
_DOWNWARDS, _UPWARDS = 1, 2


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
