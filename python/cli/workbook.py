"""The workbook of one command, open in a private office."""

import argparse
import asyncio
import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..agent.batch import Batch
from ..agent.job import Audience, Job
from ..agent.messages import Call
from ..model.errors import Disconnected, Refusal
from ..model.numbers import readings
from ..model.requests import Begin, Dialect, Load, Save
from ..model.settings import Settings
from ..model.tools.import_file import TEXT_FILES
from ..model.wire import Peer
from .headless import headless_office

_ROWS_FOR_MARK = 2_000
_BLANK = """<?xml version="1.0"?><office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
<office:body><office:spreadsheet><table:table table:name="Sheet1"/></office:spreadsheet></office:body>
</office:document>"""
# An Excel file's `sheet1` would clash with the Sheet1 that Calc starts from. It is renamed, and formulas lose it.
_NO_SHEET1 = {"/org.openoffice.Office.Calc/Defaults/Sheet/SheetPrefix": "CalcAgent"}


@dataclass
class Workbook:
    """`stamp` is that of the output as this command last knew it."""

    office: Peer
    options: argparse.Namespace
    stamp: tuple[int, int] | None
    saving: Future[None] | None = None
    dialect: Dialect = field(default_factory=Dialect)

    async def job(self, settings: Settings, audience: Audience | None = None) -> Job:
        """Open the file. An output that could not be written is refused now, before any work is done."""
        options = self.options
        book = await (
            self._import(options.book) if options.book.suffix.lower() in TEXT_FILES else self._load(options.book)
        )
        files = {path.name: path.resolve() for path in options.attach}
        job = Job(self.office, book, settings, audience or Audience(), files, options.allow)
        for name in options.sheets:  # Among several, `Begin` takes a missing sheet for one that was deleted.
            await job.request(Begin(book, [name]))
        await job.request(Begin(book, options.sheets or None))
        await self.save(job, check_only=True)
        return job

    async def _load(self, path: Path) -> str:
        return await asyncio.wrap_future(self.office.request(Load(str(path.resolve()))))

    async def _import(self, path: Path) -> str:
        """The office's own reading of a text file would drop leading zeros and run formulas."""
        with tempfile.TemporaryDirectory() as folder:
            blank = Path(folder, "blank.fods")
            blank.write_text(_BLANK, encoding="utf-8")
            job = Job(self.office, await self._load(blank), Settings(preset="full"), attachments={path.name: path})
        await job.request(Begin(job.book))
        (outcome,) = await Batch(job, [Call("", "import_file", {"file": path.name, "range": "A1"})]).run()
        if not outcome.ok:
            raise Refusal(outcome.text)
        print(outcome.text.partition("\nImported")[0], file=sys.stderr)
        if self.options.output and path.suffix.lower() == self.options.output.suffix.lower():
            self.dialect = _dialect_of(path)
        return job.book

    async def save(self, job: Job, check_only: bool = False) -> None:
        output = self.options.output
        if not output:
            return
        if _stamp(output) not in (self.stamp, None):
            raise Refusal(f"{output} was changed by another program meanwhile, and is left as it is. Start again.")
        self.saving = self.office.request(Save(job.book, os.path.realpath(output), check_only, self.dialect))
        try:
            await asyncio.wrap_future(self.saving)
        except Disconnected:  # 7.4 crashes when a flat file does not fit.
            raise Refusal(f"LibreOffice ended before it had saved {output}. Is the disk full?") from None
        self.stamp = _stamp(output)


def _dialect_of(path: Path) -> Dialect:
    from ..agent.importing.delimited import read_delimited  # Slow to load, and most workbooks are no text files.

    raw = path.read_bytes()
    file = read_delimited(path.name, raw)
    marks = {tuple(readings(text)) for row in file.rows[:_ROWS_FOR_MARK] for text in row}
    decimal = "," if (",",) in marks and (".",) not in marks else "."
    encoding = "utf-8" if file.encoding == "ascii" else file.encoding
    return Dialect(file.delimiter, decimal, encoding, "\r\n" if b"\r" in raw.partition(b"\n")[0] else "\n", units=True)


def _stamp(path: Path | None) -> tuple[int, int] | None:
    with suppress(OSError):
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    return None


@contextmanager
def opened(options: argparse.Namespace) -> Iterator[Workbook]:
    files: list[Path] = [options.book, *options.attach]
    for path in files:
        if not (os.access(path, os.R_OK) and path.is_file()):
            raise Refusal(f"There is no file {path} that you may read.")
    if len({path.name for path in options.attach}) < len(set(options.attach)):
        raise Refusal("Two attachments have the same name. Rename one.")
    with headless_office(settings=_NO_SHEET1) as office:
        workbook = Workbook(office, options, _stamp(options.output))
        try:
            yield workbook
        finally:
            if workbook.saving:  # An office that is killed while it saves leaves its draft beside the output.
                wait([workbook.saving])
