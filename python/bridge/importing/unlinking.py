"""A copy of a workbook's file that is fit to import.

It has no linked pictures or objects, which the office would fetch as it loads, and no protection, under which the
formulas could not be set again.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from pathlib import Path

from ...model.errors import Refusal

_TAG_WITH_LINK = re.compile(rb"<(?![\w.-]*:?a\s)[^<>]*?(?::href|TargetMode)\s*=[^<>]*>")
# A chart names its own workbook as `..`.
_OUTSIDE = re.compile(rb"""(:href\s*=\s*)(["'])(?!\.\.?\2|\./|#|Pictures/|Object)(?:(?!\2).)*\2""")
_TARGET = re.compile(rb"""(\sTarget\s*=\s*)(["'])(?:(?!\2).)*\2""")
_PROTECTION = re.compile(rb'<(?:\w+:)?(?:sheet|workbook)Protection\s[^<>]*/>| table:(?:structure-)?protected="true"')
_WORKBOOK, _STALE = "xl/workbook.xml", re.compile(rb'fullCalcOnLoad="(?:1|true)"|calcMode="manual"')
_NEVER_FETCHED = re.compile(rb"""/(?:hyperlink|externalLinkPath)["']""")


def _unlinked(tag: re.Match[bytes]) -> bytes:
    if b"TargetMode" in tag[0] and not _NEVER_FETCHED.search(tag[0]):
        return _TARGET.sub(rb'\1""', tag[0])
    return _OUTSIDE.sub(rb'\1""', tag[0])


def is_stale(path: Path) -> bool:
    """Whether the file says that its results are not up to date. Programs that write xlsx often store 0 for each."""
    with zipfile.ZipFile(path) as copy:
        return _WORKBOOK in copy.namelist() and bool(_STALE.search(copy.read(_WORKBOOK)))


def write_unlinked(content: bytes, path: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(path, "w") as copy:
            for name in source.namelist():
                part = source.read(name)
                if name.endswith((".xml", ".rels")) and (b":href" in part or b"TargetMode" in part):
                    part = _TAG_WITH_LINK.sub(_unlinked, part)
                copy.writestr(name, _PROTECTION.sub(b"", part) if name.endswith(".xml") else part)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError):
        raise Refusal(f"{path.name} is damaged or has a password.") from None
