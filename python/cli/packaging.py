"""The files of the extension, from a checkout or from an installed wheel. Standard library only."""

from __future__ import annotations

import shutil
import sys
import zipfile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
SOURCES = PACKAGE / "extension" if (PACKAGE / "extension").is_dir() else PACKAGE.parent
_UNIX, _PLAIN_FILE = 3, 0o100644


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
    """The package is only linked, or each office would compile it anew. On Windows few users may make a link."""
    folder.mkdir(parents=True)
    if sys.platform != "win32":
        (folder / "python").symlink_to(PACKAGE)
    for name, source in extension_files().items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)


def pack(oxt: Path) -> Path:
    """The same files give the same bytes, whatever their times and permissions and the system."""
    oxt.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(oxt, "w") as archive:
        for name, source in sorted(extension_files().items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE << 16
            archive.writestr(entry, source.read_bytes(), zipfile.ZIP_DEFLATED)
    return oxt
