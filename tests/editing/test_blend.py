import pytest

from rig import uno

BOLD, NAVY, GRAY, NONE = 150, 0x000080, 0xEEEEEE, -1


def set_format(book, address, code):
    english = uno.createUnoStruct("com.sun.star.lang.Locale", Language="en", Country="US")
    key = book.document.NumberFormats.addNewConverted(code, english, book.document.CharLocale)
    book.cells(address).NumberFormat = key


def ledger(book, rows=3):
    book.given("A1", [["Item", "Amount", "Due"], *[[f"Item {n}", 100 * n, 46000 + n] for n in range(1, rows + 1)]])
    book.cells("A1:C1").setPropertyValues(("CellBackColor", "CharWeight"), (NAVY, BOLD))
    if rows:
        book.cells(f"A2:C{rows + 1}").CharFontName = "Liberation Serif"
        set_format(book, f"B2:B{rows + 1}", '#,##0" kg"')
        set_format(book, f"C2:C{rows + 1}", "yyyy-mm")


def test_a_new_row_looks_like_the_rows_above(local_book):
    ledger(local_book)
    local_book.edit("write", range="A5", values=[["Rope", 250, "2026-08-27"]])
    assert [local_book.cell(address).String for address in ("B5", "C5")] == ["250 kg", "2026-08"]
    assert local_book.cell("A5").CharFontName == "Liberation Serif"


def test_the_second_record_looks_like_the_first(book):
    ledger(book, 1)
    book.edit("write", range="A3", values=[["Rope", 250]])
    assert (book.cell("B3").String, book.cell("B3").CharWeight) == ("250 kg", 100)


def test_data_never_takes_the_look_of_the_header(book):
    ledger(book, 0)
    book.edit("write", range="A2", values=[["Rope", 250]])
    assert (book.cell("A2").CharWeight, book.cell("A2").CellBackColor) == (100, NONE)


def test_data_never_takes_the_look_of_a_total(book):
    ledger(book)
    book.given("A5", [["Total", "=SUM(B2:B4)"]])
    book.cells("A5:C5").CellBackColor = GRAY
    book.edit("write", range="A6", values=[["Count", 3]])
    assert (book.cell("B6").String, book.cell("B6").CellBackColor) == ("3", NONE)


def test_bands_go_on_and_a_highlight_does_not(book):
    ledger(book, 4)
    for row in ("A3:C3", "A5:C5"):
        book.cells(row).CellBackColor = GRAY
    book.cell("A5").CharColor = 0xFF0000
    book.edit("write", range="A6", values=[["a", 1], ["b", 2], ["c", 3]])
    assert [book.cell(f"A{row}").CellBackColor for row in (6, 7, 8)] == [NONE, GRAY, NONE]
    assert book.cell("A6").CharColor == NONE


def test_a_format_that_would_misstate_the_value_is_not_copied(book):
    ledger(book)
    book.edit("write", range="A5", values=[["Rate", 0.19, 12]])
    assert [book.cell(address).String for address in ("B5", "C5")] == ["0.19", "12"]


def test_a_format_that_the_user_prepared_stays(book):
    ledger(book)
    set_format(book, "B5", "0.000")
    book.cell("B5").CharFontName = "DejaVu Sans"
    book.edit("write", range="A5", values=[["Rope", 2]])
    assert (book.cell("B5").String, book.cell("B5").CharFontName) == ("2.000", "DejaVu Sans")


def test_a_new_column_takes_the_look_but_not_the_number_format(book):
    ledger(book)
    book.edit("write", range="D1", values=[["Share of the whole year"], [0.25], [0.5], [0.25]])
    assert (book.cell("D1").CellBackColor, book.cell("D1").CharWeight) == (NAVY, BOLD)
    assert (book.cell("D2").String, book.cell("D2").CharFontName) == ("0.25", "Liberation Serif")
    assert book.cell("D1").Size.Width > 4000


def test_a_column_filled_under_its_new_header_follows_the_rows_beside_it(book):
    ledger(book)
    book.given("A5", [["Total", "=SUM(B2:B4)"]])
    book.cells("A5:C5").CellBackColor = GRAY
    book.edits(("write", {"range": "D1", "values": [["Half"]]}), ("write", {"range": "D2:D5", "formula": "=B2/2"}))
    assert [book.cell(f"D{row}").CellBackColor for row in (1, 2, 5)] == [NAVY, NONE, GRAY]


def test_columns_widen_for_numbers_and_never_narrow(local_book):
    local_book.given("A1", [["A title that is far longer than any number below it, and spills over"]])
    local_book.given("B2", [["unit"]])
    local_book.cells("B1").Columns.Width = 8000
    local_book.edit("write", range="A3", values=[["2026-08-27 14:30", 1]])
    assert 2700 < local_book.cell("A3").Size.Width < 4200
    assert abs(local_book.cell("B3").Size.Width - 8000) < 5


def test_a_protected_sheet_keeps_its_widths(book):
    protection = book.cell("A1").CellProtection
    protection.IsLocked = False
    book.cell("A1").CellProtection = protection
    book.sheet().protect("")
    width = book.cell("A1").Size.Width
    book.edit("write", range="A1", values=[["2026-08-27 14:30"]])
    assert book.cell("A1").Size.Width == width


@pytest.mark.parametrize("complication", ["", "an error", "a hidden row", "several formats"])
def test_one_wide_number_far_down_widens_its_column(book, complication):
    book.given("Other!A1", [[1, 1, "text"]] * 900)
    book.given("Other!B801", [[-123_456_789_012]])
    if complication == "an error":
        book.given("Other!B5", [["=1/0"]])
    if complication == "a hidden row":
        book.sheet("Other").Rows.getByIndex(800).IsVisible = False
    if complication == "several formats":
        book.cells("Other!A7:C7").CellBackColor = book.cells("Other!A850:C850").CellBackColor = 0xFFFF00
    usual = book.cells("Other!A1").Size.Width
    book.call("format", range="Other!A1:C900", number_format="#,##0.00")
    assert [book.cells(f"Other!{column}1").Size.Width > usual for column in "ABC"] == [False, True, False]
