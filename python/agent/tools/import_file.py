"""`import_file`: only what the user attached is ever opened."""

import asyncio
import zipfile
from functools import cache
from pathlib import Path

from ...model import limits
from ...model.addresses import Area
from ...model.calls import Tool
from ...model.errors import Refusal
from ...model.grid_text import grid_text
from ...model.tools.import_file import TEXT_FILES, WORKBOOKS, ImportFile, ImportRows, ImportSheets
from ...model.values import show
from ..importing.columns import typed
from ..importing.delimited import read_delimited
from ..job import Job
from . import Prepared

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 20, 60, 6_000


async def prepare(job: Job, call: ImportFile, staged: list[Tool]) -> Prepared:
    named = [path for name, path in job.attachments.items() if name.casefold() == call.file.casefold()]
    path = job.attachments.get(call.file) or next(iter(named), None)
    if path is None:
        raise Refusal(f"{call.file!r} is not attached. Attached files: {', '.join(job.attachments) or 'none'}.")
    if path.suffix.lower() not in (*TEXT_FILES, *WORKBOOKS):
        raise Refusal(f"{path.name} cannot be imported. The kinds that can: {', '.join(TEXT_FILES + WORKBOOKS)}.")
    try:
        if path.stat().st_size > limits.ATTACHMENT_BYTES:
            raise Refusal(f"{path.name} is over {limits.ATTACHMENT_BYTES >> 20} MB. Split it and attach the parts.")
        return await asyncio.to_thread(_text if path.suffix.lower() in TEXT_FILES else _workbook, path, call)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}. Ask the user to attach it again.") from None


def _workbook(path: Path, call: ImportFile) -> Prepared:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        raise Refusal(f"{path.name} is damaged, has a password, or is not the workbook that its name says.") from None
    if unpacked > limits.ATTACHMENT_UNPACKED_BYTES:
        raise Refusal(f"{path.name} unpacks to over {limits.ATTACHMENT_UNPACKED_BYTES >> 30} GB. Attach a part of it.")
    return Prepared(then=ImportSheets(str(path), call, call.range))


def _text(path: Path, call: ImportFile) -> Prepared:
    file = read_delimited(path.name, path.read_bytes(), call.encoding, call.decimal or "")
    found = typed(file, call.decimal or "", call.date_order or "")
    height, width = len(file.rows), len(found.columns)
    facts = [
        f"{path.name}: {height:,} rows, {width} columns, separator {file.delimiter!r}, {file.encoding}.",
        *file.notes,
        *found.notes,
    ]
    if call.preview:
        head = list(zip(*(column[:_PREVIEW_ROWS] for column in found.columns[:_PREVIEW_COLUMNS]), strict=True))
        grid = grid_text(Area("", 0, 0, len(head) - 1, len(head[0]) - 1), head)
        cut = grid if len(grid) <= _PREVIEW_CHARACTERS else grid[:_PREVIEW_CHARACTERS] + "…"
        return Prepared("\n".join([*facts, "It begins:", cut]))
    spell = cache(show)
    columns = ([value if type(value) is float else spell(value) for value in column] for column in found.columns)
    rows = list(map(list, zip(*columns, strict=True)))
    return Prepared("\n".join(facts), ImportRows(path.name, rows, found.formats, call.range, call.overwrite))
