import pytest

from calc_agent.model.requests import Apply, Stage
from calc_agent.model.tools.grid import Grid
from calc_agent.model.tools.write import Write
from calc_agent.model.transcript import CellChange


def test_a_long_range_shows_its_first_and_last_rows(book):
    lines = book.call("write", range="C5:C104", formula="=ROW()*2").splitlines()
    assert lines[1:3] == ["|C", "5|10"]
    assert lines[-4:] == ["… 89 more rows", "102|204", "103|206", "104|208"]


def test_a_long_range_of_zeros_shows_the_rows_that_are_not(book):
    lines = book.call("write", range="A1:A200", formula="=IF(MOD(ROW(),70),0,ROW())").splitlines()
    assert lines[-7:-3] == ["… 189 more rows; 2 are unlike the first and last rows, such as", "70|70", "140|140", "…"]


def test_a_receipt_is_bounded(book):
    assert len(book.call("write", range="A1", values=[["x" * 500] * 40] * 40)) < 9_000


def test_a_receipt_is_current_with_automatic_calculation_off(book):
    book.given("A1", [[1, "=10/A1"]])
    book.document.enableAutomaticCalculation(False)
    first, second = book.send(
        ("write", {"range": "C1", "formula": "=A1+5"}), ("write", {"range": "A1", "values": [[0]], "overwrite": True})
    )
    assert "1|5" in first.text
    assert "New errors (1): Sheet1!B1 #DIV/0!." in second.text
    assert not book.document.isAutomaticCalculationEnabled()


def test_new_errors_downstream_are_named_and_old_ones_are_not(book):
    book.given("A1", [[1]])
    book.given("Report!B1", [["=1/$Sheet1.A1"], ["=NA()"], ["=2/$Sheet1.A1"], ["=3/$Sheet1.A1"]])
    text = book.call("write", range="A1", values=[[0]], overwrite=True)
    assert text.endswith("New errors (3): Report!B1 #DIV/0!; Report!B3:B4 #DIV/0!.")
    assert "New errors" not in book.call("write", range="A2", values=[[0]])


def test_errors_on_a_sheet_out_of_scope_are_only_counted(book):
    book.given("A1", [[1]])
    book.given("Secret!B1", [["=1/$Sheet1.A1"]])
    book.begin(["Sheet1"])
    text = book.call("write", range="A1", values=[[0]], overwrite=True)
    assert "1 on sheets that the user has not chosen" in text
    assert "Secret" not in text


def test_the_undo_step_is_named_after_its_edits(book):
    book.send(*[("write", {"range": f"A{row}", "values": [[1]]}) for row in (1, 2, 3)])
    assert book.undo_titles() == ["Agent: Write A1 and 2 more edits"]


def test_the_list_of_changes_holds_the_cells_that_differ(book):
    book.given("A1", [["same", "old"]])
    applied = book.request(Apply(book.job.book, [Write("A1", [["same", "new", "=1+1"]], overwrite=True)]))
    (change,) = applied.changes
    assert change.cells == [CellChange("Sheet1!B1", "old", "new"), CellChange("Sheet1!C1", "", "=1+1")]
    assert change.detail == "2 cells"


def test_a_card_shows_before_and_after_and_stresses_the_loss(book):
    book.given("A1", [["old"]])
    (change,) = book.request(Stage(book.job.book, [Write("A1", [["new", 2]], overwrite=True)])).changes
    assert change.cells == [CellChange("Sheet1!A1", "old", "new"), CellChange("Sheet1!B1", "", "2")]
    assert (change.detail, change.loss) == ("2 cells", "Replaces 1 filled cell")


def test_nobody_is_asked_to_approve_what_must_fail(book):
    book.given("C1", [["keep"]])
    staged = book.request(Stage(book.job.book, [Write("A1", [[1]]), Write("C1", [[2]])]))
    assert [refusal.ok for refusal in staged.refusals] == [False, False]
    assert "keep" in staged.refusals[1].text


def test_a_call_that_rests_on_an_earlier_one_is_described_in_words(book):
    book.given("A1", [["old"]])
    staged = book.request(Stage(book.job.book, [Write("A1", formula="", overwrite=True), Write("A1", [[2]])]))
    assert staged.refusals == []
    assert (staged.changes[1].detail, staged.changes[1].cells) == ("Builds on the steps above", [])


def test_an_edit_marks_the_workbook_as_modified(book):
    book.call("write", range="A1", values=[[1]])
    assert book.document.isModified()
    assert not book.document.hasControllersLocked()


