import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rig import uno


@pytest.fixture
def sales(book):
    book.given("A1", [["Item", "Unit price", "Qty"], ["a", 2, 10], ["b", 3, 20], ["a", 5, 30]])
    book.given("Sheet2!A1", [[100], [200]])
    book.given("'It''s'!A1", [[1000]])
    book.document.DatabaseRanges.addNewByName("Sales", book.cells("A1:D4").RangeAddress)
    return book


def add_name(book, name, content):
    book.document.NamedRanges.addNewByName(name, content, book.cell("A1").CellAddress, 0)


RESULTS = {
    "=SUM(Sheet2!A1,B2)": 102,
    "=sum(sheet2.a1;b2)": 102,
    "='It''s'!A1+$Sheet2.$A$2": 1200,
    "=SUM(Sheet2:'It''s'!A1)+SUM('Sheet2:It''s'!A1:A2)": 2400,
    "=SUM(Sheet2!A1:Sheet2!A2)+SUM(Sheet2!A:A)": 600,
    "=SUM(B2:C3 C:C)": 30,
    "=LARGE((B2:B3,C4),1)": 30,
    "=SUM({1,2;3,4}*{1;10})+INDEX({1;2|3;4},2,1)": 76,
    "=_xlfn.CONCAT(A2:A3)&_xlfn.STDEV.S(1,1)&FORMULATEXT(H1)": "ab0=SUM(Sheet2!A1,B2)",
    "=CEILING(-2.5,2)+EOMONTH(0,0)+DURATION(1,367,0,0,1)*0": -1,
    '=SUM(IF(A2:A4="a",B2:B4))': 7,
    "=MAX(B2:B4*C2:C4)": 150,
    '=INDEX(C2:C4,MATCH(1,(A2:A4="a")*(B2:B4>2),0))': 30,
    '=SUM(COUNTIF(A2:A4,{"a","b"}))': 3,
    '=TEXTJOIN("-",TRUE,IF(B2:B4>2,A2:A4,""))': "b-a",
    '=LOOKUP(2,1/(A2:A4="a"),C2:C4)': 30,
    "=SUM(Sales[Qty])+ROWS(Sales)+COUNTA(Sales[[#Headers],[Item]:[Qty]])": 66,
    "=SUM(Sales[[unit price]:[Qty]])": 70,
    '=INDIRECT("Sheet2!A"&2)+INDIRECT("Sheet2.A1")+INDIRECT("\'"&"It\'\'s"&"\'!A1")': 1300,
    "=IF(TRUE,,1)+\n  50%": 0.5,
}


def test_formulas_give_what_excel_gives(sales):
    sales.edit("write", range="H1", values=[[formula] for formula in RESULTS])
    found = dict(zip(RESULTS, (row[0] for row in sales.values(f"H1:H{len(RESULTS)}")), strict=True))
    text = next(formula for formula in RESULTS if "FORMULATEXT" in formula)
    assert found.pop(text).startswith("ab0=SUM(")
    assert found == {formula: result for formula, result in RESULTS.items() if formula != text}


def test_texts_that_calc_reads_in_its_locale(local_book):
    local_book.given("A1", [[46261], [0.125]])
    formulas = ['=TEXT(A1,"dd.mm.yyyy")', '=TEXT(A1,"mm/dd/yy")', '=TEXT(A2,"0.0%")', '=COUNTIF(A1:A2,">0.1")']
    local_book.edit("write", range="C1", values=[[*formulas, "=MAX(A1:A2*{1.5,0.5})"]])
    percent = "12,5%" if local_book.office.locale == "de-DE" else "12.5%"
    assert local_book.values("C1:G1") == [["27.08.2026", "08/27/26", percent, 2, 69391.5]]


def test_the_receipt_says_where_the_workbook_compares_otherwise_than_excel(sales):
    sales.document.IgnoreCase = sales.document.Wildcards = False
    receipt = sales.call("write", range="F1", values=[['=A2="A"', '=COUNTIF(A:A,"a*")']])
    assert "upper from lower case" in receipt and "no wildcards" in receipt
    assert "In this workbook" not in sales.call("write", range="F2", formula='=IF(A2="",0,COUNTIF(A:A,"a"))')


