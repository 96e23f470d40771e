import re

import pytest

from rig.office import properties

RED, BLUE = "#FF0000", "#0000FF"
FORMATS = [
    {"action": "highlight", "test": ">", "values": [2.5], "fill": RED},
    {"action": "highlight", "formula": "=ROUND($B2*1.5,0)>4", "color": "blue", "bold": True},
    {"action": "scale"},
    {"action": "bars"},
    {"action": "icons", "icons": "lights"},
]
CHECKS = [
    {"action": "dropdown", "values": ["a", "b; c", 3]},
    {"action": "validate", "allow": "whole", "test": "between", "values": [1, "=$C$2"]},
]


def table(book):
    book.given("A1", [["Item", "Qty", "Cost"], *([f"item {n}", n, 10 * n] for n in range(1, 6))])


def painted(book, address, tmp_path):
    """The fill that each cell shows, from the HTML export, which applies conditional formats as the window does."""
    path = tmp_path / "shown.html"
    book.document.storeToURL(path.as_uri(), properties(FilterName="HTML (StarCalc)"))
    rows = [re.findall(r"<td([^>]*)>", row) for row in path.read_text().split("<tr>")[1:]]
    at = book.cells(address).RangeAddress
    cells = [cell for row in rows[at.StartRow : at.EndRow + 1] for cell in row[at.StartColumn : at.EndColumn + 1]]
    return [next(iter(re.findall(r'bgcolor="(#\w+)"', cell)), "") for cell in cells]


@pytest.mark.parametrize("rule", FORMATS + CHECKS, ids=lambda rule: rule["action"])
def test_a_rule_is_added_listed_saved_and_removed(local_book, rule):
    book = local_book
    table(book)
    listed = book.edit("rule", range="B2:B6", **rule).splitlines()[1]
    assert book.call("rule", action="list") == f"Sheet1: {listed}" and "B2:B6" in listed
    for suffix in ("ods", "xlsx"):
        saved = book.reopened(suffix)
        found = saved.call("rule", action="list")
        saved.close()
        assert found.replace('"3"', "3") == f"Sheet1: {listed}".replace('"3"', "3")
    book.edit("rule", action="remove", range="B5:C9")
    assert "B2:B4" in book.call("rule", action="list")
    book.edit("rule", action="remove", range="A:C")
    assert book.call("rule", action="list") == "No rules."


@pytest.mark.parametrize("rule", [FORMATS[0], FORMATS[2], CHECKS[0]], ids=lambda rule: rule["action"])
def test_a_rule_on_empty_filtered_and_protected_cells(book, rule):
    book.edit("rule", range="F:F", **rule)
    table(book)
    book.call("table", action="filter", range="A1", where=[{"column": "Qty", "values": [1, 4]}])
    book.edit("rule", range="B2:B6", **rule)
    book.sheet().protect("")
    assert "protected" in book.refused("rule", range="C2:C6", **rule)
    assert "protected" in book.refused("rule", action="remove", range="B2:B6")


def test_rules_show_stack_and_are_replaced(local_book, tmp_path):
    book = local_book
    table(book)
    book.edit("rule", action="highlight", range="B2:B6", test="top", values=[2], fill=RED)
    assert painted(book, "B2:B6", tmp_path) == ["", "", "", RED, RED]
    book.edit("rule", action="highlight", range="A2:C6", formula="=ROUND($C2*1.5,0)<=30", fill=BLUE)
    assert painted(book, "B2:B6", tmp_path) == [BLUE, BLUE, "", RED, RED]
    assert painted(book, "A2:A4", tmp_path) == [BLUE, BLUE, ""]
    book.edit("rule", action="scale", range="B2:B6", colors=[RED, BLUE], overwrite=True)
    assert book.call("rule", action="list", range="B:B") == "Sheet1: Conditional formats: B2:B6 colour scale"
    if book.office.version > (7, 4):  # Its export leaves scales out.
        first, middle, last = painted(book, "B2:B6", tmp_path)[::2]
        assert (first, last) == (RED, BLUE) and middle not in ("", RED, BLUE)
    assert painted(book, "C2:C4", tmp_path) == [BLUE, BLUE, ""]


