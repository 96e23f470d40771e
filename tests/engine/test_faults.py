"""Faults at seeded moments of an answer. CALC_AGENT_FAULT_RUNS says how many of each kind."""

import json
import os
import random
import resource
import signal
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from calc_agent.model import commands
from calc_agent.model.requests import Begin
from rig.book import Book, assert_same
from rig.endpoint import Endpoint, Raw, calls
from rig.engine import Engine

RUNS = int(os.environ.get("CALC_AGENT_FAULT_RUNS", 1))
MESSAGES = 3
CODE = "total = sum(n * n for n in range(200_000))\nresult = [[{row}]]"


def filled(book):
    """How many of the job's messages went through. Each fills one row with three edits, and none is there in part."""
    rows = book.values(f"A1:C{MESSAGES}")
    count = sum(row != [""] * 3 for row in rows)
    assert rows[:count] == [[row, row, 2 * row] for row in range(1, count + 1)]
    return count


def next_message(book):
    row = filled(book) + 1
    edits = calls(
        ("write", {"range": f"A{row}", "values": [[row]]}),
        ("run_code", {"code": CODE.format(row=row), "output": f"B{row}"}),
        ("write", {"range": f"C{row}", "formula": f"=A{row}+B{row}"}),
    )
    return "All done." if row > MESSAGES else edits


def descendants(process):
    with suppress(OSError):
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                yield from [*descendants(child), child]


def assert_calls_are_answered(messages):
    for index, message in enumerate(messages):
        made = [call["id"] for call in message.get("tool_calls", [])]
        assert [each.get("tool_call_id") for each in messages[index + 1 : index + 1 + len(made)]] == made


class Answering:
    """An answer that is under way, some requests and some milliseconds in."""

    def __init__(self, book, endpoint, engine, chance):
        self.book, self.endpoint, self.engine, self.chance = book, endpoint, engine, chance
        self._cut, requests, reached = False, chance.randint(1, MESSAGES), threading.Event()

        def model(request):
            if len(endpoint.requests) == requests:
                reached.set()
            whole = f"data: {json.dumps({'choices': [{'delta': {'content': 'I will now'}}]})}\n\n"
            return Raw(whole[: chance.randrange(len(whole) + 1)]) if self._cut else next_message(book)

        endpoint.script(*[model] * 20)
        engine.configure(preset="full")
        engine.start("Fill the rows")
        assert reached.wait(120)
        time.sleep(chance.uniform(0, 0.2))

    def kill_engine(self):
        self.engine.process.kill()

    def kill_sandbox(self):
        for process in list(descendants(self.engine.process.pid)):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        assert self.engine.wait().state == "done"

    def kill_endpoint(self):
        self._cut = True
        self.endpoint.close()
        turn = self.engine.wait()
        assert turn.state == "done" or "broke off" in turn.error or "cannot be reached" in turn.error

    def fill_disk(self):
        resource.prlimit(self.engine.process.pid, resource.RLIMIT_FSIZE, (self.chance.randrange(12_000),) * 2)
        ended = self.engine.turns[-1].state == "done"
        turn = self.engine.wait()
        assert turn.state == "done" and (ended or "cannot be kept" in turn.error)

    def stop(self):
        self.engine.send(commands.Stop(self.engine.id))
        turn = self.engine.wait()
        assert turn.state in ("stopped", "done") and len(turn.changes) == 3 * filled(self.book)

    def switch(self):
        self.engine.send(commands.Switch(self.engine.id))
        assert self.engine.turns == []


@pytest.mark.parametrize("seed", range(RUNS))
@pytest.mark.parametrize("fault", ["kill_engine", "kill_sandbox", "kill_endpoint", "fill_disk", "stop", "switch"])
def test_the_workbook_is_whole_and_the_answer_can_be_finished(book, endpoint, start_engine, fault, seed):
    before, engine = book.snapshot(), start_engine()
    getattr(Answering(book, endpoint, engine, random.Random(f"{fault} {seed}")), fault)()
    engine.close()
    book.request(Begin(engine.id))  # It queues behind whatever the engine had still sent.
    assert len(book.undo_titles()) == filled(book)

    with closing(Endpoint()) as second:
        second.script(*[lambda request: next_message(book)] * (MESSAGES + 1))
        engine = start_engine(second.environment)
        (turn,) = engine.turns
        assert turn.state in ("done", "stopped") or (turn.state == "failed" and turn.error)
        assert (engine.resume().state, filled(book), len(book.undo_titles())) == ("done", MESSAGES, MESSAGES)
        assert_calls_are_answered(second.requests[-1]["messages"])
    for _ in range(MESSAGES):
        book.undo()
    assert_same(before, book.snapshot(), "undoing the answer")


@pytest.mark.parametrize("seed", range(RUNS))
def test_closing_the_workbook_ends_the_answer_and_keeps_the_conversation(
    office, book, endpoint, start_engine, tmp_path, seed
):
    other, before = Book(office, office.open()), book.snapshot()
    with closing(Engine(other, tmp_path / "profile", endpoint.environment)) as engine:
        Answering(other, endpoint, engine, random.Random(seed))
        endpoint.replies[:] = [calls(("write", {"range": "E1", "values": [[1]]}))] * 20
        other.close()
        engine.send(commands.Leave(engine.id))
    (turn,) = start_engine().turns
    assert turn.state in ("stopped", "done") or "closed" in turn.error
    assert_same(before, book.snapshot(), "closing another workbook")
