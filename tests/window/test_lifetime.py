"""Starting, failing, several windows, and closing."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest

from rig.endpoint import Says, calls
from rig.sales import sales
from rig.window import until


def descendants(pid):
    children = [int(n) for file in Path(f"/proc/{pid}/task").glob("*/children") for n in file.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


def engine(window):
    started = descendants(window.process.pid)
    return next(pid for pid in started if b"agent.server" in Path(f"/proc/{pid}/cmdline").read_bytes())


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_without_a_model_hints_are_computed_and_other_questions_are_kept(start, tmp_path):
    window = start(sales(50).save(tmp_path / "sales.ods"), "service:org.calcagent.Agent?")
    until(lambda: window.panel.get("typing"), "the panel, ready for typing")
    window.click("Calculate the totals by column")
    window.finishes("Computed directly, without a model", "Units")
    window.ask("Why is the north ahead?")
    window.finishes("Why is the north ahead?", "Connect a model")
    window.click("Set up a provider")
    window.await_dialog("settings")


def test_a_killed_engine_ends_the_answer_and_comes_back(window, model):
    hold = threading.Event()
    model.script(Says("Half an", hold=hold), "A whole answer.")
    window.ask("Tell me")
    window.sees("Half an")
    os.kill(engine(window), signal.SIGKILL)
    hold.set()
    window.finishes("The engine stopped unexpectedly", "It was started again", "Tell me")
    until(lambda: window.panel["engine"] == "ready")
    window.click("Retry")
    window.finishes("A whole answer.")


def test_a_temporary_conversation_outlives_the_engine_and_stays_off_the_disk(window, model):
    window.click("More")
    window.choose(0)
    window.sees("This conversation is not saved.")
    model.script("Noted, whisper-4711.", "You whispered.")
    window.ask("Remember whisper-4711")
    window.finishes("Noted")
    os.kill(engine(window), signal.SIGKILL)
    window.sees("It was started again")
    until(lambda: window.panel["engine"] == "ready")
    window.ask("What did I say?")
    window.finishes("Noted", "You whispered.")
    assert "Noted, whisper-4711." in [message["content"] for message in model.requests[-1]["messages"]]
    files = [file for file in (window.profile / "user/calc-agent").rglob("*") if file.is_file()]
    assert not [file for file in files if b"whisper" in file.read_bytes()]


@pytest.mark.parametrize("loaded", [False, True])
def test_the_cell_menu_asks_the_agent_from_the_start_and_in_every_window(start, tmp_path, loaded):
    window = start(*[sales(20).save(tmp_path / "sales.ods")] * loaded)
    assert window.evaluate("result = 'calc_agent' in sys.modules") is False
    assert not [pid for pid in descendants(window.process.pid) if "python" in Path(f"/proc/{pid}/comm").read_text()]
    if loaded:
        window.open_second_window()
    window.book.select("A1:B3")
    window.focus_sheet()
    window.press("shift+F10")
    window.choose(-1)
    until(lambda: window.panel.get("input", "").startswith("Analyze range A1:B3 on sheet "), lambda: window.panel)


def test_an_engine_that_cannot_be_installed_says_why_and_retry_takes_up_the_question(start, endpoint, tmp_path):
    in_the_way = tmp_path / "data"
    in_the_way.write_text("A file, where the engine's folder should go.")
    python = {"CALC_AGENT_PYTHON": None, "XDG_DATA_HOME": str(in_the_way)}
    window = start(environment={**endpoint.environment, **python})
    assert window.evaluate("result = 'calc_agent' in sys.modules") is False
    window.open_panel()
    window.sees("The agent could not be started", "Not a directory")
    window.ask("Are you there?")
    window.sees("Waiting for the agent to start")

    endpoint.script("Now I am.")
    window.evaluate(f"import os; os.environ['CALC_AGENT_PYTHON'] = {sys.executable!r}")
    window.click("Retry")
    window.finishes("Are you there?", "Now I am.")


def test_each_workbook_has_its_own_conversation(window, model):
    first = window.book.document
    model.script("About the first.", "About the second.")
    window.ask("One")
    window.finishes("About the first.")
    window.open()
    window.open_panel()
    window.ask("Two")
    window.finishes("About the second.")
    assert "first" not in window.text
    window.close()
    window.use(first)
    assert "About the first." in window.text and "second" not in window.text


def test_two_windows_of_one_workbook_share_a_conversation_and_each_asks_about_its_own_sheet(window, model):
    def both_show(text):
        search = f"result = [{text!r} in str(picture(each)) for each in panels()[-2:]]"
        until(lambda: window.evaluate(search) == [True, True], text)

    note = calls(("write", {"range": "C1", "values": [["Note"]]}))
    model.script(note, "Added.", note, "Added again.")
    window.ask("Add a heading")
    window.sees("Apply this change?")
    window.open_second_window()
    window.open_panel()
    window.click("Apply all")
    both_show("Added.")

    window.book.sheet("Other")
    window.evaluate(
        "second = panels()[-1]\nsecond.desk.controller.ActiveSheet = document.Sheets['Other']\n"
        "second.composer.choose_sheets(['Sheet1', 'Other'])\nsecond.composer.ask('Here too')"
    )
    window.click("Apply all")
    both_show("Added again.")
    assert window.book.values("Other!C1") == [["Note"]]


def test_closing_leaves_no_process_and_the_conversation_follows_save_as(start, endpoint, tmp_path):
    window = start(sales(20).save(tmp_path / "sales.ods"), environment=endpoint.environment)
    endpoint.script(calls(("run_code", {"code": "result = 6 * 7"})), "It is 42.")
    window.open_panel()
    window.ask("Compute it")
    window.click("Run")
    window.finishes("It is 42.")
    renamed = tmp_path / "renamed.ods"
    window.evaluate(f"document.storeAsURL({renamed.as_uri()!r}, ())")
    until(lambda: window.evaluate("result = panel.screen.chat.conversation.workbook") == renamed.as_uri())
    started = descendants(window.process.pid)
    assert engine(window) in started
    window.quit()
    until(lambda: not any(map(is_running, started)), "the engine and the sandbox to end")

    window = start(renamed, environment=endpoint.environment)
    window.open_panel()
    window.sees("Compute it", "It is 42.")


def test_the_tools_menu_opens_the_panel(window):
    window.press("Escape")
    until(lambda: not window.panel)
    window.press("alt+t")
    window.choose(0)
    until(lambda: window.panel.get("typing"), "the panel")


def test_saving_with_a_password_makes_the_conversation_temporary(window, tmp_path):
    assert "not saved" not in window.text
    url = (tmp_path / "secret.ods").as_uri()
    window.evaluate(f"document.storeAsURL({url!r}, (PropertyValue(Name='Password', Value='open sesame'),))")
    window.sees("This conversation is not saved.")
    until(lambda: window.panel["typing"], "the input to keep the focus")


def test_the_first_picture_waits_for_no_message_tool_or_dialog(start):
    window = start()
    window.evaluate(
        "service('org.calcagent.Agent').trigger('')\n"
        "from calc_agent.panel.screen import Screen\n"
        "Screen.draw = lambda self, draw=Screen.draw: (draw(self), notes.append(list(sys.modules)))"
    )
    loaded = until(lambda: window.evaluate("result = notes[:1]"))[0]
    later = ("model.codec", "model.transcript", "model.settings", "model.tools", "panel.dialogs", "office.engine")
    assert {f"calc_agent.{name}" for name in later} & set(loaded) == set()
    window.sees("How can I help?", "Choose a model")
