import pytest

from rig import uno

AND = uno.Enum("com.sun.star.sheet.FilterConnection", "AND")
PEOPLE = [["Name", "Team", "Pay"], ["Zoe", "b", 30], ["abe", "a", 10], ["Émile", "b", 20], ["Fay", "a", 10]]


def column(book, address):
    return [row[0] for row in book.values(address)]


def shown(book, last):
    return [row + 1 for row in range(last) if book.sheet().Rows.getByIndex(row).IsVisible]


def test_sort_keeps_the_header_on_top_and_the_total_at_the_bottom(local_book):
    local_book.given("A1", [["Staff list"]])
    local_book.given("A3", [*PEOPLE, ["Total", None, "=SUM(C4:C7)"]])
    local_book.edit("table", action="sort", range="A3", by=["name"])
    assert column(local_book, "A3:A8") == ["Name", "abe", "Émile", "Fay", "Zoe", "Total"]
    local_book.edit("table", action="sort", range="A:C", by=["Team", "C"], descending=[False, True])
    assert local_book.values("A4:C8") == [PEOPLE[2], PEOPLE[4], PEOPLE[1], PEOPLE[3], ["Total", "", 70]]


def test_sort_of_a_list_of_words_knows_its_header(local_book):
    local_book.given("A1", [["Name"], ["Zoe"], ["Abe"]])
    local_book.edit("table", action="sort", range="A1:A3", by=["Name"])
    assert column(local_book, "A1:A3") == ["Name", "Abe", "Zoe"]


def test_sorting_one_column_moves_whole_records_with_blanks_last(book):
    book.given(
        "A1", [["Key", "Note", "Twice"], [2, "two", "=A2*2"], [None, "none", 0], ["x", "ex", 0], [9, "nine", "=A5*2"]]
    )
    book.sheet().Annotations.insertNew(book.cell("B5").CellAddress, "checked")
    book.edit("table", action="sort", range="A1:A5", descending=[True])
    assert book.values("A2:C5") == [["x", "ex", 0], [9, "nine", 18], [2, "two", 4], ["", "none", 0]]
    assert book.cell("B3").Annotation.String == "checked"


def test_dedupe_leaves_the_table_beside_it_alone(local_book):
    local_book.given("A1", [["Item", "Qty"], ["tea", 1], ["tea", 1], ["Tea ", 1]])
    other = [["City", "Size"], ["Oslo", 1], ["Rome", 2], ["Bern", 3]]
    local_book.given("D1", other)
    receipt = local_book.edit("table", action="dedupe", range="A1:B4")
    assert local_book.values("A1:B4") == [["Item", "Qty"], ["tea", 1], ["Tea ", 1], ["", ""]]
    assert local_book.values("D1:E4") == other and "1 more differ only in case or spaces" in receipt


def test_dedupe_by_a_key_keeps_the_first_and_rows_without_one(book):
    book.given("A1", [["Id", "Qty"], ["a", 1], [None, 2], ["a", 3], [None, 4]])
    book.edit("table", action="dedupe", range="A1", by=["Id"])
    assert column(book, "B2:B5") == [1, 2, 4, ""]


def test_replace_is_literal_and_text_stays_text(local_book):
    local_book.given("A1", [["00-123"], ["a.c"], ["abc"], [-5], ["=1-2"], ["N/A"]])
    local_book.edit("table", action="replace", range="A1:A6", find="-")
    local_book.edit("table", action="replace", range="A:A", find="A.", to=r"=\1&")
    local_book.edit("table", action="replace", range="A:A", find="n/a", to="0", whole_cell=True)
    assert column(local_book, "A1:A6") == ["00123", r"=\1&c", "abc", -5, -1, 0]
    assert "No cell" in local_book.call("table", action="replace", range="A:A", find="ABC", match_case=True)


def test_split_finds_the_delimiter_and_keeps_empty_rows_aligned(local_book):
    local_book.given("A1", [["Id", "City; Zip; Size"], [1, "Oslo; 0150; 7"], [2, None], [3, '"A; B"; 1010; 8.5']])
    local_book.edit("table", action="split", range="A1", by=["B"])
    assert local_book.values("B1:D4") == [["City", "Zip", "Size"], ["Oslo", "0150", 7], [""] * 3, ["A; B", "1010", 8.5]]


