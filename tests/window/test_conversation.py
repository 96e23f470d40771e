"""Asking, answering, approving and stopping, in the real window."""

import json
import threading

import pytest

from calc_agent.model.limits import STEPS
from rig.dialogs import OpenDialog
from rig.endpoint import Raw, Says, calls
from rig.window import until

TOTAL = calls(("write", {"range": "A4", "values": [["Total", "=SUM(B2:B3)"]]}))


def sent(model, number=-1):
    return json.dumps(model.requests[number]["messages"], ensure_ascii=False)


def test_an_edit_waits_for_apply_and_ctrl_z_takes_it_back(window, model):
    model.script(TOTAL, "The total is **200**, in Sheet1!B4.")
    window.ask("Add a total")
    window.sees("Apply this change?")
    assert window.book.values("A4:B4") == [["", ""]]

    window.click("Apply all")
    window.finishes("The total is 200, in Sheet1.B4.", "1 change", "tokens")
    assert window.book.values("A4:B4") == [["Total", 200]]

    window.press("ctrl+z")
    until(lambda: window.book.values("A4:B4") == [["", ""]])


def test_what_is_typed_under_a_card_rejects_it_with_that_reason(window, model):
    model.script(calls(("write", {"range": "B2", "values": [[999]], "overwrite": True})), "I left it.")
    window.ask("Change North")
    window.sees("B2 120 999", "Or say what to do instead")
    window.type("that figure is audited")
    window.sees("Enter rejects the card")
    window.press("Return")
    window.finishes("Rejected: that figure is audited", "I left it.")
    window.click("Steps")
    window.sees("Write B2")
    assert "Do not send" not in window.text
    assert "that figure is audited" in sent(model)
    assert window.book.values("B2") == [[120]]


def test_a_card_starts_folded_also_after_one_that_enter_rejected(window, model):
    numbers = calls(("write", {"range": "D1", "values": [[number] for number in range(6)]}))
    model.script(numbers, calls(("write", {"range": "E1", "values": [["x"]] * 7})), "Neither.")
    window.ask("Number the rows")
    window.click("Show 2 more")
    window.sees("Show less")
    window.ask("not there")
    window.sees("E1", "Show 3 more")
    window.click("Reject")
    window.finishes("Neither.")


def test_an_answer_shows_while_it_streams_and_stop_ends_it(window, model):
    hold = threading.Event()
    model.script(Says("So far, so good.", hold=hold))
    window.ask("Go on for ever")
    window.sees("So far, so good.")
    window.ask("And then")
    window.sees("Send this when the answer has ended.")
    assert window.evaluate("result = 'spinner' in [getattr(item, 'name', '') for item in panel.screen.scene.items]")
    window.click("Stop")
    window.finishes("So far, so good.", "Stopped by user")
    assert window.panel["input"] == "And then"
    hold.set()


def test_an_answer_that_was_stopped_at_a_card_can_be_continued(window, model):
    model.script(TOTAL, TOTAL, "It is there.")
    window.ask("Add a total")
    window.sees("Apply this change?")
    window.click("Stop")
    window.finishes("Stopped by user")
    window.click("Continue")
    window.click("Apply all")
    window.finishes("It is there.")
    assert window.book.values("B4") == [[200]]
    assert window.evaluate("result = [step.state for step in panel.screen.chat.turns[0].steps]") == ["declined", "done"]


def test_a_failure_shows_its_reason_and_retry_goes_on(window, model):
    model.script(Raw(json.dumps({"error": {"message": "No such deployment"}}), 400, "application/json"), "Here it is.")
    window.ask("Hello")
    window.finishes("No such deployment")
    window.click("Retry")
    window.finishes("Here it is.")
    assert "No such deployment" not in window.text


def test_an_edited_question_replaces_the_old_one_and_what_followed(window, model):
    model.script("First answer.", "Second answer.")
    window.ask("Sum it")
    window.finishes("First answer.")
    window.type("half a thought")
    window.click("Edit the question")
    window.sees("Editing a question")
    window.ask(" by month")
    window.finishes("Sum it by month", "Second answer.")
    assert "First answer." not in window.text + sent(model)
    assert window.panel["input"] == "half a thought"


def test_an_address_selects_its_range(window, model):
    window.book.sheet("It's")
    model.script("Look at 'It''s'!B2:C5 and at B3.")
    window.ask("Where?")
    window.finishes("Look at")
    controller = window.book.document.CurrentController
    window.click("'It''s'.B2:C5")
    until(lambda: controller.Selection.AbsoluteName.endswith("s'.$B$2:$C$5"))
    window.click("B3")
    until(lambda: controller.Selection.AbsoluteName == "$Sheet1.$B$3")


