"""Going back to a version, in the real window."""

from rig.dialogs import OpenDialog
from rig.endpoint import calls
from rig.window import until


def answer(window, model):
    model.script(calls(("write", {"range": "B2", "values": [[999]], "overwrite": True})), "Changed.")
    window.ask("Change North")
    window.click("Apply all")
    window.finishes("Changed.")


def go_back(window, dialog):
    former = window.book.document.RuntimeUID
    dialog.click("restore")
    dialog.in_front("Go to a version")
    dialog.press("alt+y")
    window.use_successor(former)


def test_going_to_the_version_before_an_answer(start, endpoint, tmp_path):
    window = start(environment=endpoint.environment)
    window.book.given("A1", [["Region", "Revenue"], ["North", 120]])
    url = (tmp_path / "sales.ods").as_uri()
    window.evaluate(f"document.storeAsURL({url!r}, ())")
    window.open_panel()
    answer(window, endpoint)
    window.click("Before agent edits")
    dialog = OpenDialog(window, "Versions")
    dialog.fill("name", "With 999")
    dialog.click("mark")
    until(lambda: dialog.get("dialog['list'].ItemCount") == 2)
    dialog.click("list", down=10)
    dialog.press("Down")
    until(lambda: "Before agent edits" in dialog.get("dialog['list'].SelectedItem"))
    go_back(window, dialog)
    assert url == window.book.document.URL
    assert window.book.values("B2") == [[120]]
    window.sees("Changed.")
    assert "Traceback" not in window.log


def test_a_temporary_conversation_in_an_untitled_workbook_goes_along_to_a_version(start, endpoint):
    window = start(environment=endpoint.environment)
    window.book.given("A1", [["Region", "Revenue"], ["North", 120]])
    window.open_panel()
    window.click("More")
    window.choose(0)
    window.sees("not saved")
    answer(window, endpoint)
    window.click("Before agent edits")
    go_back(window, OpenDialog(window, "Versions"))
    assert window.book.values("B2") == [[120]]
    window.sees("Changed.")
    assert window.evaluate("result = panel.screen.chat.conversation.kind") == "temporary"
