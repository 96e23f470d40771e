import zipfile

import pytest

from rig.office import properties


def calculate(book, *formulas):
    """The results, after checking that the call left no trace."""
    manager = book.document.UndoManager

    def state():
        return book.snapshot(), book.undo_titles(), manager.getAllRedoActionTitles(), book.document.isModified()

    before = state()
    text = book.call("calculate", formulas=list(formulas))
    assert state() == before
    return [part.partition(" → ")[2] for part in text.split("\n=")]


@pytest.fixture
def sales(book):
    book.given("A1", [["a", 1], ["b", 2], ["a", 4]])
    book.given("'Q 1'!A1", [[10], ["=A1*2"]])
    book.document.IgnoreCase = True
    book.document.calculateAll()
    return book


def test_values_dates_and_errors(local_book):
    local_book.given("A1", [[1.5], [2]])
    found = calculate(local_book, "=SUM(A:A)", "=DATE(2026,8,27)", "=A1>1", '=A1&""', "=1/0", '=""')
    assert found[:3] + found[4:] == ["3.5", "2026-08-27", "TRUE", "#DIV/0!", '""']


def test_array_results(sales):
    assert calculate(sales, '=SUM(IF(A1:A3="a",B1:B3))', "=B1:B2*{1,10}", "=B1:B2>1") == [
        "5",
        "2 rows by 2 columns:\n1|10\n2|20",
        "2 rows by 1 columns:\nFALSE\nTRUE",
    ]
    assert calculate(sales, "=ROW(1:5000)")[0].startswith("5,000 rows by 1 columns (the first 200 by 1")


@pytest.mark.parametrize("state", ["unmodified", "redo", "protected", "home protected", "tracked", "manual"])
def test_no_trace_in_any_state(sales, state):
    sales.cells("2:2").Rows.IsVisible = False
    sales.sheet().NamedRanges.addNewByName("Here", "$Sheet1.$B$3", sales.cell("A1").CellAddress, 0)
    if state == "redo":
        sales.cell("D1").setValue(1)
        sales.undo()
    for sheet in {"protected": ["Sheet1", "Q 1"], "home protected": ["Sheet1"]}.get(state, []):
        sales.sheet(sheet).protect("secret")
        sales.document.protect("secret")
    sales.document.RecordChanges = state == "tracked"
    sales.document.enableAutomaticCalculation(state != "manual")
    sales.document.setModified(state == "redo")
    formulas = ["=SUBTOTAL(109,B1:B3)", "=MAX(B1:B3*'Q 1'!A2)", '=INDIRECT("B"&2)+INDIRECT("\'Q 1\'!A1")+Here', "=A1"]
    assert calculate(sales, *formulas)[:3] == ["5", "80", "16"]


@pytest.mark.parametrize("options", [{"ReadOnly": True}, {"Password": "secret"}])
def test_read_only_and_encrypted_files(sales, tmp_path, options):
    url = (tmp_path / "book.ods").as_uri()
    sales.document.RecordChanges = "Password" in options
    sales.document.storeToURL(url, properties(FilterName="calc8", **({} if "ReadOnly" in options else options)))
    opened = type(sales)(sales.office, sales.office.open(url, **options))
    try:
        assert opened.call("calculate", formulas=["=SUM(B1:B3*B1:B3)"]).endswith("→ 21")
        assert not opened.document.isModified()
    finally:
        opened.close()


def test_stored_results_are_not_recalculated(book, tmp_path):
    saved, path = tmp_path / "saved.xlsx", tmp_path / "book.xlsx"
    book.given("A1", [["=1+1"]])
    book.document.storeToURL(saved.as_uri(), properties(FilterName="Calc MS Excel 2007 XML"))
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v>2</v>", b"<v>7</v>"))
    opened = type(book)(book.office, book.office.open(path.as_uri()))
    try:
        assert calculate(opened, "=A1") == ["7"]
        assert opened.values("A1") == [[7]]
    finally:
        opened.close()


def test_bare_references_mean_the_sheet_of_the_question(sales):
    sales.document.CurrentController.ActiveSheet = sales.sheet("Q 1")
    sales.begin()
    assert calculate(sales, "=A2", '=INDIRECT("A1")', "=COUNTA(1:1)") == ["20", "10", "1"]


def test_formulas_that_cover_empty_columns_do_not_see_the_calculation(sales):
    sales.given("'Q 1'!B1", [["=COUNTA($Sheet1.C:Z)", "=SUM($Sheet1.A:AMJ)"]])
    sales.cell("Z1").setFormula("")
    sales.document.calculateAll()
    assert calculate(sales, "='Q 1'!B1") == ["0"]
    assert calculate(sales, "='Q 1'!C1") == ["7"]
    assert sales.values("'Q 1'!B1:C1") == [[0, 7]]


def test_what_could_not_be_right_is_refused(sales):
    sales.document.NamedRanges.addNewByName("Above", "A1", sales.cell("A2").CellAddress, 0)
    assert "Name a cell" in sales.refused("calculate", formulas=["=ROW()"])
    assert "depends on the cell" in sales.refused("calculate", formulas=["=Above"])
    assert "one by one" in sales.refused("calculate", formulas=["=SUM(A:XFD*2)"])
    assert "50" in sales.refused("calculate", formulas=["=1"] * 51)


def test_one_bad_formula_does_not_spoil_the_others(sales):
    found = calculate(sales, "=NOSUCH(1)", "=B3", "=LEFT()")
    assert (found[0][:35], found[1]) == ("refused: There is no function NOSUC", "4")
    assert "arguments" in found[2]
