"""A workbook's own functions in its window: typed calls, and the dialog. The bridge is imported on first need."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Callable, Sequence

import uno
from com.sun.star.document import XUndoManagerListener
from com.sun.star.lang import DisposedException
from com.sun.star.util import XChangesListener

from ..interop import Uno, service, struct
from ..main_thread import post
from ..model.errors import Refusal
from ..model.language import _
from ..panel.dialogs.boxes import confirm, show_error
from ..panel.listeners import listener
from ..user_profile import speak_office_language

if TYPE_CHECKING:
    from ..model.calls import Consent
    from ..model.tools.function import Function

_WORD_CALLED = re.compile(r"(?<!\w)(\w+)\(")

_followed: set[str] = set()


def follow(document: Uno) -> None:
    """From now on, calls that are typed into the workbook are written out."""
    if document.RuntimeUID not in _followed:
        _followed.add(document.RuntimeUID)
        document.addChangesListener(listener(XChangesListener, changesOccurred=_changed))
        document.UndoManager.addUndoManagerListener(listener(XUndoManagerListener, undoActionAdded=_recorded))


def _changed(event: Uno) -> None:
    _notice(event.Source, [change.ReplacedElement for change in event.Changes if change.Accessor == "cell-change"])


def _recorded(event: Uno) -> None:
    if not event.UndoContextDepth:
        post(partial(_notice_array, event.Source.Parent))


def _notice_array(document: Uno) -> None:
    """Calc announces no array formula as a change, but leaves it selected."""
    with suppress(DisposedException):
        if getattr(document.CurrentSelection, "ArrayFormula", ""):
            _notice(document, [document.CurrentSelection])


def _notice(document: Uno, ranges: list[Uno]) -> None:
    typed = [cells for cells in ranges if _may_call(document, cells.getCellByPosition(0, 0).Formula)]
    if typed:  # Not now: this may be an undo, and what Calc records during one crashes it.
        post(partial(_write_out, document, typed))


def _may_call(document: Uno, formula: str) -> bool:
    words = _WORD_CALLED.findall(formula) if formula.startswith(("=", "{=")) else ()
    return any(document.NamedRanges.hasByName(f"fn_{word}") for word in words)


def _write_out(document: Uno, typed: list[Uno]) -> None:
    from ..bridge.functions import by_user

    if document.UndoManager.isRedoPossible() or not document.UndoManager.isUndoPossible():
        return
    speak_office_language()
    window = document.CurrentController.Frame.ContainerWindow
    try:
        _with_consent(window, partial(by_user.write_out, document, typed))
    except Refusal as refusal:
        show_error(window, _("Your functions"), str(refusal))


def _with_consent(window: Uno, work: Callable[[Sequence[Consent]], None]) -> None:
    from ..bridge.transaction import NeedsConsent

    try:
        work([])
    except NeedsConsent as need:
        if confirm(window, _("Your functions"), _("{reason}\n\nGo on?").format(reason=need)):
            work([need.consent])


def show_dialog(frame: Uno) -> None:
    from ..bridge.functions import by_user
    from ..bridge.window import check_not_typing, is_typing
    from ..panel.dialogs.functions import FunctionsDialog

    document = frame.Controller.Model

    def change(window: Uno, call: Function) -> None:
        check_not_typing(document)
        _with_consent(window, partial(by_user.change, document, call))

    follow(document)
    dialog = FunctionsDialog(frame.ContainerWindow, partial(by_user.definitions, document), change)
    if dialog.run():
        _type(frame, f"{'' if is_typing(document) else '='}{dialog.chosen}(")


def _type(frame: Uno, text: str) -> None:
    """As keys, which leave the cell open for the arguments. No command does that."""
    frame.ComponentWindow.setFocus()
    toolkit = service("com.sun.star.awt.Toolkit")
    for character in text:
        key = struct("awt.KeyEvent", Source=frame.ContainerWindow, KeyChar=uno.Char(character))
        toolkit.keyPress(key)
        toolkit.keyRelease(key)
