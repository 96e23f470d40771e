"""The user keeps working while the model thinks."""

import concurrent.futures

import pytest

from calc_agent.model.requests import Apply, Brief, Halt, Stage
from calc_agent.model.tools.write import Write
from rig.book import Book


@pytest.fixture
def asked(book):
    """A price list in A1:B4, of which the model has just been sent the map."""
    book.given("A1", [["Item", "Price"], ["c", 3], ["a", 1], ["b", 2]])
    book.given("Rates!A1", [[10], [20], [30], [40]])
    book.request(Brief(book.job.book))
    return book


def test_a_fill_is_carried_past_inserted_rows_and_columns(asked):
    asked.do("InsertRowsBefore", "1:2")
    asked.do("InsertColumnsBefore", "A1")
    text = asked.edit("write", range="C2:C4", formula="=B2*Rates!$A$1")
    assert asked.formulas("D4:D4") == [["=C4*$Rates.$A$1"]]
    assert asked.values("D4:D6") == [[30], [10], [20]]
    assert "inserted rows Sheet1!1:2; inserted columns Sheet1!A:A" in text


def test_after_the_note_addresses_are_the_present_ones(asked):
    asked.do("InsertRowsBefore", "A1")
    asked.call("write", range="C1", values=[["carried"]])
    asked.call("write", range="D1", values=[["as given"]])
    assert asked.values("C1:D2") == [["", "as given"], ["carried", ""]]


@pytest.mark.parametrize("command, row", [("InsertRowsBefore", 4), ("InsertRowsAfter", 3)])
def test_rows_before_the_selection_are_told_from_rows_after_it(asked, command, row):
    asked.do(command, "A3")
    asked.call("write", range="C3", formula="=B3")
    assert asked.values(f"A{row}:C{row}") == [["a", 1, 1]]


def test_a_total_is_carried_past_a_deleted_row(asked):
    asked.do("DeleteRows", "3:3")
    asked.call("write", range="A5", values=[["Total", "=SUM(B2:B4)"]])
    assert asked.formulas("A4:B4") == [["Total", "=SUM(B2:B3)"]]


def test_addresses_scope_and_home_follow_a_renamed_sheet(asked):
    asked.begin(["Sheet1"])
    asked.do("RenameTable", Name="Price list")
    first, second = asked.send(
        ("write", {"range": "sheet1!C2", "formula": "=Sheet1!B2"}), ("write", {"range": "C3", "formula": "=B3"})
    )
    assert first.ok and second.ok
    assert asked.values("'Price list'!C2:C3") == [[3], [1]]
    assert "not among the sheets" in asked.refused("write", range="Rates!B1", values=[[1]])


def test_the_next_question_finds_a_chosen_sheet_under_its_new_name(asked):
    asked.do("RenameTable", Name="Prices")
    asked.begin(["Sheet1"])
    assert "Prices!D1" in asked.call("write", range="D1", values=[[1]])


@pytest.mark.parametrize(
    "command, selection, arguments",
    [
        ("DeleteRows", "2:4", {}),
        ("DeleteRows", "3:3", {}),
        ("DeleteColumns", "B1", {}),
        ("InsertRowsBefore", "A3", {}),
        ("SortAscending", "A1:B4", {}),
        ("EnterString", "B3", {"StringName": "99"}),
        ("DeleteCell", "B2", {"Flags": "U"}),
        ("Cut", "B2", {}),
    ],
)
def test_a_target_that_is_no_longer_what_the_model_saw_is_not_written(asked, command, selection, arguments):
    asked.do(command, selection, **arguments)
    assert "Read it again" in asked.refused("write", range="B2", values=[[7], [8], [9]], overwrite=True)


def test_a_sort_spoils_a_column_beside_the_table_too(asked):
    asked.do("SortAscending", "A1:B4")
    assert "Read it again" in asked.refused("write", range="C2", values=[["for c"], ["for a"], ["for b"]])


def test_a_fill_is_refused_if_rows_came_into_what_it_reads(asked):
    asked.document.CurrentController.ActiveSheet = asked.sheet("Rates")
    asked.do("InsertRowsBefore", "Rates!A2")
    assert "Read it again" in asked.refused("write", range="C2:C4", formula="=Rates!A1")


def test_rows_that_a_macro_inserted_stop_the_edit(asked):
    asked.sheet().Rows.insertByIndex(0, 1)
    assert "Read it again" in asked.refused("write", range="C2", values=[[1]])


def test_the_users_undo_stops_the_edit(asked):
    asked.call("write", range="C2", values=[[1]])
    asked.do("Undo")
    assert "Read it again" in asked.refused("write", range="D2", formula="=C2")


def test_a_sheet_that_was_deleted_and_made_anew_is_not_written(asked):
    asked.document.Sheets.removeByName("Rates")
    asked.sheet("Rates")
    assert "deleted a sheet" in asked.refused("write", range="Rates!B1", values=[[1]])


