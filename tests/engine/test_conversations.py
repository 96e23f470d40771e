import stat
import threading

import pytest

from calc_agent.agent.exchanges import Exchange, recall
from calc_agent.agent.messages import Said
from calc_agent.agent.prompting import size
from calc_agent.model import commands
from calc_agent.model.errors import Refusal
from calc_agent.model.transcript import Turn
from rig.endpoint import Says, calls
from rig.engine import results, text_of
from rig.window import until


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_conversation_follows_save_as_and_reopens(start_engine, endpoint, tmp_path):
    engine = start_engine(url="")
    endpoint.script("It is **blue**.", "Yes.")
    engine.ask("What colour?")
    engine.send(commands.Attend(engine.id, "file:///books/new.ods"))
    engine.close()
    engine = start_engine(url="file:///books/new.ods")
    assert [(turn.question, turn.blocks[0].spans[1].text) for turn in engine.turns] == [("What colour?", "blue")]
    engine.ask("Sure?")
    assert "It is **blue**." in text_of(endpoint.requests[1])
    assert stat.S_IMODE((tmp_path / "profile/conversations.sqlite").stat().st_mode) == 0o600
    assert start_engine(url="file:///books/other.ods").turns == []


def test_an_answer_cut_by_a_crash_opens_and_goes_on(start_engine, endpoint):
    engine = start_engine()
    endpoint.script(Says("I will add it.", (("write", {"range": "A1", "values": [[1]]}),)), "Nothing was added.")
    assert engine.ask("Add one").card
    engine.process.kill()
    engine = start_engine()
    (turn,) = engine.turns
    assert (turn.state, turn.answer, turn.card) == ("failed", "I will add it.", None) and "interrupted" in turn.error
    assert engine.resume().state == "done"
    assert "interrupted" in results(endpoint.requests[1])[0]


@pytest.mark.parametrize("how", ["temporary", "encrypted", "encrypted later"])
def test_a_temporary_conversation_is_not_on_disk(start_engine, endpoint, tmp_path, how):
    engine = start_engine(encrypted=how == "encrypted")
    if how == "temporary":
        engine.send(commands.Switch(engine.id, kind="temporary"))
    endpoint.script(calls(("plan", {"steps": ["classified"]})), "It is classified.", "Yes.", "No.")
    engine.ask("Something classified")
    engine.ask("Sure?")
    engine.start("Another classified thing", replaces=0)
    engine.wait()
    if how == "encrypted later":
        engine.send(commands.Attend(engine.id, "file:///books/sales.ods", encrypted=True))
    assert engine.conversation.kind == "temporary"
    assert b"classified" not in on_disk(tmp_path)


def test_history_searches_renames_exports_clears_and_deletes(engine, endpoint, tmp_path):
    def titles(query=""):
        return [each.title for each in engine.send(commands.ListConversations(engine.id, query))]

    endpoint.script("Выручка is 5.", "Costs are 3.", "Anywhere.")
    engine.ask("Revenue?")
    first = engine.conversation.id
    engine.send(commands.Switch(engine.id))
    engine.ask("Costs?")
    engine.send(commands.Switch(engine.id, kind="global"))
    engine.ask("In general?")
    assert (titles(), titles("ВЫРУЧКА"), titles("%")) == (["Global", "Costs?", "Revenue?"], ["Revenue?"], [])
    engine.send(commands.Manage(first, "rename", "Q1"))
    engine.send(commands.Manage(first, "export", str(tmp_path / "talk.md")))
    assert (tmp_path / "talk.md").read_text() == "# Q1\n\n> Revenue?\n\nВыручка is 5.\n"
    engine.send(commands.Manage("global", "clear"))
    assert engine.turns == [] and titles("anywhere") == []
    engine.send(commands.Manage(first, "delete"))
    assert titles() == ["Global", "Costs?"] and b"Revenue?" not in on_disk(tmp_path / "profile")


def test_an_edited_question_replaces_what_followed_it(engine, endpoint):
    release = threading.Event()
    endpoint.script("One.", "Two.", Says("Three.", hold=release))
    engine.ask("First")
    engine.ask("Second")
    engine.start("Better first", replaces=0)
    with pytest.raises(Refusal, match="still under way"):
        engine.start("Too soon")
    release.set()
    engine.wait()
    assert [turn.question for turn in engine.turns] == ["Better first"]
    assert "Second" not in text_of(endpoint.requests[2])
    now, earlier = engine.send(commands.ListConversations(engine.id))
    assert (now.id, earlier.title) == (engine.conversation.id, "Earlier: First")
    engine.send(commands.Switch(engine.id, earlier.id))
    assert [turn.answer for turn in engine.turns] == ["One.", "Two."]


def test_a_crash_keeps_the_text_so_far_and_retry_does_not_repeat_it(start_engine, endpoint, tmp_path):
    engine, release = start_engine(), threading.Event()
    endpoint.script(Says("The north", hold=release), "The north leads.")
    engine.start("Who leads?")
    until(lambda: b"The north" in on_disk(tmp_path), "the text to be kept")
    engine.send(commands.GetSettings())  # The write is over.
    engine.process.kill()
    release.set()
    engine = start_engine()
    assert engine.turns[-1].answer == "The north"
    assert engine.resume().answer == "The north leads."


def test_a_long_conversation_keeps_its_goal_and_its_latest_exchanges():
    exchanges = [
        Exchange(
            commands.Ask("1", f"Question {number}", []),
            Turn("", answer=f"Answer {number}"),
            said=[Said("user", "A long map " * 500), Said("assistant", f"Answer {number}")],
        )
        for number in range(200)
    ]
    past = recall(exchanges, [], [], 3_000)
    texts = [said.text for said in past.said]
    assert (texts[0], texts[-1], past.intact) == ("Question 0", "Answer 199", False)
    assert "left out" in texts[2] and size(past.said) < 3_200


def test_edits_are_on_disk_before_the_model_hears_of_them(start_engine, endpoint):
    engine, killed = start_engine(), threading.Event()
    engine.configure(preset="full")

    def kill(request):
        engine.process.kill()
        killed.set()
        return "Unheard."

    endpoint.script(calls(("write", {"range": "A1", "values": [["written"]]})), kill, "It is there.")
    engine.start("Write it")
    assert killed.wait(60)
    assert start_engine().resume().state == "done"
    assert any("tool_calls" in message for message in endpoint.requests[-1]["messages"])
