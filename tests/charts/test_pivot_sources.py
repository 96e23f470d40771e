SUM = [{"field": "Amount"}]


def test_a_list_with_subtotals_is_not_counted_twice(book):
    rows = [["A", 5], ["A", 1], ["A total", "=SUBTOTAL(9;B2:B3)"], ["B", 9], ["B", 3], ["B total", "=SUM(B5:B6)"]]
    book.given("A1", [["Group", "Amount"], *rows])
    assert "Sheet1!B4 is a subtotal" in book.refused("pivot", name="Sums", source="A1", rows=["Group"], values=SUM)


def test_records_without_a_date_are_named(book):
    book.call("write", range="A1", values=[["Day", "Amount"], ["2026-01-05", 1], ["", 100], ["2026-02-05", 10]])
    said = book.call("pivot", name="Months", source="A1", rows=["Day:month"], values=SUM)
    assert "1 records have no 'Day' and are left out, also of the total, such as Sheet1!A3." in said


def test_a_refresh_does_not_lose_the_figures(book):
    book.given("A1", [["Group", "Amount"], ["a", 1], ["b", 2]])
    book.call("pivot", name="Sums", source="A1", rows=["Group"], values=SUM)
    book.given("B1", [["Net"]])
    book.call("grid", action="insert", range="B:B")
    book.given("B1", [["Note"], ["x"], ["y"]])
    (outcome,) = book.send(("pivot", {"name": "Sums"}))
    assert "no longer has the pivot's headers" in outcome.text
    assert book.values("Sums!B2:B4") == [[1], [2], [3]]


def test_a_total_of_totals_is_no_record_but_a_running_balance_is(book):
    book.given(
        "A1",
        [["Group", "Amount", "Balance"], ["a", 1, "=B2"], ["b", 2, "=C2+B3"], ["Both", "=B2+B3", "=C3"], ["c", 4, 7]],
    )
    assert "Sheet1!B4 is a subtotal" in book.refused("pivot", name="Sums", source="A1", rows=["Group"], values=SUM)
    book.call("pivot", name="Sums", source="A1", rows=["Group"], values=[{"field": "Balance", "function": "max"}])
