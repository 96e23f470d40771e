import json

import pytest

from calc_agent.model.calls import declaration
from calc_agent.model.tools.pivot import Pivot
from rig import uno
from rig.charts import BY_REGION, REVENUE, SALES, given_sales, pivot_rows

FIGURES = [["North", 150], ["South", 225], ["West", 700], ["Total", 1075]]


@pytest.fixture
def sales(book):
    given_sales(book)
    return book


def totals(book, **changes):
    book.edit("pivot", **{**BY_REGION, **changes})
    return pivot_rows(book, changes.get("name", "Totals"))


def users_pivot(book):
    tables = book.sheet().DataPilotTables
    descriptor = tables.createDataPilotDescriptor()
    descriptor.SourceRange = book.cells("A1:E6").RangeAddress
    descriptor.GrandTotalName = "All together"
    for index, side in ((0, "ROW"), (4, "DATA")):
        field = descriptor.DataPilotFields.getByIndex(index)
        field.Orientation = uno.Enum("com.sun.star.sheet.DataPilotFieldOrientation", side)
    tables.insertNewByName("Mine", book.cell("H1").CellAddress, descriptor)


def test_the_declaration_is_short():
    assert len(json.dumps(declaration(Pivot))) <= 1150


@pytest.mark.parametrize("source", ["A:E", "Sheet1", "A1:E500", "B4", "A4:E9"])
def test_title_empty_rows_and_total_are_no_records(book, source):
    book.given("A1", [["Sales report"]])
    book.given("A3", [*SALES[:3], [None] * 5, *SALES[3:], ["Total", None, None, None, "=SUM(E4:E9)"]])
    assert totals(book, source=source)[1:] == FIGURES


def test_fields_are_found_in_any_case_or_by_letter(sales):
    sales.cell("A1").String = " Region "
    assert totals(sales, rows=["region"], values=[{"field": "E"}])[1:] == FIGURES
    assert "'Revenue'" in sales.refused("pivot", name="Totals", values=[{"field": "Profit"}])


def test_several_values_stand_side_by_side_and_text_is_counted(local_book):
    given_sales(local_book)
    values = [*REVENUE, {"field": "Revenue", "function": "mean"}, {"field": "Customer", "function": "count"}]
    rows = totals(local_book, values=[*values, {"field": "Revenue", "show": "percent"}], sort="descending")
    assert rows[1][1:] == ["Sum of Revenue", "Average of Revenue", "Count of Customer", "Sum of Revenue, % of total"]
    assert rows[2] == ["West", 700, 700, 1, pytest.approx(700 / 1075)]
    assert rows[3][:4] == ["South", 225, 112.5, 2]
    assert "%" in local_book.cell("Totals!E3").String
    local_book.cell("E5").Value = 600
    local_book.edit("pivot", name="Totals")
    local_book.edit("pivot", name="Totals", top=1)
    assert pivot_rows(local_book)[2] == ["West", 600, 600, 1, 1]


def test_a_field_counts_and_sorts_itself(sales):
    rows = totals(sales, rows=["Customer"], values=[{"field": "Customer"}], sort="ascending")
    assert [row[1] for row in rows[1:]] == [1, 1, 3, 5]


def test_top_and_bottom(sales):
    assert totals(sales, top=2)[1:] == [["West", 700], ["South", 225], ["Total", 925]]
    assert totals(sales, top=-1)[1] == ["North", 150]


def test_running_total(sales):
    assert [row[1] for row in totals(sales, values=[{"field": "Revenue", "show": "running"}])[1:4]] == [150, 375, 1075]


def test_months_of_different_years_stay_apart(local_book):
    given_sales(local_book)
    rows = totals(local_book, rows=["Date:month"])
    assert [(str(row[0])[:4], row[2]) for row in rows[1:-1]] == [
        ("2024", 100),
        ("", 200),
        ("", 50),
        ("2025", 700),
        ("", 25),
    ]


def test_months_against_years(sales):
    rows = totals(sales, rows=["Date:month"], columns=["Date:year"])
    assert rows[2:4] == [["Jan", 100, 700, 800], ["Feb", 200, 25, 225]]


def test_numbers_group_in_round_steps(sales):
    assert totals(sales, rows=["Units:10"])[1:4] == [["0-9", 125], ["10-19", 900], ["20-29", 50]]


