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
