import json

import pytest

from calc_agent.model.calls import declaration
from calc_agent.model.tools import TOOLS

BOLD, NONE = 150, -1


def sales(book):
    book.given("A1", [["Sales by region and product line, all figures before tax"]])
    rows = [["North", 2024, 10001, 1200, 1234.5], ["South-South-West", 2025, 10002, 35000, 99.99]]
    book.given("A3", [["Region", "Year", "Order no", "Units", "Revenue"], *rows])
    book.given("A6", [["Total", None, None, "=SUM(D4:D5)", "=SUM(E4:E5)"]])


@pytest.mark.parametrize(("tool", "budget"), [("format", 1150), ("grid", 750), ("sheet", 950)])
def test_the_schema_keeps_to_its_budget(tool, budget):
    assert len(json.dumps(declaration(TOOLS[tool]))) <= budget


def test_number_formats_follow_the_locale(local_book):
    expected = {
        "#,##0.00": ("1,234.50", "1.234,50"),
        "currency": ("$1,234.50", "1.234,50 €"),
        "USD": ("$1,234.50", "$1.234,50"),
        "0.0%": ("123450.0%", "123450,0%"),
        "date": ("05/18/1903", "18.05.1903"),
        "dd/mm/yyyy": ("18/05/1903",) * 2,
        "dd.mm.yyyy hh:mm": ("18.05.1903 12:00",) * 2,
        "[h]:mm": ("29628:00",) * 2,
        "0.0 m": ("1234.5 m", "1234,5 m"),
        "CHF #,##0;[Red](#,##0)": ("CHF 1,235", "CHF 1.235"),
        '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)': (" $1,234.50 ", " $1.234,50 "),
        "0.00E+00": ("1.23E+03", "1,23E+03"),
        "General": ("1234.5", "1234,5"),
    }
    local_book.given("A1", [[1234.5]])
    for code, texts in expected.items():
        text = texts[local_book.office.locale == "de-DE"]
        assert repr(text) in local_book.edit("format", range="A1", number_format=code)
        assert local_book.cell("A1").String == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"number_format": "money"}, "not a number format"),
        ({"number_format": "#.##0,00"}, "en-US"),
        ({"fill": "blurple"}, "not a colour"),
        ({"borders": "wavy"}, "wavy"),
        ({"style": "Fancy"}, "Heading 1"),
        ({"size": 0}, "points"),
        ({"table": True}, "no table"),
        ({}, "Say what to set"),
    ],
)
def test_bad_input_is_refused_with_its_cause(book, arguments, cause):
    assert cause in book.refused("format", range="A1", **arguments)


def test_every_setting_is_made_and_survives_saving(local_book):
    local_book.given("A1", [["a", 1], ["b", 2]])
    settings = {"bold": True, "italic": True, "underline": True, "strikethrough": True, "wrap": True, "size": 14}
    settings |= {"font": "DejaVu Sans", "color": "#f00", "fill": "light blue", "borders": "outline thick navy"}
    local_book.edit("format", range="A1:B2", align="right", valign="middle", indent=1, **settings)
    for saved in (local_book.reopened("ods"), local_book.reopened("xlsx")):
        cell = saved.cell("B2")
        assert (cell.CharWeight, cell.CharPosture.value, cell.CharHeight) == (BOLD, "ITALIC", 14)
        assert (cell.CharUnderline, cell.CharStrikeout, cell.CharFontName) == (1, 1, "DejaVu Sans")
        assert (cell.CharColor, cell.CellBackColor, cell.IsTextWrapped) == (0xFF0000, 0xDDEBF7, True)
        assert (cell.HoriJustify.value, cell.VertJustify, cell.ParaIndent > 0) == ("RIGHT", 2, True)
        assert (cell.RightBorder2.Color, cell.RightBorder2.LineWidth, cell.LeftBorder2.LineWidth) == (0x80, 88, 0)
        saved.close()


def test_several_ranges_share_the_sheet_that_is_named_first(book):
    book.sheet("b2b, sez")
    book.edit("format", range="'b2b, sez'!A1, C:C;5", bold=True)
    assert [book.cell(f"'b2b, sez'!{cell}").CharWeight for cell in ("A1", "C9", "Z5", "B1")] == [BOLD] * 3 + [100]
    book.edit("format", range=["b2b, sez!B1", "Sheet1!A2"], bold=True)
    assert book.cell("'b2b, sez'!B1").CharWeight == book.cell("A2").CharWeight == BOLD


def test_one_side_of_a_border_leaves_the_others(book):
    book.edit("format", range="A1", borders="left")
    book.edit("format", range="A1:B1", borders="bottom double")
    assert (book.cell("A1").LeftBorder2.LineWidth, book.cell("B1").BottomBorder2.LineStyle) == (26, 15)
    book.edit("format", range="A1:B1", borders="none")
    assert (book.cell("A1").LeftBorder2.LineWidth, book.cell("B1").BottomBorder2.LineWidth) == (0, 0)


