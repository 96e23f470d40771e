"""A workbook's own standing instructions. They travel with the file, so they count only once the user accepts them."""

from __future__ import annotations

import hashlib
from pathlib import Path

from ...enclosures import read_property, write_property
from ...interop import Uno
from ...model.language import _
from ...user_profile import own_folder
from .dialog import Dialog, folded

_PROPERTY = "Calc Agent instructions"
_declined: set[str] = set()


def accepted(frame: Uno) -> str:
    """The instructions of the frame's workbook, if they count. Asks about a text that the user has not seen."""
    text = read(frame.Controller.Model)
    if text and not is_accepted(text) and text not in _declined:
        decide(text, _ask(frame, text))
    return text if is_accepted(text) else ""


def read(document: Uno) -> str:
    return read_property(document, _PROPERTY).strip()


def write(document: Uno, text: str) -> None:
    write_property(document, _PROPERTY, text)
    document.setModified(True)


def is_accepted(text: str) -> bool:
    return _mark(text).exists()


def decide(text: str, accept: bool) -> None:
    """A refusal lasts until the office closes."""
    if accept:
        _mark(text).parent.mkdir(exist_ok=True)
        _mark(text).touch()
    else:
        _mark(text).unlink(missing_ok=True)
        _declined.add(text)


def _mark(text: str) -> Path:
    """An empty file named after the text: the acceptance follows Save As, and any change of the text ends it."""
    return own_folder() / "accepted-instructions-1" / hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _ask(frame: Uno, text: str) -> bool:
    dialog = Dialog("instructions", frame.ContainerWindow, _("Instructions in this workbook"))
    dialog.label(
        note=_("This workbook brings instructions for the agent. Accept them only if you trust where it came from."),
        accept=_("Follow them"),
        cancel=_("Ignore them"),
    )
    dialog["text"].setText(folded(text))
    dialog["cancel"].setFocus()  # A second Enter after sending a question must not accept them unread.
    return dialog.run()