def test_split_does_not_cover_data_unasked(book):
    book.given("A1", [["Name", "Pay"], ["Doe, Jan", 1], ["Roe, Kim", 2]])
    assert "Insert the columns B:B" in book.refused("table", action="split", range="A1:A3")
    book.edits(("grid", {"action": "insert", "range": "B:B"}), ("table", {"action": "split", "range": "A1:A3"}))
    assert book.values("A1:C2") == [["Name", "Name 2", "Pay"], ["Doe", "Jan", 1]]


def test_clean_repairs_text_and_leaves_what_only_looks_broken(local_book):
    texts = ["  o'neil \u00a0mcDonald[1] ", "CafÃ© 2023-2024", "Ð¿Ñ€Ð¸Ð²ÐµÑ‚[a]", "[2024] größe…", "IT'S x[1]y"]
    local_book.given("A1", [["Text"], *([text] for text in texts)])
    local_book.edit("table", action="clean", range="A1", header=True, fixes=["trim", "title", "footnotes", "encoding"])
    assert column(local_book, "A2:A6") == ["O'Neil mcDonald", "Café 2023-2024", "Привет", "[2024] Größe…", "It's X[1]Y"]


def test_clean_types_numbers_and_dates_and_guesses_nothing(local_book):
    local_book.given(
        "A1",
        [
            ["Id", "Amount", "Share", "Day", "Due", "Price"],
            ["007", "1.234,56", "12%", "13/01/2024", "01/02/2024", "$5"],
            ["120", "1.200", "5%", "01/02/2024", "03/04/2024", "€6"],
            ["121", "soon", "0%", "3 March 2024", "05/06/2024", "$7"],
        ],
    )
    receipt = local_book.edit("table", action="clean", range="A1")
    assert local_book.values("A2:F4") == [
        ["007", 1234.56, 0.12, 45304, "01/02/2024", "$5"],
        ["120", 1200, 0.05, 45323, "03/04/2024", "€6"],
        ["121", "soon", 0, 45354, "05/06/2024", "$7"],
    ]
    assert all(part in receipt for part in ("B4 'soon'", "ambiguous without `date_order`", "mixes $ and €", "codes"))
    assert local_book.cell("C2").String.endswith("%") and "2024-01-13" in local_book.call("read", range="D2")
    local_book.edit("table", action="clean", range="A1", by=["Due"], fixes=["dates"], date_order="mdy")
    assert local_book.values("E2") == [[45293]]


def test_clean_deletes_empty_rows(book):
    book.given("A1", [["Item", "Qty"], ["a", 1], [None, None], ["b", 2], [" ", None], ["c", 3]])
    book.edit("table", action="clean", range="A1", fixes=["blanks"])
    assert column(book, "A1:A6") == ["Item", "a", "b", "c", "", ""]


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ([("Name", "equals", ["ZOE", "fay"])], [2, 5]),
        ([("Name", "not", ["Zoe", "Fay"])], [3, 4, 6]),
        ([("Name", "contains", ["*"])], [6]),
        ([("Name", "starts", ["z", "a"]), ("Pay", ">", [10])], [2]),
        ([("Name", "ends", ["e"])], [2, 3, 4]),
        ([("Pay", ">=", ["20"]), ("Pay", "<", [30])], [4]),
        ([("Team", "empty", [])], [6]),
        ([("Team", "not_empty", [])], [2, 3, 4, 5]),
    ],
)
def test_filter_shows_the_matching_rows_and_the_total(local_book, where, rows):
    local_book.given("A1", [*PEOPLE, ["x*", None, 5], ["Total", None, "=SUM(C2:C6)"]])
    conditions = [{"column": name, "test": test, "values": values} for name, test, values in where]
    receipt = local_book.edit("table", action="filter", range="A1", where=conditions)
    assert shown(local_book, 7) == [1, *rows, 7] and receipt.startswith(f"{len(rows)} of the 5 rows")


