import json
import threading

from calc_agent.agent import specialists
from calc_agent.model import commands
from calc_agent.model.settings import Provider, Settings
from calc_agent.model.transcript import Verdict
from rig.endpoint import Raw, Says, calls
from rig.engine import results, text_of

WRITE = ("write", {"range": "A1", "values": [["Total", 5]]})


def test_an_edit_waits_for_approval_and_the_answer_links_its_cells(engine, endpoint, book):
    endpoint.script(calls(WRITE), "I put the **total** in Sheet1!A1:B1.")
    turn = engine.ask("Add a total")
    assert turn.card.kind == "edit" and book.values("A1:B1") == [["", ""]]
    turn = engine.decide("apply")
    assert (turn.state, book.values("A1:B1")) == ("done", [["Total", 5]])
    assert [step.state for step in turn.steps] == ["done"]
    assert [span.address for span in turn.blocks[0].spans if span.address] == ["Sheet1!A1:B1"]
    assert (turn.usage.sent, turn.usage.received) == (2400, 68)
    first, second = endpoint.requests
    assert (first["tools"], first["messages"]) == (second["tools"], second["messages"][:2])


def test_the_model_hears_why_an_edit_was_rejected_and_apply_all_covers_the_rest(engine, endpoint, book):
    later = [calls(("write", {"range": cell, "values": [[1]]})) for cell in ("C1", "C2")]
    endpoint.script(calls(WRITE), *later, "Done.")
    engine.ask("Add a total")
    engine.decide("reject", "Use column C")
    assert engine.decide("all").state == "done"
    assert "Use column C" in results(endpoint.requests[1])[0]
    assert book.values("A1:C2") == [["", "", 1], ["", "", 1]]


def test_a_late_click_on_one_card_does_not_answer_the_next(engine, endpoint, book):
    endpoint.script(*(calls(("write", {"range": cell, "values": [[1]]})) for cell in ("F1", "F2")), "Done.")
    first = engine.ask("Write twice").card
    engine.decide("apply")
    engine.send(commands.Decide(engine.id, first.id, Verdict("apply")))
    assert engine.decide("reject").state == "done"
    assert book.values("F1:F2") == [[1], [""]]


def test_the_model_corrects_itself_but_a_repeated_failure_ends_the_answer(engine, endpoint, book):
    engine.configure(preset="full")
    wrong = calls(("write", {"range": "A1", "value": 1}))
    endpoint.script(wrong, calls(WRITE), "Done.", wrong, wrong, wrong)
    assert engine.ask("Add a total").state == "done"
    assert "There is no argument `value`" in results(endpoint.requests[1])[0]
    turn = engine.ask("Again")
    assert turn.state == "failed" and "kept making a call that fails" in turn.error
    assert len(endpoint.requests) == 6


def test_continue_goes_on_after_the_step_limit(engine, endpoint):
    engine.configure(steps=2)
    plan = [calls(("plan", {"steps": ["Inputs", "Checks"], "done": done})) for done in (0, 1)]
    endpoint.script(*plan, "Finished.")
    turn = engine.ask("Build it")
    assert (turn.state, [step.state for step in turn.plan]) == ("limit", ["done", "running"])
    assert (engine.resume().answer, len(engine.turns)) == ("Finished.", 1)


def test_stop_ends_a_stalled_stream_and_a_waiting_card(engine, endpoint, book):
    release = threading.Event()
    endpoint.script(Says("Working on", (WRITE,), hold=release), calls(WRITE), "Hello.")
    engine.start("Add a total")
    engine.wait(lambda turn: turn.answer)
    engine.send(commands.Stop(engine.id))
    assert engine.wait().state == "stopped" and not release.is_set()
    release.set()
    assert engine.ask("Once more").card
    engine.send(commands.Stop(engine.id))
    assert (engine.turns[-1].state, engine.turns[-1].card, book.values("A1")) == ("stopped", None, [[""]])
    assert engine.ask("Hello?").state == "done"
    assert results(endpoint.requests[-1]) == ["Stopped by the user."]