def test_pivots_of_one_source_have_their_own_groups_and_current_figures(sales):
    totals(sales, rows=["Date:quarter"])
    sales.cell("E2").Value = 1100
    assert [row[1] for row in totals(sales, name="Years", rows=["Date:year"])[1:]] == [1350, 725, 2075]
    assert pivot_rows(sales)[-1][-1] == 1075


def test_a_filter_stays_through_changes_and_new_items(sales):
    filters = [{"field": "Customer", "values": ["ada"]}, {"field": "Date:year", "values": [2025]}]
    assert totals(sales, filters=filters)[-1] == ["Total", 725]
    sales.given("A7", [["West", "Di", 45700, 1, 9], ["West", "Ada", 45700, 1, 1]])
    assert "Only Customer: Ada" in sales.edit("pivot", name="Totals")
    assert pivot_rows(sales)[-1] == ["Total", 726]
    sales.edit("pivot", name="Totals", sort="descending")
    assert pivot_rows(sales)[-3:] == [["West", 701], ["South", 25], ["Total", 726]]
    assert "'Ada', 'Bo'" in sales.refused("pivot", name="Totals", filters=[{"field": "Customer", "values": ["Eve"]}])


def test_a_change_keeps_the_rest_of_the_layout(sales):
    totals(sales, rows=["Units:10"], values=[{"field": "Revenue", "function": "max"}], top=1)
    sales.edit("pivot", name="totals", target="Sheet1!H2")
    assert sales.values("H2:I3") == [["Units", "Maximum of Revenue"], ["10-19", 700]]
    assert sales.values("Totals!A1:B1") == [["", ""]]


def test_a_source_that_was_cut_short_on_purpose_does_not_grow(sales):
    totals(sales, source="A1:E3")
    sales.cell("E2").Value = 1
    assert "goes on below" in sales.edit("pivot", name="Totals")
    assert pivot_rows(sales)[-1] == ["Total", 201]


def test_figures_look_like_their_source_and_fit(sales):
    sales.cell("E2").Value = 123456789012.5
    sales.call("format", range="E2:E6", number_format="[$$-409]#,##0.00")
    totals(sales)
    assert sales.cell("Totals!B2").String == "$123,456,789,062.50"
    assert sales.cell("Totals!B2").Size.Width > 3000


def test_what_the_figures_miss_is_reported(sales):
    sales.cell("E3").String = "1,200"
    sales.cell("A4").String = "North "
    text = sales.edit("pivot", **BY_REGION)
    assert "Sheet1!E3 = '1,200'" in text
    assert "'North', 'North '" in text


def test_a_target_that_holds_data_needs_overwrite(sales):
    sales.given("I4", [["mine"]])
    assert "I4" in sales.refused("pivot", **BY_REGION, target="H1")
    assert "its source" in sales.refused("pivot", **BY_REGION, target="D2", overwrite=True)
    assert totals(sales, target="H1", overwrite=True)[1:] == FIGURES
    assert "'Totals'" in sales.refused("pivot", **{**BY_REGION, "name": "Other"}, target="G3", overwrite=True)


def test_growth_into_data_is_refused(sales):
    totals(sales, target="H1")
    sales.given("H6", [["mine"]])
    sales.given("A7", [["East", "Di", 45700, 1, 9]])
    assert "H6" in sales.refused("pivot", name="Totals")
    assert "H6" in sales.refused("pivot", name="Totals", rows=["Region", "Customer"])


def test_merged_cells_are_in_the_way(sales):
    sales.cells("H3:I3").merge(True)
    assert "H3:I3" in sales.refused("pivot", **BY_REGION, target="H1")


def test_a_target_may_name_a_new_sheet(sales):
    totals(sales, target="Report!B2")
    assert sales.values("Report!B3:C3") == [["North", 150]]


def test_the_users_pivot_is_refreshed_as_it_is_and_changed_only_with_overwrite(sales):
    users_pivot(sales)
    sales.cell("E2").Value = 200
    sales.edit("pivot", name="Mine")
    assert pivot_rows(sales, "Mine")[-1] == ["All together", 1175]
    assert sales.sheet().DataPilotTables.getByName("Mine").SourceRange.EndRow == 5
    assert "overwrite" in sales.refused("pivot", name="Mine", remove=True)
    sales.edit("pivot", name="Mine", rows=["Customer"], overwrite=True)
    assert pivot_rows(sales, "Mine")[1] == ["Ada", 925]


