import pytest

from calc_agent.model.errors import Refusal
from calc_agent.model.requests import Save
from rig.charts import BY_REGION, charts, given_sales, pivot_rows, plotted

SUM = [{"field": "Amount"}]


def test_a_list_with_subtotals_is_not_counted_twice(book):
    rows = [["A", 5], ["A", 1], ["A total", "=SUBTOTAL(9;B2:B3)"], ["B", 9], ["B", 3], ["B total", "=SUM(B5:B6)"]]
    book.given("A1", [["Group", "Amount"], *rows])
    assert "Sheet1!B4 is a subtotal" in book.refused("pivot", name="Sums", source="A1", rows=["Group"], values=SUM)


def test_records_without_a_date_are_left_out_only_on_request(book):
    book.call("write", range="A1", values=[["Day", "Amount"], ["2026-01-05", 1], ["", 100], ["2026-02-05", 10]])
    call = {"name": "Months", "source": "A1", "rows": ["Day:month"], "values": SUM}
    assert "no number or date in 'Day', such as Sheet1!A3" in book.refused("pivot", **call)
    book.call("pivot", **call, filters=[{"field": "Day:year", "values": ["2026"]}])
    book.call("pivot", name="Months")
    assert pivot_rows(book, "Months")[-1][-1] == 11


@pytest.mark.parametrize("age", [None, "unknown", "=NA()"])
def test_groups_of_numbers_lose_no_record_that_passes_the_filters(book, age):
    book.given("A1", [["Region", "Age", "Amount"], ["N", 15, 100], ["S", 25, 300], ["W", age, 600], ["E", 27, 50]])
    call = {"name": "Ages", "source": "A1", "rows": ["Age:10"], "values": SUM}
    assert "such as Sheet1!B4" in book.refused("pivot", **call)
    book.call("pivot", **call, filters=[{"field": "Region", "values": ["N", "S"]}])
    assert pivot_rows(book, "Ages")[-1] == ["Total", 400]
    book.given("B2", [[age]])
    assert "such as Sheet1!B2" in book.send(("pivot", {"name": "Ages"}))[0].text


@pytest.mark.parametrize("change", [{"values": [{"field": "Revenue", "show": "running"}]}, {"top": 2}])
@pytest.mark.parametrize("side", ["rows", "columns"])
def test_nothing_starts_anew_each_year_unless_that_is_asked_for(book, change, side):
    given_sales(book)
    call = {**BY_REGION, "rows": [], side: ["Date:month"], **change}
    assert "several years" in book.send(("pivot", call))[0].text
    book.call("pivot", **call, filters=[{"field": "Date:year", "values": ["2024"]}])
    assert "within each item" in book.call("pivot", **{**call, "name": "Yearly", side: ["Date:year", "Date:month"]})


def test_an_edit_of_the_source_and_a_filter_on_it_are_pointed_out(book):
    given_sales(book)
    book.call("pivot", **BY_REGION)
    write = {"range": "E2", "values": [[9000]], "overwrite": True}
    assert "'Totals' still shows the old data" in book.call("write", **write)
    assert "old data" not in book.call("write", range="H2", values=[[1]])
    book.call("table", action="filter", range="A1", where=[{"column": "Customer", "values": ["Ada"]}])
    written, refreshed = book.send(("write", write), ("pivot", {"name": "Totals"}))
    assert ("old data" in written.text, "the 2 rows that a filter hides" in refreshed.text) == (False, True)


def test_series_of_quarters_all_have_their_year(book):
    given_sales(book)
    book.send(("pivot", {**BY_REGION, "columns": ["Date:quarter"]}), ("chart", {"data": "Totals"}))
    assert list(plotted(charts(book, "Totals")[0])) == ["2024 Q1", "2024 Q3", "2025 Q1"]


def test_a_chart_of_months_is_on_the_same_figures_after_saving_as_xlsx(book):
    given_sales(book)
    book.send(("pivot", {**BY_REGION, "rows": ["Date:month"]}), ("chart", {"data": "Totals"}))
    again = book.reopened("xlsx")
    found = list(plotted(charts(again, "Totals")[0]).values())
    again.close()
    assert found == [[100, 200, 50, 700, 25]]


def test_what_an_xlsx_file_would_lose_is_refused(book, tmp_path):
    given_sales(book)
    book.call("pivot", **BY_REGION, top=2)
    with pytest.raises(Refusal, match="would lose the `top`"):
        book.request(Save(book.job.book, str(tmp_path / "out.xlsx"), True))
    again = book.reopened("xlsx")
    try:
        for change in (
            {"top": 2},
            {"rows": ["Units:10"]},
            {"values": [{"field": "Revenue", "show": "percent"}]},
            {"values": [{"field": "Revenue", "function": "median"}]},
        ):
            assert "saved as xlsx" in again.send(("pivot", {**BY_REGION, "name": "New", **change}))[0].text
        again.call("pivot", **{**BY_REGION, "name": "New"}, sort="descending")
        assert "other items" in again.send(("chart", {"data": "New!A1:B3"}))[0].text
        again.call("chart", data="New!A1:B4")
    finally:
        again.close()


def test_a_refresh_does_not_lose_the_figures(book):
    book.given("A1", [["Group", "Amount"], ["a", 1], ["b", 2]])
    book.call("pivot", name="Sums", source="A1", rows=["Group"], values=SUM)
    book.given("B1", [["Net"]])
    book.call("grid", action="insert", range="B:B")
    book.given("B1", [["Note"], ["x"], ["y"]])
    (outcome,) = book.send(("pivot", {"name": "Sums"}))
    assert "no longer has the pivot's headers" in outcome.text
    assert book.values("Sums!B2:B4") == [[1], [2], [3]]


def test_a_total_of_totals_is_no_record_but_a_running_balance_is(book):
    book.given(
        "A1",
        [["Group", "Amount", "Balance"], ["a", 1, "=B2"], ["b", 2, "=C2+B3"], ["Both", "=B2+B3", "=C3"], ["c", 4, 7]],
    )
    assert "Sheet1!B4 is a subtotal" in book.refused("pivot", name="Sums", source="A1", rows=["Group"], values=SUM)
    book.call("pivot", name="Sums", source="A1", rows=["Group"], values=[{"field": "Balance", "function": "max"}])
