import pytest

from calc_agent.model.codec import decode
from calc_agent.model.requests import Stage
from calc_agent.model.tools.grid import Grid

ROWS = [["Item", "Price", "Double"], ["a", 1, "=B2*2"], ["b", 2, "=B3*2"], ["c", 3, "=B4*2"]]
EDITS = [
    {"action": "insert", "range": "3:4"},
    {"action": "insert", "range": "B:B"},
    {"action": "insert", "range": "A2:B2", "shift": "right"},
    {"action": "delete", "range": "2,4"},
    {"action": "delete", "range": "B"},
    {"action": "delete", "range": "A2", "shift": "left"},
    {"action": "move", "range": "A1:B4", "to": "F9"},
    {"action": "move", "range": "B:B", "to": "A:A", "shift": "right"},
    {"action": "move", "range": "2:2", "to": "5", "shift": "down"},
    {"action": "copy", "range": "A1:C4", "to": "F9"},
    {"action": "copy_values", "range": "A1:C4", "to": "F9"},
    {"action": "size", "range": "A1:B4", "width": 20, "height": 30},
    {"action": "autofit", "range": "A:C"},
    {"action": "hide", "range": "2:3,C:C"},
    {"action": "group", "range": "2:4,B:C"},
    {"action": "merge", "range": "A2:B4", "overwrite": True},
]
each_edit = pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{edit['action']} {edit['range']}")


def column(book, address):
    return [row[0] for row in book.values(address)]


def hidden(book, rows):
    return [row for row in rows if not book.cells(f"A{row}").Rows.IsVisible]


def preview(book, **arguments):
    return book.request(Stage(book.job.book, [decode(Grid, arguments)])).changes[0]


@each_edit
def test_each_edit_is_undone_whole_with_other_sheets_formulas(local_book, edit):
    local_book.given("A1", ROWS)
    local_book.given("Other!A1", [["=$Sheet1.B2", "=SUM($Sheet1.B2:B4)"]])
    local_book.document.CurrentController.setActiveSheet(local_book.sheet("Other"))
    local_book.edit("grid", **edit)


@each_edit
def test_each_edit_is_undone_whole_on_filtered_rows_with_rules(book, ruled, edit):
    book.edit("grid", **edit)


def test_each_edit_works_on_an_empty_sheet_and_is_refused_on_a_protected_one(book):
    before = book.snapshot()
    for edit in EDITS:
        book.call("grid", **edit)
    while book.undo_titles():
        book.undo()
    assert book.snapshot() == before
    book.given("A1", ROWS)
    book.sheet().protect("")
    others = [{"action": action, "range": "2:3"} for action in ("show", "ungroup", "unmerge")]
    for edit in EDITS + others:
        assert "protected" in book.refused("grid", **edit)


def test_a_list_of_rows_means_the_rows_as_they_were(book):
    book.given("A1", [[number] for number in range(1, 10)])
    assert preview(book, action="delete", range="2,4:5,5,8").loss == "Deletes 4 filled cells"
    assert "4 rows" in book.edit("grid", action="delete", range=[8, 2, "4:5", "5"])
    assert column(book, "A1:A5") == [1, 3, 6, 7, 9]
    book.edit("grid", action="insert", range="2,3")
    assert column(book, "A1:A5") == [1, "", 3, "", 6]


def test_the_receipt_tells_where_rows_and_columns_are_now(book):
    book.given("A1", [[number, "b", "c", "d"] for number in range(1, 10)])
    receipt = book.edit("grid", action="insert", range="2:3,5")
    assert receipt.endswith("The new ones are now 2:3, 7:7. The former row 5 is now 8.")
    assert column(book, "A1:A8") == [1, "", "", 2, 3, 4, "", 5]
    assert book.edit("grid", action="delete", range="7,2:3").endswith("The former row 8 is now 5.")
    assert column(book, "A4:A5") == [4, 5]
    assert book.edit("grid", action="delete", range="A,C").endswith("The former column D is now B.")
    assert book.edit("grid", action="insert", range="B:C").endswith("right. The former column B is now D.")
    assert book.values("A1:D1") == [["b", "", "", "d"]]
    assert book.call("grid", action="delete", range="5:1048576").endswith("moved up.")


def test_defined_names_that_spell_columns_are_never_taken_for_them(book):
    book.given("A1", [[1, 2, 3]])
    for name, place in (("VAT", "$A:$A"), ("NET", "$B:$B")):
        book.document.NamedRanges.addNewByName(name, f"$Sheet1.{place}", book.cell("A1").CellAddress, 0)
    assert book.edit("format", range="VAT,NET", bold=True) == "Formatted Sheet1!A:A, Sheet1!B:B."
    assert "VAT is both a defined name and a column" in book.refused("grid", action="delete", range="C,VAT")
    assert "'AD' is not a range" in book.refused("grid", action="delete", range="AD,AE")


