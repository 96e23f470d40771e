import json

import pytest

from calc_agent.model.calls import declaration
from calc_agent.model.requests import Brief, Compute
from calc_agent.model.tools import TOOLS
from rig.book import Book
from rig.sales import sales


def brief(book, selection="", whole=True):
    return book.request(Brief(book.job.book, selection, whole))


def test_the_map_shows_all_that_cleaning_needs(office, tmp_path):
    table = sales()
    book = Book(office, office.open(table.save(tmp_path / "sales.ods").as_uri()))
    text = brief(book, "Sales!C:C")
    book.close()
    regions = [row[2] for row in table.rows]
    for part in (
        "Table A1:G10001: header row 1; data rows 2:10001",
        f"{len(table.rows) - len(table.clean)} duplicate rows",
        f'"North" {sum(region.strip().lower() == "north" for region in regions)}',
        f"Cells with stray spaces: {sum(region != region.strip() for region in regions)} in C",
        f"{sum(not region.strip().istitle() for region in regions)} in another case",
        f'{sum(isinstance(row[6], str) for row in table.rows)} numbers as text ("$',
        f"{sum(row[5] is None for row in table.rows)} blank",
        "dates 2025-01-01..2025-12-31",
        "Selected: Sales!C:C, 10,001 filled cells in C1:C10001",
    ):
        assert part in text
    assert len(text) < 1_700


def test_a_small_sheet_is_sent_whole_with_its_formulas(local_book):
    local_book.given("B2", [["Item", "Net", "Gross"], ["Tea", 4, "=C3*1.5"], ["Jam", 2, "=C4*1.5"]])
    text = brief(local_book)
    assert f"locale {local_book.office.locale}" in text
    assert "|B|C|D\n2|Item|Net|Gross\n3|Tea|4|6\n4|Jam|2|3\nD3:D4 =C3*1.5 filled" in text


def test_a_column_has_its_formula_and_the_exceptions(book):
    book.given("A1", [["N", "Double"], *[[row, None] for row in range(2, 1001)]])
    book.call("write", range="B2:B1000", formula="=A2*2")
    book.given("B50", [[7], ["=A51*3"]])
    assert "B2:B1000 =A2*2 filled down, but B50 typed 7, B51 =A51*3" in brief(book)


def test_the_map_names_what_cells_do_not_show(book):
    book.given("A1", [["Title", None], ["Item", "Net"], ["Tea", 4], ["Jam", "=1/0"]])
    book.cells("A1:B1").merge(True)
    book.cells("3:3").Rows.IsVisible = False
    book.cells("B3").CellBackColor = 0xFFFF00
    book.document.NamedRanges.addNewByName("Net", "$Sheet1.$B$3:$B$4", book.cell("A1").CellAddress, 0)
    book.document.DatabaseRanges.addNewByName("Goods", book.cells("A2:B4").RangeAddress)
    book.document.DatabaseRanges.getByName("Goods").AutoFilter = True
    book.sheet().Annotations.insertNew(book.cell("A4").CellAddress, "Ask")
    book.sheet("Old").IsVisible = False
    book.call("chart", title="Net by item", type="column", data="A2:B4")
    book.call("rule", action="highlight", range="B3:B4", test=">", values=[3], fill="red")
    book.call("rule", action="dropdown", range="A3:A4", values=["Tea", "Jam"])
    assert "Validation: A3 " in book.call("read", range="A3", show="details")
    book.sheet().protect("")
    before, text = book.snapshot(), brief(book)
    for part in (
        *("Sheet Sheet1 A1:B4, protected", "Sheet Old, hidden, empty", "Merged: A1:B1", "Hidden rows (1)"),
        *("Fills: #FFFF00 B3", "Net =Sheet1!$B$3:$B$4", "Named tables: Goods A2:B4", "Filter: A2:B4"),
        *("Comments: A4", "Errors: 1 in B4", "Net by item", "Conditional formats: B3:B4", "Validation: A3:A4"),
    ):
        assert part in text
    assert book.snapshot() == before
    for suffix in ("ods", "xlsx"):
        opened = book.reopened(suffix)
        text, modified = brief(opened), opened.document.isModified()
        opened.close()
        assert "Net by item" in text
        assert not modified


def test_dates_by_cell_style_and_codes_are_told_from_numbers(book):
    book.given("A1", [["Mixed", "Code"], *[[45_000 + row, f"{row:03}"] for row in range(900)]])
    style = book.document.createInstance("com.sun.star.style.CellStyle")
    book.document.StyleFamilies.getByName("CellStyles").insertByName("Day", style)
    style.NumberFormat = book.document.NumberFormats.getStandardFormat(2, book.document.CharLocale)
    book.cells("A2:A3").CellStyle = "Day"
    text = brief(book)
    assert "898 integers 45002..45899, unique; 2 dates 2023-03-15..2023-03-16" in text
    assert 'B "Code": text, unique' in text


