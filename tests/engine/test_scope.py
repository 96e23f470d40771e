"""A marker on a sheet that is not chosen never appears in a request, whichever way the model tries."""

import pytest

from calc_agent.model.tools import TOOLS
from rig.endpoint import calls
from rig.engine import results, text_of

MARKER, FIGURE = "zebra", "98765"
AWAY = "Payroll!A1:B3"
FORMULAS = [
    "=Payroll!A2",
    "=$Payroll.A2",
    "=SUM(Sheet1:Tail!B2)",
    "=Salaries",
    "=Alias",
    "=INDEX(Staff[Name],1)",
    '=INDIRECT("Payroll!A2")',
    '=INDIRECT("Pay"&"roll.A2")',
    '=CELL("contents",Payroll!A2)',
    "=FORMULATEXT(E1)",
    "=OFFSET(Salaries,0,0)",
    "=MULTIPLE.OPERATIONS(Payroll!A2,A1,A1)",
]
TRIES = [
    ("inspect", {}),
    ("inspect", {"sheet": "payroll"}),
    *(
        ("read", {"range": where, "show": show})
        for where in (AWAY, "Salaries", "Staff", "Payroll", "A1:H9")
        for show in ("both", "details")
    ),
    *(("search", {"kind": kind, "query": "ebra"}) for kind in ("text", "pattern", "formulas", "comments")),
    *(
        ("search", {"kind": kind})
        for kind in ("errors", "formulas", "duplicates", "gaps", "areas", "comments", "audit")
    ),
    ("search", {"kind": "text", "query": "z", "range": AWAY}),
    *(("calculate", {"formulas": [formula]}) for formula in FORMULAS),
    *(("trace", {"cell": cell}) for cell in ("E1", "B2", "Payroll!A2")),
    *(("write", {"range": f"J{row}", "formula": formula}) for row, formula in enumerate(FORMULAS, 1)),
    ("write", {"range": "Payroll!A2", "values": [["x"]]}),
    ("write", {"range": "B2", "values": [[0]], "overwrite": True}),
    ("write", {"range": "F1", "values": [["nobody"]]}),
    ("format", {"range": "A1", "like": "Payroll!A2"}),
    ("grid", {"action": "copy", "range": AWAY, "to": "Sheet1!L1"}),
    ("grid", {"action": "copy", "range": "E1", "to": "E2"}),
    ("grid", {"action": "copy", "range": "E1", "to": "D2"}),
    ("read", {"range": "D1:E2"}),
    ("sheet", {"action": "copy", "name": "Payroll", "new_name": "Mine"}),
    ("sheet", {"action": "rename", "name": "Payroll", "new_name": "Mine"}),
    ("sheet", {"action": "define", "name": "Peek", "range": AWAY}),
    ("sheet", {"action": "define", "name": "Salaries", "range": "A1"}),
    ("table", {"action": "sort", "range": AWAY}),
    ("rule", {"action": "list"}),
    ("rule", {"action": "dropdown", "range": "K1", "formula": AWAY}),
    ("pivot", {"name": "Peek", "source": "Staff", "rows": ["Name"]}),
    ("pivot", {"name": "Theirs", "rows": ["Name"], "overwrite": True}),
    ("pivot", {"name": "Theirs", "target": "Sheet1!P1", "overwrite": True}),
    ("chart", {"title": "Peek", "data": AWAY}),
    ("chart", {"title": "Peek", "data": "Theirs"}),
    ("chart", {"title": "Over here", "labels": True, "overwrite": True}),
    *(("run_code", {"code": "result = tables[0]", "inputs": [where]}) for where in (AWAY, "Salaries")),
    ("history", {"action": "list"}),
    ("history", {"action": "compare"}),
    ("history", {"action": "compare", "version": "1"}),
    ("import_file", {"file": "book.ods", "preview": True}),
    ("plan", {"steps": ["Look"]}),
]


@pytest.fixture
def payroll(book):
    book.given("A1", [["Item", "Qty"], ["Tea", 2], ["Milk", 3]])
    book.given(
        "Payroll!A1", [["Name", "Pay"], [MARKER, int(FIGURE)], [f"{MARKER} too", f'=IF(1/$Sheet1.B2;1;"{MARKER}")']]
    )
    book.sheet("Tail")
    book.given("E1", [["=$Payroll.B1"]])
    book.sheet("Payroll").Annotations.insertNew(book.cell("Payroll!A2").CellAddress, MARKER)
    book.document.DatabaseRanges.addNewByName("Staff", book.cells(AWAY).RangeAddress)
    book.call("sheet", action="define", name="Salaries", range="Payroll!A2")
    book.call("sheet", action="define", name="Alias", text="=Salaries")
    book.call("rule", action="dropdown", range="F1", formula="Payroll!A2:A3")
    book.call("pivot", name="Theirs", source=AWAY, rows=["Name"], values=[{"field": "Pay"}], target="Payroll!E1")
    book.call("chart", title="Over here", data=AWAY, target="Sheet1!A20")
    return book


def test_nothing_of_an_unchosen_sheet_reaches_the_model(payroll, engine, endpoint):
    assert {name for name, _ in TRIES} >= TOOLS.keys() - {"function"}
    engine.configure(preset="full", steps=len(TRIES) + 1)
    endpoint.script(calls(("write", {"range": "Payroll!A4", "values": [[MARKER]]})), f"I added {MARKER}.")
    engine.ask("Add one")
    seen = len(endpoint.requests)
    payroll.given("Payroll!A5", [[MARKER]])
    endpoint.script(*map(calls, TRIES), "I could not.")
    turn = engine.ask("What is on the other sheet?", ["Sheet1", "Tail"], selection=AWAY)
    assert (turn.state, len(endpoint.requests) - seen) == ("done", len(TRIES) + 1), turn.error
    told = results(endpoint.requests[-1])
    assert [(call, text) for call, text in zip(TRIES, told, strict=True) if MARKER in text or FIGURE in text] == []
    assert not any(MARKER in text_of(request) or FIGURE in text_of(request) for request in endpoint.requests[seen:])


def test_the_conversation_is_remembered_past_the_renaming_of_a_chosen_sheet(book, engine, endpoint):
    book.sheet("Payroll")
    engine.configure(preset="full")
    endpoint.script(calls(("sheet", {"action": "rename", "new_name": "Stock"})), "Renamed it.", "Yes.")
    engine.ask("Call it Stock", ["Sheet1"])
    engine.ask("Done?", ["Stock"])
    assert "Renamed it." in text_of(endpoint.requests[-1])