def test_columns_that_were_never_used_count_as_empty(sales):
    assert sales.call("calculate", formulas=["=COUNTA('It''s'!D:D)"]).endswith("→ 0")
    sales.call("write", range="F1:H1", formula="=COUNTA(Sheet2!A:A)")
    assert sales.values("F1:H1") == [[2, 0, 0]]


def test_only_formulas_that_need_it_become_arrays(sales):
    plain = ["=SUMPRODUCT(B2:B4*C2:C4)", "=INDEX(A:A,ROW(2:2))", '=SUMIFS(C:C,A:A,"a")*2', "=VLOOKUP(A2,A2:C4,3,0)"]
    sales.call("write", range="H1", values=[plain])
    assert not any(text.startswith("{") for text in sales.formulas("H1:K1")[0])


def test_this_row_of_a_table(sales):
    sales.edit("write", range="D2:D4", formula="=[@Qty]*Sales[@[Unit price]]+Sales[[#This Row],[Qty]]")
    assert sales.values("D2:D4") == [[30], [80], [180]]
    assert "Item, Unit price, Qty" in sales.refused("write", range="F2", formula="=SUM(Sales[Cost])")
    assert "not in a row" in sales.refused("write", range="F9", formula="=Sales[@Qty]")


def test_a_result_spills_and_is_replaced_from_its_first_cell(sales):
    assert "array formula in F2:G4" in sales.edit("write", range="F2", formula="=B2:C4*2")
    assert sales.values("F2:G4") == [[4, 20], [6, 40], [10, 60]]
    sales.edit("write", range="F2", formula="=TRANSPOSE(B2:B4)", overwrite=True)
    assert sales.values("F2:H3") == [[2, 3, 5], ["", "", ""]]


def test_a_spill_replaces_nothing_outside_the_range(sales):
    sales.given("F4", [["keep"]])
    text = sales.refused("write", range="F2", formula="=B2:B4*2", overwrite=True)
    assert "3 by 1" in text and "keep" in text
    sales.edit("write", range="F2:F9", formula="=B2:B4*2", overwrite=True)
    assert sales.values("F2:F5") == [[4], [6], [10], [""]]


def test_a_spill_along_a_row_is_filled_down(sales):
    sales.edit("write", range="F2:F3", formula="=B2:C2+1")
    assert sales.values("F2:G3") == [[3, 11], [4, 21]]


