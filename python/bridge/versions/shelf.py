"""The version files of one workbook, in a folder that only the user can open."""

from __future__ import annotations

import hashlib
import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable

from ...model import limits
from ...model.codec import decode, dumps
from ...model.errors import Refusal
from ...model.requests import Version

log = logging.getLogger(__name__)

WHOLE, BUNDLE = 1, 2
"""The formats of a version: a workbook's file, or an earlier one zipped with the edits that lead on from it."""
_DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Entry:
    """What `<number>.json` says of a version's workbook. Its relative links start from `base`."""

    version: Version
    suffix: str
    filter: str
    encrypted: bool
    base: str
    format: int = WHOLE


class Shelf:
    def __init__(self, root: Path, workbook: str) -> None:
        """`workbook` is the file's URL, or any other text that only this workbook has."""
        self._root = root
        self.folder = root / hashlib.sha256(workbook.encode()).hexdigest()[:32]

    def entries(self) -> list[Entry]:
        """Newest first. One that is damaged, or of a later format, is passed over."""
        found = []
        for note in self.folder.glob("*.json"):
            try:
                found.append(decode(Entry, json.loads(note.read_bytes())))
            except (OSError, ValueError, Refusal) as error:
                log.warning("%s cannot be read: %s", note, error)
        usable = (entry for entry in found if entry.format in (WHOLE, BUNDLE) and self.file(entry).exists())
        return sorted(usable, key=lambda entry: -entry.version.number)

    def file(self, entry: Entry) -> Path:
        return self.folder / f"{entry.version.number}{entry.suffix if entry.format == WHOLE else '.zip'}"

    def find(self, number: int) -> Entry | None:
        return next((entry for entry in self.entries() if entry.version.number == number), None)

    def next_number(self) -> int:
        return 1 + max((int(path.stem) for path in self.folder.glob("*") if path.stem.isdigit()), default=0)

    def add(self, entry: Entry, write: Callable[[Path], object]) -> None:
        """The note is written last, so that a half-written file is never listed."""
        for folder in (self._root, self.folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        file = self.file(entry)
        try:
            write(file)
            file.chmod(0o600)
            file.with_suffix(".json").touch(0o600)
            file.with_suffix(".json").write_text(dumps(entry), encoding="utf-8")
        except BaseException:
            self.remove(entry)
            raise

    def remove(self, entry: Entry) -> None:
        _remove(self.file(entry))

    def hand_over(self, other: Shelf) -> None:
        """After Save As: the versions go to the new name, behind those that it has."""
        for entry in reversed(self.entries()) if other.folder != self.folder else ():
            moved = replace(entry, version=replace(entry.version, number=other.next_number()))
            other.add(moved, self.file(entry).replace)
            self.remove(entry)

    def prune(self) -> None:
        """Over all workbooks: the old go, then the oldest until the rest fit. The newest of all stays."""
        files = [(path.stat(), path) for path in self._root.glob("*/*") if path.suffix != ".json"]
        files.sort(key=lambda pair: -pair[0].st_mtime)
        oldest, total = time.time() - limits.VERSION_DAYS * _DAY_SECONDS, 0
        for position, (status, path) in enumerate(files):
            total += status.st_size
            if position and (total > limits.VERSION_BYTES or status.st_mtime < oldest):
                _remove(path)
                with suppress(OSError):  # It is not empty yet.
                    path.parent.rmdir()


def _remove(file: Path) -> None:
    file.with_suffix(".json").unlink(missing_ok=True)
    file.unlink(missing_ok=True)
