import pytest

TOWNS = ["Berlin", "Hamburg"]


@pytest.fixture
def ledger(book):
    """A sound table in A1:E14, with a total row."""
    rows = [[TOWNS[row % 2], row * 3, row + 0.5, f"=B{row}*C{row}", f"=D{row}/D$14"] for row in range(2, 14)]
    book.given("A1", [["Town", "Units", "Price", "Sales", "Share"], *rows])
    book.given("A14", [["Total", "=SUM(B2:B13)", None, "=SUM(D2:D13)", "=SUM(E2:E13)"]])
    return book


def findings(book, **arguments):
    return book.call("search", kind="audit", **arguments).splitlines()[1:]


def test_a_sound_table_has_no_findings(ledger):
    assert findings(ledger) == []


@pytest.mark.parametrize(
    ("cell", "entry", "said"),
    [
        ("D7", 99, "D7: typed value 99 among like formulas, which here would be =B7*C7"),
        ("D2", 99, "D2: typed value 99"),
        ("D13", 99, "D13: typed value 99"),
        ("D7", "=B7*C6", "D7: odd formula =B7*C6 among like formulas, which here would be =B7*C7"),
        ("D13", "=B13+C13", "D13: odd formula"),
        ("E7", None, "E7: empty cell among like formulas"),
        ("B14", "=SUM(B2:B11)", "B14: range stops short: =SUM(B2:B11), but the data fills B2:B13"),
        ("B14", "=SUM(B3:B13)", "B14: range stops short"),
        ("G1", "=AVERAGE(C2:C12)", "G1: range stops short"),
        ("B5", "15", 'B5: number stored as text, such as "15"'),
        ("A5", "03/14/2026", "A5: date stored as text"),
        ("A5", "Hamburg ", 'A5: stray spaces, such as "Hamburg "'),
        ("B1", "Units ", "B1: stray spaces"),
        ("A5", "HAMBURG", 'A5: near-duplicate spelling "HAMBURG" of "Hamburg"'),
        ("A5", "Hambrug", 'A5: near-duplicate spelling "Hambrug" of "Hamburg"'),
        ("C5", None, "D5: =B5*C5 calculates with the empty cell C5"),
        ("G1", "=1/0", "G1: error: =1/0 → #DIV/0!"),
        ("G1", "=G1+1", "G1: circular reference"),
    ],
)
def test_each_fault_is_found_once_at_its_address(ledger, cell, entry, said):
    ledger.given(cell, [[entry]])
    (found,) = findings(ledger)
    assert found.startswith(f"Sheet1!{said}")


def test_findings_are_ranked_and_kept_to_the_range(ledger):
    ledger.given("A3", [[" Hamburg"]])
    ledger.given("D9", [[5]])
    assert [line.partition(":")[0] for line in findings(ledger)] == ["Sheet1!D9", "Sheet1!A3"]
    assert len(findings(ledger, range="A:B")) == 1


def test_a_fault_in_a_row_of_like_formulas_is_found(book):
    book.given("A1", [["Month", *"abcdef"], ["Sales", *range(6)], ["Tax", *[f"={c}2*0.2" for c in "BCDEFG"]]])
    book.given("D3", [[7]])
    assert findings(book) == ["Sheet1!D3: typed value 7 among like formulas, which here would be =D2*0.2"]


def test_an_iterated_circle_is_found_though_it_shows_no_error(book):
    book.document.IsIterationEnabled = True
    book.given("A1", [[100, "=A1+C1", "=B1*0.1"]])
    assert findings(book) == ["Sheet1!B1:C1 (2 cells): circular reference: =A1+C1"]


def test_common_idioms_are_no_faults(book):
    moves = [
        [f"00{row}", row, f"=C{row - 1}+B{row}", f"=SUM(B$2:B{row})", f"Team {'AB'[row == 5]}"] for row in range(2, 10)
    ]
    moves[0][2] = 50
    book.given("A1", [["Code", "Move", "Balance", "So far", "Team"], *moves])
    book.given("G1", [["First half", "=SUM(B2:B5)"], ["Second half", "=SUM(B6:B9)"]])
    assert findings(book) == []


@pytest.mark.parametrize(
    "rows",
    [
        [["Item", "What the shop said of it "], ["Tea", "Sold out"], ["Jam", "Two  spaces"]],
        [["Cost", "Amount"], ["Rooms", 9], ["  Rent", 5], ["  Heating", 4]],
        [["Name", "Gap", "Age"], ["Zoe", " ", 31], ["Abe", " ", 45]],
        [["Name", "Contact", "Since"], ["Zoe", "5550100123", "2023"], ["Abe", "5550100456", "2024"]],
        [["Depot"], *[["CAFP"]] * 4, ["CAPP"]],
        [["Units", "Price", "Sales"], [2, 3, "=A2*B2"], [None, None, "=A3*B3"]],
    ],
    ids=["sentences", "indents", "separators", "codes", "short codes", "a row to fill in"],
)
def test_what_is_kept_so_on_purpose_is_no_fault(book, rows):
    book.given("A1", rows)
    assert findings(book) == []


def test_spaces_that_do_harm_are_one_finding_for_a_table(book):
    book.given("A1", [["Town", "Name", "N"], ["New York", "Zoe", 1], ["New  York", "Abe ", " "], ["Bonn", "Kim", 3]])
    assert findings(book) == ['Sheet1!A3:C3 (3 cells): stray spaces, such as "New  York"']


def test_codes_that_an_export_aligned_with_spaces_are_no_outline(book):
    book.given("A1", [["Bay"], ["        2E"], ["        3F"], ["NORTH-DOCK"]])
    assert findings(book) == ['Sheet1!A2:A3 (2 cells): stray spaces, such as "        2E"']


def test_an_odd_formula_that_fails_is_one_mistake(ledger):
    ledger.given("E7", [["=D7/0"]])
    (found,) = findings(ledger)
    assert found.endswith("error: =D7/0 → #DIV/0! (cf. =D7/D$14)")
