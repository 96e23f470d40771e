"""A result that lands on its input keeps every record whole."""

import random

import pytest

from rig import snapshot, uno
from rig.office import properties

ORDERS = [
    ["Name", "Qty", "Double", "Note"],
    [" ann ", 3, "=B2*2", "a"],
    ["Bob", 1, "=B3*2", "b"],
    [" ann ", 3, "=B4*2", "c"],
    ["Cy", 4, "=B5*2", "d"],
    ["Di", 2, "=B6*2", "e"],
]


def in_place(code, inputs="A1:C6", output="A1", **more):
    return {"code": f"df = tables[0]\n{code}", "inputs": [inputs], "output": output, "overwrite": True, **more}


def column(book, address):
    return [row[0] for row in book.values(address)]


def comments(book):
    return {(note.Position.Row + 1, note.String) for note in book.sheet().Annotations}


def hidden(book, count):
    blocks = book.cells(f"A1:A{count}").queryVisibleCells().RangeAddresses
    return sorted(set(range(1, count + 1)).difference(*(range(each.StartRow + 1, each.EndRow + 2) for each in blocks)))


def filter_above(book, address, field, least):
    ranges = book.document.DatabaseRanges
    ranges.addNewByName("Orders", book.cells(address).RangeAddress)
    table = ranges.getByName("Orders")
    table.AutoFilter = True
    greater = uno.Enum("com.sun.star.sheet.FilterOperator", "GREATER")
    rule = uno.createUnoStruct(
        "com.sun.star.sheet.TableFilterField", Field=field, Operator=greater, IsNumeric=True, NumericValue=least
    )
    table.getFilterDescriptor().setFilterFields((rule,))
    table.refresh()


@pytest.fixture
def orders(book):
    book.given("A1", ORDERS)
    return book


@pytest.fixture
def marked(orders, monkeypatch):
    """Cy has a comment and a bold note. Calc's own undo does not put the box of a hidden comment back."""
    monkeypatch.setattr(snapshot, "_UNSTABLE", snapshot._UNSTABLE | {"y"})
    orders.sheet().Annotations.insertNew(orders.cell("A5").CellAddress, "call Cy")
    orders.cell("D5").CharWeight = 150


def test_dropped_rows_go_whole_with_formulas_comments_and_neighbours(orders, marked):
    orders.given("Report!A1", [["=$Sheet1.B5", "=SUM($Sheet1.B2:B6)"]])
    text = orders.edit("run_code", **in_place("df['Name'] = df.Name.str.strip()\nresult = df.drop([3, 4])"))
    assert orders.formulas("A2:D5") == [
        ["ann", "3", "=B2*2", "a"],
        ["Cy", "4", "=B3*2", "d"],
        ["Di", "2", "=B4*2", "e"],
        ["", "", "", ""],
    ]
    assert (comments(orders), orders.cell("D3").CharWeight) == ({(3, "call Cy")}, 150)
    assert orders.values("Report!A1:B1") == [[4, 9]]
    assert "Deleted 2 of 5 records: the former rows 3-4" in text
    assert "1 cells written" in text


def test_two_tables_edited_in_one_run_are_both_shown_where_they_end_up(book):
    book.given("A1", [["Name", "Qty"], ["ann", 1], ["bob", 0], ["cy", 3]])
    book.given("A9", [["Town", "Size"], ["bonn", 5], ["ulm", 2]])
    code = "a, b = tables\nresult = {'A1': a[a.Qty > 0], 'A9': b.assign(Town=b.Town.str.title())}"
    text = book.edit("run_code", code=code, inputs=["A1:B4", "A9:B11"], overwrite=True)
    top = column(book, "A1:A11").index("Town") + 1
    assert "now Sheet1!A1:B3: rearranged, with no value changed. Deleted 1 of 3 records: the former rows 3." in text
    assert "|A|B\n1|Name|Qty\n2|ann|1\n3|cy|3\n" in text
    assert f"now Sheet1!A{top}:B{top + 2}: 2 cells written.\n|A|B\n{top}|Town|Size\n{top + 1}|Bonn|5" in text


def test_sorted_records_move_whole(orders, marked):
    orders.edit("run_code", **in_place("result = df.drop_duplicates().sort_values('Qty', ascending=False)"))
    assert orders.values("B2:E6") == [[4, 8, "d", ""], [3, 6, "a", ""], [2, 4, "e", ""], [1, 2, "b", ""], [""] * 4]
    assert (comments(orders), orders.cell("D2").CharWeight) == ({(2, "call Cy")}, 150)


