import pytest

DARK = 0x1F3864


def shown(book, address):
    cells = book.cells(address)
    columns, rows = range(cells.Columns.Count), range(cells.Rows.Count)
    return [[cells.getCellByPosition(x, y).String for x in columns] for y in rows]


def tidied(book, rows):
    book.given("A1", rows)
    book.edit("format", range="A1", table=True)
    return shown(book, f"A1:{'ABCDEFG'[len(rows[0]) - 1]}{len(rows)}")[1:]


def test_a_block_that_runs_across_has_a_header_and_a_format_for_each_row(book):
    book.given("A1", [["Input", "Value"], ["Growth", 0.08], ["Shares", 10]])
    rows = [["Year", 0, 1, 2], ["Revenue", 50, 54, 58.3249], ["Staff", 3, 4, 5], ["Rate", 0.05, 0.055, 0.06]]
    book.given("A5", rows)
    assert "The header is A5:D5" in book.edit("format", range="A5:D8", table=True)
    assert shown(book, "B5:D8") == [
        ["0", "1", "2"],
        ["50.00", "54.00", "58.32"],
        ["3", "4", "5"],
        ["0.050", "0.055", "0.060"],
    ]
    assert book.cell("C5").CellBackColor == DARK


def test_large_rows_agree_on_their_cents(book):
    rows = [["Item", 2024, 2025, 2026], ["Sales", 900000, 950000, 990000], ["Fees", 9000.5, 9500.123456, 9900]]
    assert [row[1] for row in tidied(book, rows)] == ["900,000", "9,001"]


def test_inputs_are_formatted_one_by_one(book):
    rows = [
        ["Input", "Value"],
        ["Amount", 35000],
        ["Rate", 0.069],
        ["Months", 60],
        ["Payment", 691.3912],
        ["Year", 2025],
    ]
    assert [row[1] for row in tidied(book, rows)] == ["35,000", "0.069", "60", "691.39", "2025"]


def test_a_list_of_like_amounts_keeps_one_format(book):
    assert tidied(book, [["Region", "Sales"], ["North", 1200], ["South", 80.5]])[0] == ["North", "1,200.00"]


@pytest.mark.parametrize(
    ("second", "expected"), [("=21001/2", ["10,501", "33,333"]), (10500.5, ["10,500.50", "33,333.33"])]
)
def test_large_amounts_show_cents_only_beside_typed_ones(book, second, expected):
    assert tidied(book, [["Case", "Mean", "Bound"], *([name, second, "=10^5/3"] for name in "ab")])[0][1:] == expected


def test_only_small_values_get_more_than_two_decimals(book):
    rows = [["Name", "Score", "Price", "Share"], ["a", 1, 12.3456, 0.0123456], ["b", 0.947368, 3.5, 0.004]]
    assert tidied(book, rows)[0] == ["a", "1.00", "12.35", "0.01235"]


def test_serial_numbers_under_date_become_dates(book):
    assert tidied(book, [["Date", "Paid"], [45689, 45689], [45717, 3]])[0][1] == "45,689"
    assert "2025" in book.cell("A2").String


@pytest.mark.parametrize(
    ("rows", "is_header"),
    [
        ([["WACC", 0.01, 0.02, 0.03], [0.07, 13, 14, 16], [0.08, 11, 12, 13], [0.09, 9, 10, 11]], True),
        ([["a", 1, 2, 3], ["b", 4, 5, 6], ["c", 7, 8, 9]], False),
    ],
)
def test_steps_head_a_two_way_table_but_not_a_list(book, rows, is_header):
    tidied(book, rows)
    assert (book.cell("B1").CellBackColor == DARK) == is_header


def test_text_keeps_its_distance_from_the_numbers_before_it(book):
    tidied(book, [["Name", "Score", "Status"], ["a", 1, "Matched"], ["b", 2, "Review"]])
    assert [book.cell(cell).ParaIndent > 0 for cell in ("A2", "B2", "C1", "C3")] == [False, False, True, True]


def test_a_range_that_meets_a_table_in_one_cell_styles_only_that_cell(book):
    book.given("A1", [["Name", "Score"], ["a", 1], ["b", 5000]])
    assert "B3 has no header row" in book.edit("format", range="B3:C3", table=True)
    assert (book.cell("B3").String, book.cell("A1").CellBackColor) == ("5,000", -1)


def test_rates_and_tiny_amounts_keep_their_decimals(book):
    book.given("A1", [["Acct", "Price", "FX"], [4000, 0.004, 1.08456], [4100, 1234.5, 0.85321], [5000, 20, 157.321]])
    book.call("format", range="A1", table=True)
    assert [book.cell(cell).String for cell in ("A2", "B2", "C2")] == ["4000", "0.004", "1.0846"]
