import pytest

from rig.book import Book


def test_adjacent_matches_are_all_found_on_every_sheet(book):
    book.given("A1", [["Tea", "green TEA"], ["tea", "coffee"]])
    book.given("Other!C3", [['="t"&"ea"']])
    book.cells("2:2").Rows.IsVisible = False
    assert book.call("search", query="tea").splitlines() == [
        "4 matches in Sheet1, Other:",
        'Sheet1!A1 "Tea"',
        'Sheet1!B1 "green TEA"',
        'Sheet1!A2 "tea"',
        'Other!C3 "tea"',
    ]


def test_a_query_is_plain_text(book):
    book.given("A1", [["a*b"], ["a.b"], ["axb"], [1250]])
    book.call("write", range="A5", values=[["2026-08-27"]])
    for query, cell in (("a*b", "A1"), ("a.b", "A2"), ("125", "A4"), ("2026-08", "A5")):
        assert book.call("search", query=query).startswith(f"1 match in Sheet1:\nSheet1!{cell} ")
    assert "needs a `query`" in book.refused("search", kind="text")


def test_many_matches_are_counted_and_can_be_continued(book):
    book.given("A1", [["hit"]] * 450)
    text = book.call("search", query="hit")
    assert text.endswith("Shown: 200 of 450. Continue with range Sheet1!A201:A450.")
    assert 'Sheet1!A400 "hit"\nShown' in book.call("search", query="hit", range="Sheet1!A201:A450")


def test_a_pattern_finds_texts_and_numbers(book):
    book.given("A1", [["AB-12"], ["ab-123"], [777]])
    assert book.call("search", kind="pattern", query=r"^ab-\d{2}$|^7+$").splitlines()[1:] == [
        'Sheet1!A1 "AB-12"',
        "Sheet1!A3 777",
    ]
    assert "not a Python regular expression" in book.refused("search", kind="pattern", query="(a")


def test_a_runaway_pattern_is_stopped(book):
    book.given("A1", [["a" * 60 + "!"]])
    assert "was stopped" in book.refused("search", kind="pattern", query="^(a+)+$")
    assert "1 match" in book.call("search", query="a!")


def test_errors_are_grouped_by_their_cause_on_any_sheet(local_book):
    local_book.given("Sheet2!A1", [[0, "=1/A1", "=B1+1"], [0, "=1/A2", "=B2+1"], [None, "=SUM(B1:B2)", "=NA()"]])
    assert local_book.call("search", kind="errors").splitlines()[1:] == [
        "#DIV/0! arises in Sheet2!B1:B2 (2 cells, the first is) =1/A1; passed on to Sheet2!C1:C2, B3",
        "#N/A arises in Sheet2!C3 =NA()",
    ]
    assert "arises in Sheet2!B1 " in local_book.call("search", kind="errors", range="Sheet2!C1")


def test_formulas_are_found_by_any_part(book):
    book.given("A1", [[row, f"=A{row}*2", "=SUM(A1:A9)" if row == 1 else None] for row in range(1, 10)])
    assert book.call("search", kind="formulas").splitlines()[1:] == [
        "Sheet1!B1:B9 =A1*2 filled",
        "Sheet1!C1 =SUM(A1:A9)",
    ]
    assert book.call("search", kind="formulas", query="a7").splitlines()[1:] == ["Sheet1!B7 =A7*2"]


def test_duplicate_rows_are_named_with_their_first(book):
    book.given("A1", [["Name", "N"], ["Zoe", 1], ["Abe", 2], ["Zoe", 1], ["abe ", 2], ["Zoe", 3]])
    assert book.call("search", kind="duplicates").splitlines() == [
        "2 duplicate rows in Sheet1:",
        "Sheet1!A2:B2 is repeated in rows 4",
        "Sheet1!A3:B3 is repeated in rows 5 (apart from case and spaces)",
    ]


def test_gaps_are_the_empty_cells_inside_tables(book):
    book.given("B2", [["Name", "N"], ["a", None], ["b", '=""'], [None, None], ["c", 3], ["d", None], ["e", 5]])
    assert book.call("search", kind="gaps").splitlines() == [
        "4 empty cells within tables in Sheet1:",
        "Sheet1!B2:C8 has the empty rows 5",
        'Sheet1!C3, C7 (2 in column C "N")',
    ]


THREAD = (
    '(resolved when saved) by "Author 1" 2026-03-01 10:00: "Is this net?"; '
    'reply by "Author 2" 2026-03-02 09:30: "Yes, net."'
)


def test_threads_are_read_from_the_saved_file(office, discussed):
    book = Book(office, office.open(discussed.as_uri()))
    text = book.call("search", kind="comments")
    assert not book.document.isModified()
    book.sheet().Rows.insertByIndex(0, 2)
    moved = book.call("read", range="B4", show="details")
    book.close()
    assert '"A plain note"' in text
    assert f"Sheet1!B2 {THREAD}" in text
    assert f"Comment on B4 {THREAD}" in moved


def test_threads_are_read_from_an_ods_file(office, discussed):
    if office.version < (26, 8):
        pytest.skip("This version saves no threads")
    book = Book(office, office.open(discussed.as_uri()))
    book.document.storeAsURL(discussed.with_suffix(".ods").as_uri(), [])
    text = book.call("search", kind="comments", query="net")
    book.close()
    assert text == f"1 comment in Sheet1:\nSheet1!B2 {THREAD}"


def test_a_match_in_a_long_text_is_shown_with_the_words_around_it(book):
    book.given("A1", [["before " * 40 + "the invoice was paid twice in March by mistake " + "after " * 40]])
    assert "before the invoice was paid twice in March by mistake after" in book.call("search", query="invoice")
