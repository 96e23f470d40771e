"""Edits that meet the user's own work, with real keys."""

import threading

from rig.endpoint import Says
from rig.window import until


def held(model, address, **arguments):
    """Script one write, which the model sends once the event is set."""
    hold = threading.Event()
    model.script(Says(calls=(("write", {"range": address, **arguments}),), hold=hold), "Written.")
    return hold


def test_an_edit_waits_for_the_cell_that_is_being_typed_in(window, model):
    held(model, "A4", values=[["Total", "=SUM(B2:B3)"]]).set()
    window.ask("Add a total")
    window.sees("Apply this change?")
    window.focus_sheet()
    window.type("mine")
    window.click("Apply all")
    until(lambda: "Apply this change?" not in window.text)
    assert window.book.values("A4") == [[""]]

    window.focus_sheet()
    window.press("Return")
    window.finishes("Written.")
    assert (window.book.values("D9"), window.book.values("A4:B4")) == ([["mine"]], [["Total", 200]])


def test_an_edit_follows_a_row_that_the_user_inserts_while_the_model_thinks(window, model):
    hold = held(model, "A4", values=[["Total", "=SUM(B2:B3)"]])
    window.ask("Add a total")
    until(lambda: model.requests)
    window.book.select("1:1")
    window.focus_sheet()
    window.press("ctrl+plus")
    until(lambda: window.book.values("A2") == [["Region"]])
    hold.set()
    window.click("Apply all")
    window.finishes("Written.")
    assert window.book.formulas("A5:B5") == [["Total", "=SUM(B3:B4)"]]


def test_the_window_takes_input_again_after_a_long_edit(window, model):
    held(model, "F1:G50000", formula="=ROW()").set()
    window.ask("Number the rows")
    window.click("Apply all")
    window.finishes("Written.")
    window.type("next")
    until(lambda: window.panel["input"] == "next" or window.press("Return") or window.book.values("D9") == [["next"]])
