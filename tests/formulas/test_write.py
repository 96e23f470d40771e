import os
import random

import pytest

from calc_agent.model.requests import Begin
from rig import uno
from rig.office import properties


def test_fill_adjusts_relative_references(local_book):
    local_book.given("A1", [[10], [20]])
    local_book.edit("write", range="B1:B2", formula="=ROUND(A1*2.5,0)")
    assert local_book.values("B1:B2") == [[25], [50]]


def test_values_are_typed_and_text_stays_text(local_book):
    receipt = local_book.edit("write", range="A1", values=[["00123", "-12.5", "2026-08-27", "TRUE", "=B1/0"]])
    assert local_book.values("A1:E1") == [["00123", -12.5, 46261, 1, None]]
    assert "00123|-12.5|2026-08-27|TRUE|#DIV/0!" in receipt


def test_content_is_not_replaced_unasked(book):
    book.given("A1", [["keep"]])
    assert "keep" in book.refused("write", range="A1", values=[["new"]])


def test_a_failed_message_leaves_nothing(book):
    book.given("A1", [["keep"]])
    before, titles = book.snapshot(), book.undo_titles()
    outcomes = book.send(("write", {"range": "C1", "values": [[1]]}), ("write", {"range": "A1", "values": [[2]]}))
    assert [outcome.ok for outcome in outcomes] == [False, False]
    assert (book.snapshot(), book.undo_titles()) == (before, titles)


TEXTS = ["00123", "+4915112345678", "12E3", "1-2", "Nan", "1_000", "1,5", "1234567890123456789", "Smith, John"]


def add_rule(book, address):
    cells = book.cells(address)
    rules = cells.ConditionalFormat
    greater = uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER")
    rules.addNew(properties(Operator=greater, Formula1="1", StyleName="Good"))
    cells.ConditionalFormat = rules


def add_comment(book, address, text="note"):
    book.sheet().Annotations.insertNew(book.cell(address).CellAddress, text)


def filter_rows(book, address):
    """Hide the rows whose first cell is not above 1."""
    cells = book.cells(address)
    descriptor = cells.createFilterDescriptor(True)
    greater = uno.Enum("com.sun.star.sheet.FilterOperator", "GREATER")
    field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField", Operator=greater, IsNumeric=True, NumericValue=1)
    descriptor.setFilterFields([field])
    cells.filter(descriptor)


def set_format(book, address, code):
    english = uno.createUnoStruct("com.sun.star.lang.Locale", Language="en", Country="US")
    key = book.document.NumberFormats.addNewConverted(code, english, book.document.CharLocale)
    book.cells(address).NumberFormat = key
    return key


def test_codes_stay_text_and_keep_the_general_format(local_book):
    local_book.edit("write", range="A1", values=[TEXTS])
    assert local_book.values("A1:I1") == [TEXTS]
    assert local_book.cells("A1:I1").getPropertyState("NumberFormat").value == "DEFAULT_VALUE"


def test_two_lines_go_into_one_cell(book):
    book.edit("write", range="A1", values=[["1 High St\nLeeds"]])
    assert book.values("A1:B2") == [["1 High St\nLeeds", ""], ["", ""]]


def test_large_numbers_and_booleans(local_book):
    local_book.edit("write", range="A1", values=[[3_000_000_000, True, 1e300, 10**20, "FALSE"]])
    assert local_book.values("A1:E1") == [[3e9, 1, 1e300, str(10**20), 0]]
    assert local_book.cell("B1").String in ("TRUE", "WAHR")


def test_what_is_read_can_be_written_back(local_book):
    book = local_book
    book.given(
        "A1", [[*TEXTS, "42", "'t Hooft", 46261.123456789, "=EOMONTH(L1;1)", "=1/0", "a\nb", "x", "=CEILING(2;3)"]]
    )
    book.cell("P1").setString("=x")
    book.cells("A1:Q1").setPropertyToDefault("NumberFormat")
    set_format(book, "L1", "yyyy-mm-dd hh:mm")
    book.cells("R1:S1").setArrayFormula("=L1:N1*2")
    before = book.snapshot()
    shown = [*TEXTS, "'42", "''t Hooft", "2026-08-27 02:57:46.667", "=EOMONTH(L1,1)", "#DIV/0!", "a\nb", "'=x"]
    book.call("write", range="A1", values=[[*shown, "=CEILING_OOO(2,3)", *["{=L1:N1*2}"] * 2]], overwrite=True)
    assert book.snapshot() == before


