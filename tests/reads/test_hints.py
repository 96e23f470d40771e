"""The three answers that need no model."""

from calc_agent.model.requests import Compute

ORDERS = [
    ["Order ID", "Year", "Day", "Region", "Amount", "Units"],
    [101, 2025, "2025-03-01", "North", 1000.1, 1],
    [107, 2025, "2025-03-02", "North", 0.2, "'12"],
    ["North total", "", "", "", "=SUM(E2:E3)", ""],
    [104, 2026, "2026-01-05", "", 2000, "=1/0"],
    ["Total", "", "", "", "=E4+E5", ""],
]


def answer(book, hint):
    return book.request(Compute(book.job.book, hint))


def test_the_overview_names_sheets_tables_and_columns(book):
    book.call("write", range="A1", values=ORDERS)
    book.given("'Q 1'!B2", [["*Plan*", None], ["a", "b"], [1, 2]])
    text = answer(book, "overview")
    assert text.startswith("This spreadsheet has 2 sheets.")
    assert "Sheet1!A1:F6: 4 rows of data. Columns: Order ID, Year, Day, Region, Amount, Units." in text
    assert "3 formulas, 1 error" in text
    assert r"**\*Plan\*** 'Q 1'!B3:C4" in text


def test_errors_and_empty_cells_are_listed_with_addresses(book):
    book.call("write", range="A1", values=ORDERS)
    text = answer(book, "errors")
    assert "1. **Error** in Sheet1!F5: `=1/0 → #DIV/0!`" in text
    assert "**Numbers stored as text** in Sheet1!F3" in text
    assert text.endswith("\n\n- **Region**, 1 cell: Sheet1!D5")


def test_totals_are_exact_and_say_what_they_left_out(local_book):
    local_book.call("write", range="A1", values=ORDERS)
    text = answer(local_book, "totals").replace(local_book.sheet().Name, "S")
    amount = {"en-US": "3,000.3", "de-DE": "3.000,3"}[local_book.office.locale]
    assert f"|---|--:|--:|\n| Amount | {amount} | 3 |\n| Units | 1 | 1 |\n\n" in text
    for part in (
        *("Order ID: numbers that identify", "Year: years", "Day: dates", "Units: errors (1) in S!F5"),
        *("Units: numbers stored as text (1) in S!F3", "totals already: S!A4:F4, S!A6:F6"),
    ):
        assert part in text


def test_an_empty_workbook_gets_plain_answers(book):
    assert answer(book, "overview").endswith("- Empty")
    assert answer(book, "errors").count("None found.") == 2
    assert answer(book, "totals") == "There is no table to total."