def test_a_large_table_is_sampled_and_inspect_reads_it_all(book):
    book.cells("A1:D1").setDataArray([[*"abcd"]])
    book.cells("A2:D2").setDataArray([[1.0] * 4])
    book.cells("A2:D40001").fillAuto(0, 1)
    assert "SAMPLED, so what is said of the columns holds only for rows 2:3001, " in brief(book)
    deep = book.call("inspect", sheet="sheet1")
    assert "SAMPLED" not in deep
    assert "integers 1..40000, unique" in deep


def test_the_map_is_bounded_and_says_what_it_left_out(book):
    rows = [[f"A rather long heading {column}" for column in range(50)], *[[f"text {n}"] * 50 for n in range(20)]]
    for name in ["", *(f"Month {number}" for number in range(44))]:
        book.sheet(name).getCellRangeByName("A1:AX21").setDataArray(rows)
    text = brief(book, "A:AX")
    assert len(text) <= 12_000
    for part in ("Columns AO:AX (headers only)", ", headers only", "not described", "'Month 43'"):
        assert part in text


def test_a_column_of_mostly_zeros_says_where_the_other_numbers_are(book):
    book.given("A1", [["Order", "Refund"], *[[f"o{row}", {40: 12.5, 700: 80}.get(row, 0)] for row in range(2, 1001)]])
    assert 'B "Refund": numbers: 997 are zero, the others are 12.5..80 (rows 40, 700)' in brief(book)
    book.call("format", range="B:B", number_format="0")
    assert "(rows 40, 700), format 0" in brief(book)


def test_long_texts_keep_the_end_in_which_they_differ(book):
    stem = "Company/Finance/Reports/Quarterly figures/Consolidated statements/Final/"
    book.given("A1", [["File"], *[[stem + ("North", "South")[row % 2]] for row in range(300)]])
    lines = brief(book).splitlines()
    assert [line[-6:] for line in lines if line.startswith(("2|Company", "3|Company"))] == ["/North", "/South"]
    assert '/North" 150, ' in lines[-1] and lines[-1].endswith('/South" 150')
    assert book.call("write", range="C1:C4", formula="=A2").endswith("/Final/South")


def test_a_short_wide_table_is_shown_whole_where_that_costs_little_more(book):
    wide = [[f"Heading {column}" for column in range(30)], *[[f"entry {row}"] * 30 for row in range(22)]]
    book.given("A1", wide)
    assert "Sheet Sheet1 A1:AD23, all cells shown" in brief(book)
    book.given("A1", [[f"Week {column}" for column in range(30)], *[[row] * 30 for row in range(22)]])
    book.given("A30", [["Order", "Units"], *[[f"order {row}", row] for row in range(2000)]])
    text = brief(book)
    assert "all cells shown" not in text
    assert "\n12|10|10|10|" in text


@pytest.mark.parametrize("height", [4, 900])
def test_a_hidden_row_is_marked_as_it_is_in_a_read(book, height):
    book.given("A1", [["Item", "Units"], *[[f"item {row}", row] for row in range(height)]])
    book.cells("3:3").Rows.IsVisible = False
    assert "\n2|item 0|0\n3 (hidden)|item 1|1\n" in brief(book)


def test_formats_are_named_with_their_cells(local_book):
    local_book.given(
        "A1", [["Item", "Figure"], ["Net", 40], ["Tax", 8], ["Share", 0.2], ["Count", None], ["Due", None]]
    )
    local_book.call("format", range="B2:B3,B6", number_format="#,##0.00")
    local_book.call("format", range="B4", number_format="0%")
    (line,) = (line for line in brief(local_book).splitlines() if line.startswith("Formats: "))
    assert set(line[len("Formats: ") :].split("; ")) == {"#,##0.00 in B2:B3, B6", "0% in B4"}


def test_like_rows_of_sums_are_all_subtotals(book):
    hours = [["Name", "Day", "Night"], ["Zoe", 8, None], ["Abe", None, 6], ["Kim", 4, 2]]
    book.given("A1", [*hours, ["By day", "=SUM(B2:B4)", None], ["By night", "=SUM(C2:C4)", None], ["Rate", 12, 15]])
    assert "data rows 2:7; subtotals in rows 5:6" in brief(book)


@pytest.mark.parametrize("height", [3, 900])
def test_stray_spaces_are_one_line_for_all_columns(book, height):
    book.given("A1", [["Town", "Street", "Name"], *[["Bonn ", f"Lane {row}", f" n{row}"] for row in range(height)]])
    lines = [line for line in brief(book).splitlines() if "stray" in line]
    assert lines == [f'Cells with stray spaces: {height} in A, {height} in C ("Bonn ", " n0")']


