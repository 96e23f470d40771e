import json

import pytest

from calc_agent.cli.installation import office_environment, program
from calc_agent.cli.profile import create_profile
from calc_agent.model.calls import declaration
from calc_agent.model.formulas.definitions import Definition
from calc_agent.model.requests import Stage
from calc_agent.model.tools.function import Function
from rig.office import Office, connect, new_pipe, properties
from rig.window import running

MARGIN = {"name": "MARGIN", "parameters": ["revenue", "cost"], "formula": "=(revenue-cost)/revenue"}
MARKUP = {**MARGIN, "formula": "=(revenue - cost) / cost * 1.0"}


def with_margins(book):
    book.given("A1", [[100, 80], [200, 100]])
    book.call("function", **MARGIN)
    book.call("write", range="C1:C2", formula="=MARGIN(A1,B1)")


def planted(book, name, body):
    """As in a file that someone else wrote."""
    content = Definition(name, ("x",), body).stored()
    book.document.NamedRanges.addNewByName(f"fn_{name}", content, book.cell("A1").CellAddress, 0)


def test_a_function_is_written_and_read_by_its_name(local_book):
    book = local_book
    book.given("A1", [[100, 80], [200, 100]])
    book.edit("function", name="маржа", parameters=["доход", "b"], formula='=IF(доход>0.5,(ДОХОД-b)/доход,"b")')
    book.edit("write", range="C1:C3", formula="=Маржа(A1,B1/2+B1/2)")
    assert book.values("C1:C3") == [[0.2], [0.5], ["b"]]
    assert "=МАРЖА(A1,B1/2+B1/2)" in book.call("read", range="C1:C3", show="formulas")
    assert "→ 0.75" in book.call("calculate", formulas=["=МАРЖА(4,1)"])
    described = book.call("inspect")
    assert 'Functions: МАРЖА(доход,b) =IF(доход>0.5,(ДОХОД-b)/доход,"b")' in described
    assert "fn_" not in described


def test_ranges_arrays_and_nested_calls(book):
    with_margins(book)
    book.call("function", name="GAINS", parameters=["r"], formula="=SUM(IF(r>90,r))")
    book.call("function", name="TOTAL", parameters=["r"], formula="=SUM(r)")
    book.call("function", name="PERCENT", parameters=["cost", "revenue"], formula="=100*MARGIN(revenue,cost)")
    book.call("function", name="ANSWER", formula="=SUM({20,1;20,1})")
    calls = ["=GAINS(A1:B2)", "=TOTAL(A:A)", "=PERCENT(B1,TOTAL(A1))", "=SUMPRODUCT(MARGIN(A1:A2,B1:B2))", "=ANSWER()"]
    book.edit("write", range="E1", values=[[*calls, "=SUM(IF(A1:A2>100,MARGIN(A1:A2,B1:B2)))", "=MARGIN(A1:A2,B1:B2)"]])
    assert book.values("E1:K2") == [[400, 300, 20, 0.7, 42, 0.5, 0.2], [*[""] * 6, 0.5]]
    assert not book.cell("F1").Formula.startswith("{")
    assert all(call in book.call("read", range="E1:K2", show="formulas") for call in calls)
    book.edit("function", **MARKUP)
    assert book.values("E1:K2") == [[400, 300, 25, 1.25, 42, 1, 0.25], [*[""] * 6, 1]]


def test_a_changed_definition_updates_its_cells_in_one_step(local_book):
    book = local_book
    with_margins(book)
    book.call("write", range="C3", formula="=MARGIN(A1,B1)")
    book.cell("C3").setFormula(book.cell("C3").Formula + '+LEN(INDIRECT(D1&"A1"))')
    book.sheet().Annotations.insertNew(book.cell("C2").CellAddress, "Checked")
    (card,) = book.request(Stage(book.job.book, [Function(**MARKUP)])).changes
    assert (card.code, card.detail) == ("MARGIN(revenue,cost) =(revenue-cost)/cost*1.0", "3 cells change")
    assert "Updated 3 cells" in book.edit("function", **MARKUP)
    assert book.values("C1:C3") == [[0.25], [1], [3.25]]
    assert book.cell("C3").Formula.endswith('+LEN(INDIRECT(D1&"A1"))')
    assert book.cell("C2").Annotation.String == "Checked"
    assert "=MARGIN(A1,B1)" in book.call("read", range="C1", show="formulas")