def test_capitals_are_columns_beside_other_columns_and_else_a_name(book):
    book.given("A1", [[*range(1, 33)]])
    book.edit("grid", action="delete", range="C,AD,AE")
    assert book.values("A1:AD1") == [[1, 2, *range(4, 30), 32, ""]]
    for name, place in (("VAT", "$A:$A"), ("Tax", "$B:$B"), ("TOTAL", "$C:$C")):
        book.document.NamedRanges.addNewByName(name, f"$Sheet1.{place}", book.cell("A1").CellAddress, 0)
    assert book.edit("grid", action="hide", range="VAT") == "Hid Sheet1!A:A."
    assert book.edit("grid", action="hide", range="Tax,TOTAL,VAT") == "Hid Sheet1!B:B, Sheet1!C:C, Sheet1!A:A."
    assert book.edit("grid", action="hide", range=["AAB", "AA:AB"]) == "Hid Sheet1!AAB:AAB, Sheet1!AA:AB."


def test_many_scattered_rows_go_as_they_would_one_by_one(book):
    for sheet in ("Sheet1", "ByHand"):
        book.given(f"{sheet}!A1", [[number] for number in range(1, 2001)])
        book.given(f"{sheet}!E9", [[2, "=SUM(B1:B2000)", "=B1500"]])
        book.given(f"{sheet}!B1", [["=A1*$E$9", "=A1+SUM($A$1:$A$2000)"]])
        book.cells(f"{sheet}!B1:C2000").fillAuto(0, 1)
        book.cell(f"{sheet}!B700").CellBackColor = 0xFFFF00
        book.sheet(sheet).Annotations.insertNew(book.cell(f"{sheet}!B700").CellAddress, "Check")
    rows = range(1, 2100, 70)
    for row in reversed(rows):
        book.sheet("ByHand").Rows.removeByIndex(row - 1, 1)
    book.edit("grid", action="delete", range=",".join(map(str, rows)))
    assert book.formulas("A1:G2000") == book.formulas("ByHand!A1:G2000")
    assert (book.cell("B690").CellBackColor, book.cell("B690").Annotation.String) == (0xFFFF00, "Check")


def test_a_deletion_that_would_take_minutes_is_refused_at_once(book):
    book.given("A1", [["=B1+1"]])
    book.cells("A1:A20000").fillAuto(0, 1)
    book.cells("C9:D9").merge(True)
    (outcome,) = book.send(("grid", {"action": "delete", "range": list(range(5, 20000, 10))}))
    assert not outcome.ok and "Delete at most" in outcome.text


def test_filtered_rows_are_not_deleted_unawares(book, filtered):
    assert "filter hides" in book.refused("grid", action="delete", range="2:4")
    book.edit("grid", action="delete", range="3,5")
    assert column(book, "B2:B4") == [1, 3, 5]


def test_cells_shift_only_when_told_where(book):
    book.given("A1", [[1, 2], [3, 4]])
    assert "shift" in book.refused("grid", action="delete", range="A1")
    book.edit("grid", action="delete", range="A1", shift="up")
    book.edit("grid", action="insert", range="B1", shift="down")
    assert book.values("A1:B3") == [[3, ""], ["", 2], ["", 4]]


def test_nothing_is_cut_apart_or_pushed_off_the_sheet(book):
    book.cells("A2:A4").setArrayFormula("={1|2|3}")
    book.cells("C3:D3").merge(True)
    book.given("F1048576", [["last"]])
    assert "array formula" in book.refused("grid", action="delete", range="3:3")
    assert "array formula" in book.refused("grid", action="insert", range="A3", shift="down")
    assert "array formula" in book.refused("grid", action="move", range="A2", to="H1")
    assert "C3:D3" in book.refused("grid", action="insert", range="C1", shift="down")
    assert "C3:D3" in book.refused("grid", action="move", range="C1:C5", to="H1")
    assert "off the sheet" in book.refused("grid", action="insert", range="9:9")


def test_rows_at_the_head_and_foot_of_the_data_join_its_look_and_its_total(book):
    book.given("A1", [*ROWS, ["Total", "=SUM(B2:B4)", "=SUM(C$2:C4)"]])
    book.cells("A1:C1").CharWeight = 150
    assert "B6, C6" in book.edit("grid", action="insert", range="5:5")
    book.edit("grid", action="insert", range="2:2")
    assert book.formulas("B7:C7") == [["=SUM(B2:B6)", "=SUM(C$2:C6)"]]
    assert book.cell("A2").CharWeight == 100


