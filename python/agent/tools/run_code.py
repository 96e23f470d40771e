"""`run_code` in the engine: fetch the inputs, run the code, and stage what it wants written."""

import time

from ...model import limits
from ...model.addresses import quote_sheet
from ...model.calls import Tool
from ...model.codec import decode
from ...model.errors import Refusal
from ...model.grid_text import cell_text
from ...model.language import _
from ...model.packing import unpack
from ...model.tools.run_code import CodeEdit, RunCode, Seen, Sources
from ...model.transcript import Card, Change
from ...sandbox import workers
from ...sandbox.messages import ROW_LABEL, Block, Report, Task
from ..job import Job
from ..landing import land
from ..landing.inputs import Original
from . import Prepared

_CELL_CHARACTERS, _WHOLE_CHARACTERS = 200, 4_000


def warm() -> None:
    """Start loading pandas in the sandbox, so that the first run need not wait for it. Returns at once."""
    workers.supply.warm()


async def prepare(job: Job, call: RunCode, staged: list[Tool]) -> Prepared:
    if job.code_runs >= limits.CODE_RUNS_IN_ANSWER or job.code_seconds >= limits.CODE_SECONDS_IN_ANSWER:
        raise Refusal(
            f"An answer may run code {limits.CODE_RUNS_IN_ANSWER} times, for {limits.CODE_SECONDS_IN_ANSWER} s in all. "
            "Tell the user what is done and what is left."
        )
    warm()
    sources = decode(Sources, await job.fetch(call, staged))
    originals = [Original(number, source, call.header) for number, source in enumerate(sources.inputs)]
    report = await _run(job, call, Task(call.code, [original.for_code() for original in originals], sources.output))
    lines = [report.printed, *sources.notes, *(note for original in originals for note in original.notes)]
    if report.error:
        raise Refusal("\n".join(filter(None, [*lines, report.error])))
    lines += [*report.notes, *(_shown(block) for block in report.blocks if not block.corner)]
    if not report.blocks and call.output:
        raise Refusal("\n".join(filter(None, [*lines, "The code set no `result`, so there is nothing to write."])))
    if not report.blocks:
        lines.append("" if report.printed else "The code printed nothing and set no `result`.")
    text = "\n".join(filter(None, lines))
    if not any(block.corner for block in report.blocks):
        return Prepared(text)
    targets, revisions = land(call, report, originals, sources.home)
    if not targets and not any(item.cells or item.layout or item.order is not None for item in revisions):
        notes = [note for revision in revisions for note in revision.notes]
        return Prepared("\n".join(filter(None, [text, *notes, "The result changes no cell, so nothing was written."])))
    seen = [Seen(given, source.digest) for given, source in zip(call.inputs, sources.inputs, strict=True)]
    ranges = [revision.range for revision in revisions] + [target.range for target in targets]
    places = ", ".join(text.removeprefix(f"{quote_sheet(sources.home)}!") for text in ranges)
    title = call.label() if call.title.strip() else _("Write {range}").format(range=places)
    return Prepared(text, CodeEdit(title, seen, call.header, call.overwrite, targets, revisions))


async def _run(job: Job, call: RunCode, task: Task) -> Report:
    async with workers.fresh_worker() as worker:
        if not worker.confined and "unconfined" not in job.consents:
            risk = _("This system cannot confine code. It could reach your files and the network.")
            await job.approve(Card("consent", [Change(call.label(), loss=risk, code=call.code)]))
        seconds = min(limits.CODE_SECONDS, limits.CODE_SECONDS_IN_ANSWER - job.code_seconds)
        job.code_runs += 1
        start = time.monotonic()
        try:
            return await worker.run(task, seconds)
        finally:
            job.code_seconds += time.monotonic() - start


def _shown(block: Block) -> str:
    rows = [[*map(cell_text, row)] for row in zip(*map(unpack, block.columns), strict=True)]
    texts = [text for row in rows for text in row]
    if sum(map(len, texts)) > _WHOLE_CHARACTERS:
        rows = [[_cut(text, max(_CELL_CHARACTERS, _WHOLE_CHARACTERS // len(texts))) for text in row] for row in rows]
    header = [block.names] if block.names else []
    if any(block.origins) and ROW_LABEL not in block.names:
        header = [[ROW_LABEL, *names] for names in header]
        rows = [[str(origin[1]) if origin else "", *row] for origin, row in zip(block.origins, rows, strict=False)]
    lines, room = [], limits.READ_CHARACTERS
    for line in map("|".join, header + rows):
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    shown = max(0, len(lines) - len(header))
    if shown < block.height:
        lines.append(f"These are the first {shown} of {block.height:,} rows. Summarise, or give `output` to write all.")
    return "\n".join(["result:" if block.height else "result has no rows.", *lines])


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({len(text):,} characters)"
