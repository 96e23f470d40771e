"""Rows that look like records and are none, and columns that look like another table."""

import pytest

PAY = [["Name", "Pay"], ["Zed", 1], ["Amy", 5], ["Tom", 9]]
GROUPS = [["Area", "Item", "Pay"], ["E", "x", 1], ["E", "y", 2], ["Subtotal", None, 3], ["W", "x", 2], ["W", "z", 1]]
GROUPS += [["Subtotal", None, 3], ["N", "x", 5], ["N", "x", 5]]


def column(book, address):
    return [row[0] for row in book.values(address)]


@pytest.mark.parametrize(
    "foot",
    [
        [[None, None], ["Prepared by the office", None], ["Amounts in EUR", None]],
        [["Source: ledger", None]],
        [["Total (EUR)", 15], ["Printed on Friday", None]],
        [["Total", "=SUM(B2:B4)"], ["Source: ledger", None], ["Draft", None]],
    ],
)
def test_notes_at_the_foot_stay_there(book, foot):
    book.given("A1", [*PAY, *foot])
    book.edit("table", action="sort", range="A2", by=["Name"])
    assert column(book, f"A2:A{4 + len(foot)}") == ["Amy", "Tom", "Zed", *(row[0] or "" for row in foot)]
    assert book.call("run_code", inputs=["A:B"], code="result = tables[0].Pay.sum()").endswith("15")


def test_a_last_record_with_only_a_name_is_sorted(book):
    book.given("A1", [*PAY, ["Bob", None]])
    book.edit("table", action="sort", range="A2", by=["Name"])
    assert column(book, "A2:A5") == ["Amy", "Bob", "Tom", "Zed"]


def test_a_sheets_name_means_its_table_in_any_case(book):
    book.given("A1", [["Staff list"]])
    book.given("A3", PAY)
    assert book.call("run_code", inputs=["SHEET1"], code="result = tables[0].Pay.sum()").endswith("15")


def test_equal_subtotals_are_no_duplicates(book):
    book.given("A1", GROUPS)
    assert "1 duplicate row (row 9 repeats 8)" in book.call("inspect")
    book.edit("table", action="dedupe", range="A2")
    assert column(book, "A2:A9") == ["E", "E", "Subtotal", "W", "W", "Subtotal", "N", ""]


def test_code_and_pivots_know_of_typed_subtotals(book):
    book.given("A1", GROUPS)
    assert "subtotals, to be left out of sums, in rows 4, 7" in book.call("run_code", inputs=["A:C"], code="result = 1")
    said = book.refused("pivot", name="Pay", source="A1", rows=["Item"], values=[{"field": "Pay"}])
    assert "Sheet1!C4 is a subtotal" in said


@pytest.mark.parametrize("cell", ["A2", "D2"])
def test_a_block_with_the_same_rows_behind_an_empty_column_needs_a_range(book, cell):
    book.given("A1", [[*row, None, note] for row, note in zip(PAY, ["Note", "z", "a", "t"], strict=True)])
    assert "give the range A1:D4" in book.refused("table", action="sort", range=cell)
    book.edit("table", action="sort", range="A1:D4", by=["Name"])
    assert book.values("A2:D2") == [["Amy", 5, "", "a"]]


def test_a_table_of_another_length_beside_it_is_another_table(book):
    book.given("A1", PAY)
    book.given("D1", [["Rate", "Share"], ["VAT", 0.2]])
    book.edit("table", action="sort", range="A2", by=["Name"])
    assert book.values("A2:E2") == [["Amy", 5, "", "VAT", 0.2]]


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([["Zed", 4], [None, 3], ["Amy", 2], [None, 1]], "names each group only in its first row"),
        ([["Fruit", None], ["Fig", 4], ["Date", 3], ["Nuts", None], ["Pecan", 2], ["Pine", 1]], "head sections"),
    ],
)
def test_rows_that_rely_on_a_label_above_them_are_sorted_only_on_purpose(book, records, cause):
    book.given("A1", [PAY[0], *records])
    assert cause in book.refused("table", action="sort", range="A2", by=["Pay"])
    book.edit("table", action="sort", range="A2", by=["Pay"], overwrite=True)
    assert column(book, "B2:B5") == [1, 2, 3, 4]


def test_split_keeps_codes_that_would_be_one_number(book):
    book.given("A1", [["Part,Version,Count"], ["a,1.10,1"], ["b,1.1,2"]])
    book.edit("table", action="split", range="A1:A3", header=True)
    assert book.values("B2:C3") == [["1.10", 1], ["1.1", 2]]