def test_a_definition_that_comes_to_need_an_array_formula(book):
    book.given("A1", [[1], [-2], [3]])
    book.call("function", name="TOTAL", parameters=["r"], formula="=SUM(r)")
    book.call("write", range="C1:C2", formula="=TOTAL(A1:A2)")
    book.edit("function", name="TOTAL", parameters=["r"], formula="=SUM(ABS(r))")
    assert book.values("C1:C2") == [[3], [5]]


def test_a_call_that_was_edited_by_hand_is_shown_as_it_is_and_kept(book):
    with_margins(book)
    book.cell("C2").setFormula(book.cell("C2").Formula.replace(")/A2", ")/A2*3"))
    assert "(A2-B2)/A2*3" in book.call("read", range="C2", show="formulas")
    assert "edited by hand: 1 cell (Sheet1!C2)" in book.edit("function", **MARKUP)
    assert book.values("C1:C2") == [[0.25], [1.5]]


def test_references_in_a_definition_follow_their_cells(book):
    book.given("Rates!A1", [[0.5]])
    book.call("function", name="GROSS", parameters=["net"], formula="=net*(1+Rates!A1)")
    book.call("write", range="A1", formula="=GROSS(10)")
    book.sheet("Rates").Rows.insertByIndex(0, 2)
    book.sheet("Rates").Name = "VAT rates"
    book.begin()
    book.call("write", range="A2", formula="=GROSS(20)")
    assert book.values("A1:A2") == [[15], [30]]
    assert "=GROSS(10)" in book.call("read", range="A1", show="formulas")
    book.begin(["Sheet1"])
    said = [
        book.call("inspect"),
        book.call("read", range="A1", show="formulas"),
        book.refused("write", range="B1", formula="=GROSS(1)"),
    ]
    said.append(book.refused("function", name="GROSS", parameters=["net"], formula="=net"))
    assert "VAT" not in str(said)
    assert "not chosen" in said[2]


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_functions_survive_saving(book, suffix):
    with_margins(book)
    long = "=IF(EOMONTH(x,0)>1.50,CEILING(Sheet1!A1,7),TRUE)" + '+LEN("a""; b")' * 40
    book.call("function", name="ДЛИНА", parameters=["x"], formula=long)
    book.call("write", range="D1", formula="=ДЛИНА(B1)")
    other = book.reopened(suffix)
    try:
        other.given("A1", [[160]])
        assert other.values("C1:D1") == [[0.5, 361]]
        assert "=ДЛИНА(B1)" in other.call("read", range="D1", show="formulas")
        other.call("function", **MARKUP)
        assert other.values("C1:C2") == [[1], [1]]
    finally:
        other.close()


def test_a_colleague_without_the_extension_gets_the_results(book, tmp_path):
    with_margins(book)
    pipe, accept = new_pipe()
    command = [program("soffice"), create_profile(tmp_path / "profile", {}), "--headless", "--norestore", accept]
    with running(command, env=office_environment()):
        bare = Office(None, connect(pipe), "en-US")
        assert bare.service("org.calcagent.Headless") is None
        for suffix, kind in [("ods", "calc8"), ("xlsx", "Calc MS Excel 2007 XML")]:
            url = (tmp_path / f"book.{suffix}").as_uri()
            book.document.storeToURL(url, properties(FilterName=kind))
            sheet = bare.open(url).Sheets.getByIndex(0)
            sheet.getCellRangeByName("A1").setValue(320)
            assert sheet.getCellRangeByName("C1:C2").getDataArray() == ((0.75,), (0.5,))


