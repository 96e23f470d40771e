"""A conversation that is put into its workbook, read by whoever opens the file, and removed again."""

import json
import zipfile

from rig.dialogs import OpenDialog


def open_included(window):
    window.click("More")
    window.choose(4)
    return OpenDialog(window, "Conversation in the workbook")


def saved(window, path):
    window.evaluate(f"document.storeToURL({path.as_uri()!r}, ())")
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_conversation_is_in_the_file_only_while_the_user_includes_it(window, model, tmp_path):
    model.script("North leads.")
    window.ask("Who leads?")
    window.finishes("North leads.")
    assert b"Who leads?" not in saved(window, tmp_path / "plain.ods")
    dialog = open_included(window)
    dialog.click("include")
    dialog.shows("status", "saved with the workbook")
    dialog.click("cancel")
    dialog.closes()
    assert b"Who leads?" in saved(window, tmp_path / "shared.ods")

    window.open((tmp_path / "shared.ods").as_uri())
    window.open_panel()
    model.script("Hello.")
    window.ask("Say hello")
    window.finishes("Hello.")
    assert "leads" not in json.dumps(model.requests[-1]["messages"][1:])
    dialog = open_included(window)
    dialog.shows("text", "Answer: North leads.")
    dialog.click("remove")
    dialog.in_front("Change the included conversation")
    dialog.press("alt+y")
    dialog.shows("status", "holds no conversation")
    dialog.in_front()
    dialog.click("cancel")
    dialog.closes()
    assert b"Who leads?" not in saved(window, tmp_path / "removed.ods")