def test_a_failed_request_says_what_to_do_and_can_be_retried(engine, endpoint):
    endpoint.script(Raw('{"error": {"message": "Bad key test-key"}}', 401, "application/json"), "Hello.")
    turn = engine.ask("Hello?")
    assert "Check it in the settings" in turn.error and "test-key" not in turn.error
    turn = engine.resume()
    assert (turn.state, turn.answer, turn.error) == ("done", "Hello.", "")
    assert endpoint.requests[0] == endpoint.requests[1]


def test_without_a_provider_hints_are_computed_and_other_questions_are_kept(start_engine, endpoint, book):
    book.given("A1", [["Item", "Cost"], ["Tea", 3], ["Milk", 4]])
    engine = start_engine({})
    turn = engine.ask("calculate the totals by column")
    assert turn.direct and "7" in turn.answer
    assert engine.ask("Which is dearer?").state == "unconfigured"
    engine.send(commands.SaveSettings(Settings([Provider("Mine", endpoint.url, "scripted")], "Mine")))
    endpoint.script("Milk.")
    assert engine.resume().answer == "Milk."
    assert "Which is dearer?" in text_of(endpoint.requests[0])


def test_ask_mode_only_reads_and_its_answer_can_be_inserted(engine, endpoint, book):
    endpoint.script(calls(WRITE), "| Item | Cost |\n|---|---|\n| Tea | 3 |")
    turn = engine.ask("What does tea cost?", mode="ask")
    assert "write" not in [tool["function"]["name"] for tool in endpoint.requests[0]["tools"]]
    assert "read-only" in results(endpoint.requests[1])[0] and book.values("A1") == [[""]]
    engine.send(commands.Insert(engine.id, turn.answer, "Sheet1!B2:B9"))
    assert book.values("B2:C3") == [["Item", "Cost"], ["Tea", 3]]


def test_edit_mode_makes_one_proposal_even_under_full_control(engine, endpoint, book):
    engine.configure(preset="full")
    endpoint.script(calls(WRITE), calls(("write", {"range": "A5", "values": [[1]]})), "Done.")
    assert engine.ask("Fill this", mode="edit", selection="Sheet1!A1:B1").card
    assert engine.decide("apply").state == "done"
    assert (book.values("A1"), book.values("A5")) == ([["Total"]], [[""]])


def test_paranoid_sends_nothing_of_the_workbook_and_guarded_asks_first(engine, endpoint, book):
    book.given("A1", [["Salary"], ["classified"]])
    engine.configure(preset="paranoid")
    endpoint.script(calls(("read", {"range": "A1:A2"})), "I cannot see it.", "Still not.", "Now I can.")
    assert engine.ask("What is here?", selection="Sheet1!A1:A2").state == "done"
    engine.configure(preset="guarded")
    assert engine.ask("And now?").card.kind == "read"
    engine.decide("reject")
    assert not any("classified" in text_of(request) for request in endpoint.requests)
    engine.ask("And now?")
    engine.decide("apply")
    assert "classified" in text_of(endpoint.requests[-1])


def test_a_sheet_that_is_no_longer_chosen_leaves_the_history(engine, endpoint, book):
    book.given("Payroll!A1", [["Name"], ["classified"]])
    endpoint.script("It says classified.", calls(("read", {"range": "Payroll!A1:A2"})), "I need that sheet.")
    engine.ask("What is in the payroll?")
    turn = engine.ask("Read it again", sheets=["Sheet1"])
    assert turn.wanted_sheet == "Payroll"
    assert ["classified" in text_of(request) for request in endpoint.requests] == [True, False, False]


def test_what_is_sent_is_the_exact_request_before_and_after(engine, endpoint):
    ask = commands.Ask(engine.id, "Hello?", ["Sheet1"], instructions="Amounts are in euros.")
    before = json.loads(engine.send(commands.ShowRequest(engine.id, ask)))
    assert not endpoint.requests and "Amounts are in euros." in text_of(before)
    endpoint.script("Hello.")
    engine.send(ask)
    engine.wait()
    assert before == endpoint.requests[0] == json.loads(engine.send(commands.ShowRequest(engine.id)))


