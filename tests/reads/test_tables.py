"""The layouts in which people keep tables, as `search` for areas and the map report them."""

import pytest

PEOPLE = [["Name", "Age"], ["Zoe", 31], ["Abe", 45]]
GAP = [None, None]


def areas(book):
    return [line.partition(": ")[2] for line in book.call("search", kind="areas").splitlines()[1:]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (PEOPLE, ["Table B2:C4: header row 2; data rows 3:4"]),
        ([["Name"], ["Zoe"], ["Abe"]], ["Table B2:B4: header row 2; data rows 3:4"]),
        ([[f"AB-{number}"] for number in range(10, 20)], ["Table B2:B11: no header; data rows 2:11"]),
        (
            [["INV-1042 Desk", "Desk"], ["INV-1077 Lamp", "Lamp"], ["INV-1107 Oak chair", None]],
            ["Table B2:C4: no header; data rows 2:4"],
        ),
        ([["Step 1"], ["Step 2"], ["Step 10"]], ["Table B2:B4: no header; data rows 2:4"]),
        ([["Step"], ["Step 1"], ["Step 2"]], ["Table B2:B4: header row 2; data rows 3:4"]),
        ([["April"], ["May"], ["June"]], ["Table B2:B4: no header; data rows 2:4"]),
        ([["Zoe", "z@a.org"], ["Abe", "abe@b.com"], ["Kim", "k@c.de"]], ["Table B2:C4: no header; data rows 2:4"]),
        ([["Client:", "Acme"], ["Units:", 4], ["Price:", 9]], ["Table B2:C4: no header; data rows 2:4"]),
        ([["Name:", "Age:"], *PEOPLE[1:]], ["Table B2:C4: header row 2; data rows 3:4"]),
        ([["Plan", 2024, 2025], ["Rent", None, None]], ["Table B2:D3: header row 2; data row 3"]),
        ([["Item", 2024, 2025, 2026], ["Rent", 1950, 1990, 2000]], ["Table B2:E3: header row 2; data row 3"]),
        ([["Item", 2024, 2024, 2025, 2025], ["Rent", 9, 8, 7, 9]], ["Table B2:F3: header row 2; data row 3"]),
        ([["Shop", 1, 2, 3, 4, 5], ["Bonn", 9, 4, 7, 7, 2]], ["Table B2:G3: header row 2; data row 3"]),
        ([["Rent", 10, 20, 30, 40, 50], ["Food", 9, 4, 7, 7, 2]], ["Table B2:G3: no header; data rows 2:3"]),
        ([["Room", 101, 102, 103], ["Mon", "Art", None, "Gym"]], ["Table B2:E3: header row 2; data row 3"]),
        ([[None, 5, 10, 25], ["Tea", 9, 4, 7], ["Jam", 3, 8, 1]], ["Table B2:E4: header row 2; data rows 3:4"]),
        (
            [["Item", "Years", None, None], [None, 2024, 2025, 2026], ["Tea", 9, 4, 7], ["Jam", 3, 8, 1]],
            ["Table B2:E5: header rows 2:3; data rows 4:5"],
        ),
        ([["2024 events"], ["2024 fair"], ["2024 summer party"]], ["Table B2:B4: header row 2; data rows 3:4"]),
        (
            [["Name", "Day", "Night"], ["Zoe", 8, 1], ["Abe", 2, 6], ["By night", "=SUM(D3:D4)", None]],
            ["Table B2:D5: header row 2; data rows 3:4; total row 5"],
        ),
        (
            [["Name", "Before", "Now"], ["Zoe", 0, 1], ["Abe", 1, 6], ["Kim", "=SUM(D3:D4)", 2]],
            ["Table B2:D5: header row 2; data rows 3:5"],
        ),
        (PEOPLE[1:], ["Table B2:C3: no header; data rows 2:3"]),
        ([["Staff", None], *PEOPLE], ['Table B3:C5: under "Staff" in row 2; header row 3; data rows 4:5']),
        ([["Staff", None], GAP, *PEOPLE], ['Table B4:C6: under "Staff" in rows 2:3; header row 4; data rows 5:6']),
        ([*PEOPLE, GAP, ["Kim", 28]], ["Table B2:C6: header row 2; data rows 3:6"]),
        ([*PEOPLE, GAP, ["Interns", None], GAP, ["Kim", 28]], ["Table B2:C8: header row 2; data rows 3:8"]),
        ([*PEOPLE, ["Total", 76]], ["Table B2:C5: header row 2; data rows 3:4; total row 5"]),
        ([*PEOPLE, GAP, [None, "=SUM(C3:C4)"]], ["Table B2:C6: header row 2; data rows 3:4; total rows 5:6"]),
        ([*PEOPLE, ["Total Wine", 12]], ["Table B2:C5: header row 2; data rows 3:5"]),
        ([*PEOPLE, ["Total staff", 76]], ["Table B2:C5: header row 2; data rows 3:4; total row 5"]),
        ([*PEOPLE, GAP, ["Source: payroll", None]], ["Table B2:C4: header row 2; data rows 3:4", "Loose B6"]),
        (
            [*PEOPLE, GAP, ["City", "Size"], ["Bonn", 3]],
            ["Table B2:C4: header row 2; data rows 3:4", "Table B6:C7: header row 6; data row 7"],
        ),
        ([["Item", 2024, 2025], ["Rent", 10, 11], ["Food", 5, 6]], ["Table B2:D4: header row 2; data rows 3:4"]),
        ([["Year", 0, 1, 2], ["Rent", 10, 11, 12]], ["Table B2:E3: header row 2; data row 3"]),
        ([["Tea", 1, 2, 3], ["Jam", 10, 11, 12]], ["Table B2:E3: no header; data rows 2:3"]),
        ([[None, 1, 2, 3], *[[n, 7, 4, 9] for n in (10, 20, 30)]], ["Table B2:E5: header row 2; data rows 3:5"]),
        ([["Town", "0-17", "18-64", "65-99"], ["Bonn", 5, 9, 4]], ["Table B2:E3: header row 2; data row 3"]),
        ([[None, "Jan", "Feb"], ["Rent", 10, 11], ["Food", 5, 6]], ["Table B2:D4: header row 2; data rows 3:4"]),
        (
            [[None, "Plan", None, "Real", None], ["Item", *["Qty", "Cost"] * 2], ["a", 1, 2, 3, 4], ["b", 5, 6, 7, 8]],
            ["Table B2:F5: header rows 2:3; data rows 4:5"],
        ),
        (
            [["Day", "Sales", "So far"], *[[f"d{n}", n, f"=SUM(C$3:C{n})"] for n in range(3, 9)]],
            ["Table B2:D8: header row 2; data rows 3:8"],
        ),
    ],
)
def test_a_layout_is_read_as_a_person_reads_it(book, rows, expected):
    book.given("B2", rows)
    assert areas(book) == expected


