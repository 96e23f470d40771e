import json

import pytest

from calc_agent.model.calls import declaration
from calc_agent.model.tools.chart import Chart
from rig import uno
from rig.charts import axis, categories, charts, families, overlap, plotted, series, system, title

TABLE = [
    ["Region", "Goods", "Services", "Spares"],
    ["North", 2580000, 700000, 300000],
    ["South", 2690000, 650000, 200000],
    ["East", 2710000, 400000, 250000],
    ["West", 2860000, 900000, 100000],
]
GOODS = [row[1] for row in TABLE[1:]]
STACKS = [f"{how}{what}" for what in ("column", "bar", "line", "area") for how in ("", "stacked_", "percent_")]
TYPES = {
    **dict.fromkeys([*STACKS, "line_markers", "smooth_line", "step_line", "radar", "filled_radar"], "A1:D5"),
    **dict.fromkeys(["combo", "stacked_combo", "stock", "bubble"], "A1:D5"),
    **dict.fromkeys(["pie", "exploded_pie", "doughnut", "histogram", "waterfall", "pareto"], "A1:B5"),
    **dict.fromkeys(["scatter", "scatter_lines", "smooth_scatter"], "B1:C5"),
    "candlestick": "A1:D5,B1:B5",
}


@pytest.fixture
def table(book):
    book.given("A1", TABLE)
    return book


def added(book, **arguments):
    book.call("chart", **arguments)
    return charts(book)[-1]


def figures(chart):
    return sorted(
        [round(value or 0, 9) for value in pair.Values.Data] for one in series(chart) for pair in one.DataSequences
    )


def users_chart(book):
    box = uno.createUnoStruct("com.sun.star.awt.Rectangle", 12000, 0, 9000, 6000)
    book.sheet().Charts.addNewByName(
        "Mine", box, [book.cells(part).RangeAddress for part in ("A2:A5", "B1", "B2:B5", "C1", "C2:C5")], True, True
    )
    series(charts(book)[0])[1].Color = 0x123456


def test_the_declaration_is_short():
    assert len(json.dumps(declaration(Chart))) <= 1350


def test_every_type_is_what_it_says_and_survives_saving(table):
    outcomes = table.send(*(("chart", {"title": name, "type": name, "data": data}) for name, data in TYPES.items()))
    assert [outcome.text.split()[:2] for outcome in outcomes] == [["Added", name] for name in TYPES]
    drawn = {title(chart.Model): (families(chart), figures(chart)) for chart in charts(table)}
    assert len(drawn) == 31
    for suffix in ("ods", "xlsx"):
        again = table.reopened(suffix)
        found = {title(chart.Model): (families(chart), figures(chart)) for chart in charts(again)}
        again.close()
        assert found == drawn


def test_a_default_chart_is_fit_to_present(local_book):
    local_book.given("A1", [*TABLE, ["Total", "=SUM(B2:B5)", "=SUM(C2:C5)", "=SUM(D2:D5)"]])
    local_book.edit("chart", data="A:B")
    (chart,) = charts(local_book)
    diagram = chart.Model.FirstDiagram
    assert (title(chart.Model), title(axis(chart, 0)), title(axis(chart, 1))) == ("Goods by Region", "Region", "Goods")
    assert plotted(chart) == {"Goods": GOODS}
    assert axis(chart, 1).ScaleData.Minimum == 0
    assert not (diagram.Legend and diagram.Legend.Show)
    assert diagram.Wall.FillStyle.value == "NONE"
    assert not overlap(chart, local_book.cells("A1:D6"))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Year", "Sales"], [2021, 5], [2022, 7], [2023, 6]], "line"),
        ([["Month", "North", "South"], ["Jan", 5, 1], ["Feb", 7, 2]], "stacked_area"),
        ([["Month", "Desks", "Chairs", "Lamps"], ["Jan", 5, 1, 3], ["Feb", 7, 2, 3]], "stacked_area"),
        ([["Month", "Revenue", "Profit"], ["Jan", 5, 1], ["Feb", 7, 2]], "line"),
        ([["Month", "Ventes", "Marge"], ["Jan", 5, 1], ["Feb", 7, 2]], "line"),
        ([["Month", "Desks", "Chairs", "Lamps"], ["Jan", 5, 1, 3], ["Feb", 7, None, 3]], "line"),
        ([["Shop", "Actual", "Budget", "Forecast"], ["A", 5, 4, 3], ["B", 7, 6, 8]], "column"),
        ([["Shop", "Desks", "Chairs", "Lamps"], ["A", 5, -1, 3], ["B", 7, 2, 3]], "column"),
        ([["Shop", "All", "Chairs", "Lamps"], ["A", 5, 2, 3], ["B", 7, 4, 3]], "column"),
        ([["Period", "Rent"], [3, 5], [6, 7], [12, 6]], "line"),
        ([["Brand", "Share"], ["A", 0.5], ["B", 0.3], ["C", 0.2]], "pie"),
        ([["Name", "Score"], *([f"Name {letter}", 3] for letter in "ABCDEFGHIJK")], "bar"),
        (TABLE, "stacked_column"),
        ([["Shop", "Sales", "Staff"], ["A", 50000, 3], ["B", 70000, 4]], "combo"),
    ],
)
def test_the_type_fits_the_data(book, rows, expected):
    book.given("A1", rows)
    assert book.call("chart", data="A1").startswith(f"Added {expected} chart")
    assert categories(charts(book)[0]) == [str(row[0]) for row in rows[1:]]


