"""Where Calc's function of the same name calculates otherwise. The expected results follow Excel's documentation."""

import pytest

LEDGER = [
    ["Account", "Day", "Amount", "Name"],
    [4000, "2025-12-29", 10, "Acme\xa0Ltd"],
    ["'4000", "2025-01-02", 20, "é"],
    [4000, "", 40, ""],
    ["'4000", "2024-12-30", 0.25, ""],
]
RESULTS = {
    "=SUMIF(A2:A5,4000,C2:C5)": 70.25,
    '=SUMIFS(C:C,A:A,A2,C:C,">0.5")': 70,
    "=COUNTIF(A2:A9,F1)": 0,
    '=COUNTIF(C2:C5,"0.25")+COUNTIF(C2:C5,"<25.5%")+COUNTIF(C2:C5,"<1,000.5")': 6,
    '=SUM(COUNTIF(C2:C5,{">10.5","<0.3"}))': 3,
    "=SUMPRODUCT((MONTH(B2:B5)=12)*C2:C5)": 10.25,
    "=WEEKNUM(B2)*100+WEEKNUM(B5,2)": 5353,
    "=WEEKNUM(B2,21)*100+WEEKNUM(B2+1,12)": 153,
    "=SUMPRODUCT(WEEKNUM(B2:B3+0,2))": 54,
    '=SUBSTITUTE(D2,CHAR(160)," ")&CHAR(128)&CHAR(200+33)&CHAR(65)': "Acme Ltd€éA",
    "=CODE(D3)": 233,
    '=IFERROR(INDIRECT("Nope!B2"),7)+IFERROR(INDIRECT("Sheet1!C2"),0)': 17,
}


def test_formulas_give_what_excel_gives(local_book):
    local_book.call("write", range="A1", values=LEDGER)
    local_book.edit("write", range="H1", values=[[formula] for formula in RESULTS])
    assert dict(zip(RESULTS, (row[0] for row in local_book.values(f"H1:H{len(RESULTS)}")), strict=True)) == RESULTS


def test_plain_data_needs_no_respelling(book):
    book.call("write", range="A1", values=[[1, "2025-01-02"], [2, "2025-02-02"]])
    book.call("write", range="D1", formula="=COUNTIF(A1:A2,A1)+SUMPRODUCT(MONTH(B1:B2))&CHAR(10)")
    assert book.formulas("D1") == [["=COUNTIF(A1:A2;A1)+SUMPRODUCT(MONTH(B1:B2))&CHAR(10)"]]


def test_each_of_many_characters_is_its_own(book):
    codes = [*range(65, 75), 160, 128]
    book.call("write", range="A1", values=[[f"=CHAR({code})"] for code in codes])
    assert "".join(text for (text,) in book.values("A1:A12")) == bytes(codes).decode("cp1252")


@pytest.mark.parametrize("criterion", ["*", "40*"])
def test_a_wildcard_that_would_match_numbers_is_refused(book, criterion):
    book.call("write", range="A1", values=LEDGER)
    assert "also matches the numbers" in book.refused("write", range="H1", formula=f'=COUNTIF(A:A,"{criterion}")')
    book.call("write", range="H1", formula=f'=COUNTIF(D:D,"{criterion}")')


def test_neither_a_copy_nor_formulatext_reaches_another_sheet(book):
    book.given("Secret!A1", [[5]])
    book.given("A1", [["Sheet1", '=INDIRECT(A1&".A1")', "=$Secret.A1"]])
    book.begin(["Sheet1"])
    assert "not chosen" in book.refused("grid", action="copy", range="B1", to="B2")
    assert "chose only some" in book.refused("calculate", formulas=["=FORMULATEXT(C1)"])
