"""Going back to a version, in the real window."""

from rig.dialogs import OpenDialog
from rig.endpoint import calls
from rig.window import until


def answer(window, model, value=999):
    model.script(calls(("write", {"range": "B2", "values": [[value]], "overwrite": True})), f"Changed to {value}.")
    window.ask("Change North")
    window.click("Apply all")
    window.finishes(f"Changed to {value}.")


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
    window.type("half a thought")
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
    window.sees("Changed to 999.")
    assert window.panel["input"] == "half a thought"
    assert "Traceback" not in window.log


def test_a_large_untitled_workbook_goes_back_to_a_bundle_with_its_temporary_conversation(window, model):
    def bundles():
        return set(window.profile.glob("user/calc-agent/versions/*/*.zip"))

    earlier = bundles()
    window.book.given("Far!J5000", [[1]])
    window.click("More")
    window.choose(0)
    window.sees("not saved")
    answer(window, model, 500)
    answer(window, model)
    assert len(bundles() - earlier) == 1
    window.click("Before agent edits")
    go_back(window, OpenDialog(window, "Versions"))
    assert window.book.values("B2") == [[500]]
    window.sees("Changed to 999.")
    assert window.evaluate("result = panel.screen.chat.conversation.kind") == "temporary"