def test_a_sheet_that_the_agent_needs_is_added_with_one_click(window, model):
    window.book.given("Costs!A1", [["rent-4711"]])
    read = calls(("read", {"range": "Costs!A1"}))
    model.script(read, "I need Costs.", read, "Now I have it.")
    window.ask("Compare with costs")
    window.finishes("I need Costs.", "Data: 1 sheet")
    assert "rent-4711" not in sent(model)
    window.click("Add “Costs”")
    window.finishes("Now I have it.", "Data: 2 sheets")
    assert "rent-4711" in sent(model)


def test_a_macro_asks_in_the_panel_and_leaves_the_draft(window, model):
    model.script("Two regions.")
    window.type("half a thought")
    window.trigger("How many regions?")
    window.finishes("How many regions?", "Two regions.")
    assert window.panel["input"] == "half a thought"


def test_a_new_conversation_starts_empty(window, model):
    model.script("An answer.")
    window.ask("A question")
    window.finishes("An answer.")
    window.evaluate("panel.screen.chat.notify('About that answer')")
    window.click("New conversation")
    window.sees("How can I help?", "Fill in the selection")
    assert "About that answer" not in window.text


def test_undo_this_answer_takes_back_all_its_edits(window, model):
    model.script(TOTAL, calls(("write", {"range": "C1", "values": [["Note"]]})), "Both are there.")
    window.ask("Add a total and a heading")
    window.click("Apply all")
    window.finishes("Both are there.")
    window.click("2 changes")
    window.sees("C1 empty Note")
    window.click("Undo this answer")
    window.sees("were undone", "2 changes · undone")
    assert window.book.values("A4:B4") + window.book.values("C1") == [["", ""], [""]]
    assert "Undo this answer" not in window.text
    window.press("ctrl+y")
    window.sees("2 changes · partly undone", "Undo this answer")
    window.press("ctrl+y")
    until(lambda: "· " not in window.text.partition("2 changes")[2], lambda: window.text)


@pytest.mark.parametrize(("key", "total"), [("Return", ""), ("alt+n", 200)])
def test_asking_again_offers_to_undo_the_answer_that_it_drops(window, model, key, total):
    model.script(TOTAL, "First answer.", "Second answer.")
    window.ask("Add a total")
    window.click("Apply all")
    window.finishes("First answer.")
    window.click("Edit the question")
    window.type(" in bold")
    for answer in ("Escape", key):
        assert window.panel["input"] == "Add a total in bold" and len(model.requests) == 2
        window.press("Return")
        window.await_dialog("Ask again")
        window.press(answer)
        until(lambda: window.panel["typing"], "the focus back in the input")
    window.finishes("Second answer.")
    assert (window.book.values("B4"), window.panel["input"]) == ([[total]], "")
    assert ("=SUM(B2:B3)" in sent(model)) == bool(total)


def test_before_agent_edits_opens_the_versions(window, model):
    model.script(TOTAL, "Done.")
    window.ask("Add a total")
    window.click("Apply all")
    window.finishes("Done.")
    window.click("Before agent edits")
    window.await_dialog("Versions")


def test_continue_goes_on_after_the_step_limit(window, model):
    model.script(*(calls(("read", {"range": f"A{row + 1}"})) for row in range(STEPS)), "Now it is finished.")
    window.ask("Read on and on")
    window.finishes("Step limit reached")
    window.click("Continue")
    window.finishes("Now it is finished.")


def test_a_temporary_conversation_says_so_and_is_not_left_unasked(window, model):
    window.click("More")
    window.choose(0)
    model.script("Only for now.")
    window.ask("Between us")
    window.finishes("Only for now.", "Temporary")
    window.click("History")
    history = OpenDialog(window, "History")
    history.click("new")
    history.in_front("Temporary")
    history.press("Return")
    history.in_front()
    history.click("cancel")
    history.closes()
    window.click("New conversation")
    window.await_dialog("Temporary")
    assert "Only for now." in window.text
    window.press("alt+y")
    window.sees("How can I help?")
    assert "Temporary" not in window.text


def test_an_address_that_chinese_words_run_into_selects_its_range(window, model):
    window.book.sheet("销售")
    model.script("请见销售!B2:C5的数据")
    window.ask("Where?")
    window.finishes("B2:C5")
    window.click("请见销售")
    until(lambda: window.book.document.CurrentSelection.AbsoluteName == "$销售.$B$2:$C$5")
