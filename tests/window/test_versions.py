"""Undoing an answer, and going back to a version, in the real window."""

from rig.dialogs import OpenDialog
from rig.endpoint import calls
from rig.window import until


def answer(window, model):
    model.script(calls(("write", {"range": "B2", "values": [[999]], "overwrite": True})), "Changed.")
    window.ask("Change North")
    window.click("Apply all")
    window.finishes("Changed.")


def test_an_answer_is_undone_from_under_it(window, model):
    answer(window, model)
    window.click("Undo this answer")
    until(lambda: window.book.values("B2") == [[120]])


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
    dialog.click("restore")
    dialog.in_front("Go to a version")
    former = window.book.document.RuntimeUID
    dialog.press("alt+y")

    window.use(until(lambda: window.find_document(url, former), lambda: window.log))
    assert window.book.values("B2") == [[120]]
    window.open_panel()
    window.sees("Changed.")
    assert "Traceback" not in window.log