def test_in_a_wide_table_the_columns_that_a_question_names_are_described(book):
    headers = [f"A long heading {column}" for column in range(120)]
    headers[100] = "Net margin"
    book.given("Wide!A1", [headers, *[[row + column for column in range(120)] for row in range(60)]])
    book.given("A1", [headers, *[[row + column for column in range(120)] for row in range(60)]])
    assert "Net margin" not in brief(book)
    text = book.request(Brief(book.job.book, question="IF the net  margin is over column BA, put it in DP2."))
    assert text.count("Net margin") == 2
    for part in ('CW "Net margin": integers 100..159', 'BA "A long heading 52": integers', 'DP "A long heading 119": '):
        assert part in text
    later = book.request(Brief(book.job.book, whole=False, question="And the average?"))
    assert later.endswith("The last map still holds.")


def test_a_later_question_carries_only_what_changed(book):
    book.given("A1", [["Item", "N"], *[[f"item {row}", row] for row in range(2, 21)]])
    book.given("Other!A1", [["untouched"]])
    assert "untouched" in brief(book, whole=False)
    assert brief(book, whole=False).endswith("The last map still holds.")
    book.call("write", range="B3", values=[[300]], overwrite=True)
    book.do("EnterString", "B5", StringName="500")
    text = brief(book, whole=False)
    assert "The user: changed Sheet1!B5.\nYou: Write " in text
    assert text.endswith("|A|B\n3|item 3|300\n5|item 5|500")
    assert "untouched" not in text
    book.cells("A9:B9").clearContents(23)
    assert "No longer so: " in brief(book, whole=False)


@pytest.fixture
def secret(book):
    """The word `marker` is in all that belongs to a sheet that is not chosen."""
    book.given("marker!A1", [["marker head", "marker"], [1, "=1/0"], [2, '="marker"']])
    book.sheet("marker").Annotations.insertNew(book.cell("marker!A1").CellAddress, "marker note")
    for name, content in (("marker_name", "$marker.$A$2"), ("Twice", "2*marker_name"), ("Open", "$Sheet1.$A$1")):
        book.document.NamedRanges.addNewByName(name, content, book.cell("A1").CellAddress, 0)
    book.document.DatabaseRanges.addNewByName("marker_table", book.cells("marker!A1:B3").RangeAddress)
    formulas = ["=$marker.A2", "=marker_name+Twice", "=SUM($Sheet1.C1:$marker.C2)", "=$marker.B2", "=$marker.A9*2"]
    book.given("A1", [["Head"], *[[formula] for formula in [*formulas, "=SUM(marker_table[marker head])"]]])
    book.begin(["Sheet1"])
    return book


def test_nothing_of_an_unchosen_sheet_is_shown(secret):
    kinds = ("errors", "formulas", "duplicates", "gaps", "areas", "comments", "audit")
    texts = [
        brief(secret, "marker!A1:B3"),
        brief(secret, "A2"),
        secret.call("inspect"),
        *(secret.call("read", range="A:C", show=show) for show in ("values", "formulas", "both", "details")),
        *(secret.call("search", kind=kind) for kind in kinds),
        *(secret.call("search", kind=kind, query="mark") for kind in ("text", "pattern", "formulas")),
        *(secret.request(Compute(secret.job.book, hint)) for hint in ("overview", "errors", "totals")),
    ]
    assert [text for text in texts if "marker" in text] == []
    assert "A2 ='(not chosen)'!A2" in texts[0]
    assert "Names: Open =Sheet1!$A$1" in texts[0]
    for tool, arguments in (("inspect", {"sheet": "marker"}), ("read", {"range": "marker!A1"})):
        assert "not among the sheets" in secret.refused(tool, **arguments)


@pytest.mark.parametrize(("tool", "budget"), [("inspect", 250), ("read", 450), ("search", 550)])
def test_the_reading_tools_cost_little_prompt(tool, budget):
    assert len(json.dumps(declaration(TOOLS[tool]))) <= budget


def test_a_sheet_that_the_question_names_is_described_before_the_others(book):
    for number in range(14):
        rows = [[f"sheet {number} row {row} column {column}" for column in range(8)] for row in range(30)]
        book.given(f"'Part {number}'!A1", [[f"Heading {column}" for column in range(8)], *rows])
    assert "sheet 13 row 29" not in brief(book)
    text = book.request(Brief(book.job.book, question="Look it up on part 13."))
    assert "sheet 13 row 29" in text and len(text) <= 12_000


def test_pasted_errors_are_no_formula_that_others_break(book):
    book.given("A1", [["Id", "Land"], *([n, "=#N/A" if n % 9 < 2 else f"L{n % 3}"] for n in range(5_000))])
    text = brief(book)
    assert "errors (B2 #N/A)" in text and "=#N/A" not in text
