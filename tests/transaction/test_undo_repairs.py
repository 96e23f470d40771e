"""What Calc's own undo would leave damaged. `book.edit` compares the whole document after undo and after redo."""

import pytest

from rig.random_edits import attachments
from rig.workbooks import busy, charted, filled, filtered

FILTER = {"action": "filter", "range": "A1", "where": [{"column": "Units", "test": ">", "values": [3]}]}


def plotted(book, sheet):
    (chart,) = book.sheet(sheet).Charts
    return [pair.Values.SourceRangeRepresentation for pair in chart.EmbeddedObject.UsedData.DataSequences]


def test_a_deleted_sheet_comes_back_with_its_comments(book):
    book.given("A1", [["Units"], [1]])
    book.sheet("Other")
    book.sheet().Annotations.insertNew(book.cell("A2").CellAddress, "Checked")
    book.edit("sheet", action="delete", name="Sheet1")
    book.undo()
    assert book.cell("Sheet1!A2").Annotation.String == "Checked"


def test_a_deleted_sheet_comes_back_with_its_page_and_its_panes(book):
    filled(book)
    book.call("sheet", action="print", name="Report", page="landscape")
    book.call("grid", action="freeze", range="Report!B3")
    book.edit("sheet", action="delete", name="Report")


@pytest.mark.parametrize(
    "call",
    [
        {"action": "insert", "range": "Sheet1!A:A"},
        {"action": "delete", "range": "Sheet1!B:B"},
        {"action": "insert", "range": ["Spare!A:A", "Sheet1!A:A"]},
        {"action": "delete", "range": ["Other!B:B", "Sheet1!B:B"]},
        {"action": "move", "range": "Sheet1!B:B", "to": "Spare!B:B", "shift": "right"},
    ],
)
@pytest.mark.parametrize("arrays", [(12, 13, 14), (13,), (12,)])
def test_array_formulas_among_like_ones_stay_arrays(book, call, arrays):
    filled(book)
    book.sheet("Other")
    for row in (12, 13, 14):
        cell = book.cell(f"Report!B{row}")
        (cell.setArrayFormula if row in arrays else cell.setFormula)(f"=SUM($Sheet1.$C$2:$C$9)*A{row}")
    loaded = book.reopened("ods")
    before = loaded.formulas("Report!B12:B14")
    loaded.call("grid", **call)
    loaded.undo()
    assert loaded.formulas("Report!B12:B14") == before
    loaded.close()


def test_undo_shows_results_where_calculation_is_manual(book):
    book.document.enableAutomaticCalculation(False)
    book.call("write", range="F3:G4", formula="=ROW()*2")
    book.edit("grid", action="insert", range="E:E")
    book.undo()
    assert book.values("F3:G4") == [[6, 6], [8, 8]]


def test_data_bars_leave_the_formats_beside_the_data(book):
    filled(book)
    book.cells("E:J").CellBackColor = 0xEEEEEE
    book.edit("rule", action="bars", range="C2:C9")
    assert book.cells("E1:J40").getUniqueCellFormatRanges().Count == 1


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("grid", {"action": "move", "range": "A1:D9", "to": "Spare!K1"}),
        ("grid", {"action": "move", "range": "C2:C4", "to": "G1", "overwrite": True}),
        ("grid", {"action": "delete", "range": "9:9"}),
        ("sheet", {"action": "delete", "name": "Sheet1"}),
        ("write", {"range": "B2", "values": [["N"], ["x"]], "overwrite": True}),
        ("sheet", {"action": "note", "range": "C3", "text": "Another"}),
        ("format", {"range": "E6:G6", "borders": "all"}),
    ],
)
def test_all_that_holds_an_address_gets_it_back(book, tool, arguments):
    busy(book)
    charted(book)
    book.edit(tool, **arguments)


def test_cells_deleted_from_unused_columns_leave_no_formats(book):
    filled(book)
    before = book.snapshot()
    book.call("grid", action="delete", range="E3:F6", shift="left")
    book.undo()
    assert book.snapshot() == before


def test_formulas_on_a_protected_sheet_follow_a_move_back(book):
    filled(book)
    book.sheet("Report").protect("")
    book.edit("grid", action="move", range="A1:D9", to="A11")
    assert book.formulas("Report!B1") == [["=$Sheet1.B13"]]


@pytest.mark.parametrize("action", ["move", "copy"])
def test_empty_cells_put_onto_others_leave_no_stale_result_when_undone(book, action):
    filled(book)
    book.edit("grid", action=action, range="E12:F14", to="B6", overwrite=True)
    book.undo()
    assert book.values("D6:D8") == [[10], [12], [14]]


def test_the_menus_filter_is_restored_beside_a_conditional_format(book):
    filtered(book)
    book.call("rule", action="highlight", range="C2:C9", formula="=C2>SUBTOTAL(1,$C$2:$C$9)")
    book.edit("table", **FILTER)


def test_the_menus_filter_takes_in_new_rows_and_gives_them_up_again(book):
    filtered(book)
    book.given("A10", [["Item 9", "S", 9]])
    book.edit("table", action="filter", range="A1")


