"""`plan`: shown to the user, and nothing else."""

from ...model.calls import Tool
from ...model.tools.plan import Plan
from ...model.transcript import Step
from ..job import Job
from . import Prepared


async def prepare(job: Job, call: Plan, staged: list[Tool]) -> Prepared:
    job.audience.plan(
        [
            Step(text, "done" if index < call.done else "running" if index == call.done else "waiting")
            for index, text in enumerate(call.steps)
        ]
    )
    return Prepared("Shown.")
