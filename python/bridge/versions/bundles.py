"""A version as a zip: an earlier version's file, the edits that lead on from it, and the code that made them.

A later release may carry out the same edit otherwise. So the edits are made again by the code in the zip, of which
all releases need to know only `replay`: its place, its arguments and its result.
"""

from __future__ import annotations

import importlib.util
import io
import json
import sys
import uuid
import zipfile
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ...interop import Uno
from ...model.codec import decode, dumps
from ...model.errors import Refusal
from ...model.language import _, speak, spoken
from ...model.requests import Apply
from ...model.tools.run_code import CodeEdit
from ...model.trail import Made

_EDITS, _CODE = "edits.json", "code.zip"


def pack(file: Path, messages: list[Made], bundle: Path) -> None:
    """With a copy of `file`, so that each version can be pruned or moved by itself."""
    with zipfile.ZipFile(bundle, "w") as archive:
        archive.write(file, f"workbook{file.suffix}")
        archive.writestr(_EDITS, dumps({"language": spoken(), "messages": messages}))
        archive.writestr(_CODE, _own_code())


@lru_cache(maxsize=None)
def _own_code() -> bytes:
    package, content = Path(__file__).parents[2], io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for pattern in ("*.py", "bridge/**/*.py", "model/**/*.py", "model/**/*.mo"):
            for path in package.glob(pattern):
                archive.write(path, path.relative_to(package))
    return content.getvalue()


def unpack(bundle: Path, folder: Path) -> Path:
    """Gives the workbook's file, which lacks the edits."""
    for source in (bundle, folder / _CODE):
        with zipfile.ZipFile(source) as archive:
            archive.extractall(folder)
    return next(folder.glob("workbook.*"))


def complete(document: Uno, folder: Path) -> None:
    """Make the edits that were unpacked into `folder`."""
    package = f"calc_agent.kept_{uuid.uuid4().hex}"
    spec = importlib.util.spec_from_file_location(package, folder / "__init__.py")
    assert spec
    sys.modules[package] = importlib.util.module_from_spec(spec)
    try:
        failure = importlib.import_module(f"{package}.bridge.versions.bundles").replay(document, folder / _EDITS)
    finally:
        for name in [name for name in sys.modules if name.startswith(package)]:
            del sys.modules[name]
    if failure:
        raise Refusal(_("This version cannot be rebuilt. Go to an earlier one. ({cause})").format(cause=failure))


def replay(document: Uno, edits: Path) -> str:
    """Runs in the zip's own code. Gives the reason if it fails."""
    from .. import code_inputs, editing  # They import this module.
    from ..book import Book

    def trusted(edit: CodeEdit) -> CodeEdit:
        """The code's result holds, though its inputs may have lost a digit to the file, or been recalculated."""
        areas = [code_inputs.locate(book, seen.range, edit.header) for seen in edit.seen]
        seen = [replace(seen, digest=code_inputs.digest(book, area)) for seen, area in zip(edit.seen, areas)]
        return replace(edit, seen=seen)

    book, stored = Book(document), json.loads(edits.read_bytes())
    book.at_risk = []  # The user has agreed already.
    speak(stored["language"])  # Some headings that tools write are translated.
    for made in (decode(Made, message) for message in stored["messages"]):
        book.home, book.scope = made.home, made.scope
        calls = [trusted(edit) if isinstance(edit, CodeEdit) else edit for edit in made.edits]
        if failure := editing.apply(book, Apply(document.RuntimeUID, calls, made.consents)).failure:
            return failure
    return ""
