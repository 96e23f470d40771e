"""A search by pattern. `re` cannot be interrupted, so it runs in a process of its own, which can be killed."""

import asyncio
import json
import re
import subprocess
import sys

from ...model.calls import Tool
from ...model.errors import Refusal
from ...model.tools.search import MatchedSearch, Search
from ...sandbox.workers import NO_WINDOW
from ..job import Job
from . import Prepared

_SECONDS, _SECONDS_A_TEXT = 3, 1e-5
# The alarm ends it even if the engine is killed meanwhile. Windows has none.
_MATCHER = """
import json, re, signal, sys
pattern, texts, seconds = json.load(sys.stdin)
getattr(signal, "alarm", int)(int(seconds) + 2)
print(json.dumps(list(filter(re.compile(pattern, re.IGNORECASE).search, texts))))
"""


async def prepare(job: Job, call: Search, staged: list[Tool]) -> Prepared:
    if call.kind != "pattern":
        return Prepared(then=call)
    try:
        re.compile(call.query)
    except (re.error, RecursionError, OverflowError) as error:
        raise Refusal(f"The query is not a Python regular expression: {error}. Kind text finds it literally.") from None
    texts = await _matching(call.query, await job.fetch(call, staged))
    return Prepared(then=MatchedSearch(call.kind, call.query, call.range, texts))


async def _matching(pattern: str, texts: list[str]) -> list[str]:
    seconds = _SECONDS + len(texts) * _SECONDS_A_TEXT
    command = [sys.executable, "-I", "-S", "-c", _MATCHER]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=NO_WINDOW) as matcher:
        talk = asyncio.create_task(
            asyncio.to_thread(matcher.communicate, json.dumps([pattern, texts, seconds]).encode())
        )
        try:
            await asyncio.wait([talk], timeout=seconds)
        finally:
            matcher.kill()
            output, _errors = await talk
    if matcher.returncode:
        raise Refusal(
            f"The pattern was stopped after {seconds:.0f} seconds. Avoid a repeat inside a repeat, as in (a+)+."
        )
    found: list[str] = json.loads(output)
    return found
