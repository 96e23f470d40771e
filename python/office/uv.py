"""uv, which installs the engine's packages. It is taken from its wheel, since pip may be missing."""

from __future__ import annotations

import hashlib
import io
import os
import platform
import re
import ssl
import sys
import tempfile
import zipfile
from http.client import HTTPException
from pathlib import Path
from typing import Callable
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

from ..model.errors import Refusal
from ..model.language import _

LOCKS = Path(__file__).parent / "locks"

_INDEX = "https://pypi.org/simple"
_SILENT_SECONDS = 60
_CHUNK_BYTES = 1 << 19
_MACOS_CERTIFICATES = "/etc/ssl/cert.pem"
_WHEEL_TAGS = {
    ("linux", "x86_64"): "musllinux_1_1_x86_64",  # Linked statically, so it runs on any distribution.
    ("linux", "aarch64"): "musllinux_1_1_aarch64",
    ("darwin", "x86_64"): "macosx_10_12_x86_64",
    ("darwin", "arm64"): "macosx_11_0_arm64",
    ("win32", "amd64"): "win_amd64",
    ("win32", "arm64"): "win_arm64",
}


def fetch_uv(folder: Path, progress: Callable[[float], object]) -> Path:
    """The program in `folder`, downloaded unless it is there."""
    lock = (LOCKS / "uv.txt").read_text(encoding="utf-8")
    version = re.findall(r"uv==(\S+)", lock)[0]
    suffix = ".exe" if sys.platform == "win32" else ""
    program = folder / f"uv-{version}{suffix}"
    if program.exists():
        return program
    index = os.environ.get("UV_DEFAULT_INDEX", _INDEX).rstrip("/") + "/uv/"
    page = _download(index, lambda share: None).decode(errors="replace")
    wheel = _download(urljoin(index, wheel_link(page, version, sys.platform, platform.machine())), progress)
    if hashlib.sha256(wheel).hexdigest() not in re.findall(r"sha256:(\w+)", lock):
        raise Refusal(_("The download of uv does not have the expected checksum, so it was not used."))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch, zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        unpacked = Path(archive.extract(f"uv-{version}.data/scripts/uv{suffix}", scratch))
        unpacked.chmod(0o755)
        if not program.exists():  # Another office may have been quicker, and Windows cannot replace a running program.
            unpacked.replace(program)
    return program


def wheel_link(page: str, version: str, system: str, processor: str) -> str:
    """The link to the right wheel on an index's page for uv."""
    tag = _WHEEL_TAGS.get((system, processor.lower()))
    if not tag:
        raise Refusal(_("Calc Agent does not run on {system} with {cpu}.").format(system=system, cpu=processor))
    found = re.search(rf'href="([^"]*uv-{re.escape(version)}-[\w.-]*{tag}[\w.]*\.whl)', page)
    if not found:
        raise Refusal(_("The package index does not offer uv {version} for this computer.").format(version=version))
    return found[1]


def _download(url: str, progress: Callable[[float], object]) -> bytes:
    context = ssl.create_default_context()
    if sys.platform == "darwin":  # The office's own Python knows no certificates there.
        context.load_verify_locations(_MACOS_CERTIFICATES)
    data = bytearray()
    try:
        with urlopen(url, timeout=_SILENT_SECONDS, context=context) as response:
            size = int(response.headers.get("Content-Length", 0))
            while chunk := response.read(_CHUNK_BYTES):
                data += chunk
                progress(len(data) / size if size else 0)
        if len(data) < size:
            raise ConnectionError(_("the connection was cut"))
    except (OSError, HTTPException) as error:
        text = _("The download from {host} failed: {reason}")
        raise Refusal(text.format(host=urlsplit(url).hostname, reason=getattr(error, "reason", error))) from error
    return bytes(data)