def test_newer_functions_work_or_name_an_alternative(sales):
    if sales.office.version < (24, 8):
        assert "MATCH" in sales.refused("write", range="F1", formula='=XLOOKUP("b",A:A,C:C)')
        assert "helper cells" in sales.refused("write", range="F1", formula="=LET(x,1,x)")
        return
    formulas = ["=UNIQUE(A2:A4)", '=XLOOKUP("b",A:A,C:C)', "=_xlfn.LET(_xlpm.x,B2:B3,y,x*2,SUM(y))"]
    sales.edit("write", range="F1", values=[[*formulas, "=_xlfn._xlws.FILTER(C2:C4,B2:B4>2)"]])
    assert sales.values("F1:I2") == [["a", 20, 10, 20], ["b", "", "", 30]]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("=1+*2", "a value is expected"),
        ("=SUM(A1", "closing parenthesis"),
        ('="open', "never closed"),
        ("=1 2", "an operator"),
        ("={1,2;3}", "same number"),
        ("=A1#", "spill references"),
        ("=" + "(" * 200 + "1" + ")" * 200, "nested"),
        ("=NOSUCH(1)", "no function NOSUCH"),
        ("=VLOKUP(1,A:B,2)", "VLOOKUP?"),
        ("=BYROW(A1:A2,1)", "helper column"),
        ("=Nowhere!A1", "no sheet 'Nowhere'"),
        ("=IF(A1=yes,1,0)", "yes is neither"),
        ("=VLOOKUP(1)", "arguments"),
        ("=C3+1", "its own cell"),
        ("=SUM(C:C)", "its own cell"),
        ("=C2:C5*2", "its own cell"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_formula_is_never_entered(book, formula, cause):
    assert cause in book.refused("write", range="B3", values=[["2026-01-01", formula]])


def test_an_error_that_is_only_handed_on_is_no_fault(book):
    book.given("A1", [["=1+*2"]])
    assert "Err:510" in book.edit("write", range="B1", formula="=A1+1")


@pytest.fixture
def server():
    """A web server of our own, which notes what is asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/book.ods", asked
        running.shutdown()


def test_nothing_reaches_outside(book, server):
    url, asked = server
    add_name(book, "Feed", f'WEBSERVICE("{url}")')
    for formula in (
        f'=WEBSERVICE("{url}")',
        f'=IF(1,_xlfn.webservice("{url}"))',
        f'=DDE("soffice","{url}","A1")',
        f"='{url}'#$Sheet1.A1",
        f"='[{url}]Sheet1'!A1",
        "=[Book.xlsx]Sheet1!A1",
        f"=INDIRECT(\"'{url}'#$Sheet1.A1\")",
        "=Feed",
    ):
        assert "never allowed" in book.refused("write", range="B1", formula=formula)
        assert "never allowed" in book.refused("calculate", formulas=[formula])
    book.given("A1", [[f"'{url}'#$Sheet1.A1"], [f"'[{url}]Sheet1'!A1"]])
    assert "#REF!" in book.call("write", range="B1:B2", formula="=INDIRECT(A1)")
    assert (asked, book.document.ExternalDocLinks.Count) == ([], 0)


def test_a_link_to_the_outside_needs_a_person(book):
    book.edit("write", range="A1", formula='=HYPERLINK("#Sheet1!B"&2,"go")')
    for target in ('"https://example.org"', "A1"):
        assert "approve" in book.refused("write", range="A2", formula=f"=HYPERLINK({target})")


@pytest.mark.parametrize(
    "formula",
    [
        "=Sheet2!A1",
        "=Hidden",
        "=Nested+1",
        "=SUM(Secrets[x])",
        "=SUM(Secrets)",
        "=SUM(Sheet1:'It''s'!A1)",
        "=SUM(Sheet1!A1:INDEX('It''s'!A:A,1))",
        '=INDIRECT("Sheet"&"2!A1")',
        "=Computed",
        "=Sheet2.Own",
    ],
)
def test_sheets_that_are_not_chosen_cannot_be_reached(sales, formula):
    for name, content in {"Hidden": "$Sheet2.$A$1", "Nested": "Hidden*2", "Computed": 'INDIRECT("Sheet2.A1")'}.items():
        add_name(sales, name, content)
    sales.sheet("Sheet2").NamedRanges.addNewByName("Own", "100", sales.cell("A1").CellAddress, 0)
    sales.document.DatabaseRanges.addNewByName("Secrets", sales.cells("Sheet2!A1:A2").RangeAddress)
    sales.begin(["Sheet1", "It's"])
    for text in (sales.refused("write", range="H1", formula=formula), sales.refused("calculate", formulas=[formula])):
        assert "chose" in text and "100" not in text
        assert "Sheet2" not in text or "Sheet2" in formula


def validate(book, address, kind, *formulas, operator="EQUAL"):
    rule = book.cells(address).Validation
    rule.Type = uno.Enum("com.sun.star.sheet.ValidationType", kind)
    rule.Operator = uno.Enum("com.sun.star.sheet.ConditionOperator", operator)
    rule.SourcePosition = book.cell(address).CellAddress
    rule.Formula1, rule.Formula2 = [*formulas, ""][:2]
    book.cells(address).Validation = rule


def test_the_receipt_names_values_that_break_a_validation_rule(sales):
    validate(sales, "F1:F2", "LIST", '"Yes";"No"')
    validate(sales, "G1:G2", "WHOLE", "1", "MAX($B$2:$B$4)", operator="BETWEEN")
    validate(sales, "H1:H2", "CUSTOM", "LEN(H1)=2")
    validate(sales, "I1:I2", "LIST", "$A$2:$A$4")
    assert "validation" not in sales.edit("write", range="F1", values=[["yes", 5, "ab", "b"], ["No", 1, "cd", "a"]])
    receipt = sales.edit("write", range="F2", values=[["Maybe", 6, "abc"]], overwrite=True)
    assert 'rule (list "Yes","No"): F2.' in receipt
    assert "rule (whole between 1 and MAX($B$2:$B$4)): G2." in receipt and "H2." in receipt
    assert "I2." in sales.edit("write", range="I2", values=[["c"]], overwrite=True)
