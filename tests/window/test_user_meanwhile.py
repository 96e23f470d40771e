"""Edits that meet the user's own work, with real keys."""

import threading

import pytest

from rig.endpoint import Says, calls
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


def test_a_card_notices_that_its_cell_was_typed_in_meanwhile(window, model):
    model.script(calls(("write", {"range": "B2", "values": [[999]], "overwrite": True})), "You changed it.")
    window.ask("Correct North")
    window.sees("120", "999")
    window.book.select("B2")
    window.focus_sheet()
    window.type("500\r")
    window.click("Apply all")
    window.finishes("You changed it.")
    assert window.book.values("B2") == [[500]]
    assert "the user changed Sheet1!B2" in model.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize("rows", [1, 50_000])
@pytest.mark.parametrize("place", ["sheet", "panel"])
def test_the_keyboard_stays_where_it_was_through_a_version_and_a_long_edit(window, model, place, rows):
    hold = threading.Event()
    numbering = ("write", {"range": f"F1:G{rows}", "formula": "=ROW()"})
    model.script(calls(("run_code", {"code": "result = 1"})), Says(calls=(numbering,), hold=hold), "Written.")
    window.ask("Number the rows")
    window.click("Apply all")
    until(lambda: len(model.requests) == 2)
    if place == "sheet":
        window.focus_sheet()
    hold.set()
    window.finishes("Written.")
    window.type("next")
    if place == "sheet":
        window.press("Return")
    assert (window.book.values("D9"), window.panel["input"]) == (
        ([["next"]], "") if place == "sheet" else ([[""]], "next")
    )
