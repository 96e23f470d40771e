import json
import re

from hypothesis import given
from hypothesis import strategies as st

from calc_agent.model.addresses import Area, find_area
from calc_agent.model.grid_text import grid_text
from calc_agent.model.values import parse
from rig import uno

CELL = re.compile(r'\|(?:\[([A-Z]+[0-9]+)\] )?("(?:[^"\\]|\\.)*"|[^|]*)')


def cells_of(line):
    """A grid's row as a model would copy it."""
    cells = []
    for address, text in CELL.findall(line):
        cells += [""] * (find_area(address).left - len(cells)) if address else []
        cells.append(json.loads(text) if text.startswith('"') else text)
    return cells


@given(st.lists(st.none() | st.text("ab|\"\\\n []A1'=\xa0", min_size=1), min_size=1, max_size=9).filter(any))
def test_any_row_can_be_read_back_from_its_text(row):
    _letters, line = grid_text(Area("", 0, 0, 0, len(row) - 1), [row]).splitlines()
    found = [parse(text) for text in cells_of(line)]
    assert found + [None] * (len(row) - len(found)) == row


def test_what_is_read_can_be_written_back(local_book):
    texts = ["00123", "+4915112345678", "12E3", "1,5", "42", "'t Hooft", "a|b", "two\nlines", " x", "TRUE", "=x"]
    local_book.cells("A1:L1").setDataArray([[*texts, 0.1 + 0.2]])
    before = local_book.values("A1:L1")
    row = cells_of(local_book.call("read", range="A1:L1").splitlines()[2])
    local_book.call("write", range="A2", values=[row])
    assert local_book.values("A2:L2") == before


def test_headerless_data_is_read_with_true_addresses(book):
    book.given("C5", [[1, 2], [3, 4]])
    assert book.call("read", range="Sheet1") == "Sheet1!C5:D6\n|C|D\n5|1|2\n6|3|4"
    assert book.call("read", range="F1:G9") == "Sheet1!F1:G9 is empty."


def test_dates_booleans_and_errors_are_shown_as_such(local_book):
    local_book.document.NullDate = uno.createUnoStruct("com.sun.star.util.Date", 1, 1, 1904)
    local_book.call("write", range="A1", values=[["2024-03-01", "2024-03-01 08:30", "14:15", True, "=1/0", 1.5]])
    assert "1|2024-03-01|2024-03-01 08:30|14:15|TRUE|#DIV/0!|1.5" in local_book.call("read", range="1:1")


def test_awkward_sheet_names_are_addressed(book):
    for name, address in (
        ("CO2", "'CO2'"),
        ("Adv Ent1", "'Adv Ent1'"),
        ("It's", "'It''s'"),
        ("b2b, sez", "'b2b, sez'"),
    ):
        book.sheet(name).getCellRangeByName("A8:AH8").setDataArray([[name, *[""] * 32, 7]])
        text = book.call("read", range=f"{address}!A8:AH8")
        assert text.startswith(f"{address}!A8:AH8\n")
        assert text.endswith(f"8|{name}|[AH8] 7")


def test_like_formulas_are_shown_once(local_book):
    local_book.given("A1", [[row, f"=ROUND(A{row}*1.5;$D$1)"] for row in range(1, 21)])
    both = local_book.call("read", range="A1:B20", show="both")
    assert "2|2|3\n" in both
    assert both.endswith("Formulas:\nB1:B20 =ROUND(A1*1.5,$D$1) filled")
    formulas = local_book.call("read", range="A1:B20", show="formulas")
    assert "1|1|=ROUND(A1*1.5,$D$1)\n2|2|=^\n" in formulas
    assert "3|3|=ROUND(A3*1.5,$D$1)" in local_book.call("read", range="A2:B3", show="formulas")
    local_book.refused("write", range="C1", values=[["=^"]])


def test_an_array_formula_is_one_formula(book):
    book.given("A1", [[1, 2], [3, 4]])
    book.cells("D1:E2").setArrayFormula("=A1:B2*2")
    assert book.call("read", range="D1:E2", show="both").endswith("Formulas:\nD1:E2 {=A1:B2*2}")


def test_hidden_rows_and_columns_are_named(book):
    book.given("A1", [["Kind", "N"], *[["drop" if row == 3 else "keep", row] for row in range(2, 10)]])
    table = book.cells("A1:B4")
    wanted = table.createFilterDescriptor(True)
    wanted.ContainsHeader = True
    field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField")
    field.Operator, field.StringValue = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL"), "keep"
    wanted.setFilterFields([field])
    table.filter(wanted)
    book.cells("6:6").Rows.IsVisible = book.cells("A:A").Columns.IsVisible = False
    book.sheet().group(book.cells("A8:B9").RangeAddress, uno.Enum("com.sun.star.table.TableOrientation", "ROWS"))
    book.sheet().hideDetail(book.cells("A8:B9").RangeAddress)
    text = book.call("read", range="A:B")
    assert "2|keep|2\n3 (hidden)|drop|3\n" in text
    assert "Hidden rows (4): by a filter 3; by hand or in a collapsed group 6, 8:9\nHidden columns: A" in text
    assert "Hidden columns" not in book.call("read", range="B8:B9")


def test_a_long_read_says_how_to_continue(book):
    book.cells("A1:J1000").setDataArray([[1.0] * 10] * 1000)
    text = book.call("read", range="A:J")
    assert "\n800|" in text
    assert "Shown: 8,000 of 10,000 cells" in text
    assert "Continue with Sheet1!A801:J1000" in text


def test_long_texts_are_paged_and_never_cut_in_silence(book):
    book.given("A1", [["x" * 900]] * 100)
    text = book.call("read", range="A1:A100")
    following = int(re.search(r"Continue with Sheet1!A([0-9]+):A100", text)[1])
    assert len(text) <= 32_000
    assert text.count("x" * 900) == following - 1
    book.given("C1", [["y" * 40_000]])
    assert "too long to show whole" in book.call("read", range="C1")


def test_details_give_sizes_as_grid_takes_them(book):
    book.given("A1", [[1, 2, 3]])
    book.call("grid", action="size", range="A1:B1", width=20, height=30)
    book.call("grid", action="size", range="C", width=7.5)
    text = book.call("read", range="A1:C1", show="details")
    assert "Column widths (characters): A:B 20, C 7.5\nRow heights (pt): 1 30" in text


def test_details_give_the_look_and_the_comments(local_book):
    local_book.given("A1", [["Price", None], [1234.5, None]])
    local_book.call("format", range="A2", number_format="#,##0.00")
    local_book.cells("A1:B1").merge(True)
    local_book.cells("A1:B1").setPropertyValues(["CellBackColor", "CharWeight"], [0xFFFF00, 150.0])
    local_book.sheet().Annotations.insertNew(local_book.cell("A2").CellAddress, "Net")
    text = local_book.call("read", range="A1:B2", show="details")
    shown = {"en-US": "1,234.50", "de-DE": "1.234,50"}[local_book.office.locale]
    for part in ("A1:B1: bold, fill #FFFF00", "A2: format #,##0.00", "Merged: A1:B1", f'A2 "{shown}"', '"Net"'):
        assert part in text
