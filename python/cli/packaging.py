"""The files of the extension, from a checkout or from an installed wheel. Standard library only."""

from __future__ import annotations

import shutil
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
SOURCES = PACKAGE / "extension" if (PACKAGE / "extension").is_dir() else PACKAGE.parent


def extension_files() -> dict[str, Path]:
    """Each file's place in the extension, and where it is now."""
    files = {name: SOURCES / name for name in ("description.xml", "LICENSE")}
    folders = {"python": PACKAGE, **{name: SOURCES / name for name in ("oxt", "dialogs", "META-INF")}}
    for name, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            if path.is_file() and not {"__pycache__", "extension"} & set(inner.parts):
                files[f"{name}/{inner.as_posix()}"] = path
    return files


def unpack(folder: Path) -> None:
    for name, source in extension_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