def test_a_hidden_sheet_is_filtered_again_by_redo(book):
    filtered(book)
    book.edits(("sheet", {"action": "hide", "name": "Sheet1"}), ("table", FILTER))


def test_a_total_follows_cells_that_are_deleted_at_the_right_edge(book):
    filled(book)
    book.edit("grid", action="delete", range="C7:E10", shift="left")
    assert book.values("Report!A1") == [[15]]


def test_a_highlight_can_be_added_while_another_sheet_is_protected(book):
    filled(book)
    book.sheet("Report").protect("")
    book.edit("rule", action="highlight", range="C2:C9", test=">", values=[2], fill="#FFEECC")
    style = book.cell("C3").ConditionalFormat.getByIndex(0).StyleName
    assert book.document.StyleFamilies.getByName("CellStyles").getByName(style).CellBackColor == 0xFFEECC


def test_tall_rows_go_with_their_records_through_undo_and_redo(book):
    filled(book)
    book.edits(
        ("write", {"range": "C3", "values": [["two\nlines"]], "overwrite": True}),
        ("table", {"action": "sort", "range": "A1", "by": ["Units"], "descending": [True]}),
    )
    assert book.cell("C2").Size.Height > book.cell("C3").Size.Height


def test_a_pivot_after_an_import_keeps_its_styles_through_redo(book, tmp_path):
    filled(book)
    book.begin(attachments=attachments(tmp_path))
    pivot = {"name": "Totals", "source": "Sheet1!A1:D9", "rows": ["Region"], "values": [{"field": "Units"}]}
    book.edits(("import_file", {"file": "rates.ods"}), ("pivot", {**pivot, "target": "Spare!A1"}))


def test_a_code_in_a_commented_cell_gets_no_format_from_redo(book):
    filled(book)
    book.edit("write", range="C3", values=[["00123"]], overwrite=True)


def test_undo_survives_a_conditional_format_that_watches_the_cells(book):
    filled(book)
    book.given("F1", [["=SUBTOTAL(9;C2:C9)+SUM(H1:H2)"]])
    book.call("rule", action="highlight", range="F2", formula="=$F$1>3")
    book.edit("grid", action="hide", range="3:4")
    book.edit("write", range="H1:H2", formula="=C2:C3*2")
    book.edit("rule", action="bars", range="D2:D9")
    book.edit("sheet", action="move", name="Sheet1", position=3)
    assert book.document.Sheets.ElementNames == ("Report", "Spare", "Sheet1")


def test_a_chart_that_is_replaced_in_the_same_step_gets_its_rows_back(book):
    filled(book)
    charted(book)
    book.edits(
        ("grid", {"action": "delete", "range": "9:9"}),
        ("rule", {"action": "bars", "range": "C2:C8"}),
        ("chart", {"title": "Units", "labels": True}),
    )
    book.undo()
    assert plotted(book, "Report") == ["$Sheet1.$A$2:$A$9", "$Sheet1.$C$2:$C$9"]


def test_a_redone_chart_follows_its_cells(book):
    filled(book)
    book.call("chart", title="Units", data="A1:A9,C1:C9", target="Report!D2")
    book.undo()
    book.redo()
    book.sheet().Rows.insertByIndex(2, 1)
    assert plotted(book, "Report") == ["$Sheet1.$A$2:$A$10", "$Sheet1.$C$2:$C$10"]


def test_a_copied_sheet_has_its_own_chart_and_keeps_its_notes_through_redo(book):
    busy(book)
    charted(book)
    book.edits(
        ("sheet", {"action": "copy", "name": "Sheet1", "new_name": "February"}),
        ("write", {"range": "February!G1", "values": [[4]], "overwrite": True}),
    )
    assert (plotted(book, "Sheet1"), plotted(book, "February")) == (["$Sheet1.$G$1:$G$3"], ["$February.$G$1:$G$3"])
    saved = book.reopened("ods")
    assert saved.cell("February!C3").Annotation.String == "A comment"
    saved.close()


def test_a_pivot_that_would_cut_an_array_leaves_nothing(book):
    busy(book)
    pivot = {"name": "Totals", "source": "A1:D9", "rows": ["Region"], "values": [{"field": "Units"}]}
    assert "array formula" in book.refused("pivot", **pivot, target="G2", overwrite=True)


def test_formats_are_not_cleared_in_a_part_of_an_array(book):
    busy(book)
    assert "G5:G6" in book.refused("format", range="G6", clear=True)


@pytest.mark.parametrize("doomed", ["3:3,5:5", "A3:B3,A5:B5"])
def test_a_lost_reference_comes_back_on_its_own_cell(book, doomed):
    book.given("A1", [["Pair", "Rate", None, "Cross"], *([f"p{n}", n, None, f"=B{n}/$B$5"] for n in range(2, 11))])
    assert "New errors" in book.edit("grid", action="delete", range=doomed, shift="up")


def test_a_validation_after_a_move_is_redone_for_its_own_cells(book):
    filled(book)
    charted(book)
    move = ("grid", {"action": "move", "range": "B:B", "to": "E:E", "shift": "right"})
    check = ("rule", {"action": "validate", "range": "C2:C9", "formula": "=C2>B2"})
    book.edits(move, check)