def test_types_may_be_named_as_people_do(table):
    assert "percent_column" in table.call("chart", data="A1:D5", type="100% Stacked Column")
    assert "waterfall" in table.refused("chart", data="A1:D5", type="sunburst")


def test_columns_need_not_be_adjacent_nor_include_their_headers(book):
    book.given("'b2b, sez'!A1", TABLE)
    book.call("chart", data="'b2b, sez'!A2:A3,D2:D3")
    (chart,) = charts(book, "b2b, sez")
    assert (categories(chart), plotted(chart)) == (["North", "South"], {"Spares": [300000, 200000]})


def test_periods_across_make_series_of_the_rows(book):
    book.given("A1", [["Item", 2022, 2023, 2024, "Total"], ["Sales", 5, 6, 7, 18], ["Costs", 3, 4, 4, 11]])
    chart = added(book, data="A1:E3")
    assert (categories(chart), plotted(chart)) == (["2022", "2023", "2024"], {"Sales": [5, 6, 7], "Costs": [3, 4, 4]})
    assert plotted(added(book, data="A1:D1,A3:D3")) == {"Costs": [3, 4, 4]}


def test_series_in_rows_on_request(table):
    chart = added(table, data="A1:D3", series_in="rows")
    assert (categories(chart), list(plotted(chart))) == (["Goods", "Services", "Spares"], ["North", "South"])


def test_options(table):
    options = {"secondary": ["spares"], "labels": True, "trend": "linear", "colors": ["#112233"], "y_max": 4e6}
    table.edit("chart", data="A1:D5", type="line", y_title="EUR", legend="right", **options)
    (chart,) = charts(table)
    first = series(chart)[0]
    assert [one.AttachedAxisIndex for one in series(chart)] == [0, 0, 1]
    assert (first.Color, first.Label.ShowNumber, len(first.RegressionCurves)) == (0x112233, True, 1)
    assert (title(axis(chart, 1)), title(axis(chart, 1, 1)), axis(chart, 1).ScaleData.Maximum) == ("EUR", "Spares", 4e6)


def test_a_chart_is_changed_by_its_title_and_keeps_the_rest(table):
    place = added(table, title="Sales", data="A1:B5", colors=["red"], y_title="EUR").Position
    table.edit("chart", title="sales", labels=False)
    table.edit("chart", title="Sales", type="bar")
    table.edit("chart", name="Sales", title="Services", data="A1:A5,C1:C5")
    (chart,) = charts(table)
    assert (title(chart.Model), title(axis(chart, 1)), list(plotted(chart))) == ("Services", "EUR", ["Services"])
    assert system(chart).SwapXAndYAxis
    assert (series(chart)[0].Color, series(chart)[0].Label.ShowNumber, chart.Position) == (0xFF0000, False, place)
    table.edit("chart", title="Services", remove=True)
    assert not charts(table)


def test_a_changed_chart_still_follows_its_cells_and_a_renamed_sheet(table):
    added(table, title="Sales", data="A1:B5")
    table.call("chart", title="Sales", labels=False)
    table.sheet().Name = "It's new"
    table.sheet().Rows.insertByIndex(0, 1)
    table.cell("B3").Value = 1
    assert plotted(charts(table)[0]) == {"Goods": [1, *GOODS[1:]]}
    table.begin()
    assert "'It''s new'!A2:B6" in table.call("chart", title="Sales", type="line")


def test_the_users_chart_needs_overwrite_and_keeps_its_look(table):
    users_chart(table)
    assert "overwrite" in table.refused("chart", name="Mine", title="Sales")
    table.edit("chart", name="Mine", title="Sales", overwrite=True)
    (chart,) = charts(table)
    assert (title(chart.Model), series(chart)[1].Color, plotted(chart)["Goods"]) == ("Sales", 0x123456, GOODS)


@pytest.mark.parametrize("right_to_left", [False, True])
def test_several_charts_form_a_grid_clear_of_cells(table, right_to_left):
    table.sheet().TableLayout = int(right_to_left)
    table.given("G8", [["a note"]])
    table.send(*(("chart", {"data": "A1:B5", "title": name}) for name in "abcd"))
    boxes = charts(table)
    assert (len({round(box.Position.X, -2) for box in boxes}), len({box.Position.Y for box in boxes})) == (2, 2)
    things = [*boxes, table.cells("A1:D5"), table.cells("G8")]
    assert not any(overlap(one, other) for index, one in enumerate(things) for other in things[:index])
    assert all((box.Position.X < 0) == right_to_left for box in boxes)