@pytest.mark.parametrize("header", [["Year", 0, 1, 2], ["Item", 2024, 2025, 2026], ["Item", 2024, 2025, None]])
def test_a_block_headed_by_periods_is_no_part_of_the_table_above(book, header):
    book.given("A1", [["Input", "Low", "Base", "High"], ["Growth", 0.02, 0.05, 0.09], ["Shares", 10, 12, 11]])
    book.given("A5", [header, ["Revenue", 50, 54, 58], ["Tax", 2, 3, 4]])
    assert areas(book) == ["Table A1:D3: header row 1; data rows 2:3", "Table A5:D7: header row 5; data rows 6:7"]


def test_a_timeline_right_under_its_inputs_starts_a_table_of_its_own(book):
    flows = [["Year", 0, 1, 2], ["Cash", -100, 60, 70], ["Tax", 0, 3, 4]]
    book.given("A1", [["Input", "Value"], ["Rate", 0.1], ["Tax", 0.2]])
    book.given("A4", flows)
    assert areas(book) == ["Table A1:B3: header row 1; data rows 2:3", "Table A4:D6: header row 4; data rows 5:6"]
    book.given("A1", [["Item", 2024, 2025, 2026], ["Days", 366, 365, 365], ["Rate", 0.1, 0.1, 0.2]])
    assert areas(book) == ["Table A1:D6: header row 1; data rows 2:6"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[None, "00:00", "02:00", "06:00"], ["Mon", 5, 6, 7], ["Tue", 4, 4, 9]], "header row 1; data rows 2:3"),
        ([["Room", "08:00", "09:00", "10:00"], ["Hall", "Art", None, "Gym"]], "header row 1; data row 2"),
        ([["Zoe", "08:00", "12:00", "16:00"], ["Abe", "09:00", "12:30", "17:00"]], "no header; data rows 1:2"),
    ],
)
def test_times_head_a_table_unless_times_follow(book, rows, expected):
    book.call("write", range="A1", values=rows)
    assert book.values("C1")[0][0] < 1
    assert areas(book) == [f"Table A1:D{len(rows)}: {expected}"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Start date", "2026-01-05"], ["Days", 30], ["Rate", 0.04]], "no header; data rows 1:3"),
        ([["Client", "Acme"], ["Signed", "2026-01-05"], ["Units", 30]], "no header; data rows 1:3"),
        ([["Input", "Value"], ["Signed", "2026-01-05"], ["Units", 30]], "header row 1; data rows 2:3"),
        ([["Account", "2026-01-31"], ["Cash", 30], ["Stock", 40]], "header row 1; data rows 2:3"),
    ],
)
def test_labels_with_a_date_among_their_values_have_no_header(book, rows, expected):
    book.call("write", range="A1", values=rows)
    assert areas(book) == [f"Table A1:B3: {expected}"]