def test_protection_is_respected(sales):
    totals(sales, target="H1")
    sales.sheet().protect("")
    assert "protected" in sales.refused("pivot", name="Totals")
    assert "protected" in sales.refused("pivot", **{**BY_REGION, "name": "Other"}, target="M1")
    assert totals(sales, name="Other")[1:] == FIGURES


def test_with_a_protected_structure_it_stands_beside_the_data(sales):
    sales.document.protect("")
    totals(sales)
    assert sales.values("G2:H2") == [["North", 150]]


def test_a_source_outside_the_scope_is_not_read_or_named(sales):
    totals(sales)
    sales.begin(["Totals"])
    assert "Sheet1" not in sales.refused("pivot", name="Totals")
    assert "not among" in sales.refused("pivot", **{**BY_REGION, "name": "Other"})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"values": []}, "needs `values`"),
        ({"values": [{"field": "Customer", "function": "sum"}]}, "holds no numbers"),
        ({"values": [{"field": "Customer", "function": "distinct"}]}, "no function"),
        ({"rows": ["Date:week"]}, "cannot be grouped"),
        ({"columns": ["Region"]}, "only once"),
        ({"source": "A3:E6"}, "row of headers"),
    ],
)
def test_mistakes_are_explained(sales, changes, cause):
    assert cause in sales.refused("pivot", **{**BY_REGION, **changes})


@pytest.mark.parametrize("changes", [{}, {"sort": "descending"}, {"remove": True}])
def test_undo_of_new_data_and_a_change_brings_back_the_old_figures(sales, changes):
    totals(sales)
    sales.edits(
        ("write", {"range": "E2", "values": [[9]], "overwrite": True}), ("pivot", {"name": "Totals", **changes})
    )
    sales.undo()
    assert pivot_rows(sales)[1:] == FIGURES


def test_a_filter_among_thousands_of_items_is_refused_with_a_way_out(book):
    book.given("A1", [["Order", "Revenue"], *([f"no {number}", 1] for number in range(2001))])
    call = {"name": "One", "source": "A:B", "values": REVENUE, "filters": [{"field": "Order", "values": ["no 5"]}]}
    (outcome,) = book.send(("pivot", call))
    assert (outcome.ok, "SUMIFS" in outcome.text) == (False, True)


def test_rows_deleted_earlier_in_the_message_leave_no_empty_item(sales):
    sales.edits(("grid", {"action": "delete", "range": "4:5"}), ("pivot", {**BY_REGION, "source": "A1:E6"}))
    assert pivot_rows(sales)[1:] == [["North", 100], ["South", 225], ["Total", 325]]


def test_a_refresh_after_a_header_was_renamed_keeps_the_figures(sales):
    totals(sales)
    sales.cell("E1").String = "Turnover"
    (outcome,) = sales.send(("pivot", {"name": "Totals"}))
    assert "no longer has" in outcome.text
    assert sales.values("Totals!A2:B5") == FIGURES
    sales.call("pivot", name="Totals", rows=["Region"], values=[{"field": "Turnover"}])
    assert pivot_rows(sales)[1:] == FIGURES


def test_a_filter_keeps_new_items_out_in_a_reopened_excel_file(book):
    book.given("A1", [["Region", "Account", "Sum"], ["East", "a", 1], ["West", "b", 2], ["North", "b", 4]])
    layout = {"source": "A1", "rows": ["Account"], "values": [{"field": "Sum"}]}
    book.call("pivot", name="All", **layout)
    book.call("pivot", name="Totals", filters=[{"field": "Region", "values": ["East", "West"]}], **layout)
    again = book.reopened("xlsx")
    try:
        again.call("write", range="Sheet1!A5", values=[["East", "c", 8], ["South", "a", 16]])
        said = again.call("pivot", name="Totals", source="Sheet1")
        assert pivot_rows(again, "Totals")[-1][1] == 11
        assert "Only Account" not in said
    finally:
        again.close()


def test_formulas_that_point_into_a_pivot_are_named_when_its_items_move(sales):
    totals(sales)
    sales.call("write", range="H1", formula="=Totals!B3")
    sales.call("write", range="A2", values=[["Abroad"]], overwrite=True)
    assert "formulas that use its cells: Sheet1!H1" in sales.call("pivot", name="Totals")
