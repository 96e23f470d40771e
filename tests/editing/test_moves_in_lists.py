import pytest

from rig.charts import charts, plotted

AMOUNTS = [["Item", "Amount"], ["a", 10], ["b", 50], ["c", 57], ["Total", "=SUM(B2:B4)"]]


@pytest.mark.parametrize(
    ("source", "to", "order"),
    [("3:3", "2:2", "bac"), ("3:4", "2:2", "bca"), ("2:2", "5:5", "bca"), ("2:3", "5:5", "cab")],
)
def test_a_record_that_moves_to_either_end_stays_in_the_total(book, source, to, order):
    book.given("A1", AMOUNTS)
    book.given("Report!A1", [["=SUM($Sheet1.B2:B4)", "=$Sheet1.B2", "=$Sheet1.B4"]])
    said = book.edit("grid", action="move", range=source, to=to, shift="down")
    assert book.formulas("A2:B5")[3] == ["Total", "=SUM(B2:B4)"]
    assert "".join(name for (name,) in book.values("A2:A4")) == order
    assert book.values("Report!A1:C1") == [[117, 10, 57]]
    assert "another result" not in said


def test_a_hidden_record_at_the_edge_stays_hidden(book):
    book.given("A1", AMOUNTS)
    book.cells("A2").Rows.IsVisible = False
    book.edit("grid", action="move", range="4:4", to="2:2", shift="down")
    assert [book.cells(f"A{row}").Rows.IsVisible for row in (2, 3, 4)] == [True, False, True]
    assert book.values("A2:B5") == [["c", 57], ["a", 10], ["b", 50], ["Total", 117]]


def test_a_month_stays_in_its_rows_total_and_a_code_stays_out(book):
    book.given("A1", [["Code", "Jan", "Feb", "Mar", "Year"], [7000, 1, 2, 4, "=SUM(B2:D2)"]])
    book.cells("B1").Columns.Width = 4000
    width = book.cells("B1").Size.Width
    book.edit("grid", action="move", range="D:D", to="B:B", shift="right")
    assert book.values("A2:E2") == [[7000, 4, 1, 2, 7]]
    assert abs(book.cells("C1").Size.Width - width) < 3
    book.edit("grid", action="move", range="A:A", to="E:E", shift="right")
    assert book.values("A2:E2") == [[4, 1, 2, 7000, 7]]


@pytest.mark.parametrize(
    "call",
    [
        {"action": "insert", "range": "B:B"},
        {"action": "delete", "range": "B:B"},
        {"action": "move", "range": "D:D", "to": "B:B", "shift": "right"},
    ],
)
def test_a_lookup_that_now_finds_another_column_is_named(book, call):
    book.given("A1", [["Tea", 1, 2, 3], ["Milk", 4, 5, 6]])
    book.given("Report!A1", [['=VLOOKUP("Milk";$Sheet1.A1:D2;3;0)', "=$Sheet1.C1*10"]])
    assert "Formulas that now give another result (1): Report!A1." in book.edit("grid", **call)


def test_a_running_balance_goes_on_past_many_deleted_rows(book):
    book.given("A1", [["Amount", "Balance"], [1, "=A2"], *([1, f"=B{row - 1}+A{row}"] for row in range(3, 62))])
    book.edit("grid", action="delete", range=",".join(map(str, range(4, 60, 2))))
    assert book.values("B2:B33") == [[count] for count in range(1, 33)]


def charted(book):
    book.given("A1", [["Month", "Sales", "Costs", "Note"], ["Jan", 1, 10, 100], ["Feb", 2, 20, 200]])
    book.call("chart", type="column", data="A1:C3")


def test_a_column_that_a_chart_plots_is_not_deleted(book):
    charted(book)
    assert "A chart plots Sheet1!C2:C3" in book.refused("grid", action="delete", range="C:C")
    book.edit("grid", action="delete", range="3:3")


@pytest.mark.parametrize(("source", "to"), [("B:B", "D:D"), ("C:C", "A:A"), ("A:A", "D:D")])
def test_a_chart_follows_a_column_that_moves(book, source, to):
    charted(book)
    book.edit("grid", action="move", range=source, to=to, shift="right")
    assert plotted(charts(book, "Sheet1")[0]) == {"Sales": [1, 2], "Costs": [10, 20]}
