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
    assert "but do not: a chart" in book.edit("grid", action="insert", range="5:5")
    assert "D5 refers past the new rows to row 3" in book.edit("grid", action="insert", range="4:4")


def test_the_receipt_names_totals_that_end_before_a_new_column(book):
    book.given("A1", [["Item", "Jan", "Feb", "Total"], ["a", 1, 2, "=SUM(B2:C2)"], ["b", 3, 4, "=SUM(B3:C3)"]])
    assert "The totals in E2:E3 end before the new columns" in book.edit("grid", action="insert", range="D:D")
    assert "totals" not in book.edit("grid", action="insert", range="C:C")


@pytest.mark.parametrize("inserted", ["2:2", "5:5"])
def test_an_empty_row_changes_no_result(book, inserted):
    book.given("A1", [*RECORDS, TOTAL, ["Last two", "=AVERAGE(B3:B4)", None]])
    book.call("sheet", action="add", name="Report")
    book.call("sheet", action="define", name="Items", range="A2:A4")
    formulas = ["=INDEX(Sheet1!C2:C4,2)", '=INDEX(C1:C3,MATCH("b",Items,0))', "=INDEX(Sheet1!B2:B4,ROWS(Sheet1!B2:B4))"]
    book.call("write", range="Report!A1", values=[[text, "", rank] for rank, text in enumerate(formulas)])
    book.call("write", range="Report!D1", formula="=Sheet1!B2:B4*2")
    before = book.values("Report!A1:D3")
    assert "Report!D1:D3" in book.edit("grid", action="insert", range=inserted).partition("but do not")[2]
    assert book.values("Report!A1:D3") == before
    assert book.formulas("B7") == [["=AVERAGE(B4:B5)" if inserted == "2:2" else "=AVERAGE(B3:B4)"]]


SECTIONS = [["Account", "Jan"], ["Revenue", None], ["a", 1], ["b", 2], ["Total revenue", "=SUM(B3:B4)"]]
SECTIONS += [["Costs", None], ["c", 4], ["Total costs", "=SUM(B7:B7)"], ["Profit", "=B5-B8"]]


def test_each_section_takes_in_rows_at_its_head_and_foot(book):
    book.given("A1", SECTIONS)
    assert "B12" in book.edit("grid", action="insert", range="3,5,7,8")
    assert (book.formulas("B7"), book.formulas("B12")) == ([["=SUM(B3:B6)"]], [["=SUM(B9:B11)"]])


def test_a_total_above_its_items_takes_in_a_row_too(book):
    book.given(
        "A1", [["Item", "Sum"], ["Assets", "=SUM(B3:B4)"], ["a", 1], ["b", 2], ["Debts", "=SUM(B6:B7)"], ["c", 3]]
    )
    book.edit("grid", action="insert", range="3,5")
    assert book.formulas("B2") == [["=SUM(B3:B6)"]]


def test_a_record_that_moves_to_another_section_joins_its_total(book):
    book.given("A1", SECTIONS)
    book.edit("grid", action="move", range="3:3", to="8:8", shift="down")
    assert book.values("B9") == [[2 - 5]]


def test_a_subtotal_that_the_total_counts_is_pointed_out(book):
    book.given("A1", [*RECORDS, TOTAL])
    book.edit("grid", action="insert", range="5:5")
    assert "B6 now counts the sum in B5 too" in book.edit("write", range="B5", formula="=SUM(B2:B4)")
