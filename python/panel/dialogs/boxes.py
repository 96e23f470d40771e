"""The office's own message boxes and file choosers. Each returns when it has closed."""

from __future__ import annotations

import uno

from ...interop import Uno, service

_OK, _YES_NO, _YES_NO_CANCEL, _DEFAULT_YES, _DEFAULT_NO = 1, 3, 4, 0x40000, 0x50000  # MessageBoxButtons
_ANSWERS = {2: True, 3: False}  # MessageBoxResults
_SIMPLE_OPEN, _SAVE_WITH_EXTENSION = 0, 10  # TemplateDescription


def show_error(parent: Uno, title: str, text: str) -> None:
    _box(parent, "ERRORBOX", _OK, title, text)


def confirm(parent: Uno, title: str, question: str) -> bool:
    return bool(_box(parent, "QUERYBOX", _YES_NO | _DEFAULT_NO, title, question))


def yes_no_or_cancel(parent: Uno, title: str, question: str) -> bool | None:
    return _box(parent, "QUERYBOX", _YES_NO_CANCEL | _DEFAULT_YES, title, question)


def files_to_open(title: str, kinds: str, patterns: str) -> list[str]:
    picker = _picker(_SIMPLE_OPEN, kinds, patterns)
    picker.setTitle(title)
    picker.setMultiSelectionMode(True)
    return _picked(picker)


def file_to_write(name: str, kinds: str, patterns: str) -> str | None:
    picker = _picker(_SAVE_WITH_EXTENSION, kinds, patterns)
    picker.setDefaultName(name)
    return next(iter(_picked(picker)), None)


def _box(parent: Uno, kind: str, buttons: int, title: str, text: str) -> bool | None:
    box = service("com.sun.star.awt.Toolkit").createMessageBox(
        parent, uno.Enum("com.sun.star.awt.MessageBoxType", kind), buttons, title, text
    )
    try:
        return _ANSWERS.get(box.execute())
    finally:
        box.dispose()


def _picker(template: int, kinds: str, patterns: str) -> Uno:
    picker = service("com.sun.star.ui.dialogs.FilePicker")
    picker.initialize((template,))
    picker.appendFilter(kinds, patterns)
    return picker


def _picked(picker: Uno) -> list[str]:
    return [uno.fileUrlToSystemPath(url) for url in picker.getSelectedFiles()] if picker.execute() else []
