"""`calc-agent call`: tool calls as JSON lines, with no model."""

import argparse
import json
import sys
import time
from typing import Any

from ..agent.batch import Batch
from ..agent.messages import Call
from ..model.settings import Settings
from .workbook import Workbook

_SHAPE = 'A line is {"name": "read", "arguments": {"range": "A1:C9"}}, or a list of such calls.'


async def run(workbook: Workbook, options: argparse.Namespace) -> None:
    job = await workbook.job(Settings(preset="full"))
    for line in sys.stdin.buffer:
        if line.strip():
            started = time.perf_counter()
            outcomes = await Batch(job.anew(), _calls(line)).run()
            milliseconds = round((time.perf_counter() - started) * 1000, 1)
            for outcome in outcomes:
                print(json.dumps({"ok": outcome.ok, "text": outcome.text, "ms": milliseconds}), flush=True)
    await workbook.save(job)


def _calls(line: bytes) -> list[Call]:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        return [Call("", "", problem=f"This line is not JSON: {error}. {_SHAPE}")]
    return [_call(item) for item in (message if isinstance(message, list) and message else [message])]


def _call(item: Any) -> Call:
    if isinstance(item, dict) and isinstance(item.get("name"), str) and item.keys() <= {"name", "arguments"}:
        arguments = item.get("arguments") or {}
        if isinstance(arguments, dict):
            return Call("", item["name"], arguments).checked()
    return Call("", "", problem=_SHAPE)
