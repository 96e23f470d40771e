"""Prompt cells, typed and run in the real window."""

import threading

from rig.dialogs import OpenDialog
from rig.endpoint import Says
from rig.window import until


def open_prompts(window):
    window.click("More")
    window.choose(3)
    return OpenDialog(window, "Prompt cells")


def shout(request):
    return request["messages"][-1]["content"].splitlines()[-2].upper()


def close(dialog):
    dialog.click("cancel")
    dialog.closes()


def test_a_typed_prompt_is_run_and_its_answer_outlasts_the_office(start, endpoint, tmp_path):
    window = start(environment=endpoint.environment)
    window.book.given("A1", [["tea"]])
    window.book.select("B1")
    window.type('=PROMPT("Shout";A1)')
    window.press("Return")
    until(lambda: window.book.values("B1") == [["#PENDING"]], lambda: window.book.formulas("B1"))
    assert not window.evaluate("result = 'calc_agent.office.engine' in sys.modules")
    window.open_panel()
    dialog = open_prompts(window)
    dialog.shows("summary", "1 cell is pending")
    dialog.shows("text", "tea")
    assert not endpoint.requests
    endpoint.script(shout)
    dialog.click("run")
    dialog.shows("status", "1 of 1 answered")
    close(dialog)
    window.evaluate(f"document.storeAsURL({(tmp_path / 'tea.ods').as_uri()!r}, ())")
    window.quit()

    window = start(tmp_path / "tea.ods", environment=endpoint.environment)
    window.evaluate("document.calculateAll()")
    assert window.book.values("B1") == [["TEA"]]
    assert len(endpoint.requests) == 1
    assert not window.evaluate("result = 'calc_agent.office.engine' in sys.modules")
    window.book.cell("B1").setFormula("")
    window.press("ctrl+s")
    until(lambda: not window.book.document.isModified())
    assert not window.book.document.DocumentProperties.UserDefinedProperties.PropertyValues


def test_a_configured_column_runs_while_the_user_works_and_becomes_values(window, model):
    window.book.select("A2:A3")
    window.book.cells("B1:B3").clearContents(23)
    dialog = open_prompts(window)
    dialog.shows("others", "=PROMPT(")
    dialog.click("configure")
    setup = OpenDialog(window, "Configure a prompt")
    setup.fill("instruction", "Shout")
    setup.shows("status", "not empty")
    setup.press("Tab", "Down")
    setup.shows("status", "Goes into Sheet1.B2:B3")
    setup.click("place")
    dialog.in_front()
    dialog.shows("summary", "2 cells are pending")
    hold = threading.Event()
    model.script(shout, lambda request: Says(shout(request), hold=hold))
    dialog.click("run")
    dialog.shows("status", "1 of 2 answered")
    close(dialog)
    window.book.given("D1", [["meanwhile"]])
    hold.set()
    until(lambda: window.book.values("B2:B3") == [["NORTH"], ["SOUTH"]])
    dialog = open_prompts(window)
    dialog.click("freeze")
    dialog.in_front("Convert to values")
    dialog.press("alt+y")
    dialog.shows("status", "Converted")
    assert window.book.formulas("B2:B3") == [["NORTH"], ["SOUTH"]]
    dialog.in_front()
    close(dialog)


def test_a_failure_is_shown_and_stop_ends_a_run(window, model):
    window.book.given("C2", [['=ORG.CALCAGENT.PROMPT.PROMPT("Shout";A2)']])
    dialog = open_prompts(window)
    dialog.click("run")
    dialog.shows("status", "The script has ended")
    until(lambda: dialog.get("dialog['list'].Items") == ["Sheet1.C2 (failed)"])
    hold = threading.Event()
    model.script(Says("late", hold=hold))
    dialog.click("run")
    dialog.click("stop")
    dialog.shows("status", "Stopped. 0 of 1")
    hold.set()
    close(dialog)
    assert window.book.values("C2") == [["#PENDING"]]


def test_a_proposed_replacement_waits_for_apply(window, model):
    window.book.select("A2")
    dialog = open_prompts(window)
    dialog.click("configure")
    setup = OpenDialog(window, "Configure a prompt")
    setup.fill("instruction", "Shout")
    setup.press("Tab", "Down", "Down", "Tab", "Tab", "Up")
    model.script(shout)
    setup.click("propose")
    setup.shows("text", "Proposed:\nNORTH")
    assert window.book.values("A2") == [["North"]]
    setup.click("place")
    until(lambda: window.book.values("A2") == [["NORTH"]])
    dialog.in_front()
    close(dialog)