def test_tables_beside_and_below_stay_untouched(orders):
    beside, below = [["Rate", "Value"], *[[f"r{n}", n] for n in range(7)]], [list("UVWXYZ"), [1, 2, 3, 4, 5, 6]]
    orders.given("F1", beside)
    orders.given("A13", below)
    orders.edit("run_code", **in_place("result = df[df.Qty != 3].sort_values('Qty')"))
    assert column(orders, "D2:D6") == ["b", "e", "d", "", ""]
    assert (orders.values("F1:G8"), orders.values("A13:F14")) == (beside, below)


@pytest.mark.parametrize(
    "code",
    [
        "df.drop_duplicates().sort_values('Qty').reset_index(drop=True)",
        "df.drop_duplicates(ignore_index=True).sort_values('Qty', ignore_index=True)",
        "df.reset_index().drop_duplicates('Name').sort_values('Qty')",
        "df.drop_duplicates().merge(pd.DataFrame({'Qty': [1, 2, 3, 4]}), how='right')",
        "pd.concat([df[df.Qty == 1], df[df.Qty == 2], df.loc[[2, 5]]], ignore_index=True)",
        "df.groupby('Name').head(1).sort_values('Qty')",
    ],
)
def test_records_are_traced_through_renumbering(orders, code):
    orders.call("run_code", **in_place(f"result = {code}"))
    assert orders.values("B2:D6") == [[1, 2, "b"], [2, 4, "e"], [3, 6, "a"], [4, 8, "d"], ["", "", ""]]


@pytest.mark.parametrize(
    "code",
    [
        "df.groupby('Name', as_index=False).sum()",
        "pd.DataFrame(df.sort_values('Qty').to_dict('records'))",
        "[grids[0][0], *sorted(grids[0][1:])]",
        "df.merge(pd.DataFrame({'Qty': [3, 3]}))",
    ],
)
def test_rows_that_cannot_be_traced_are_never_mismatched(orders, code):
    assert "cannot be matched" in orders.refused("run_code", **in_place(f"result = {code}"))


def test_untraced_rows_replace_a_table_of_bare_values(book):
    book.given("A1", [["Name", "Qty"], ["b", 1], ["a", 2], ["b", 3]])
    book.edit("run_code", **in_place("result = df.groupby('Name').sum()", "A:B"))
    assert book.values("A1:B4") == [["Name", "Qty"], ["a", 2], ["b", 4], ["", ""]]


def test_a_rebuilt_table_is_matched_by_a_key_that_stayed_in_place(orders):
    orders.edit("run_code", **in_place("result = [[r[0].strip(), *r[1:]] for r in grids[0]]", "A1:D6"))
    assert orders.formulas("A2:C2") == [["ann", "3", "=B2*2"]]


def test_a_formula_is_replaced_only_when_asked(orders):
    code = "df['Qty'] += 1\ndf['Double'] = df.Qty * 2\nresult = df"
    assert "Kept formulas" in orders.edit("run_code", **in_place(code))
    assert orders.formulas("B2:C2") == [["4", "=B2*2"]]
    orders.edit("run_code", **in_place("result = df", replace_formulas=["double"]))
    assert orders.formulas("B2:C2") == [["4", "8"]]


def test_nothing_is_replaced_or_deleted_without_overwrite(orders):
    text = orders.refused("run_code", **in_place("df['Qty'] += 1\nresult = df.head(3)", overwrite=False))
    assert "replace 3 filled cells, such as B2 = 3 and delete 2 records (rows 5-6)" in text


def test_an_unchanged_table_is_not_written(local_book):
    rows = [["ID", "", "ID", 2026], ["007", "2026-08-27", "TRUE", "0.1"], ["'=x", "2026-08-27 10:30", "FALSE", "=1/0"]]
    local_book.call("write", range="A1", values=[*rows, ["'42", "10:30", "2.0E15", '=""']])
    titles = local_book.undo_titles()
    assert "changes no cell" in local_book.call("run_code", **in_place("result = df.copy()", "A1:D4"))
    assert local_book.undo_titles() == titles


