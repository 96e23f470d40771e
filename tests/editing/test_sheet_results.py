"""Changes to sheets, and the results that depend on them."""

import pytest


@pytest.fixture
def months(book):
    for name, amount in (("Jan", 1), ("Feb", 10), ("Mar", 100), ("Other", 1000)):
        book.given(f"{name}!B2", [[amount]])
    book.given("A1", [["=SUM($Jan.B2:$Mar.B2)"]])
    return book


def test_a_copy_stays_out_of_a_total_over_several_sheets(months):
    assert "as sheet 5" in months.edit("sheet", action="copy", name="Feb")
    assert months.values("A1") == [[111]]


@pytest.mark.parametrize(
    ("call", "total"),
    [({"action": "copy", "position": 3}, 121), ({"action": "move", "position": 5}, 101), ({"action": "delete"}, 101)],
)
def test_a_total_over_several_sheets_that_changes_is_named(months, call, total):
    assert "another result (1): Sheet1!A1." in months.edit("sheet", name="Feb", **call)
    assert months.values("A1") == [[total]]


def test_a_copys_formulas_that_name_their_own_sheet_use_the_copy(book):
    book.given("Rates!A1", [[3]])
    book.given("A1", [[1, "=$Sheet1.A1*10+SUM($Sheet1.$A$1:$A$2)*$Rates.A1"]])
    book.edit("sheet", action="copy", name="Sheet1", new_name="It's new")
    book.given("'It''s new'!A1", [[5]])
    assert (book.values("B1"), book.values("'It''s new'!B1")) == ([[13]], [[65]])


def test_indirect_is_calculated_again_when_a_renaming_is_undone(book):
    book.given("Feb!B2", [[10]])
    book.given("A1", [['=INDIRECT("Feb.B2")', "=A1*2", '=INDIRECT("Apr.B2")']])
    book.call("sheet", action="rename", name="Feb", new_name="Apr")
    assert book.values("A1:C1") == [[None, None, 10]]
    book.undo()
    assert book.values("A1:C1") == [[10, 20, None]]
    book.redo()
    assert book.values("A1:C1") == [[None, None, 10]]
    book.call("history", action="undo")
    assert book.values("A1:C1") == [[10, 20, None]]
