"""What pivots and charts are made from stays whole through an edit and its undo."""

import pytest


@pytest.fixture
def summarised(book):
    book.given("A1", [["Key", "Sum", "Note"], *([f"k{row % 3}", row, "x"] for row in range(8))])
    book.call("pivot", name="Totals", source="A1:C9", rows=["Key"], values=[{"field": "Sum"}])
    return book


@pytest.mark.parametrize("edge", ["8:9", "C:C"])
def test_undo_gives_a_pivots_source_its_edge_back(summarised, edge):
    summarised.cell("Totals!B2").CellBackColor = 0xFFEE00
    shown = summarised.values("Totals!A1:B5")
    summarised.edit("grid", action="delete", range=edge)
    assert (summarised.values("Totals!A1:B5"), summarised.cell("Totals!B2").CellBackColor) == (shown, 0xFFEE00)
    summarised.undo()
    source = summarised.sheet("Totals").DataPilotTables.getByName("Totals").SourceRange
    assert (source.EndRow, source.EndColumn) == (8, 2)


def test_a_shift_that_would_tear_a_source_is_refused(summarised):
    summarised.given("A12", [["Month", "Sum"], ["Jan", 1], ["Feb", 2], ["Mar", 3]])
    summarised.call("chart", data="A12:B15")
    assert "would tear" in summarised.refused("grid", action="insert", range="A14:A20", shift="right")
    assert "would tear Sheet1!A1:C9" in summarised.refused("grid", action="delete", range="C3", shift="up")


def test_undo_of_a_dedupe_gives_the_source_back_where_no_record_can_stay_last(summarised):
    summarised.given("Report!A1", [["=$Sheet1.B4"]])
    summarised.edit("table", action="dedupe", range="A1", by=["Key"])
