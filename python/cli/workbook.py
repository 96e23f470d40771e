"""The workbook of one command, open in a private office."""

import argparse
import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..agent.job import Audience, Job
from ..model.errors import Refusal
from ..model.requests import Begin, Load, Save
from ..model.settings import Settings
from ..model.wire import Peer
from .headless import headless_office


@dataclass
class Workbook:
    office: Peer
    options: argparse.Namespace

    async def job(self, settings: Settings, audience: Audience | None = None) -> Job:
        """Open the file. An output that could not be written is refused now, before any work is done."""
        options = self.options
        book = await asyncio.wrap_future(self.office.request(Load(str(options.book.resolve()))))
        files = {path.name: path.resolve() for path in options.attach}
        job = Job(self.office, book, settings, audience or Audience(), files, options.allow)
        await job.request(Begin(book, options.sheets or None))
        await self.save(job, check_only=True)
        return job

    async def save(self, job: Job, check_only: bool = False) -> None:
        if self.options.output:
            await job.request(Save(job.book, str(self.options.output.resolve()), check_only))


@contextmanager
def opened(options: argparse.Namespace) -> Iterator[Workbook]:
    files: list[Path] = [options.book, *options.attach]
    for path in files:
        if not path.is_file():
            raise Refusal(f"There is no file {path}.")
    if len({path.name for path in options.attach}) < len(set(options.attach)):
        raise Refusal("Two attachments have the same name. Rename one.")
    with headless_office() as office:
        yield Workbook(office, options)
