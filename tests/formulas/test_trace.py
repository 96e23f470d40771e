import pytest


@pytest.fixture
def model(book):
    book.given("Rates!A1", [[2]])
    book.document.NamedRanges.addNewByName("Rate", "$Rates.$A$1", book.cell("A1").CellAddress, 0)
    book.given("A1", [[row, f"=A{row}*Rate", f"=SUM(B$1:B{row})"] for row in range(1, 9)])
    book.given("'Sum up'!A1", [["=$Sheet1.C8+1"]])
    return book


def test_precedents_and_dependents_across_sheets(model):
    assert model.call("trace", cell="B6").splitlines()[:7] == [
        "Sheet1!B6 =A6*Rate → 12",
        "Uses:",
        " Sheet1!A6 → 6",
        " Rates!A1 → 2",
        "Used by:",
        " Sheet1!C6:C8 from =SUM(B$1:B6) → 42, 56, 72",
        "  'Sum up'!A1 =Sheet1!C8+1 → 73",
    ]


def test_a_constant_is_used_through_a_name(model):
    assert "Uses: no cells\nUsed by:\n Sheet1!B1:B8 from =A1*Rate → 2, 4, 6, 8, 10, …" in model.call(
        "trace", cell="Rate"
    )


def test_the_first_error_of_a_range_is_named(model):
    model.given("A7", [["x"]])
    assert "Sheet1!B1:B8 from =A1*Rate → 2, 4, 6, 8, 10, … (the first error is in B7)" in model.call("trace", cell="C8")


def test_a_circle_and_a_long_chain_end(book):
    book.given("A1", [["=A200"], *[[f"=A{row}+{row}"] for row in range(1, 200)]])
    text = book.call("trace", cell="A1")
    assert text.count("more; trace one of the above") == 2


def test_sheets_that_are_not_chosen_stay_unseen(model):
    model.given("D1", [["=$Rates.A1"]])
    model.begin(["Sheet1"])
    text = model.call("trace", cell="D1") + model.call("trace", cell="C8")
    assert "not chosen" in text
    assert "Rates" not in text and "Sum up" not in text
