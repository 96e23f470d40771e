"""What the panel does with the tools and no model."""

import re

from ..model.commands import Ask, Insert
from ..model.errors import Refusal
from ..model.hints import hints
from ..model.language import _
from ..model.requests import Begin, Compute
from .batch import Batch
from .job import Job
from .markdown import blocks
from .messages import Call


async def direct_answer(job: Job, ask: Ask) -> str | None:
    """The answer to a hint, clicked or typed. None for a question that needs a model."""
    typed = (hint for hint, text in hints().items() if _letters(text) == _letters(ask.question))
    hint = ask.hint or next(typed, None)
    if hint is None or hint == "fill":
        return None
    await job.request(Begin(job.book, ask.sheets or None))
    return await job.request(Compute(job.book, hint))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


async def insert(job: Job, command: Insert) -> str:
    parsed = blocks(command.answer)
    tables = [[["".join(span.text for span in cell) for cell in row] for row in block.rows] for block in parsed]
    formulas = [span.text for block in parsed for span in block.spans if span.code and span.text.startswith("=")]
    text = "\n".join(f"{block.marker} {''.join(span.text for span in block.spans)}".strip() for block in parsed)
    values = next(filter(None, tables), [[formulas[0] if formulas else f"'{text}"]])
    await job.request(Begin(job.book))
    corner = command.cell.rpartition(":")[0] or command.cell
    (outcome,) = await Batch(job, [Call("", "write", {"range": corner, "values": values})]).run()
    if not outcome.ok:
        filled = _("There are filled cells in the way. Select a free place for the answer.")
        raise Refusal(filled if "Set overwrite" in outcome.text else outcome.text)
    return outcome.text