def test_a_total_row_stays_at_the_bottom_and_sums_new_records(orders):
    orders.given("A7", [["Total", "=SUM(B2:B6)"]])
    code = "new = pd.DataFrame({'Name': ['Ed'], 'Qty': [9]})\nresult = pd.concat([df, new], ignore_index=True)"
    orders.edit("run_code", **in_place(f"{code}.sort_values('Qty', ascending=False).iloc[:-1]", "A1:C7"))
    assert column(orders, "A2:A7") == ["Ed", "Cy", " ann ", " ann ", "Di", "Total"]
    assert orders.values("B2:D3") == [[9, 18, ""], [4, 8, "d"]]
    assert orders.values("B7") == [[21]]


@pytest.mark.parametrize(
    ("code", "header", "first"),
    [
        ("df.rename(columns={'Qty': 'Count'})", "Name Count Double Note", [" ann ", "3", "=B2*2", "a"]),
        ("df.drop(columns='Name')", "Qty Double Note", ["3", "=A2*2", "a"]),
        ("df.drop(columns='Double')", "Name Qty Note", [" ann ", "3", "a"]),
        ("df[['Name', 'Qty']].assign(Qty=7)", "Name Qty Double Note", [" ann ", "7", "=B2*2", "a"]),
        ("df.assign(New=5)", "Name Qty Double New Note", [" ann ", "3", "=B2*2", "5", "a"]),
        ("df[['Double', 'Name', 'Qty']]", "Double Name Qty Note", ["=C2*2", " ann ", "3", "a"]),
    ],
)
@pytest.mark.parametrize("neighbour", ["", "beside"])
def test_columns_are_renamed_dropped_added_and_moved(orders, code, header, first, neighbour):
    orders.given("G2", [[neighbour]])
    orders.given("Report!A1", [["=SUM($Sheet1.B2:B6)"]])
    orders.edit("run_code", **in_place(f"result = {code}"))
    assert " ".join(orders.values("A1:F1")[0]).strip() == header
    assert orders.formulas("A2:G2") == [[*first, *[""] * (6 - len(first)), neighbour]]
    assert orders.values("Report!A1") == [[35 if "Qty=7" in code else 13]]


def test_many_dropped_columns_are_counted_and_the_first_named_in_full(book):
    book.given("A1", [[f"results/links/{number}/description" for number in range(40)], [*range(40)]])
    drop = in_place("result = df.drop(columns=df.columns[2:32])", inputs="A1:AN2")
    assert "delete 30 of 40 columns (" in book.refused("run_code", **{**drop, "overwrite": False})
    receipt = book.edit("run_code", **drop)
    assert "Deleted 30 of 40 columns ('results/links/2/description', " in receipt
    assert "'results/links/9/description' and 22 more)." in receipt


def test_a_column_that_formulas_need_is_not_dropped(orders):
    assert "need a column" in orders.refused("run_code", **in_place("result = df.drop(columns='Qty')"))


@pytest.mark.parametrize("output", ["E1", "E2"])
def test_a_column_beside_the_table_lines_up_with_the_records(orders, output):
    code = "result = df[df.Qty > 1].sort_values('Qty').Qty.rename('Big')"
    orders.edit("run_code", **in_place(code, "A1:B6", output, overwrite=False))
    assert column(orders, "E1:E6") == ["Big" if output == "E1" else "", 3, "", 3, 4, 2]


def test_some_cells_of_one_column_are_set_and_no_record_goes(orders):
    orders.edit("run_code", **in_place("result = df.Qty[df.Qty < 3] * 10", output="B2"))
    assert column(orders, "B1:B6") == ["Qty", 3, 10, 3, 4, 20]


def test_a_result_out_of_line_with_its_input_is_refused(orders):
    assert "set output to A1" in orders.refused("run_code", **in_place("result = df", output="A3"))


def test_cleaning_a_mixed_column_loses_nothing(book):
    book.given("A1", [["Name", "Price"], [" a", "$1,200"], [7, 5], ["c ", "ask"]])
    code = "df['Name'] = df.Name.str.strip().str.upper()\ndf['Price'] = to_number(df.Price)\nresult = df"
    assert "'ask' (row 4)" in book.edit("run_code", **in_place(code, "A:B"))
    assert book.values("A2:B4") == [["A", 1200], [7, 5], ["C", "ask"]]


def test_a_running_balance_survives_the_deletion_of_a_record(book):
    book.given("A1", [["Sum", "Balance"], [1, "=A2"], [2, "=B2+A3"], [4, "=B3+A4"], [8, "=B4+A5"]])
    book.edit("run_code", **in_place("result = df[df.Sum != 2]", "A:B"))
    assert column(book, "B2:B4") == [1, 5, 13]