def test_a_form_is_known_by_the_look_of_its_labels_and_the_map_admits_a_doubt(book):
    book.given("A1", [["Client", "Acme"], ["Town", "Bonn"], ["Units", 30]])
    book.given("D1", [["Fruit"], ["Apple"], ["Pear"]])
    assert book.call("inspect").count("the header looks like the rest and may be an entry") == 2
    book.call("format", range="A1:A3,D1", bold=True)
    assert areas(book) == ["Table A1:B3: no header; data rows 1:3", "Table D1:D3: header row 1; data rows 2:3"]
    assert "may be an entry" not in book.call("inspect")


def test_a_merged_group_heading_names_only_the_columns_under_it(book):
    book.given("A1", [[None, "Plan", None, None, None], ["Item", *["Qty", "Cost"] * 2], ["a", 1, 2, 3, 4]])
    book.cells("B1:C1").merge(True)
    book.given("A1", [["Goods"]])
    listed = book.refused("search", kind="duplicates", query="Town", range="A3")
    assert "B 'Plan Qty', C 'Plan Cost', D 'Qty', E 'Cost'" in listed


def test_a_record_with_dates_after_an_empty_row_is_no_header(book):
    book.given("A1", [["Job", "From", "To"], ["a", 45000, 45003], [None] * 3, ["b", 45010, 45020], ["c", None, None]])
    book.call("format", range="B2:C5", number_format="date")
    assert areas(book) == ["Table A1:C5: header row 1; data rows 2:5"]


@pytest.mark.parametrize(
    ("rows", "named", "expected"),
    [
        ([["Shop", "101", "102"], ["a", 1, 2]], "A1:C2", ["Table A1:C2: header row 1; data row 2"]),
        ([["Sum", 76], *PEOPLE], "A2:B4", ['Table A2:B4: under "Sum 76" in row 1; header row 2; data rows 3:4']),
        ([["Key", "To"], ["a", None], ["To", "b"]], "A1:B3", ["Table A1:B3: header row 1; data rows 2:3"]),
        (
            [["Name", "Town"], ["Zoe", "Bonn"], GAP, ["Team", "Lead"], ["Red", "Abe"]],
            "A4:B5",
            ["Table A1:B2: header row 1; data row 2", "Table A4:B5: header row 4; data row 5"],
        ),
        ([["Name", "Town"], ["Zoe", "Bonn"], ["Abe", "Ulm"]], "A2:B3", ["Table A1:B3: header row 1; data rows 2:3"]),
        (PEOPLE, "A2:B3", ["Table A1:B3: header row 1; data rows 2:3"]),
    ],
)
def test_a_named_table_has_the_header_that_it_declares_if_that_is_text(book, rows, named, expected):
    book.given("A1", rows)
    book.document.DatabaseRanges.addNewByName("Named", book.cells(named).RangeAddress)
    assert areas(book) == expected


def test_tables_side_by_side_are_told_apart(book):
    book.given("A1", [*PEOPLE, GAP, ["Kim", 28]])
    book.given("D2", [["City"], ["Bonn"]])
    assert areas(book) == ["Table A1:B5: header row 1; data rows 2:5", "Table D2:D3: header row 2; data row 3"]


def test_one_cell_in_the_far_corner_does_not_stretch_the_table(book):
    book.given("A1", PEOPLE)
    book.given("XFD1048576", [["stray"]])
    assert areas(book) == ["Table A1:B3: header row 1; data rows 2:3", "Loose XFD1048576"]
    assert "|Zoe|" in book.call("inspect")
    assert "XFD1048576" in book.call("search", query="stray")
    assert "3|Abe|45" in book.call("read", range="Sheet1")
    assert "0 likely mistakes" in book.call("search", kind="audit")


def test_a_column_is_named_by_header_in_any_case_or_by_letter(book):
    book.given("A1", [["Name ", "Age"], ["Zoe", 31], ["Zoe", 45]])
    for name in ("name", "A"):
        assert "1 duplicate row" in book.call("search", kind="duplicates", query=name, range="A2")
    assert "A 'Name ', B 'Age'" in book.refused("search", kind="duplicates", query="Town", range="A1")


def test_whole_columns_with_two_tables_are_ambiguous(book):
    book.given("A1", [*PEOPLE, GAP, *PEOPLE])
    assert "A1:B3, A5:B7" in book.refused("search", kind="duplicates", range="A:B")