def test_a_change_is_all_or_nothing(book):
    with_margins(book)
    assert "Sheet1!C1:C2 calls MARGIN" in book.refused("function", name="MARGIN", parameters=["a"], formula="=a")
    assert "too few or too many" in book.refused("function", **{**MARGIN, "formula": "=MID(cost)"})
    book.sheet("Secret")
    book.call("write", range="Secret!A1", formula="=MARGIN(2,1)")
    book.sheet("Secret").protect("")
    assert "Secret!A1 is locked" in book.refused("function", **MARKUP)
    book.begin(["Sheet1"])
    refusal = book.refused("function", **MARKUP)
    assert "not chosen" in refusal
    assert "Secret" not in refusal


@pytest.mark.parametrize("action", ["highlight", "validate"])
def test_a_rule_may_call_a_function_and_then_holds_it(local_book, action):
    book = local_book
    book.call("function", **MARGIN)
    assert "MARGIN(A1,B1)>0.3" in book.edit("rule", action=action, range="A1:A2", formula="=MARGIN(A1,B1)>0.3")
    assert "the rule in Sheet1!A1:A2" in book.refused("function", **MARKUP)


def test_only_an_unused_function_is_removed(book):
    with_margins(book)
    book.call("function", name="TWICE", parameters=["x"], formula="=2*MARGIN(x,1)")
    assert "MARGIN → TWICE → MARGIN" in book.refused("function", **{**MARGIN, "formula": "=TWICE(cost)"})
    assert "the function TWICE" in book.refused("function", name="MARGIN", remove=True)
    book.edit("function", name="twice", remove=True)
    assert "2 cells (Sheet1!C1:C2)" in book.refused("function", name="MARGIN", remove=True)
    assert "no function TWICE" in book.refused("write", range="E1", formula="=TWICE(1)")
    assert "MARGIN(revenue,cost) needs" in book.refused("write", range="E1", formula="=MARGIN(1)")
    assert "too long" in book.refused("write", range="E1", formula="=" + "MARGIN(" * 12 + "1" + ",1)" * 12)


def test_bad_definitions_are_refused(book):
    for change, cause in [
        ({"name": "sum"}, "built-in"),
        ({"name": "XLOOKUP"}, "built-in"),
        ({"name": "VAT20"}, "reads as a cell"),
        ({"name": "my margin"}, "cannot name"),
        ({"parameters": ["x1"]}, "cannot be a parameter"),
        ({"parameters": ["a", "A"]}, "cannot be a parameter"),
        ({"parameters": ["a", "b"], "formula": "=SUM(a:b)"}, "whole columns"),
        ({"formula": "=revenue-costs"}, "costs is neither"),
        ({"formula": "=(revenue"}, "cannot be read"),
        ({"formula": "=MARGIN(cost,1)"}, "cannot call itself"),
        ({"formula": "=WEBSERVICE(cost)"}, "never allowed"),
        ({"formula": "=[other.xlsx]Sheet1!A1"}, "another file"),
        ({"formula": ""}, "Give the `formula`"),
    ]:
        assert cause in book.refused("function", **{**MARGIN, **change})


def test_a_definition_from_another_hand_is_checked_at_each_use(book):
    for name, body, cause in [
        ("FETCH", "WEBSERVICE(x)", "never allowed"),
        ("ASK", 'DDE("a";"b";x)', "never allowed"),
        ("LOOP", "LOOP(x)", "cannot call itself"),
        ("BROKEN", "x);(1", "no function BROKEN"),
    ]:
        planted(book, name, body)
        assert cause in book.refused("write", range="A1", formula=f"={name}(1)")
    planted(book, "ABS", "42")
    planted(book, "AT", "INDIRECT(x)")
    planted(book, "GO", "HYPERLINK(x)")
    book.call("write", range="A1", values=[["=ABS(-1)", "=AT(D1)"]])
    assert book.values("A1") == [[1]]
    assert "SUBSTITUTE" in book.cell("B1").Formula
    assert not book.send(("write", {"range": "C1", "formula": "=GO(D1)"}))[0].ok


def test_the_schema_is_small():
    assert len(json.dumps(declaration(Function))) <= 380
