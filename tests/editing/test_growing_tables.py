"""Rows and columns that are inserted at the edge of what totals and other formulas cover."""

import pytest

RECORDS = [["Item", "Qty", "Price"], ["a", 1, 10], ["b", 2, 20], ["a", 3, 30]]
TOTAL = ["Total", "=SUM(B2:B4)", "=SUMPRODUCT(B2:B4;C2:C4)/B5"]


def new_record(book, inserted="5:5", **more):
    record = ("write", {"range": "A5", "values": [["a", 4, 40]]})
    book.edits(("grid", {"action": "insert", "range": inserted, **more}), record)


@pytest.mark.parametrize("inserted", ["5:5", "A5:D5"])
def test_all_formulas_over_a_totals_rows_take_in_a_new_one(book, inserted):
    book.given("A1", [*RECORDS, TOTAL, ["Most", "=MAX(B2:B4)", None]])
    book.given("D2", [["=B2/SUM($B$2:$B$4)"], ["=B3/SUM($B$2:$B$4)"], ["=B4/SUM($B$2:$B$4)"]])
    book.given("F1", [['=SUMIF(A1:A4;"a";B1:B4)']])
    book.call("sheet", action="define", name="Units", range="B2:B4")
    book.call("write", range="G1", formula="=SUM(Units)")
    new_record(book, inserted, shift="down")
    assert book.values("B6:C7") == [[10, 30], [4, ""]]
    assert (book.values("D2"), book.values("F1:G1")) == ([[0.1]], [[8, 10]])


def test_a_total_below_an_empty_row_and_one_by_name_take_it_in(book):
    book.given("A1", RECORDS)
    book.call("sheet", action="define", name="Units", range="B2:B4")
    book.given("A6", [["Total", "=SUM(Units)"]])
    new_record(book)
    assert book.values("B7") == [[10]]


def test_running_totals_and_ranges_that_go_with_others_stay(book):
    book.given("A1", [*RECORDS, TOTAL])
    book.given("D2", [["=SUM(B$2:B2)"], ["=SUM(B$2:B3)"], ["=SUM(B$2:B4)"]])
    book.given("F1", [["=SUMPRODUCT(B2:B4;H1:H3)"]])
    new_record(book)
    assert (book.formulas("D4"), book.formulas("F1")) == ([["=SUM(B$2:B4)"]], [["=SUMPRODUCT(B2:B4;H1:H3)"]])


@pytest.mark.parametrize(("source", "total"), [("4:4", 9), ("5:5", 6)])
def test_a_copied_record_joins_the_total_but_a_copied_total_does_not(book, source, total):
    book.given("A1", [*RECORDS, [*TOTAL[:2], None]])
    book.given("A7", [["Note"]])
    book.edit("grid", action="copy", range=source, to="5:5" if source == "4:4" else "6:6", shift="down")
    assert book.values("B6" if source == "4:4" else "B5") == [[total]]


def test_the_receipt_names_what_does_not_follow(book):
    book.given("A1", [*RECORDS, TOTAL])
    book.given("D2", [["=B2"], ["=D2+B3"], ["=D3+B4"]])
    book.call("chart", data="A1:B4")
    assert "A chart of these records does not" in book.edit("grid", action="insert", range="5:5")
    assert "D5 refers past the new rows to row 3" in book.edit("grid", action="insert", range="4:4")


def test_the_receipt_names_totals_that_end_before_a_new_column(book):
    book.given("A1", [["Item", "Jan", "Feb", "Total"], ["a", 1, 2, "=SUM(B2:C2)"], ["b", 3, 4, "=SUM(B3:C3)"]])
    assert "The totals in E2:E3 end before the new columns" in book.edit("grid", action="insert", range="D:D")
    assert "totals" not in book.edit("grid", action="insert", range="C:C")
