import pytest

from calc_agent.model.requests import Apply, Halt
from calc_agent.model.tools.write import Write
from rig.book import Book
from rig.office import properties

UNDO = "/org.openoffice.Office.Common/Undo"


def unlock(book, address):
    protection = book.cells(address).CellProtection
    protection.IsLocked = False
    book.cells(address).CellProtection = protection


def set_undo_steps(office, steps):
    node = office.service("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationUpdateAccess", properties(nodepath=UNDO)
    )
    node.Steps = steps
    node.commitChanges()


def test_locked_cells_name_the_nearest_free_area(book):
    unlock(book, "G1:H20")
    book.given("G5", [["taken"]])
    book.sheet().protect("")
    text = book.refused("write", range="C4:C9", formula="=1")
    assert "Sheet1!C4:C9 is locked" in text
    assert "nearest free area is Sheet1!H4:H9" in text
    book.edit("write", range="H4:H9", formula="=1")


def test_one_locked_cell_among_unlocked_ones_is_named(book):
    unlock(book, "A1:B1")
    book.sheet().protect("")
    text = book.refused("write", range="A1", values=[[1, 2, 3]])
    assert "Sheet1!C1, a part of A1:C1, is locked" in text
    assert "no free, unlocked area" in text


def test_two_writes_of_which_the_second_is_locked_both_fail(book):
    unlock(book, "A1")
    book.sheet().protect("")
    before = book.snapshot()
    outcomes = book.send(("write", {"range": "A1", "values": [[1]]}), ("write", {"range": "B1", "values": [[2]]}))
    assert [outcome.ok for outcome in outcomes] == [False, False]
    assert book.snapshot() == before


@pytest.mark.parametrize("address, values", [("B1", [["x"]]), ("A1", [["x", "y"]]), ("B1", [["x"], ["y"]])])
def test_a_covered_cell_takes_no_value(book, address, values):
    book.cells("A1:B1").merge(True)
    assert "Sheet1!A1:B1 is merged" in book.refused("write", range=address, values=values)


def test_the_first_cell_of_a_merge_takes_a_value(book):
    book.cells("A1:B1").merge(True)
    book.cells("A2:B2").merge(True)
    book.edit("write", range="A1", values=[["x", ""], ["y", ""]])
    assert book.values("A1:A2") == [["x"], ["y"]]


@pytest.mark.parametrize("address", ["B2", "C3", "A3:D3", "C1:C9"])
def test_an_array_formula_is_not_cut(book, address):
    book.cells("B2:C4").setArrayFormula("={1;2|3;4|5;6}")
    assert "array formula in B2:C4" in book.refused("write", range=address, formula="", overwrite=True)


def test_a_whole_array_formula_beside_another_can_be_replaced(book):
    book.cells("A1:A2").setArrayFormula("={1|2}")
    book.cells("B1:B2").setArrayFormula("={3|4}")
    book.edit("write", range="A1", values=[[7], [8]], overwrite=True)
    assert book.values("A1:B2") == [[7, 3], [8, 4]]


def test_the_output_of_a_pivot_is_not_written(book):
    book.given("A1", [["Name", "Sum"], ["a", 1]])
    pivots = book.sheet().DataPilotTables
    descriptor = pivots.createDataPilotDescriptor()
    descriptor.SourceRange = book.cells("A1:B2").RangeAddress
    pivots.insertNewByName("Totals", book.cell("E1").CellAddress, descriptor)
    assert "pivot table 'Totals'" in book.refused("write", range="E1", values=[[1]], overwrite=True)


def test_the_cell_limit_counts_the_whole_message(book):
    book.given("A1", [[1]])
    assert "1,000,000 cells" in book.refused("write", range="B1:C500001", formula="=1")


def test_a_read_only_workbook_is_not_changed(book, tmp_path):
    url = (tmp_path / "book.ods").as_uri()
    book.document.storeToURL(url, ())
    locked = Book(book.office, book.office.open(url, ReadOnly=True))
    assert "read-only" in locked.refused("write", range="A1", values=[[1]])
    locked.close()


def test_nothing_is_changed_that_could_not_be_undone(book, office):
    set_undo_steps(office, 0)
    try:
        opened_without = Book(office, office.open())
        assert "Undo is switched off" in book.refused("write", range="A1", values=[[1]])
    finally:
        set_undo_steps(office, 100)
    assert "Undo is switched off" in opened_without.refused("write", range="A1", values=[[1]])
    opened_without.close()


def test_a_halted_edit_fails_without_beginning(book):
    book.request(Halt(book.job.book))
    applied = book.request(Apply(book.job.book, [Write("A1", [[1]]), Write("A2", [[2]])]))
    assert [outcome.ok for outcome in applied.outcomes] == [False, False]
    assert book.values("A1:A2") == [[""], [""]]


def test_a_refusal_and_an_edit_that_does_nothing_leave_the_users_redo(book):
    book.given("A1", [["keep"]])
    book.given("A2", [["undone"]])
    book.undo()
    book.refused("write", range="A1", values=[[1]])
    assert "Nothing to do" in book.call("sheet", action="unprotect")
    book.redo()
    assert book.values("A2") == [["undone"]]