def test_a_style_goes_under_the_other_settings(local_book):
    local_book.edit("format", range="A1", style="good", color="blue")
    assert (local_book.cell("A1").CellStyle, local_book.cell("A1").CharColor) == ("Good", 0xFF)


def test_a_look_is_copied_and_repeated_without_the_content(book):
    book.given("A1", [["a", 1], ["b", 2]])
    book.call("format", range="A1:B1", fill="yellow", borders="bottom")
    book.call("format", range="B1:B2", number_format="0.00")
    book.call("format", range="D4", italic=True)
    book.edit("format", range="D1:E5", like="A1:B2")
    assert [book.cell(f"D{row}").CellBackColor for row in range(1, 7)] == [0xFFFF00, NONE] * 3
    assert book.cell("E5").NumberFormat == book.cell("B1").NumberFormat != book.cell("D5").NumberFormat
    assert (book.cell("D3").BottomBorder2.LineWidth, book.cell("D4").CharPosture.value) == (26, "NONE")
    assert book.values("D1:E1") == [["", ""]]
    book.edit("format", range="G:H", like="A1:B1")
    assert book.cell("H900000").CellBackColor == 0xFFFF00
    assert "too many parts" in book.refused("format", range="J:K", like="A1:B2")


def test_clearing_keeps_dates_merges_and_content(book):
    book.given("A1", [[46261, 5]])
    book.cells("A2:B2").merge(True)
    book.call("format", range="A1", number_format="yyyy-mm-dd")
    book.call("format", range="B1", number_format="0.00", style="Bad")
    book.call("format", range="A1:B2", bold=True, borders="all")
    book.edit("format", range="A1:B2", clear=True)
    assert [book.cell(cell).String for cell in ("A1", "B1")] == ["2026-08-27", "5"]
    cell = book.cell("B1")
    assert (cell.CharWeight, cell.CellStyle, cell.TopBorder2.LineWidth) == (100, "Default", 0)
    assert book.cell("A2").getIsMerged()


def test_the_table_look_finds_header_and_total_and_spares_years_and_keys(local_book):
    sales(local_book)
    assert "header is A3:E3, the totals A6:E6" in local_book.edit("format", range="B4", table=True)
    shown = [local_book.cell(f"{column}4").String for column in "BCDE"]
    german = local_book.office.locale == "de-DE"
    assert shown == ["2024", "10001", *(["1.200", "1.234,50"] if german else ["1,200", "1,234.50"])]
    assert [local_book.cell(f"A{row}").CharWeight for row in (1, 3, 4, 6)] == [100, BOLD, 100, BOLD]
    assert 2900 < local_book.cell("A1").Size.Width < 4000


def test_a_wider_format_widens_its_column(book):
    book.given("A1", [[123456789]])
    book.edit("format", range="A:A", number_format="$#,##0.00")
    assert book.cell("A1").Size.Width > 2700


def test_wrapped_rows_fit_the_widened_column(book):
    book.given("A1", [["two words"], [123456789]])
    book.edit("format", range="A1:A2", wrap=True, size=18)
    assert book.cell("A1").Size.Height < 1000


def test_numbers_kept_as_text_are_pointed_out(book):
    book.given("A1", [["Q1"], ["1,200"]])
    assert "is text" in book.edit("format", range="A1:A2", number_format="0.00")


def test_filtered_rows_are_formatted_too(book, filtered):
    book.edit("format", range="A2:B6", bold=True, borders="all")
    assert (book.cell("A3").CharWeight, book.cells("A3").Rows.IsVisible) == (BOLD, False)


def test_locked_cells_are_refused_even_as_the_last_range(book):
    book.sheet("Locked").protect("")
    assert "protected" in book.refused("format", range="Sheet1!A1,Locked!A1", bold=True)


def test_a_look_is_not_copied_from_outside_the_scope(book):
    book.sheet("Secret")
    book.begin(["Sheet1"])
    assert "not among" in book.refused("format", range="A1", like="Secret!A1")


def test_undo_leaves_conditional_formats_in_one_piece(book, ruled):
    book.edit("format", range="B3:C4", bold=True, borders="all", style="Note")
    book.edit("format", range="B3", clear=True)
    book.edit("format", range="A1", table=True)
    book.edit("write", range="A7", values=[["b", 1, 2]])


def test_the_receipt_shows_each_range_and_the_extremes_in_their_new_format(book):
    book.given("A1", [[12, None, 7], [-1500, None, 8], [30, None, 2_000_000]])
    receipt = book.edit("format", range="A1:A3,C1:C3", number_format="#,##0;(#,##0)")
    assert receipt.endswith("A1 shows '12', C1 shows '7', A2 shows '(1,500)', C3 shows '2,000,000'.")