def test_specialists_follow_the_question_after_the_stable_prefix(engine, endpoint, tmp_path):
    (tmp_path / "profile/specialists").mkdir()
    (tmp_path / "profile/specialists/vat.txt").write_text("VAT returns\nWords: VAT, input tax\n\nRound VAT per line.")
    endpoint.script(*"abcd")
    for question in ("Irrigate the private list", "Make a loan schedule", "Make it longer", "Work out the VAT"):
        engine.ask(question)
    last = [request["messages"][-1]["content"] for request in endpoint.requests]
    assert ["financial analyst" in text for text in last] == [False, True, False, False]
    assert ["Round VAT" in text for text in last] == [False, False, False, True]
    assert len({text_of([request["messages"][0], request["tools"]]) for request in endpoint.requests}) == 1


def test_a_specialist_is_known_by_its_files_name_in_any_case(tmp_path):
    (tmp_path / "specialists/old.md").mkdir(parents=True)
    for name in ("Payroll", "Payroll_US", "Finance"):
        (tmp_path / f"specialists/{name}.md").write_text(f"Wages\n\n{name} rules.")
    known = specialists.load(tmp_path)
    assert [each.name for each in known] == ["finance", "payroll", "payroll_us", "data"]
    assert specialists.choose(known, ["Check the payroll"]).guidance == "Payroll rules."
    assert specialists.named(known, "Payroll_US.").guidance == "Payroll_US rules."


def test_a_routing_model_picks_the_specialist_and_sees_no_cells(engine, endpoint, book):
    book.given("A1", [["classified"]])
    engine.configure(providers=[Provider("Small", endpoint.url, "small")], router="Small")
    endpoint.script("finance", "Done.")
    engine.ask("What is this firm worth?")
    routing, main = endpoint.requests
    assert routing["model"] == "small" and "classified" not in text_of(routing)
    assert "financial analyst" in main["messages"][-1]["content"]
    assert "test-key" not in endpoint.headers[0]["Authorization"]


def test_an_overflow_is_retried_in_compact_form(engine, endpoint):
    message = "request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it"
    endpoint.script(Raw(f'{{"error": {{"message": "{message}"}}}}', 400, "application/json"), "Hello.")
    assert engine.ask("Hello there?").answer == "Hello."
    assert len(text_of(endpoint.requests[1])) < 4096 * 2.4 and "Hello there?" in text_of(endpoint.requests[1])


def test_two_attachments_of_one_name_can_both_be_read(engine, endpoint, tmp_path):
    files = [tmp_path / month / "sales.csv" for month in ("January", "February")]
    for file in files:
        file.parent.mkdir()
        file.write_text(f"Month,Units\n{file.parent.name},1\n")
    previews = [("import_file", {"file": name, "preview": True}) for name in ("sales.csv", "sales (2).csv")]
    endpoint.script(calls(*previews), "Both are there.")
    engine.ask("Compare them", attachments=list(map(str, files)))
    assert "Attached files: sales.csv, sales (2).csv" in text_of(endpoint.requests[0])
    first, second = results(endpoint.requests[1])
    assert "January" in first and "February" in second


def test_edit_mode_asks_for_no_read_that_the_user_has_allowed(engine, endpoint):
    engine.configure(overrides={"inspect": "allow", "read": "allow", "write": "allow"})
    endpoint.script(calls(("read", {"range": "A1"})), calls(("write", {"range": "A1", "values": [[1]]})))
    assert engine.ask("Fill it", mode="edit").card.kind == "edit"


def test_a_call_that_fails_beside_a_rejected_one_is_shown_as_failed(engine, endpoint):
    endpoint.script(
        calls(WRITE, ("write", {"range": "F1", "values": [[1]]}), ("read", {"range": "Missing!A1"})), "Then not."
    )
    engine.ask("Add a total")
    steps = engine.decide("reject", "Not there").steps
    assert [(step.state, step.error) for step in steps[:2]] == [("declined", "Not there"), ("declined", "")]
    assert steps[2].state == "failed" and "Missing" in steps[2].error