def test_undo_of_a_move_restores_other_sheets_formulas_even_protected_ones(local_book):
    local_book.given("A1", [[1], [2]])
    local_book.given("Other!A1", [["=$Sheet1.A1"], ["=$Sheet1.A2"], ["=SUM($Sheet1.A1:A2)"]])
    local_book.cells("Other!C1:C2").setArrayFormula("=$Sheet1.A1:A2*2")
    local_book.given("Locked!A1", [["=$Sheet1.A1"]])
    local_book.sheet("Locked").protect("")
    local_book.edit("grid", action="move", range="A1:A2", to="D5")
    assert local_book.formulas("Other!A1") == [["=$Sheet1.D5"]]
    local_book.edit("grid", action="move", range="D5:D6", to="Other!F1")
    assert local_book.values("Other!A3") == [[3]]


def test_undo_of_a_move_restores_a_long_column_of_formulas(book):
    book.given("A1", [[1]])
    book.given("Other!A1", [["=$Sheet1.A1", "=$Sheet1.A1*2"]])
    book.cells("Other!A1:B600").fillAuto(0, 1)
    book.sheet("Other").Annotations.insertNew(book.cell("Other!B7").CellAddress, "Stays")
    book.edit("grid", action="move", range="A:A", to="C:C")
    assert book.formulas("Other!A600") == [["=$Sheet1.C600"]]


def test_move_and_copy_replace_content_only_when_asked(book):
    book.given("A1", [[1], [2], ["keep"]])
    for action in ("move", "copy", "copy_values"):
        assert "keep" in book.refused("grid", action=action, range="A1", to="A3")
    assert "1 filled cell" in preview(book, action="move", range="A1:A2", to="A2", overwrite=True).loss
    book.edit("grid", action="move", range="A1:A3", to="A2")
    book.edit("grid", action="copy", range="A2", to="A4", overwrite=True)
    assert column(book, "A1:A4") == ["", 1, 2, 1]


def test_a_column_moves_in_between_others_with_its_width(book):
    book.given("A1", ROWS)
    book.cells("A1").Columns.Width = 5000
    assert "to Sheet1!B:B" in book.edit("grid", action="move", range="A", to="C", shift="right")
    assert book.formulas("A1:C2") == [["Price", "Item", "Double"], ["1", "a", "=A2*2"]]
    assert abs(book.cell("B1").Size.Width - 5000) < 5


def test_a_copy_adjusts_references_and_values_can_replace_their_formulas(book):
    book.given("A1", ROWS)
    book.edit("grid", action="copy", range="B2:C2", to="E7")
    assert book.formulas("E7:F7") == [["1", "=E7*2"]]
    book.edit("grid", action="copy_values", range="C:C", to="C1", overwrite=True)
    assert book.formulas("C1:C3") == [["Double"], ["2"], ["4"]]


def test_a_copy_of_a_filtered_table_takes_what_shows_and_a_move_takes_all(book, filtered):
    book.given("Other!A5", [["keep"]])
    assert "2 rows that a filter hides" in book.edit("grid", action="copy", range="A1:B6", to="Other!A1")
    assert column(book, "Other!A1:A5") == ["Kind", "a", "a", "a", "keep"]
    book.edit("grid", action="move", range="B2:B6", to="Other!D1")
    assert column(book, "Other!D1:D5") == [1, 2, 3, 4, 5]


def test_autofit_passes_over_titles_and_hidden_columns(book):
    book.given("A1", [["A title that runs on over many columns of the table below", None, None]])
    book.given("A2", [["ab", "A rather long heading", "hidden"]])
    book.cells("C1").Columns.IsVisible = False
    book.edit("grid", action="autofit", range="A:C")
    assert book.cell("A1").Size.Width < 1200 and 3300 < book.cell("B1").Size.Width < 4400
    assert not book.cells("C1").Columns.IsVisible
    book.call("grid", action="size", range="2", height=50)
    book.edit("grid", action="autofit", range="2")
    assert book.cell("A2").Size.Height < 600


def test_sizing_and_showing_leave_filtered_rows_hidden(book, filtered):
    book.call("grid", action="hide", range="2")
    book.edit("grid", action="size", range="1:6", height=20)
    book.edit("grid", action="autofit", range="1:6")
    assert hidden(book, range(1, 7)) == [2, 3, 5]
    assert "2 rows that a filter hides" in book.edit("grid", action="show", range="1:6")
    assert hidden(book, range(1, 7)) == [3, 5]