def test_filters_combine_and_are_cleared_one_by_one_or_all(book):
    def where(name, value):
        return {"column": name, "values": [value]}

    book.given("A1", PEOPLE)
    book.edit("table", action="filter", range="A1", where=[where("Team", "b"), where("Name", "abe")], match_any=True)
    assert shown(book, 5) == [1, 2, 3, 4]
    book.edit("table", action="filter", range="A1", where=[where("Team", "a")])
    assert "column B stays" in book.edit("table", action="filter", range="A1", where=[where("Name", "Fay")])
    assert shown(book, 5) == [1, 5]
    book.edit("table", action="filter", range="A1", by=["Name"])
    assert shown(book, 5) == [1, 3, 5]
    for suffix in ("ods", "xlsx"):
        saved = book.reopened(suffix)
        assert shown(saved, 5) == [1, 3, 5]
        saved.call("table", action="filter", range="A1")
        assert shown(saved, 5) == [1, 2, 3, 4, 5]
        saved.close()
    book.edit("table", action="filter", range="A1")
    assert shown(book, 5) == [1, 2, 3, 4, 5]


def test_a_filter_by_date_and_a_second_table_with_its_own(book):
    book.call(
        "write", range="A1", values=[["Day"], ["2024-01-31"], ["2024-02-01"], [""], [""], [""], [""], ["N"], [1], [2]]
    )
    book.edit("table", action="filter", range="A1", where=[{"column": "Day", "test": ">", "values": ["2024-01-31"]}])
    book.edit("table", action="filter", range="A8", where=[{"column": "N", "values": [1]}])
    assert shown(book, 10) == [1, 3, 4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("buttons", [True, False])
def test_the_users_own_filter_is_extended_and_cleared_and_comments_survive_undo(book, buttons):
    book.given("A1", PEOPLE)
    book.sheet().Annotations.insertNew(book.cell("B3").CellAddress, "checked")
    descriptor = book.cells("A1:C5").createFilterDescriptor(True)
    descriptor.ContainsHeader = True
    descriptor.setFilterFields2([uno.createUnoStruct("com.sun.star.sheet.TableFilterField2", AND, 1, 2, False, 0, "a")])
    book.cells("A1:C5").filter(descriptor)
    book.document.getPropertyValue("UnnamedDatabaseRanges").getByTable(0).AutoFilter = buttons
    book.given("A6", [["Gus", "a", 10], ["Hal", "b", 10]])
    book.call("table", action="filter", range="A1", where=[{"column": "Name", "values": ["abe", "Gus", "Hal"]}])
    assert shown(book, 7) == [1, 3, 6]
    book.call("table", action="filter", range="A1", where=[{"column": "Name", "values": ["Fay"]}])
    book.undo()
    assert shown(book, 7) == [1, 3, 6]
    book.redo()
    book.edit("table", action="filter", range="A1", where=[{"column": "Name", "values": ["Gus"]}])
    book.edit("table", action="filter", range="A1")
    assert shown(book, 7) == [1, 2, 3, 4, 5, 6, 7] and not book.document.DatabaseRanges.hasElements()
    assert book.cell("B3").Annotation.String == "checked"


ACTIONS = [
    {"action": "sort", "by": ["Name"]},
    {"action": "dedupe", "by": ["Team"]},
    {"action": "replace", "find": "e", "to": "E"},
    {"action": "clean", "fixes": ["upper"]},
    {"action": "split", "by": ["Name"], "delimiter": "o", "overwrite": True},
    {"action": "filter", "where": [{"column": "Pay", "values": [30]}]},
]


@pytest.mark.parametrize("arguments", ACTIONS, ids=lambda arguments: arguments["action"])
def test_each_action_on_an_empty_a_protected_and_a_filtered_table(book, arguments):
    assert "no table" in book.refused("table", range="A1", **arguments)
    book.given("A1", PEOPLE)
    book.sheet().protect("")
    assert "protected" in book.refused("table", range="A1", **arguments)
    book.sheet().unprotect("")
    book.call("table", action="filter", range="A1", where=[{"column": "Team", "values": ["b"]}])
    book.edit("table", range="A1", **arguments)
    kept = {(row[0][0].lower(), row[2]) for row in book.values("A2:C5") if row[0]}
    assert kept >= {("z", 30), ("a", 10)} and kept <= {(name[0].lower(), pay) for name, _, pay in PEOPLE}


def test_sort_by_more_keys_than_calc_takes_at_once(local_book):
    records = [[a, b, c, d, e] for a in (2, 1) for b in (1, 2) for c in (2, 1) for d in (1, 2) for e in (2, 1)]
    local_book.given("A1", [["A1", "B1", "C1", "D1", "E1"], *records])
    local_book.edit("table", action="sort", range="A1", by=["E", "D", "C", "B", "A"], descending=[False, True])
    assert local_book.values("A2:E33") == sorted(records, key=lambda r: (r[4], -r[3], r[2], r[1], r[0]))


def test_sort_puts_formulas_that_show_nothing_last(book):
    rows = [[name, units, f'=IF(B{row}>0;B{row};"")'] for row, name, units in ((2, "a", 0), (3, "b", 5), (4, "c", 7))]
    book.given("A1", [["Name", "Units", "Sold"], *rows])
    book.edit("table", action="sort", range="A1", by=["Sold"], descending=[True])
    assert column(book, "A2:A4") == ["c", "b", "a"]


@pytest.mark.parametrize("rows", [[["a", 1, None]], [["a", 1, None], ["b", 1, None]]])
@pytest.mark.parametrize("key", ["Name", "Units", "Note"])
def test_sort_says_when_nothing_had_to_move(book, rows, key):
    book.given("A1", [["Name", "Units", "Note"], *rows])
    assert "already sorted" in book.call("table", action="sort", range="A1", by=[key], header=True)


@pytest.mark.parametrize("last", [9, 6])
def test_undo_gives_a_pivot_its_last_source_rows_back(book, last):
    records = [[f"SO-{number}", "North", number] for number in (1, 2, 1, 3, 3, 4, 5, 5)]
    book.given("A1", [["Order", "Region", "Revenue"], *records])
    book.call("pivot", name="Totals", source=f"A1:C{last}", rows=["Region"], values=[{"field": "Revenue"}])
    book.edit("table", action="dedupe", range="Sheet1!A1")
    assert column(book, "C2:C7") == [1, 2, 3, 4, 5, ""]
    assert book.sheet("Totals").DataPilotTables.getByIndex(0).SourceRange.EndRow + 1 == {9: 6, 6: 4}[last]
    book.undo()
    assert book.sheet("Totals").DataPilotTables.getByIndex(0).SourceRange.EndRow + 1 == last


@pytest.mark.parametrize("complication", ["", "a tall row", "a comment beside"])
def test_many_scattered_duplicates_go_and_the_rest_stays_whole(book, complication):
    book.given("A1", [["N", "Twice"], *([row // 2, f"=A{row}*2"] for row in range(2, 102)), ["Total", "=SUM(B2:B101)"]])
    book.cell("A20").CellBackColor = 0xFFFF00
    if complication == "a tall row":
        book.cells("A20").Rows.Height = 2000
    if complication == "a comment beside":
        book.sheet().Annotations.insertNew(book.cell("C20").CellAddress, "checked")
    height = book.cell("A20").Size.Height
    book.document.UndoManager.clear()  # Setting up has filled it.
    book.edit("table", action="dedupe", range="A1")
    assert book.values("A2:B52") == [*([n, 2 * n] for n in range(1, 51)), ["Total", 2550]]
    assert (book.cell("A11").CellBackColor, book.cell("A11").Size.Height) == (0xFFFF00, height)


def test_undo_of_a_filter_over_the_users_own_survives_conditional_formats(book):
    book.given("A1", PEOPLE)
    descriptor = book.cells("A1:C5").createFilterDescriptor(True)
    descriptor.ContainsHeader = True
    field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField2", AND, 1, 2, False, 0, "a")
    descriptor.setFilterFields2([field])
    book.cells("A1:C5").filter(descriptor)
    rule = {"action": "highlight", "range": "C2:C5", "formula": "=$C2>4", "bold": True}
    assert all(outcome.ok for outcome in book.send(("rule", rule), ("table", {"action": "filter", "range": "A1"})))
    book.undo()
    assert shown(book, 5) == [1, 3, 5]


@pytest.mark.parametrize(
    ("test", "values", "rows"),
    [
        (">", ["$1"], [2, 4]),
        (">", ["150%"], [4]),
        ("equals", [1], [3]),
        ("equals", [1.005, 7], [2, 4]),
        ("not", [1], [2, 4, 5, 6, 7]),
        ("not", [7, 1.005], [3, 5, 6, 7]),
        ("equals", ["007"], [5]),
        ("empty", [], [6, 7]),
        ("not_empty", [], [2, 3, 4, 5]),
    ],
)
def test_a_filter_goes_by_values_and_not_by_their_look(book, test, values, rows):
    book.given("A1", [["Id", "N"], *enumerate([1.005, 1, 7, "007" if test != ">" else 0, '=""', None], 1)])
    book.cells("B2:B4").NumberFormat = 1
    book.edit("table", action="filter", range="A1", where=[{"column": "N", "test": test, "values": values}])
    assert shown(book, 7)[1:] == rows
    book.call("table", action="filter", range="A1", where=[{"column": "Id", "test": ">", "values": [0]}])
    assert shown(book, 7)[1:] == rows


def test_a_filter_reads_a_date_in_any_clear_spelling(book):
    book.call("write", range="A1", values=[["Day"], ["2024-01-10"], ["2024-01-20"]])
    book.edit("table", action="filter", range="A1", where=[{"column": "Day", "test": ">", "values": ["15.01.2024"]}])
    assert shown(book, 3) == [1, 3]
    where = [{"column": "Day", "test": ">", "values": ["01/02/2024"]}]
    assert "two ways" in book.refused("table", action="filter", range="A1", where=where)


def test_sort_does_not_mix_typed_subtotals_into_the_records(book):
    rows = [["z", 30], ["b", 10], ["Subtotal", 40], ["y", 5], ["a", 6], ["Subtotal", 11], ["Total", 51]]
    book.given("A1", [["Item", "Amount"], *rows])
    assert "row 4 is a subtotal" in book.refused("table", action="sort", range="A1", by=["Amount"])
    book.edit("table", action="sort", range="A2:B3", by=["Amount"])
    book.given("D1", [["Customer", "Amount"], ["z", 30], ["b", 10], ["Total Wine", 7], ["a", 1]])
    book.edit("table", action="sort", range="D1", by=["Amount"])
    assert column(book, "D2:D5") == ["a", "Total Wine", "b", "z"]


def test_clean_leaves_codes_whose_spelling_a_number_would_lose(book):
    rows = [["+4912345", "1.10", "1", "1.10"], ["(555)", "1.1", "2", "(5)"], ["555", "2.0", "3", "2.0"]]
    book.given("A1", [["Phone", "Version", "Id", "Price"], *rows])
    book.edit("table", action="clean", range="A1")
    assert book.values("A2:D4") == [["+4912345", "1.10", 1, 1.1], ["(555)", "1.1", 2, -5], ["555", "2.0", 3, 2]]


def test_the_office_outlives_many_rollbacks_of_a_filter_on_a_hidden_sheet(book):
    book.given("A1", PEOPLE)
    book.call("sheet", action="add", name="Other")
    hide = ("sheet", {"action": "hide", "name": "Sheet1"})
    keep = ("table", {"action": "filter", "range": "Sheet1!A1", "where": [{"column": "Pay", "values": [10]}]})
    for _ in range(40):
        assert not book.send(hide, keep, ("write", {"range": "Nowhere!A1", "values": [[1]]}))[0].ok
    assert shown(book, 5) == [1, 2, 3, 4, 5]
