"""An Excel table on a workbook's second sheet, with formulas that use its columns by name."""

import pytest
from openpyxl import Workbook
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table, TableColumn

from rig.book import Book

HEADINGS = ["ID", "Region", "Qty", "Price", "Amount"]
AMOUNT = "=Sales[[#This Row],[Qty]]*Sales[[#This Row],[Price]]"
RECORDS = [["003", "West", 2, 10.5, AMOUNT], ["001", "East", 1, 20, AMOUNT], ["002", "West", 5, 3, AMOUNT]]
TOTALS = ["Total", None, "=SUBTOTAL(109,Sales[Qty])", None, "=SUBTOTAL(109,Sales[Amount])"]


@pytest.fixture
def opened(office, tmp_path):
    books = []

    def opened(totals=True, after=()):
        workbook = Workbook()
        workbook.active.title = "Report"
        workbook.active.append(["=SUM(Sales[Amount])", "=SUM(Sales[Qty])"])
        sheet = workbook.create_sheet("Data")
        for row in [HEADINGS, *RECORDS, *[TOTALS] * totals]:
            sheet.append(row)
        columns = [TableColumn(id=number, name=name) for number, name in enumerate(HEADINGS, 1)]
        sheet.add_table(
            Table(displayName="Sales", ref=sheet.dimensions, totalsRowCount=int(totals), tableColumns=columns)
        )
        workbook.defined_names["Units"] = DefinedName("Units", attr_text="Sales[Qty]")
        for name in after:
            workbook.create_sheet(name).append([1])
        workbook.save(tmp_path / "sales.xlsx")
        books.append(Book(office, office.open((tmp_path / "sales.xlsx").as_uri())))
        for each in books[-1].document.Sheets:  # Calc would measure these rows anew in an undo.
            each.Rows.Height = 600
        books[-1].snapshot()
        return books[-1]

    yield opened
    for book in books:
        book.close()


def assert_live(book, quantity):
    """The report adds up the table by name, and follows a change to the first record's quantity."""
    assert book.formulas("Report!A1:B1") == [["=SUM(Sales[Amount])", "=SUM(Sales[Qty])"]]
    assert book.values("Report!A1:B1") == [[56, 8]]
    book.cell(quantity).Value = 4
    assert book.values("Report!A1:B1") == [[77, 10]]


@pytest.mark.parametrize(
    ("source", "to", "quantity"),
    [("D:D", "C:C", "D2"), ("C:C", "A:A", "A2"), ("C:C", "F:F", "E2"), ("E:E", "A:A", "D2")],
)
def test_a_column_moves_within_its_table(opened, source, to, quantity):
    book = opened()
    said = book.edit("grid", action="move", range=f"Data!{source}", to=f"Data!{to}", shift="right")
    assert "another result" not in said
    assert_live(book, f"Data!{quantity}")


@pytest.mark.parametrize(
    ("order", "quantity"), [([0, 1, 3, 2, 4], "D2"), ([2, 0, 1, 3, 4], "A2"), ([4, 3, 2, 1, 0], "C2")]
)
def test_code_reorders_the_columns(opened, order, quantity):
    book = opened()
    book.edit(
        "run_code", inputs=["Data"], output="Data!A1", overwrite=True, code=f"result = tables[0].iloc[:, {order}]"
    )
    assert_live(book, f"Data!{quantity}")


def test_a_column_that_is_used_by_name_cannot_leave(opened):
    book = opened()
    assert "Data!E2:E4 uses it by name" in book.refused("grid", action="delete", range="Data!D:D")
    assert "would leave the table Sales" in book.refused("grid", action="move", range="Data!D:D", to="Data!H:H")
    book.edit("grid", action="delete", range="Data!B:B")
    assert_live(book, "Data!B2")


def test_the_last_record_does_not_become_the_totals_row(opened):
    book = opened()
    book.edit("grid", action="delete", range="Data!5:5")
    assert_live(book, "Data!C2")


def test_records_written_below_join_the_table_but_a_total_does_not(opened):
    book = opened(totals=False)
    rows = [["004", "East", 2, 2, "=C5*D5"], ["Total", "", "=SUM(C2:C5)", "", "=SUM(E2:E5)"]]
    assert "The table Sales is now A1:E5." in book.edit("write", range="Data!A5", values=rows)
    assert book.values("Report!A1:B1") == [[60, 10]]
    book.undo()
    assert_live(book, "Data!C2")


def test_a_copied_sheet_calculates_with_its_own_table(opened):
    book = opened()
    book.edit("sheet", action="copy", name="Data", new_name="February")
    book.cell("February!C2").Value = 1000
    assert book.values("February!E2:E5") == [[10500], [20], [15], [10535]]
    assert_live(book, "Data!C2")


def test_deleting_the_next_sheet_leaves_the_table(opened):
    book = opened(after=["Old", "Last"])
    book.edit("sheet", action="delete", name="Old")
    assert book.document.Sheets.ElementNames == ("Report", "Data", "Last")
    assert_live(book, "Data!C2")


def test_a_sum_over_sheets_is_not_turned_around_to_save_the_table(opened):
    book = opened(after=["Old", "Last"])
    book.given("Report!A3", [["=SUM($Old.A1:$Last.A1)"]])
    book.edit("sheet", action="delete", name="Old")
    assert book.values("Report!A3") == [[1]]
    assert_live(book, "Data!C2")


def test_deleting_the_next_sheet_leaves_the_dropdowns(opened):
    book = opened(after=["Old"])
    book.call("rule", action="dropdown", range="Report!C1", formula="A1:B1")
    book.edit("sheet", action="delete", name="Old")
    assert "is-in-list([.$A$1:.$B$1])" in "".join(book.snapshot())


@pytest.mark.parametrize(
    "call",
    [
        ("sheet", {"action": "add", "name": "New"}),
        ("sheet", {"action": "copy", "name": "Data"}),
        ("sheet", {"action": "copy", "name": "Report"}),
        ("pivot", {"name": "Totals", "source": "Sales", "rows": ["Region"], "values": [{"field": "Qty"}]}),
        ("rule", {"action": "bars", "range": "Data!C2:C4"}),
    ],
)
def test_the_table_outlasts_a_sheet_that_comes_and_goes_after_it(opened, call):
    book = opened()
    book.edits(call)
    book.undo()
    assert_live(book, "Data!C2")


def test_a_filter_leaves_the_totals_row_in_sight(opened):
    book = opened()
    said = book.edit("table", action="filter", range="Data!A1", where=[{"column": "Region", "values": ["West"]}])
    assert said.startswith("2 of the 3 rows")
    assert [book.cells(f"Data!A{row}").Rows.IsVisible for row in range(2, 6)] == [True, False, True, True]
    assert book.values("Data!E5") == [[36]]


def test_code_cannot_drop_a_column_that_is_used_by_name(opened):
    call = {
        "inputs": ["Data"],
        "output": "Data!A1",
        "overwrite": True,
        "code": "result = tables[0].drop(columns='Qty')",
    }
    assert "uses it by name" in opened().refused("run_code", **call)


def test_a_name_for_a_column_grows_with_its_table(opened):
    book = opened(totals=False)
    book.edit("write", range="Report!C1", formula="=SUM(Units)")
    said = book.edit("write", range="Data!A5", values=[["'004", "East", 10, 2]])
    assert "E5 still need" in said
    assert book.values("Report!B1:C1") == [[18, 18]]
    assert book.call("calculate", formulas=["=SUM(Units)"]).endswith("18")
    book.undo()
    assert book.values("Report!B1:C1") == [[8, 8]]