def test_what_calc_declines_in_silence_is_refused(book):
    assert "no group" in book.refused("grid", action="ungroup", range="2:3")
    for depth in range(7):
        book.call("grid", action="group", range=f"{depth + 1}:20")
    assert "7 deep" in book.refused("grid", action="group", range="10:11")
    book.edit("grid", action="ungroup", range="7:20")
    assert "rows or columns" in book.refused("grid", action="hide", range="A1:B2")


def test_merging_never_hides_content(book):
    book.given("A1", [["Title", "lost"]])
    assert "B1 = 'lost'" in book.refused("grid", action="merge", range="A1:C1")
    book.edit("grid", action="merge", range="A1:C1", overwrite=True)
    assert "A1:C1" in book.refused("grid", action="merge", range="C1:D2")
    book.edit("grid", action="merge", range="A1:D2")
    assert "A1:D2" in book.edit("grid", action="unmerge", range="B2")
    assert book.values("A1:B1") == [["Title", ""]]


def frozen(book, sheet):
    view = book.document.CurrentController
    view.setActiveSheet(book.sheet(sheet))
    return (view.SplitColumn, view.SplitRow) if view.hasFrozenPanes() else None


def test_freezing_another_sheet_leaves_the_user_where_they_are(book):
    book.sheet("Other").protect("")
    book.document.CurrentController.select(book.cells("C3:D4"))
    book.call("grid", action="freeze", range="Other!1:2")
    assert book.document.CurrentSelection.AbsoluteName == "$Sheet1.$C$3:$D$4"
    assert (frozen(book, "Sheet1"), frozen(book, "Other")) == (None, (0, 2))
    book.document.CurrentController.FirstVisibleRow = 500
    book.call("grid", action="freeze", range="Other!B2")
    book.call("grid", action="unfreeze", range="Other")
    assert frozen(book, "Other") is None
    book.undo()
    assert frozen(book, "Other") == (1, 1)
    book.undo()
    assert frozen(book, "Other") == (0, 2)
    book.redo()
    assert frozen(book, "Other") == (1, 1)
    assert "no room" in book.refused("grid", action="freeze", range="Other!A5000")
    assert frozen(book, "Other") == (1, 1)


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_the_layout_survives_saving(book, suffix):
    book.given("A1", ROWS)
    book.call("grid", action="size", range="A1", width=30, height=40)
    book.call("grid", action="hide", range="3")
    book.call("grid", action="group", range="2:4")
    book.call("grid", action="merge", range="A6:C6")
    book.call("grid", action="freeze", range="A1:C1")
    saved = book.reopened(suffix)
    size = saved.cell("A1").Size
    assert 5800 < size.Width < 6200 and 1380 < size.Height < 1440
    assert (hidden(saved, range(1, 5)), saved.cell("A6").getIsMerged(), frozen(saved, "Sheet1")) == ([3], True, (0, 1))
    saved.call("grid", action="ungroup", range="2:4")
    saved.close()


def test_a_merge_does_not_swallow_a_comment(book):
    book.sheet().Annotations.insertNew(book.cell("B1").CellAddress, "checked")
    assert "comment on B1" in book.refused("grid", action="merge", range="A1:B1", overwrite=True)


@pytest.mark.parametrize(
    ("deleted", "first", "merged"), [("2:2", "B2", "B2:C3"), ("1:3", "B1", "B1:C1"), ("B:B", "B2", "B2:B4")]
)
def test_a_merged_label_outlives_its_first_row_or_column(book, deleted, first, merged):
    book.given("A2", [["x", "Label"], ["y", None], ["z", None]])
    book.given("Report!A1", [["=$Sheet1.B2"]])
    book.cells("B2:C4").merge(True)
    book.edit("grid", action="delete", range=deleted)
    assert book.values(first) == book.values("Report!A1") == [["Label"]]
    cursor = book.sheet().createCursorByRange(book.cells(first))
    cursor.collapseToMergedArea()
    assert cursor.RangeAddress == book.cells(merged).RangeAddress


def test_formulas_elsewhere_over_the_rows_of_a_total_take_in_new_rows_too(book):
    book.given("A1", [["Item", "N"], ["a", 1], ["b", 2], ["c", 3], ["Total", "=SUM(B2:B4)"]])
    others = ["=SUM($Sheet1.B2:B3)", "=SUMPRODUCT($Sheet1.B2:B4;F1:F3)"]
    book.given("Report!A1", [["=SUM($Sheet1.B2:B4)", '=SUMIF($Sheet1.A2:A4;"d";$Sheet1.B2:B4)', *others]])
    assert "Report!A1" in book.edit("grid", action="insert", range="5:5")
    book.given("A5", [["d", 10]])
    assert book.values("Report!A1:D1") == [[16, 10, 3, 0]]