@pytest.mark.parametrize("state", ["plain", "filled", "hidden", "filtered", "conditional", "commented"])
def test_every_kind_of_write_on_every_kind_of_target(book, state):
    book.given("A1", [[row % 50] for row in range(1, 121)])
    book.given("H1", [["last"]])
    if state in ("filled", "filtered", "conditional"):
        book.given("B2", [["old", 1, "=A2", None, "x"]] * 3)
    if state == "hidden":
        book.cells("3:3").Rows.IsVisible = book.cells("70:71").Rows.IsVisible = False
        book.cells("C:C").Columns.IsVisible = False
    if state == "filtered":
        filter_rows(book, "A1:F120")
    if state == "conditional":
        add_rule(book, "A1:H200")
    for address in ("B3", "C3", "D60", "E2", "F3") if state == "commented" else ():
        add_comment(book, address)
    book.edits(
        ("write", {"range": "B2", "values": [["007"], ["2026-08-27"], [""], ["=B3+1"], [True]], "overwrite": True}),
        ("write", {"range": "C1:D120", "formula": "=$A1*2+$A$2", "overwrite": True}),
        ("write", {"range": "E2:E4", "formula": "=SUM(IF(A$1:A2>1,A$1:A2))", "overwrite": True}),
        ("write", {"range": "F2:F4", "formula": "=A1:A3>1", "overwrite": True}),
    )
    assert book.values("B2:B6") == [["007"], [46261], [""], [46262], [1]]
    assert book.formulas("C1:D120") == [[f"=$A{row}*2+$A$2"] * 2 for row in range(1, 121)]
    assert book.values("E2:F4") == [[2, 0], [5, 1], [9, 1]]
    assert book.sheet().Annotations.Count == (5 if state == "commented" else 0)


def test_writes_are_tracked_and_undo_takes_the_records_back(book):
    book.document.RecordChanges = True
    before = book.snapshot()
    book.send(("write", {"range": "A1", "values": [[1, "=A1"]]}), ("write", {"range": "C1:C50", "formula": "=A1"}))
    assert sum("cell-content-change" in line for line in book.snapshot()) == 52
    book.undo()
    assert book.snapshot() == before


def test_the_receipt_tells_of_an_array_formula_in_one_cell(book):
    book.given("A1", [[1], [5], [9]])
    assert "array formula" in book.edit("write", range="B1", formula="=MEDIAN(IF(A1:A3>1,A1:A3))")
    assert "array formula" not in book.edit("write", range="C1", formula="=MEDIAN(A1:A3)")


def test_a_fill_keeps_each_cells_look(book):
    book.cells("B50:B50").CellBackColor = 0xFFFF00
    book.cells("B1:B1").CharWeight = 150
    book.edit("write", range="B1:B100", formula="=A1+1")
    assert [book.cell(f"B{row}").CellBackColor for row in (49, 50, 51)] == [-1, 0xFFFF00, -1]
    assert [book.cell(f"B{row}").CharWeight for row in (1, 2)] == [150, 100]


def test_a_filled_date_formula_shows_dates(book):
    receipt = book.edit("write", range="A1:A100", formula="=DATE(2026,1,ROW())")
    assert "100|2026-04-10" in receipt


def test_functions_that_give_a_day_show_it_as_one(local_book):
    local_book.edit("write", range="A1", values=[["2025-01-15"]])
    days = ["=EDATE(A1,1)", "=eomonth(A1, 0) + 1", "=WORKDAY(A1,3)", "=EDATE(A1,1)-EDATE(A1,0)", "=YEAR(EDATE(A1,12))"]
    receipt = local_book.edit("write", range="A3", values=[days])
    assert "3|2025-02-15|2025-02-01|2025-01-20|31|2026" in receipt
    assert "54|2029-07-15" in local_book.edit("write", range="H1:H54", formula="=EDATE($A$1,ROW())")


def test_the_days_between_two_dates_show_as_a_number(local_book):
    between = ["=EDATE(A1,1)-A1", "=A1-EOMONTH(A1,-1)", '=IF(A1="","",(WORKDAY(A1,3)-A1)+1)', "=EDATE(A1,1)-B1"]
    receipt = local_book.edit("write", range="A1", values=[["2025-01-15", 5, *between]])
    assert "1|2025-01-15|5|31|15|6|2025-02-10" in receipt
    assert "60|1826" in local_book.edit("write", range="H1:H60", formula='=IF(ROW()=1,"",EDATE($A$1,ROW())-$A$1)')


def test_a_receipt_counts_the_errors_that_the_edit_repaired(book):
    book.given("A1", [[0, "=1/A1"], [0, "=1/A1"], [0, "=1/A3"], [1, "=1/A4"]])
    receipt = book.edit("write", range="A1", values=[[2], [0], [0], [0]], overwrite=True)
    assert receipt.endswith("Errors gone: 2.\nNew errors (1): Sheet1!B4 #DIV/0!.")


