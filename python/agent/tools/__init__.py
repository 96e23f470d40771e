"""The tools that have a part in the engine: one module each, under the tool's name, which defines

    async def prepare(job, call, staged) -> Prepared

It runs before the message's transaction opens. `staged` are the edits that come before the call.
"""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules

from ...model.calls import Tool
from ..job import Job

_PRESENT = {module.name for module in iter_modules(__path__)}


@dataclass(frozen=True)
class Prepared:
    """`text` opens the call's result. `then` is what the bridge is to do for it: an edit, a read or nothing."""

    text: str = ""
    then: Tool | None = None


async def prepare(job: Job, call: Tool, staged: list[Tool]) -> Prepared:
    if call.tool() not in _PRESENT:
        return Prepared(then=call)
    prepared: Prepared = await import_module(f"{__name__}.{call.tool()}").prepare(job, call, staged)
    return prepared