def test_old_errors_stay_old_past_an_inserted_row_and_a_rename(book):
    book.given("A1", [["=NA()"], [1], ["=1/A2"]])
    outcomes = book.send(
        ("grid", {"action": "insert", "range": "1:2"}),
        ("sheet", {"action": "rename", "name": "Sheet1", "new_name": "Data"}),
        ("write", {"range": "A4", "values": [[0]], "overwrite": True}),
    )
    assert outcomes[-1].text.endswith("New errors (1): Data!A5 #DIV/0!.")


def test_cells_that_a_later_edit_deleted_are_not_shown(book):
    book.given("Draft!A9", [["draft"]])
    book.given("Secret!A1", [["marker"]])
    book.given("A2", [["moves up"]])
    book.begin(["Sheet1", "Draft"])
    outcomes = book.send(
        ("write", {"range": "Draft!A1", "values": [[1]]}),
        ("write", {"range": "A1", "values": [[2]]}),
        ("sheet", {"action": "delete", "name": "Draft"}),
        ("grid", {"action": "delete", "range": "1:1"}),
    )
    assert [outcome.text for outcome in outcomes[:2]] == ["Wrote Draft!A1.", "Wrote Sheet1!A1."]


def test_a_write_after_an_insert_is_described_in_words(book):
    book.given("A1", [["moves down"]])
    edits = [Grid("insert", "1:1"), Write("A1", [["Title"]], overwrite=True)]
    change = book.request(Stage(book.job.book, edits)).changes[1]
    assert (change.cells, change.loss) == ([], "Deletes or replaces what is there by then")


def test_an_error_that_only_calc_has_is_explained(book):
    assert "Sheet1!A1 Err:502 (an argument is out of range" in book.call("write", range="A1", formula='=LEFT("a",-1)')


def test_results_are_shown_without_noise_but_entries_and_reads_are_exact(book):
    row = ["=0.1*3", "=1/3", "=123456789012.25+1", 0.1234567890123, 4006381333931]
    assert book.call("write", range="A1", values=[row]).endswith(
        "1|0.3|0.333333333333|123456789013.25|0.1234567890123|4006381333931"
    )
    assert "0.30000000000000004" in book.call("read", range="A1")


def test_a_small_block_is_shown_whole_also_among_many_edits(book):
    outcomes = book.send(*(("write", {"range": f"{column}1:{column}25", "formula": "=ROW()"}) for column in "ABCDEFGH"))
    assert len(outcomes[0].text.splitlines()) == 27
    assert "more rows" in book.call("write", range="A30", values=[["x" * 50] * 4] * 25)


def test_a_single_blank_row_is_counted_too(book):
    assert book.call("write", range="A1:A3", formula='=IF(ROW()<3,"x","")').endswith("2|x\n1 row blank")


@pytest.mark.parametrize("money", ['"£"#,##0.00', "currency"])
def test_a_quantity_in_a_cell_formatted_as_money_is_noted(local_book, money):
    local_book.given("A1", [["Qty", "Price"], [20, 2.5], [4, 3]])
    local_book.call("format", range="B2:B3,D1:D9", number_format=money)
    receipt = local_book.edit("write", range="D1:D2", formula="=SUM(A:A)")
    assert f"The format that D1 already had shows it as {local_book.cell('D1').String}, though" in receipt
    assert receipt.count("already had") == 1
    for cell, formula in {"D3": "=A2*B2", "D4": "12", "D5": "=A1", "D6": "=3*4", "F1": "=PMT(0.1,A3,A2)"}.items():
        assert "already had" not in local_book.call("write", range=cell, formula=formula)


def test_a_whole_number_in_a_cell_formatted_as_percent_is_noted(book):
    book.call("format", range="A1:A2", number_format="0%")
    assert "shows it as 800%." in book.edit("write", range="A1", values=[[8]])
    assert "already had" not in book.edit("write", range="A2", values=[[1.08]])


def test_a_short_column_is_shown_whole_and_blank_rows_are_counted(book):
    assert len(book.call("write", range="A1:A60", formula="=ROW()").splitlines()) == 62
    sparse = book.call("write", range="B1:B300", formula='=IF(MOD(ROW(),140),"","late")')
    assert sparse.endswith("|B\n140|late\n280|late\n298 rows blank")
    assert "… 289 more rows, 144 of them blank" in book.call("write", range="C1:C300", formula='=IF(ISODD(ROW()),1,"")')


def test_the_text_of_a_few_cells_is_not_cut(book):
    assert book.call("write", range="A1", formula='=REPT("ab",150)').endswith("ab" * 150)


def test_a_sample_that_a_later_edit_moved_says_so(book):
    written, _inserted = book.send(
        ("write", {"range": "B2", "values": [[5]]}), ("grid", {"action": "insert", "range": "1:1"})
    )
    assert written.text == "Wrote Sheet1!B2.\nLater edits moved these cells to B3:\n|B\n3|5"