def test_no_message_shows_a_name_that_leads_to_a_sheet_that_is_not_chosen(book):
    book.given("Pay!A1", [[5], [6]])
    book.document.NamedRanges.addNewByName("Bonus_of_Kim", "$Pay.$A$1", book.cell("A1").CellAddress, 0)
    book.given("A1", [["=Bonus_of_Kim*2", 1]])
    rule = book.cell("B1").Validation
    rule.Type = uno.Enum("com.sun.star.sheet.ValidationType", "DECIMAL")
    rule.Operator, rule.Formula1 = uno.Enum("com.sun.star.sheet.ConditionOperator", "LESS"), "Bonus_of_Kim"
    book.cell("B1").Validation = rule
    book.begin(["Sheet1"])
    shown = book.call("read", range="A1", show="formulas").splitlines()[2].partition("|")[2]
    said = [shown, book.edit("write", range="A1", values=[[shown, 9]], overwrite=True)]
    assert book.formulas("A1:B1") == [["=Bonus_of_Kim*2", "9"]]
    book.request(Begin(book.job.book, ["Sheet1"], keep_versions=True))
    said.append(book.call("write", range="A1", values=[[1]], overwrite=True))
    said.append(book.call("history", action="compare"))
    assert "=[not chosen]*2" in said[-1]
    assert "Kim" not in "".join(said)


def test_a_tall_column_with_an_error_is_widened_for_its_numbers(book):
    book.given("A1", [["=1/0"], *[[1]] * 700, [123_456_789_012.5]])
    book.edit("format", range="A1:A702", number_format="#,##0.00")
    assert book.sheet().Columns[0].Width > 3_000


def test_a_text_too_long_to_be_saved_is_refused(book):
    assert "Sheet1!C3 has 32,768" in book.refused("write", range="B2", values=[[1, "short"], [2, "x" * 32_768]])
    book.call("write", range="B2", values=[["x" * 32_767]])


@pytest.mark.parametrize(
    "shape",
    [
        "=ROUND(A{0}*{1}.5,{2})+'Q1 2024'!$B${1}",
        '=LOG10(A{0})&"{2}"&{{1,{1}}}',
        '=COUNTIF(A{2}:A{0},">0.{2}")+{1}E-2',
        "=SUM(INDEX($A$1:$A$9,{3}))+ROW(A{2}:A3)*{1}",
        "=SUM(OFFSET(A{0},0,0,{2},1)*{1})",
        "=SUM('Q1 2024:Q2'!A{1})+A{2}",
    ],
)
def test_formulas_that_differ_in_their_numbers_are_entered_as_each_would_be_alone(local_book, shape):
    book = local_book
    book.sheet("Q1 2024"), book.sheet("Q2")
    formulas = [shape.format(row, row * row, 3 if row < 8 else row % 4 + 1, row % 11) for row in range(1, 13)]
    formulas = [f"=SUM({formula[1:]})" for formula in formulas]
    book.send(*(("write", {"range": f"C{row}", "values": [[text]]}) for row, text in enumerate(formulas, 1)))
    book.call("write", range="D1", values=[[formula] for formula in formulas])
    assert book.formulas("D1:D12") == book.formulas("C1:C12")


def test_one_bad_formula_among_many_of_its_shape_is_refused(book):
    def column(odd):
        return [[odd if row == 150 else f"=B{row + 300}*{row}/0"] for row in range(1, 301)]

    assert "B150: =B150*2/0 refers to its own cell" in book.refused("write", range="B1", values=column("=B150*2/0"))
    assert "B0 is neither a cell" in book.refused("write", range="B1", values=column("=B0*2/0"))
    book.edit("write", range="B1", values=column("=B1048576*2/0"))


def test_like_formulas_among_values(book):
    rows = [[row, f"=A{row}*2" if row != 60 else "=7", f"=B{row}+{row}"] for row in range(1, 501)]
    book.edit("write", range="A1", values=rows)
    assert book.formulas("A1:C500") == [[str(value) for value in row] for row in rows]


def test_formats_stay_unless_they_would_misstate_the_value(local_book):
    book = local_book
    keys = [
        set_format(book, f"{column}1", code)
        for column, code in zip("ABCD", ["@", "d mmm yy", "0.00", "BOOLEAN"], strict=True)
    ]
    book.edit("write", range="A1", values=[[5, "2026-08-27", "2026-08-27", 5, "08:30:15"]])
    assert [book.cell(address).NumberFormat for address in ("A1", "B1")] == keys[:2]
    assert book.values("A1:D1") == [[5, 46261, 46261, 5]]
    assert book.cell("C1").String in ("08/27/2026", "27.08.2026")
    assert [book.cell(address).String for address in ("D1", "E1")] == ["5", "08:30:15"]


