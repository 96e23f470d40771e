"""Single mishaps at chosen moments. `test_faults` has them at random ones."""

import json
import resource
import threading
from concurrent.futures import Future

import pytest

from calc_agent.model import commands
from calc_agent.model.errors import Refusal
from calc_agent.model.requests import Apply, Halt
from calc_agent.model.settings import Provider, Settings
from rig.endpoint import Raw, Says, calls
from rig.engine import results, text_of

WRITE = ("write", {"range": "A1", "values": [[1]]})
REFUSED = Raw('{"error": {"message": "No."}}', 400, "application/json")


def stream(*deltas, finish="stop"):
    chunks = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": finish}]
    return Raw("".join(f"data: {json.dumps({'choices': [chunk]})}\n\n" for chunk in chunks))


def call(name, arguments):
    return stream({"tool_calls": [{"index": 0, "id": "a", "function": {"name": name, "arguments": arguments}}]})


def test_stop_holds_when_the_edit_that_it_waits_for_is_refused(engine, endpoint, book, monkeypatch):
    applying, refusal, request = threading.Event(), Future(), book.office.peer.request

    def closed_meanwhile(message):
        if isinstance(message, Apply):
            applying.set()
            return refusal
        if isinstance(message, Halt):
            threading.Timer(0.2, refusal.set_exception, [Refusal("The workbook was closed.")]).start()
        return request(message)

    monkeypatch.setattr(book.office.peer, "request", closed_meanwhile)
    engine.configure(preset="full")
    endpoint.script(calls(WRITE), "I go on.")
    engine.start("Add one")
    assert applying.wait(60)
    engine.send(commands.Stop(engine.id))
    assert (engine.wait().state, len(endpoint.requests)) == ("stopped", 1)


def test_half_characters_from_the_model_or_from_code_do_not_end_the_conversation(start_engine, endpoint):
    engine = start_engine()
    engine.configure(preset="full")
    code = calls(("run_code", {"code": "print(chr(0xD83D))"}), ("read", {"range": "\ud83d"}))
    endpoint.script(code, stream({"content": "Fine \ud83d"}, {"content": "\ude00 \ud83d."}), "Yes.")
    turn = engine.ask("How \udc80 is it?")
    assert (turn.state, turn.answer) == ("done", "Fine 😀 \ufffd."), turn.error
    assert "Unexpected" not in results(endpoint.requests[1])[1]
    assert engine.ask("Sure?").state == "done" and len(start_engine().turns) == 2


def test_the_history_is_one_that_strict_providers_take(engine, endpoint):
    odd = [call("", "{}"), call("functions.read", "{}"), call("write", '{"range": "A1", "values": [[NaN, 1e999]]}')]
    endpoint.script(REFUSED, *odd, "Done.")
    engine.configure(preset="full")
    engine.ask("First")
    assert engine.ask("Second").state == "done"
    messages = endpoint.requests[-1]["messages"]
    assert [message["role"] for message in messages[:4]] == ["system", "user", "assistant", "user"]
    made = [each["function"] for message in messages for each in message.get("tool_calls", [])]
    assert [each["name"] for each in made] == ["unnamed", "functions_read", "write"]
    assert "NaN" not in made[2]["arguments"] and "Infinity" not in made[2]["arguments"]


def test_retry_goes_on_with_an_answer_that_reached_the_output_limit(engine, endpoint):
    endpoint.script(stream({"content": "The first half"}, finish="length"), "and the second.")
    assert "output limit" in engine.ask("Explain").error
    assert engine.resume().state == "done" and "The first half" in text_of(endpoint.requests[1])


def test_edit_mode_makes_no_second_proposal_after_retry(engine, endpoint, book):
    endpoint.script(calls(WRITE), REFUSED, calls(("write", {"range": "A2", "values": [[1]]})), "Done.")
    engine.ask("Fill this", mode="edit")
    assert engine.decide("apply").state == "failed"
    assert engine.resume().state == "done"


def test_a_sheet_dropped_before_retry_does_not_return_when_the_history_shrinks(start_engine, endpoint, book):
    book.given("Payroll!A1", [["Name"], ["classified"]])
    engine = start_engine({})
    engine.send(commands.SaveSettings(Settings([Provider("Mine", endpoint.url, "m", context=20_000)], "Mine")))
    plan = ("plan", {"steps": ["x" * 17_000]})
    endpoint.script(Says("It says classified.", (plan,)), REFUSED, calls(plan), "I cannot see it.", "Hello.")
    engine.ask("What is in the payroll?")
    engine.resume(["Sheet1"])
    engine.ask("Hello?", ["Sheet1"])
    assert ["classified" in text_of(request) for request in endpoint.requests] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw('data: {"error": {"message": "The API key test-key is wrong"}}\n\n'), "did not accept the key"),
        (Raw('data: {"choices": ["Hello"]}\n\n'), "was not a model's"),
    ],
)
def test_a_strange_reply_is_explained_without_the_key(engine, endpoint, reply, cause):
    endpoint.script(reply, reply)
    error = engine.ask("Hello?").error
    assert cause in error and "test-key" not in error


@pytest.mark.parametrize("address", ["http://127.0.0.1:port/v1", "http://[::1/v1", "http://127.0.0.1:99999/v1"])
def test_a_mistyped_endpoint_is_named(engine, address):
    with pytest.raises(Refusal, match=r"endpoint.*settings"):
        engine.send(commands.CheckConnection(Provider("Mine", address, "m"), ""))


def test_exchanges_that_a_full_disk_turned_away_are_kept_once_there_is_room(start_engine, endpoint):
    engine = start_engine()
    endpoint.script(*"abcd")
    engine.ask("One")
    before = resource.prlimit(engine.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(engine.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    turn = engine.ask("Two")
    assert (turn.state, turn.answer, "cannot be kept" in turn.error) == ("done", "b", True)
    resource.prlimit(engine.process.pid, resource.RLIMIT_FSIZE, before)
    engine.ask("Three")
    engine.close()
    start_engine().ask("Four")
    assert [turn.answer for turn in start_engine().turns] == [*"abcd"]


def test_a_damaged_file_of_conversations_is_left_alone_and_questions_are_still_answered(
    start_engine, endpoint, tmp_path
):
    engine, path = start_engine(), tmp_path / "profile/conversations.sqlite"
    engine.send(commands.Leave(engine.id))
    engine.conversation = None
    path.write_text("damaged" * 100)
    with pytest.raises(Refusal, match="cannot be kept"):
        engine.send(commands.Attend(engine.id))
    endpoint.script("Hello.")
    turn = engine.ask("Hello?")
    assert engine.conversation.id and turn.answer == "Hello." and "cannot be kept" in turn.error
    assert path.read_text() == "damaged" * 100
