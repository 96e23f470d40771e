import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference, Series

from rig.book import Book
from rig.charts import axis, categories, charts, plotted, series, title

COSTS = [["Item", "Amount"], ["Rent", 100], ["Power", 50], ["Subtotal", "=SUM(B2:B3)"], ["Wages", 300], ["Tax", 40]]


def drawn(book, rows, **arguments):
    book.given("A1", rows)
    book.call("chart", **{"data": "Sheet1", **arguments})
    return charts(book)[-1]


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ([["Start", 100], ["Sales", 50], ["Refund", -50], ["Loan", 100], ["Tax", -20]], [100, 180]),
        ([["Start", 100], ["Sales", 50], ["Half way", "=B2+B3"], ["Tax", -20]], [100, 150, 130]),
        ([["Myynti", 917], ["Ostot", -300], ["Kate", 617], ["Verot", -17]], [917, 617, 600]),
        ([["Sales", 9000], ["Goods", -3000], ["EBIT", 6001], ["EBT", 6001], ["Tax", -1]], [9000, 6001, 6001, 6000]),
    ],
)
def test_a_step_that_equals_the_balance_by_chance_is_no_total(book, rows, totals):
    chart = drawn(book, [["Step", "Amount"], *rows], type="waterfall")
    assert [value for value in plotted(chart)["Total"] if value] == totals


def test_a_waterfall_does_not_add_a_total_that_its_steps_miss(book):
    book.given("A1", [["Step", "EUR"], ["Sales", 90], ["Goods", 30], ["Gross profit", "=B2-B3"], ["Wages", 20]])
    assert "B4 is a total of 60, but" in book.refused("chart", data="A1:B5", type="waterfall")


@pytest.mark.parametrize(
    ("row", "type_name"), [(COSTS[3], "pie"), (["Premises total", 150], "column"), (["Premises", "=B2+B3"], "pareto")]
)
def test_a_subtotal_is_no_item(book, row, type_name):
    book.given("A1", [*COSTS[:3], row, *COSTS[4:]])
    assert "Sheet1!B4 is a subtotal" in book.refused("chart", data="A1:B6", type=type_name)


@pytest.mark.parametrize("row", [["Total", 70], ["Profit", "=B2-B3"]])
def test_a_firm_named_total_and_a_difference_are_items(book, row):
    assert categories(drawn(book, [*COSTS[:3], row, *COSTS[4:]]))[2] == row[0]


def test_a_note_and_the_total_above_it_are_left_out_but_months_to_come_are_not(book):
    rows = [["Month", "Sales"], ["Jan", 5], ["Feb", 7], ["Mar", None], ["Total", "=SUM(B2:B4)"], ["Source: ERP", None]]
    assert categories(drawn(book, rows)) == ["Jan", "Feb", "Mar"]


def test_a_total_among_the_series_is_left_out_unless_it_is_asked_for(book):
    rows = [["Item", "Shop", "Web", "Total", "Growth"], ["a", 1, 2, "=B2+C2", 0.5], ["b", 2, 3, "=B3+C3", 0.6]]
    assert list(plotted(drawn(book, rows))) == ["Shop", "Web", "Growth"]
    assert "Total" in plotted(drawn(book, rows, data="A1:C3,D1:D3,E1:E3"))


def test_account_numbers_are_the_axis(book):
    chart = drawn(book, [["Account", "Balance"], [4000, 500], [4100, 300], [6200, 100]])
    assert (categories(chart), list(plotted(chart))) == (["4000", "4100", "6200"], ["Balance"])


def test_long_names_get_bars(book):
    book.given("A1", [["Customer", "Amount"], *([f"International Holdings branch {n}", n] for n in range(1, 9))])
    assert book.call("chart", data="A1").startswith("Added bar chart")


def test_text_among_the_x_values_is_reported(book):
    book.given("A1", [["X", "Y"], [1, 2], ["2", 4], [30, 7], [45, 9], ["n/a", 3]])
    assert "2 cells of Sheet1!A2:A6 are no numbers" in book.call("chart", data="A1:B6", type="scatter")


def test_two_header_rows_are_two_levels_of_the_axis(book):
    rows = [[None, 2023, None, 2024, None], ["Region", "H1", "H2", "H1", "H2"], ["N", 1, 2, 3, 4], ["S", 5, 6, 7, 9]]
    chart = drawn(book, rows, title="Halves")
    assert axis(chart, 0).ScaleData.Categories.Values.SourceRangeRepresentation == "$Sheet1.$B$1:$E$2"
    assert (title(axis(chart, 0)), plotted(chart)["S"]) == ("", [5, 6, 7, 9])


def test_a_chart_of_filtered_rows_shows_those_that_the_user_sees(book):
    book.given("A1", [["Region", "Kind", "Amount"], ["N", "a", 1], ["S", "b", 3], ["W", "a", 6], ["E", "c", 5]])
    book.call("table", action="filter", range="A1", where=[{"column": "Kind", "values": ["a"]}])
    assert "2 rows that a filter hides" in book.edit("chart", title="T", data="A1:A5,C1:C5", type="pie")
    for change in ({}, {"legend": "top"}, {"type": "bar"}):
        book.call("chart", title="T", **change)
        assert (categories(charts(book)[0]), plotted(charts(book)[0])) == (["N", "W"], {"Amount": [1, 6]})


def test_another_type_keeps_the_typed_names_and_the_axis_of_an_excel_chart(office, tmp_path):
    made, columns = openpyxl.Workbook(), BarChart()
    for row in [["Month", "Sales", "Cost"], ["Jan", 50, 30], ["Feb", 70, 40]]:
        made.active.append(row)
    for column, name in ((2, "Budget FY24"), (3, "Actual FY24")):
        columns.series.append(Series(Reference(made.active, column, 2, column, 3), title=name))
    columns.title, columns.y_axis.scaling.min, columns.y_axis.number_format = "Mine", 20, '"$"#,##0'
    made.active.add_chart(columns, "E2")
    made.save(tmp_path / "mine.xlsx")
    book = Book(office, office.open((tmp_path / "mine.xlsx").as_uri()))
    try:
        assert "Series: Budget FY24, Actual FY24" in book.call("chart", title="Mine", type="line", overwrite=True)
        (chart,) = charts(book)
        assert (list(plotted(chart)), len(series(chart))) == (["Budget FY24", "Actual FY24"], 2)
        assert axis(chart, 1).ScaleData.Minimum == 20
        again = book.reopened("xlsx")
        saved = list(plotted(charts(again)[0]))
        again.close()
        assert saved == ["Budget FY24", "Actual FY24"]
        assert "$" in book.document.NumberFormats.getByKey(axis(chart, 1).NumberFormat).FormatString
    finally:
        book.close()