def test_typing_and_formatting_elsewhere_do_not_stop_the_edit(asked):
    asked.do("EnterString", "B3", StringName="99")
    asked.do("Bold", "A1:C4")
    asked.sheet().Columns.getByIndex(2).Width = 4000
    assert "changed Sheet1!B3" in asked.edit("write", range="C2:C4", formula="=B2*2")


def test_a_target_that_was_retyped_while_its_card_waited_is_kept(asked):
    edits = [Write("B2", [[7]], overwrite=True)]
    assert not asked.request(Stage(asked.job.book, edits)).refusals
    asked.do("EnterString", "B2", StringName="99")
    asked.do("InsertRowsBefore", "A1")
    (outcome,) = asked.request(Apply(asked.job.book, edits)).outcomes
    assert "Read it again" in outcome.text
    assert asked.values("B3") == [[99]]


def test_the_users_work_on_a_sheet_out_of_scope_is_not_told(asked):
    asked.begin(["Sheet1"])
    asked.document.CurrentController.ActiveSheet = asked.sheet("Rates")
    asked.do("EnterString", "Rates!B1", StringName="5")
    asked.do("RenameTable", Name="Secret")
    text = asked.call("write", range="C1", values=[[1]])
    assert "Rates" not in text and "Secret" not in text


@pytest.mark.parametrize("ending, written", [("accept", 1), ("halt", "")])
def test_an_edit_waits_while_a_cell_is_being_typed_in(book, ending, written):
    book.given("A1", [["typed"]])
    book.do("SetInputMode", "A1")
    reply = book.office.peer.request(Apply(book.job.book, [Write("B1", [[1]])]))
    assert not concurrent.futures.wait([reply], timeout=0.3).done
    if ending == "halt":
        book.request(Halt(book.job.book))
        reply.result(timeout=60)
    book.do("AcceptFormula")
    assert reply.result(timeout=60).outcomes[0].ok == bool(written)
    assert book.values("A1:B1") == [["typed", written]]


def test_an_edit_goes_to_its_own_workbook_whichever_is_in_front(book, office):
    other = Book(office, office.open())
    other.document.CurrentController.Frame.activate()
    book.call("write", range="A1", values=[[1]])
    assert (book.values("A1"), other.values("A1")) == ([[1]], [[""]])
    assert office.service("com.sun.star.frame.Desktop").ActiveFrame == other.document.CurrentController.Frame
    other.close()


def test_a_rollback_leaves_the_workbook_in_front_alone(book, office):
    other = Book(office, office.open())
    other.sheet("Second")
    other.document.CurrentController.Frame.activate()
    book.send(("sheet", {"action": "add", "name": "New"}), ("write", {"range": "Nowhere!A1", "values": [[1]]}))
    assert (book.document.Sheets.ElementNames, other.document.Sheets.ElementNames) == (
        ("Sheet1",),
        ("Sheet1", "Second"),
    )
    other.close()


def test_rows_to_delete_and_a_charts_data_are_carried(asked):
    asked.do("InsertRowsBefore", "1:2")
    chart, _ = asked.send(
        ("chart", {"title": "Prices", "data": "A1:A4,B1:B4"}), ("grid", {"action": "delete", "range": "3"})
    )
    assert "3 points" in chart.text
    assert asked.values("A3:A6") == [["Item"], ["c"], ["b"], [""]]


def test_an_edit_after_the_agents_own_insert_is_not_guessed(asked):
    asked.do("InsertRowsBefore", "A4")
    outcomes = asked.send(("grid", {"action": "insert", "range": "1:2"}), ("write", {"range": "C5", "values": [[1]]}))
    assert "Read it again" in outcomes[1].text


def test_a_read_tells_what_the_user_did(asked):
    asked.do("InsertRowsBefore", "A1")
    assert "The user: inserted rows Sheet1!1:1." in asked.call("read", range="A1:B9")
    asked.call("write", range="C2", values=[["Tax"]])
    assert asked.values("A2:C2") == [["Item", "Price", "Tax"]]


def test_code_is_not_run_on_cells_that_have_moved(asked):
    asked.do("InsertRowsBefore", "A1")
    assert "inserted rows" in asked.refused("run_code", code="result = tables[0]", inputs=["A1:B4"], output="E1")


def test_the_agents_own_calculation_is_not_taken_for_the_users_work(asked):
    asked.do("Bold", "A1")
    asked.sheet().Columns.getByIndex(2).Width = 4000
    asked.call("calculate", formulas=["=SUM(B2:B4)"])
    assert "meanwhile" not in asked.call("write", range="C2", formula="=B2")


def test_the_agents_own_edits_never_pass_for_the_users(asked):
    """Calc fails to remove about one listener in a few hundred."""
    texts = [asked.call("write", range="D1", values=[[number]], overwrite=True) for number in range(200)]
    assert not any("user" in text for text in texts)
