"""The keyboard and the mouse: what they reach, and what they must not."""

import subprocess

import pytest

from rig.endpoint import calls
from rig.turns import answered
from rig.window import until

TABLE = "Revenue is **high** this year.\n\n| Region | Sum |\n|-|-:|\n| North | 120 |"


def test_keys_in_the_panel_never_reach_the_sheet(window):
    window.book.select("A1:B3")
    before = window.book.values("A1:B3")
    window.show([answered("Hello", TABLE)])
    window.click_at(*window.find("Revenue is", "texts")[:2])
    until(lambda: not window.panel["typing"])
    window.press("Delete", "BackSpace", "ctrl+x", "ctrl+d", "ctrl+b")
    window.type("x")  # Typing goes to the input from anywhere in the panel.
    window.press("Delete", "ctrl+d", "ctrl+b", "shift+Return", "y")
    until(lambda: window.panel["input"] == "x\ny", lambda: window.panel["input"])
    assert window.book.values("A1:B3") == before
    assert window.book.cell("A1").CharWeight == 100


@pytest.mark.parametrize("place", ["input", "conversation"])
def test_calcs_own_shortcuts_do_nothing_in_the_panel(window, place):
    def sheet():
        return window.evaluate(
            "titles, cells = document.UndoManager.getAllUndoActionTitles(), document.CurrentSelection.AbsoluteName\n"
            "result = [titles, cells, panel.desk.is_typing()]"
        )

    window.book.cell("B4").setFormula("=B2")
    window.book.select("A1")
    window.evaluate("dispatch(document, '.uno:Bold')")  # For Ctrl+Shift+Y to repeat.
    window.book.select("B2")
    window.show([answered("Hello", "Hi there.")])
    window.type("draft")
    if place == "conversation":
        window.click_at(*window.find("Hi there", "texts")[:2])
    before = sheet()
    for key in ("ctrl+shift+y", "alt+Up", "alt+Right", "ctrl+space", "ctrl+alt+Delete", "shift+F5", "ctrl+shift+v"):
        window.press(key)
        assert sheet() == before, key
    window.press("x", "ctrl+Left", "y")
    until(lambda: window.panel["input"] == "ydraftx", lambda: window.panel["input"])


def test_undo_after_typing_is_for_the_typing_and_spares_the_workbook(window):
    titles = window.book.document.UndoManager.getAllUndoActionTitles
    before = titles()
    window.type("a long draft")
    window.press("ctrl+a", "BackSpace", "ctrl+z")
    until(lambda: window.panel["input"] == "a long draft", lambda: window.panel["input"])
    window.press(*["ctrl+z"] * 6)
    assert window.panel["input"] == "" and titles() == before != ()


def test_after_the_panel_the_sheet_gets_its_keys_again(window):
    window.type("draft")
    until(lambda: window.panel["input"] == "draft")
    window.xdotool("mousemove", 400, 500, "click", 1)
    until(lambda: not window.panel["typing"])
    cell = window.book.document.CurrentSelection
    window.press("z", "z", "Return")
    until(lambda: cell.String.lower() == "zz")
    assert window.panel["input"] == "draft"


def test_the_shortcut_toggles_and_escape_closes_only_an_empty_field(window):
    window.press("ctrl+alt+a")
    until(lambda: not window.panel)
    window.press("ctrl+alt+a")
    until(lambda: window.panel.get("typing"))
    window.press("q", "Escape", "r")
    until(lambda: window.panel["input"] == "qr")
    window.press("BackSpace", "BackSpace", "Escape")
    until(lambda: not window.panel)


def test_altgr_types_its_letter(window):
    subprocess.run(["setxkbmap", "-display", window.display, "pl"], check=True)  # Otherwise as the US layout.
    window.xdotool("keydown", 108, "key", 38, "keyup", 108)  # The codes of AltGr and A.
    until(lambda: window.panel.get("input") == "ą", lambda: window.panel)
    # Windows reports it as Ctrl+Alt+A with this character.
    event = "uno.createUnoStruct('com.sun.star.awt.KeyEvent', KeyCode=512, Modifiers=6, KeyChar=uno.Char('ą'))"
    assert window.evaluate(f"result = panel._keyboard._pressed({event})") is False


def test_a_card_is_answered_by_keyboard_alone(window, model):
    model.script(calls(("write", {"range": "C1", "values": [["Note"]]})), "Written.")
    window.ask("Add a heading")
    window.find("Reject")
    for label in ("Reject", "Apply all in this answer", "Apply"):
        window.press("shift+Tab")
        until(lambda label=label: window.panel["focus"] == label, lambda: window.panel["focus"])
    window.press("Return")
    window.finishes("Written.")
    assert window.book.values("C1") == [["Note"]]
    until(lambda: window.panel["typing"], "the focus back in the input")


def test_text_is_selected_by_dragging_and_copied(window):
    window.show([answered("Hello", TABLE)])
    x, y, _, _ = window.find("high", "texts")
    right, bottom, width, _ = window.find("120", "texts")
    window.act("mousemove", *window.place(x, y + 8), "mousedown", 1)
    window.act("mousemove", *window.place(right + width, bottom + 8))
    window.act("mouseup", 1)
    window.press("ctrl+c")
    until(lambda: window.clipboard == "high this year.\nRegion\tSum\nNorth\t120", lambda: window.clipboard)
    window.click("Copy")
    until(lambda: window.clipboard == TABLE, lambda: window.clipboard)
    window.click_at(100, window.panel["field"][1], button=3)
    window.choose(0)  # Paste.
    until(lambda: window.panel["input"] == TABLE, lambda: window.panel["input"])


def test_a_double_click_selects_a_word_for_the_context_menu(window):
    window.show([answered("Hello", "The total is 1,895.00 this year.")])
    x, y, width, _ = window.find("The total", "texts")
    window.click_at(x + width // 2, y + 8, times=2)
    window.click_at(x + width // 2, y + 8, button=3)
    window.choose(0)  # Copy.
    until(lambda: window.clipboard == "1,895.00", lambda: window.clipboard)


def test_the_wheel_scrolls_and_a_growing_answer_does_not_pull_the_reader_down(window):
    window.show([answered(f"Question {n}?", f"Answer {n}.") for n in range(100)])
    window.sees("Answer 99.")
    window.click_at(100, 200, button=4, times=12)
    until(lambda: "Answer 97." not in window.text, lambda: window.text)
    place = window.find("Answer 9", "texts")
    window.grow(99, answered("Question 99?", "More.\n\n" * 30))
    assert window.find("Answer 9", "texts") == place
    window.click("Go to the end")
    window.sees("More.")
    window.press("Prior", "shift+Tab")
    until(lambda: window.panel["focus"] == "Go to the end", lambda: window.panel["focus"])


def test_a_draft_outlives_hiding_the_sidebar_and_editing_a_question(window):
    window.show([answered("Hello", "Hi.")])
    window.book.select("B2:B3")
    window.sees("Sheet1.B2:B3")
    window.type("half a thought")
    window.evaluate("panel.screen.view.draft.attachments = ['/data/prices.csv']")
    window.book.select("A1:A2")
    window.click("Edit the question")
    window.type(" again")
    window.evaluate("document.CurrentController.Sidebar.setVisible(False)")
    until(lambda: window.evaluate("result = panel is None"))
    window.open_panel()
    window.sees("Editing a question")
    assert window.panel["input"] == "Hello again"
    window.press("Escape")
    window.sees("Sheet1.B2:B3", "prices.csv")
    assert window.panel["input"] == "half a thought"