def test_a_sheets_name_leaves_out_a_small_table_beside_its_own(book):
    book.given("A1", [*PAY, PAY[1]])
    book.given("D1", [["Rate", "Share"], ["VAT", 0.2]])
    book.edit("run_code", inputs=["Sheet1"], code="result = tables[0][1:]", output="A1", overwrite=True)
    book.edit("table", action="sort", range="Sheet1", by=["Pay"], descending=[True])
    assert book.values("A2:E2") == [["Tom", 9, "", "VAT", 0.2]]


def test_a_sheets_name_is_refused_for_several_tables(book):
    book.given("A1", [*PAY, [None, None], *PAY])
    assert "holds several tables: A1:B4, A6:B9" in book.refused("table", action="dedupe", range="Sheet1")


def test_a_sheet_may_be_named_like_a_cell(book):
    book.call("sheet", action="add", name="Q1")
    book.call("write", range="'Q1'!A1", values=PAY)
    assert "'Q1'!A3" in book.call("search", query="Amy", range="Q1")
    assert book.call("run_code", inputs=["Q1"], code="result = tables[0].Pay.sum()").endswith("15")
    book.edit("write", range="Q1", values=[["here"]])
    assert book.call("read", range="Q1").endswith("1|here")


def test_merged_labels_are_pointed_out(book):
    book.given("A1", [PAY[0], ["Zed", 1], [None, 2], ["Amy", 3]])
    book.cells("A2:A3").merge(True)
    for said in (
        book.call("run_code", inputs=["A:B"], code="result = 1"),
        book.call("pivot", name="Pay", source="A1", rows=["Name"], values=[{"field": "Pay"}]),
        book.call("table", action="filter", range="A1", where=[{"column": "Name", "values": ["Zed"]}]),
    ):
        assert "has merged cells (A2:A3)" in said


@pytest.mark.parametrize(("test", "rows"), [("equals", "3:4"), ("<=", "2:4"), (">", "5"), ("not", "2, 5")])
def test_a_filter_by_a_day_takes_all_its_hours(book, test, rows):
    days = ["2024-01-30 09:00", "2024-01-31", "2024-01-31 15:00", "2024-02-01"]
    book.call("write", range="A1", values=[["Date", "Pay"], *([day, 1] for day in days)])
    where = [{"column": "Date", "test": test, "values": ["2024-01-31"]}]
    assert f"show: {rows}." in book.edit("table", action="filter", range="A1", where=where)


def test_a_record_that_mentions_a_total_is_a_record(book):
    rows = [["a", "x", "Total external", count] for count in (1, 1, 2)]
    book.given("A1", [["Name", "Kind", "Parent", "Count"], *rows])
    assert "subtotals" not in book.call("run_code", inputs=["A:D"], code="result = 1")


@pytest.mark.parametrize("figures", [[3, 3], [10.4, 10]])
def test_a_subtotal_of_one_record_or_a_rounded_one_is_known(book, figures):
    book.given("A1", [GROUPS[0], ["E", "x", figures[0]], ["E total", None, figures[1]], ["W", "y", 7], ["W", "z", 1]])
    assert "C3 is a subtotal" in book.refused("pivot", name="P", source="A1", rows=["Item"], values=[{"field": "Pay"}])


def test_notes_of_several_columns_stay_at_the_foot(book):
    book.given("A1", [*GROUPS[:3], ["Z", "z", 5], [None] * 3, ["Notes:", None, None], [1, "Pay is gross", None]])
    book.edit("table", action="sort", range="A2", by=["Area"], descending=[True])
    assert column(book, "A2:A7") == ["Z", "E", "E", "", "Notes:", 1]


def test_dedupe_says_that_a_typed_total_is_out_of_date(book):
    book.given("A1", [*PAY, PAY[1], ["Total", 16]])
    assert "still count the deleted rows" in book.edit("table", action="dedupe", range="A2")


def test_a_day_may_be_spelled_locally_and_its_opposite_has_the_empty_cells(book):
    book.call("write", range="A1", values=[["Date", "Pay"], ["2024-01-31 15:00", 1], ["", 2], ["2024-02-01", 3]])
    where = [{"column": "Date", "test": "not", "values": ["31.01.2024"]}]
    assert "show: 3:4." in book.edit("table", action="filter", range="A1", where=where)