def test_a_target_gives_place_and_size_but_never_covers_data(table):
    chart, cells = added(table, data="A1:B5", target="F2:L20"), table.cells("F2:L20")
    assert chart.Position == cells.Position
    assert (chart.Size.Width, chart.Size.Height) == pytest.approx((cells.Size.Width, cells.Size.Height), abs=2)
    assert not overlap(added(table, data="A1:B5", target="B2"), table.cells("A1:D5"))
    table.edit("chart", name="Chart 1", target="Board!B2")
    assert (len(charts(table)), plotted(charts(table, "Board")[0])) == (1, {"Goods": GOODS})


def test_a_histogram_counts_every_value(local_book):
    local_book.given("A1", [["Days"], *([value] for value in (0.5, 1, 1.5, 2, 2, 9.9))])
    local_book.edit("chart", type="histogram", data="A:A")
    (chart,) = charts(local_book)
    assert (categories(chart)[0], plotted(chart)) == ("0–2", {"Count": [3, 2, 0, 0, 1]})


def test_a_pareto_chart_sorts_live_and_keeps_ties(book):
    book.given("A1", [["Fault", "Cases"], ["a", 20], ["b", 50], ["c", 20], ["d", 10]])
    chart = added(book, title="Faults", type="pareto", data="A1:B5")
    assert (categories(chart), plotted(chart)["Cumulative share"]) == (list("bacd"), [0.5, 0.7, 0.9, 1])
    book.cell("B5").Value = 99
    assert categories(chart) == list("dbac")
    assert "D1:F5" in book.call("chart", title="Faults", data="A1:B5")


def test_a_waterfall_knows_subtotals_and_crosses_zero(book):
    book.given("A1", [["Item", "EUR"], ["Sales", 90], ["Goods", -30], ["Gross", 60], ["Wages", -80]])
    book.edit("chart", type="waterfall", data="A1:B5")
    bars = {name: [value or 0 for value in values] for name, values in plotted(charts(book)[0]).items()}
    assert categories(charts(book)[0]) == ["Sales", "Goods", "Gross", "Wages", "Total"]
    assert bars["Total"] == [90, 0, 60, 0, -20]
    assert (bars["Base"][1], bars["Decrease"][1]) == (60, 30)
    assert (bars["Decrease"][3], bars["Decrease below zero"][3]) == (60, -20)


def test_text_among_the_numbers_is_reported(table):
    table.cell("B3").String = "1,200"
    assert "1 cells of Sheet1!B2:B5 are no numbers" in table.call("chart", data="A1:B5")


def test_data_that_a_chart_would_misstate_is_refused(book):
    book.given("A1", [["Region", "Sales"], *([region, -5] for region in ["North", "South"] * 15)])
    assert "`pivot`" in book.refused("chart", data="A:B")
    assert "negative" in book.refused("chart", data="A1:B3", type="pie")
    assert "no numbers" in book.refused("chart", data="A1:A3")


def test_a_late_refusal_leaves_the_old_chart(table):
    added(table, title="Sales", data="A1:B5")
    assert "colour" in table.refused("chart", title="Sales", colors=["nice"])
    assert "two series" in table.refused("chart", title="Sales", type="combo")


def test_protection_and_scope(table):
    table.call("chart", title="Sales", data="A1:B5", target="Board!A1")
    table.sheet("Board").protect("")
    assert "protected" in table.refused("chart", title="Sales", remove=True)
    assert "protected" in table.refused("chart", data="A1:B5", target="Board")
    table.sheet("Board").unprotect("")
    table.begin(["Board"])
    assert "Sheet1" not in table.refused("chart", title="Sales", type="pie")
    assert "not among" in table.refused("chart", data="Sheet1!A1:B5")


def test_a_chart_shares_its_step_with_later_edits(table):
    note = ("write", {"range": "A9", "values": [["note"]], "overwrite": True})
    table.edits(("chart", {"title": "Sales", "data": "A1:B5"}), note)
    table.edits(("chart", {"title": "Sales", "labels": False}), ("format", {"range": "A9", "bold": True}))
    before = table.snapshot()
    outcomes = table.send(("chart", {"title": "Sales", "type": "pie"}), note, ("chart", {"data": "nowhere"}))
    assert (outcomes[0].ok, table.snapshot()) == (False, before)


def test_a_second_axis_comes_and_goes_without_a_trace_on_the_first(table):
    table.edit("chart", title="Sales", data="A1:C5", type="column", y_min=2)
    table.edit("chart", title="Sales", secondary=["Services"])
    assert axis(charts(table)[0], 1).ScaleData.Minimum == 2
    table.edit("chart", title="Sales", secondary=[])
    assert not axis(charts(table)[0], 1).getTitleObject()


def test_a_charts_sheet_may_stand_before_its_name(table):
    table.edit("chart", title="Sales", data="A1:C5")
    table.edit("sheet", action="copy", new_name="Old")
    assert "'Sheet1!Chart 1', 'Old!Chart 2'" in table.refused("chart", title="Sales", remove=True)
    assert table.edit("chart", name="Old!Chart 2", remove=True) == "Removed the chart 'Sales' from 'Old'."
