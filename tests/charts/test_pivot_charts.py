import pytest

from rig import uno
from rig.charts import BY_REGION, categories, charts, families, given_sales, overlap, pivot_rows, plotted, series, title

CHART = {"title": "Revenue", "type": "column", "data": "Totals"}


@pytest.fixture
def charted(book):
    given_sales(book)
    book.send(("pivot", BY_REGION), ("chart", CHART))
    return book


def test_one_message_totals_by_region_and_charts_it(local_book):
    book = local_book
    given_sales(book)
    figures, _ = book.edits(("pivot", BY_REGION), ("chart", CHART))
    assert pivot_rows(book) == [
        ["Region", "Sum of Revenue"],
        ["North", 150],
        ["South", 225],
        ["West", 700],
        ["Total", 1075],
    ]
    assert "4|West|700\n5|Total|1075" in figures
    (chart,) = charts(book, "Totals")
    assert (title(chart.Model), families(chart)) == ("Revenue", ["Column"])
    assert (categories(chart), plotted(chart)) == (["North", "South", "West"], {"Sum of Revenue": [150, 225, 700]})
    assert not overlap(chart, book.cells("Totals!A1:B5"))


def test_the_chart_follows_a_refresh_and_keeps_what_was_set_by_hand(charted):
    series(charts(charted, "Totals")[0])[0].Color = 0x123456
    charted.given("A7", [["East", "Di", 45700, 1, 9]])
    charted.edit("pivot", name="Totals")
    (chart,) = charts(charted, "Totals")
    assert categories(chart) == ["East", "North", "South", "West"]
    assert plotted(chart) == {"Sum of Revenue": [9, 150, 225, 700]}
    assert series(chart)[0].Color == 0x123456


def test_the_chart_follows_a_new_layout_and_makes_way_for_it(charted):
    charted.edit("pivot", name="Totals", columns=["Customer"])
    (chart,) = charts(charted, "Totals")
    assert list(plotted(chart)) == ["Ada", "Bo", "Cy"]
    assert plotted(chart)["Ada"] == [100, 25, 700]
    assert title(chart.Model) == "Revenue"
    assert not overlap(chart, charted.cells("Totals!A1:E6"))


def test_a_removed_pivot_takes_its_chart_along(charted):
    assert "Removed its chart 'Revenue'" in charted.edit("pivot", name="Totals", remove=True)
    assert not charts(charted, "Totals")


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_both_survive_saving_and_the_chart_still_follows(charted, suffix):
    again = charted.reopened(suffix)
    try:
        assert pivot_rows(again)[1:4] == [["North", 150], ["South", 225], ["West", 700]]
        assert plotted(charts(again, "Totals")[0]) == {"Sum of Revenue": [150, 225, 700]}
        again.cell("A5").String = "North"
        again.call("pivot", name="Totals")
        (chart,) = charts(again, "Totals")
        assert (title(chart.Model), list(plotted(chart).values())) == ("Revenue", [[850, 225]])
    finally:
        again.close()


def test_a_pareto_chart_of_a_pivot_follows_it(charted):
    charted.call("chart", title="Revenue", type="pareto")
    charted.given("A7", [["East", "Di", 45700, 1, 900]])
    charted.call("pivot", name="Totals")
    (chart,) = charts(charted, "Totals")
    assert categories(chart) == ["East", "West", "South", "North"]
    assert not overlap(chart, charted.cells("Totals!A1:F5"))


def test_a_dashboard_is_one_message_and_one_step(book):
    given_sales(book)
    cuts = {"Regions": ["Region"], "Months": ["Date:month"], "Customers": ["Customer"]}
    pivots = [
        ("pivot", {**BY_REGION, "name": name, "rows": rows, "target": "Figures!A1"}) for name, rows in cuts.items()
    ]
    for _tool, call in pivots[1:]:
        call["target"] = "Figures"
    book.edits(*pivots, *(("chart", {"data": name, "target": "Board!A1"}) for name in cuts))
    first, second, third = charts(book, "Board")
    assert [families(chart) for chart in (first, second, third)] == [["Column"], ["Line"], ["Column"]]
    assert (first.Position.Y, first.Position.X) == (second.Position.Y, third.Position.X)


def test_the_structure_lists_both_without_naming_a_sheet_outside_the_scope(charted):
    assert "of Sheet1!A1:E6; rows Region; values sum Revenue" in charted.call("inspect", sheet="Totals")
    charted.begin(["Totals"])
    text = charted.call("inspect", sheet="Totals")
    assert "chart 'Revenue'" in text
    assert "'Totals' at Totals!A1:B5" in text
    assert "Sheet1" not in text


def test_odd_charts_and_lost_sources_do_not_stand_in_the_way(charted):
    sheet, box = charted.sheet("Totals"), uno.createUnoStruct("com.sun.star.awt.Rectangle", 0, 20000, 5000, 5000)
    sheet.PivotCharts.addNewByName("native", box, "Totals")
    for name in ("own data", "no diagram"):
        sheet.Charts.addNewByName(name, box, [charted.cells("D1:E6").RangeAddress], True, False)
    sheet.Charts.getByName("own data").EmbeddedObject.createInternalDataProvider(True)
    sheet.Charts.getByName("no diagram").EmbeddedObject.setFirstDiagram(None)
    charted.given("Gone!A1", [["a", "b"], ["x", 1], ["y", 2]])
    charted.call("pivot", name="Lost", source="Gone", rows=["a"], values=[{"field": "b"}], target="Totals!A60")
    charted.call("chart", title="Orphan", data="Gone!A1:B3", target="Totals")
    charted.document.Sheets.removeByName("Gone")
    charted.begin()
    charted.call("pivot", name="Totals", sort="descending")
    charted.call("chart", title="Orphan", data="Totals")
    assert "'Orphan'" in charted.call("inspect", sheet="Totals")
    assert "no longer" in charted.send(("pivot", {"name": "Lost"}))[0].text


@pytest.mark.parametrize(("cell", "region", "expected"), [("A2", "East", 4), ("A5", "North", 2)])
def test_the_next_call_catches_up_with_a_refresh_from_the_menu(charted, cell, region, expected):
    charted.cell(cell).String = region
    charted.sheet("Totals").DataPilotTables.getByName("Totals").refresh()
    charted.begin()
    charted.call("pivot", name="Totals")
    regions = [row[0] for row in pivot_rows(charted)[1:-1]]
    assert (categories(charts(charted, "Totals")[0]), len(regions)) == (regions, expected)