def test_references_out_of_the_table_do_not_slip_in_a_sort(book):
    book.given("Rates!A2", [[10], [20]])
    book.given("A1", [["N", "Rate"], [2, "=$Rates.A2"], [1, "=$Rates.A3"]])
    book.edit("run_code", **in_place("result = df.sort_values('N')", "A1:B3"))
    assert book.values("A2:B3") == [[1, 20], [2, 10]]
    book.given("B2", [["=F9"]])
    assert "B2" in book.refused("run_code", **in_place("result = df.iloc[::-1]", "A1:B3"))


def test_protected_or_merged_records_are_not_moved(orders):
    orders.cells("D2:D3").merge(True)
    assert "D2:D3 is merged" in orders.refused("run_code", **in_place("result = df.sort_values('Qty')"))
    orders.sheet().protect("")
    assert "protected" in orders.refused("run_code", **in_place("result = df.head(2)"))


@pytest.mark.parametrize("beside", ["", "beside"])
def test_many_scattered_changes_in_a_filtered_table(book, beside):
    count, chance = 1500, random.Random(5)
    rows = [[f"id{n}", chance.randrange(10), " x" if chance.random() < 0.3 else "y"] for n in range(count)]
    book.given("A1", [["ID", "Qty", "Tag", "Double"], *[[*row, None] for row in rows]])
    book.cell("D2").setFormula("=B2*2")
    book.cells(f"D2:D{count + 1}").fillAuto(0, 1)
    watched = next(n for n in range(700, count) if rows[n][1])
    book.given("Report!A1", [[f"=$Sheet1.A{watched + 2}", f"=SUM($Sheet1.B2:B{watched + 2})"]])
    report = book.values("Report!A1:B1")
    book.given("G1", [[None], [beside]])
    filter_above(book, f"A1:D{count + 1}", 1, 2)
    book.edit("run_code", **in_place("df['Tag'] = df.Tag.str.strip()\nresult = df[df.Qty > 0]", "A:C"))
    kept = [[name, qty, tag.strip(), qty * 2] for name, qty, tag in rows if qty]
    assert book.values(f"A2:D{len(kept) + 2}") == [*kept, [""] * 4]
    assert (book.values("Report!A1:B1"), book.values("G2")) == (report, [[beside]])
    assert hidden(book, count + 1) == [row for row, record in enumerate(kept, 2) if record[1] <= 2]


def test_a_row_appended_by_length_overwrites_no_record(orders):
    orders.edit("run_code", **in_place("df.loc[len(df)] = ['Ed', 9, None]\nresult = df", overwrite=False))
    assert orders.values("A5:D7") == [["Cy", 4, 8, "d"], ["Di", 2, 4, "e"], ["Ed", 9, 18, ""]]


def test_subtotals_keep_their_records(book):
    rows = [["Name", "Qty"]]
    for group in range(3):
        rows += [*([f"n{group}", n % 3] for n in range(400)), ["part", f"=SUM(B{len(rows) + 1}:B{len(rows) + 400})"]]
    book.given("A1", rows)
    book.cell("C2").setFormula("=B2*2")
    book.cells("C2:C1204").fillAuto(0, 1)
    assert "B402" in book.refused("run_code", **in_place("result = df.sort_values('Qty')", "A1:B1204"))
    book.edit("run_code", **in_place("result = df[df.Qty != 1]", "A1:B1204"))
    assert [qty for name, qty in book.values("A2:B1204") if name == "part"] == [266] * 3


def test_an_unnamed_filter_rules_and_validation_survive_a_sort(orders):
    cells = orders.cells("B2:B6")
    rules, validation = cells.ConditionalFormat, cells.Validation
    greater = uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER")
    rules.addNew(
        properties(Operator=greater, Formula1="C2/3", SourcePosition=orders.cell("B2").CellAddress, StyleName="Default")
    )
    validation.Type = uno.Enum("com.sun.star.sheet.ValidationType", "WHOLE")
    cells.ConditionalFormat, cells.Validation = rules, validation
    orders.do("DataFilterAutoFilter", "A1:D6")
    orders.edit("run_code", **in_place("result = df.drop_duplicates().sort_values('Qty')"))
    (rule,) = orders.sheet().ConditionalFormats.ConditionalFormats
    assert rule.Range.RangeAddressesAsString == "Sheet1.B2:B5"
    table = orders.document.getPropertyValue("UnnamedDatabaseRanges").getByTable(0)
    assert (table.AutoFilter, table.DataArea.StartRow, table.DataArea.EndRow) == (True, 0, 4)