def test_a_1904_workbook_gets_the_same_calendar_date(book):
    book.document.NullDate = uno.createUnoStruct("com.sun.star.util.Date", Year=1904, Month=1, Day=1)
    receipt = book.edit("write", range="A1", values=[["2024-03-01", "=YEAR(A1)"]])
    assert book.values("A1:B1") == [[43890, 2024]]
    assert "2024-03-01" in receipt


def test_unchanged_cells_keep_their_rich_text(book):
    book.given("A1", [["bold word", 1], ["x", 2]])
    cursor = book.cell("A1").createTextCursor()
    cursor.goLeft(4, True)
    cursor.CharWeight = 150
    book.edit("write", range="A1", values=[["bold word", 5], ["x", 2]], overwrite=True)
    assert book.values("A1:B2") == [["bold word", 5], ["x", 2]]
    assert len(list(next(iter(book.cell("A1"))))) == 2


def test_shapes_must_agree(book):
    text = book.refused("write", range="A1:H1", values=[[1, 2, 3]])
    assert "1 by 3" in text and "1 by 8" in text
    assert "edge of the sheet" in book.refused("write", range="XFD1", values=[[1, 2]])
    assert "1,000,000" in book.refused("write", range="C:C", formula="=A1")
    assert "rows" in book.refused("write", range="A1", values=[[]])


def test_whole_columns_are_cleared_but_for_comments_and_formats(book):
    book.given("A1", [[1, "=A1", "keep"]])
    book.given("B900000", [["stray"]])
    add_comment(book, "A1")
    assert "overwrite" in book.refused("write", range="A:B", formula="")
    book.call("write", range="A:B", formula="", overwrite=True)
    assert (book.values("A1:C1"), book.values("B900000")) == ([["", "", "keep"]], [[""]])
    assert book.cell("A1").Annotation.String == "note"


def test_a_constant_is_filled_as_it_is_and_a_missing_sign_is_added(book):
    book.edits(("write", {"range": "A1:A2", "formula": "Item 1"}), ("write", {"range": "B1", "formula": "LEN(A2)"}))
    assert book.values("A1:B2") == [["Item 1", 6], ["Item 1", ""]]


def test_the_receipt_flags_text_that_looks_like_a_number(book):
    receipt = book.edit("write", range="A1", values=[["12%", "'42", "007"]])
    assert "looks like a number: A1 '12%'." in receipt


def test_the_receipt_is_current_without_automatic_calculation(book):
    book.given("A1", [[row] for row in range(1, 61)])
    book.document.enableAutomaticCalculation(False)
    assert "60|120" in book.call("write", range="B1:B60", formula="=A1*2")
    assert not book.document.isAutomaticCalculationEnabled()


ENTRIES = {
    "": "",
    "007": "007",
    "a\nb": "a\nb",
    "'=x": "=x",
    "2.5": 2.5,
    "2026-08-27": 46261,
    "TRUE": 1,
    "=DATE(2026,8,27)": 46261,
    "=1<2": 1,
    "=SUM({1,2}*2)": 6,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("CALC_AGENT_TEST_SEEDS", 3))))
def test_random_writes_over_each_other(book, seed):
    chance = random.Random(seed)
    book.given("A1", [[0] * 5] * 5)
    book.given("G40", [["last"]])
    add_comment(book, f"{chance.choice('BCD')}{chance.choice([1, 2, 4])}")
    book.cells("3:3").Rows.IsVisible = chance.random() < 0.5
    if chance.random() < 0.5:
        add_rule(book, "A1:G8")
    grid = [["0"] * 5 for _ in range(5)]
    for step in range(4):
        grid = [[entry if chance.random() < 0.4 else chance.choice([*ENTRIES]) for entry in row] for row in grid]
        grid[0][0] = str(step + 1)
        book.edit("write", range="A1", values=grid, overwrite=True)
        assert book.values("A1:E5") == [[ENTRIES[e] if e in ENTRIES else int(e) for e in row] for row in grid]
        assert book.sheet().Annotations.Count == 1


def test_a_number_in_a_cell_for_text_is_pointed_out(book):
    book.call("format", range="A1", number_format="@")
    assert "A1 is formatted as text, but now holds a number" in book.edit("write", range="A1", values=[["80331"]])


def test_a_dropdown_allows_what_its_entries_show(book):
    book.call("write", range="A1", values=[[True], [0.1], [0.2]])
    book.call("format", range="A2:A3", number_format="0%")
    assert book.edit("rule", action="dropdown", range="A1:A3", values=["TRUE", "10%"]).endswith("not allowed: A3")


def test_a_workbook_function_may_give_a_date(book):
    book.call("function", name="DUE", parameters=["day"], formula="=EOMONTH(day,1)")
    assert book.edit("write", range="A1", values=[["2024-01-15", "=DUE(A1)"]]).endswith("|2024-02-29")