def test_a_second_rule_leaves_the_first_whole_and_the_chart_single(book):
    table(book)
    book.call("chart", data="A1:B6", target="D2")
    book.call("rule", action="bars", range="B2:B30")
    book.edit("rule", action="highlight", range="A3:C4", test="contains", values=["item"])
    book.send(("rule", {"action": "highlight", "range": "A1:Z40", "test": "error"}))
    assert "B2:B30 data bars" in book.call("rule", action="list") and book.sheet().Charts.Count == 1


def test_a_rule_that_was_undone_leaves_no_mark_for_the_next(book, tmp_path):
    table(book)
    book.call("rule", action="highlight", range="B2:B6", test=">", values=[0], fill=RED)
    book.undo()
    book.call("rule", action="highlight", range="C2:C6", test=">", values=[0], fill=BLUE)
    assert painted(book, "B2:C2", tmp_path) == ["", BLUE]


def test_a_dropdown_from_a_range_does_not_slide_and_reports_what_breaks_it(book):
    table(book)
    book.given("Lists!A1", [["item 1"], ["item 2"]])
    receipt = book.edit("rule", action="dropdown", range="A2:A4", formula="Lists!A1:A2", message="Pick one")
    rule = book.cell("A4").Validation
    assert (rule.Formula1, rule.ErrorMessage, rule.ShowErrorMessage) == ("$Lists.$A$1:$A$2", "Pick one", True)
    assert receipt.endswith("not allowed: A4")
    assert "Set overwrite" in book.refused("rule", action="dropdown", range="A3", values=["x"])
    book.edit("rule", action="validate", range="A3", test=">=", values=["2024-01-01"], overwrite=True)
    assert (book.cell("A3").Validation.Type.value, book.cell("A3").Validation.Formula1) == ("DATE", "45292")


@pytest.mark.parametrize("action", ["highlight", "validate", "dropdown"])
def test_a_rule_reaches_neither_the_outside_nor_an_unchosen_sheet(book, action):
    book.given("Payroll!A1", [[1]])
    book.begin(["Sheet1"])
    assert "WEBSERVICE" in book.refused("rule", action=action, range="A1", formula='=WEBSERVICE("x")')
    assert "not among the sheets" in book.refused("rule", action=action, range="A1", formula="=Payroll!A1")


def test_a_highlight_compares_with_the_number_that_a_text_spells(book, tmp_path):
    book.given("A1", [[0.05], [0.2]])
    book.edit("rule", action="highlight", range="A1:A2", test=">", values=["10%"], fill=RED)
    assert painted(book, "A1:A2", tmp_path) == ["", RED]
    assert "two ways" in book.refused("rule", action="highlight", range="A1:A2", test=">", values=["1,200"])
    book.given("B1", [["10%"], [0.1]])
    book.edit("rule", action="highlight", range="B1:B2", test="equals", values=["'10%"], fill=RED)
    assert painted(book, "B1:B2", tmp_path) == [RED, ""]


@pytest.mark.parametrize("call", [{"action": "remove"}, {"action": "dropdown", "values": ["a"], "overwrite": True}])
def test_a_validation_that_loses_its_first_cells_still_tests_each_own_row_in_xlsx(book, call):
    table(book)
    book.call("rule", action="validate", range="E2:E7", formula="=E2>C2")
    book.edit("rule", range="E2:E3", **call)
    saved = book.reopened("xlsx")
    assert "E4:E7 custom E4>C4" in saved.call("rule", action="list", range="Sheet1")
    saved.close()


def test_a_format_that_loses_its_first_cells_is_listed_for_the_next(local_book):
    table(local_book)
    local_book.call("rule", action="highlight", range="A2:C6", formula="=$B2>2.5")
    local_book.call("rule", action="remove", range="A2:C3")
    assert "A4:C6 formula $B4>2.5" in local_book.call("rule", action="list")
    assert "that one shows" in local_book.call("rule", action="highlight", range="B4:B6", test=">", values=[4])