def test_a_table_can_lose_all_its_records_and_get_new_ones(orders):
    orders.edit("run_code", **in_place("result = df[df.Qty > 9]"))
    assert orders.values("A1:D2") == [ORDERS[0], [""] * 4]
    orders.edit("run_code", **in_place("result = pd.DataFrame([['Ed', 1, 2]], columns=df.columns)"))
    assert orders.values("A1:D2") == [ORDERS[0], ["Ed", 1, 2, ""]]


def test_a_list_beside_the_table_is_said_to_be_unmatched(orders):
    text = orders.call("run_code", **in_place("result = sorted(df.Qty)", output="E2"))
    assert "not matched to the records of A1:C6" in text


@pytest.mark.parametrize(
    "code",
    [
        "df['New'] = pd.Series(range(5))",
        "df = df.assign(New=pd.Series(range(5)))",
        "df.loc[:, 'New'] = pd.Series(range(5))",
        "df[['New']] = pd.DataFrame({'New': range(5)})",
    ],
)
def test_a_column_that_counts_from_0_lands_on_its_records(book, code):
    book.given("A1", ORDERS)
    book.call("run_code", **in_place(f"{code}\nresult = df", "A1:D6"))
    assert column(book, "E1:E7") == ["New", 0, 1, 2, 3, 4, ""]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("df = pd.concat([df, pd.DataFrame({'New': range(5)})], axis=1)", "pair the wrong rows"),
        ("df = df.join(pd.DataFrame({'New': range(5)}))", "pair the wrong rows"),
        ("df['Qty'] = df['Qty'] + pd.Series(range(5))", "pair the wrong rows"),
        ("df['New'] = pd.Series(range(4))", "pair the wrong rows"),
        ("df = pd.DataFrame({'Qty': df['Qty'], 'New': pd.Series(range(5))})", "pair the wrong rows"),
        ("df.loc[0, 'Name'] = 'first'", "Use iloc"),
    ],
)
def test_positions_are_not_taken_for_sheet_rows(book, code, cause):
    book.given("A1", ORDERS)
    assert cause in book.refused("run_code", **in_place(f"{code}\nresult = df", "A1:D6"))


def test_years_in_place_of_dates_show_as_years(book):
    book.call("write", range="A1", values=[["Day", "N"], ["2024-03-01", 1], ["2025-03-01", 2]])
    book.edit("run_code", **in_place("df['Day'] = df['Day'].dt.year\nresult = df", "A:B"))
    assert [book.cell(cell).String for cell in ("A2", "A3")] == ["2024", "2025"]


def test_headings_that_are_swapped_leave_the_columns_and_their_formulas(book):
    book.given("A1", [["Debit", "Credit", "Net"], [10, 1, "=A2-B2"], [20, 2, "=A3-B3"]])
    book.edit("run_code", **in_place("result = df.rename(columns={'Debit': 'Credit', 'Credit': 'Debit'})", "A1:C3"))
    assert book.values("A1:C3") == [["Credit", "Debit", "Net"], [10, 1, 9], [20, 2, 18]]


def test_a_merged_label_stays_with_the_records_that_are_left(book):
    book.given("A1", [["Group", "Item"], ["A", "x"], [None, "y"], [None, "z"], ["B", "y"]])
    book.cells("A2:A4").merge(True)
    book.edit("run_code", **in_place("result = df[df.Item != 'x']", "A1:B5"))
    assert book.values("A2:B4") == [["A", "y"], ["", "z"], ["B", "y"]]


def test_scattered_deletions_that_would_take_minutes_are_refused_at_once(book):
    book.call("write", range="A1", values=[["N", "Twice", "Note"], *([n, f"=A{n}*2", "x"] for n in range(2, 5_002))])
    book.cells("C2:C3").merge(True)
    (outcome,) = book.send(("run_code", in_place("result = df[df.N % 2 == 0]", "A:C")))
    assert "Delete at most 1,000 at a time" in outcome.text


def test_one_column_at_the_corner_goes_to_the_column_of_its_name(book):
    book.given("A1", [["Id", "Name"], [1, "zed"], [2, "amy"]])
    book.edit("run_code", **in_place("result = df.sort_values('Name').Name.str.title()", inputs="A:B"))
    assert book.values("A1:B3") == [["Id", "Name"], [1, "Zed"], [2, "Amy"]]
