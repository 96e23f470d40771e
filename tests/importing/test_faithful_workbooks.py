"""An imported cell shows what it showed in its file, and the workbook's own cells stay as they were."""

import io
import re
import zipfile
from datetime import date, datetime, time, timedelta

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import NamedStyle, PatternFill
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.table import Table, TableColumn

from rig import workbooks
from rig.book import Book
from rig.charts import charts, plotted


def workbook(**sheets):
    made = Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def content(made):
    made.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(made, *changes):
    with zipfile.ZipFile(io.BytesIO(content(made))) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for pattern, replacement in changes:
                text = re.sub(pattern, replacement, text)
            new.writestr(name, text)
    return file.getvalue()


def shown(book, address):
    cells = book.cells(address)
    columns, rows = range(cells.Columns.Count), range(cells.Rows.Count)
    return [[cells.getCellByPosition(column, row).String for column in columns] for row in rows]


@pytest.fixture
def opened(office, tmp_path):
    """Opens the user's own workbook."""
    books = []

    def open_book(made):
        made.save(tmp_path / "own.xlsx")
        books.append(Book(office, office.open((tmp_path / "own.xlsx").as_uri())))
        for sheet in books[0].document.Sheets:  # Calc would measure these rows anew in an undo.
            sheet.Rows.Height = 600
        books[0].snapshot()  # The first save of an xlsx differs from the later ones.
        return books[0]

    yield open_book
    books[0].close()


def import_into(book, folder, made, **arguments):
    book.job.attachments["other.xlsx"] = path = folder / "other.xlsx"
    path.write_bytes(made if isinstance(made, bytes) else content(made))
    return book.edit("import_file", file="other.xlsx", **arguments)


def month(units):
    amount = "=Sales[[#This Row],[Units]]*10"
    made = workbook(Report=[["=SUM(Sales[Amount])"]], List=[["Units", "Amount"], [units, amount], [units + 1, amount]])
    columns = [TableColumn(id=1, name="Units"), TableColumn(id=2, name="Amount")]
    made["List"].add_table(Table(displayName="Sales", ref="A1:B3", tableColumns=columns))
    return made


def test_last_months_table_comes_beside_this_months(opened, tmp_path):
    book = opened(month(1))
    import_into(book, tmp_path, month(5))
    assert (book.formulas("Report!A1"), book.formulas("'Report (2)'!A1")) == (
        [["=SUM(Sales[Amount])"]],
        [["=SUM(Sales_2[Amount])"]],
    )
    book.given("List!A2", [[2]])
    book.given("'List (2)'!A2", [[100]])
    assert book.values("Report!A1") + book.values("'Report (2)'!A1") == [[40], [1060]]
    book.undo(), book.undo(), book.undo()
    assert (book.document.DatabaseRanges.ElementNames, book.values("Report!A1")) == (("Sales",), [[30]])


def test_a_table_on_the_last_sheet_outlives_an_import_at_a_cell(opened, tmp_path):
    book = opened(month(1))
    import_into(book, tmp_path, month(5), sheets=["List"], range="Report!D1")
    book.given("List!A2", [[2]])
    assert (book.values("Report!A1"), book.values("Report!D2:E2")) == ([[40]], [[5, 50]])


def test_a_table_on_the_last_sheet_outlives_the_undo_of_a_text_file(opened, tmp_path):
    book = opened(month(1))
    book.job.attachments["rates.csv"] = tmp_path / "rates.csv"
    (tmp_path / "rates.csv").write_text("Rate\n5\n")
    book.edit("import_file", file="rates.csv")
    assert (book.formulas("Report!A1"), book.values("Report!A1")) == ([["=SUM(Sales[Amount])"]], [[30]])


def test_charts_and_rules_go_on_working_after_an_import_at_a_cell(book, tmp_path):
    workbooks.busy(book)
    book.document.DatabaseRanges.addNewByName("Last", book.cells("Spare!A1:B3").RangeAddress)
    import_into(book, tmp_path, workbook(Rates=[[1, "=A1*2"]]), range="Report!H1")
    book.given("G1", [[9]])
    assert list(plotted(charts(book, "Sheet1")[0]).values()) == [[9, 5, 7]]
    assert book.cell("Report!A5").Validation.Formula1 == "$Sheet1.$A$2:$A$9"
    assert book.document.DatabaseRanges.hasByName("Last")


def diary(epoch):
    made = workbook(
        Diary=[
            [date(2026, 1, 31), datetime(2026, 2, 1, 9, 30), time(9, 30), timedelta(hours=30), 46_000],
            ["=A1+1", "=YEAR(A1)", "=DATE(2026,3,1)-A1", "=A1=46053", "=Other!A1"],
        ],
        Other=[[date(2025, 12, 24)]],
    )
    made.epoch, sheet = epoch, made["Diary"]
    sheet["A1"].comment = Comment("Month's end", "")
    sheet["A2"].number_format = sheet["E2"].number_format = "yyyy-mm-dd"
    sheet["C2"].number_format = "0"
    return made


@pytest.mark.parametrize("place", ["", "Own!A1"])
@pytest.mark.parametrize(
    "epochs", [(CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900), (CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904)]
)
def test_dates_stay_the_same_days_between_the_1900_and_1904_systems(opened, tmp_path, epochs, place):
    own = workbook(Own=[])
    own.epoch = epochs[0]
    book, sheet = opened(own), "Own" if place else "Diary"
    import_into(book, tmp_path, diary(epochs[1]), sheets=["Diary"], range=place)
    assert shown(book, f"{sheet}!A1:E2") == [
        ["2026-01-31", "2026-02-01 9:30:00", "9:30:00", "30:00:00", "46000"],
        ["2026-02-01", "2026", "29", str(epochs[1] == CALENDAR_WINDOWS_1900).upper(), "2025-12-24"],
    ]
    assert book.formulas(f"{sheet}!A2:C2") == [["=A1+1", "=YEAR(A1)", "=DATE(2026;3;1)-A1"]]
    assert book.cell(f"{sheet}!A1").Annotation.String == "Month's end"


def test_the_dates_in_rules_stay_the_same_days(book, attach):
    made, new_year = diary(CALENDAR_MAC_1904), (date(2026, 1, 1) - date(1904, 1, 1)).days
    made["Diary"].add_data_validation(DataValidation("date", new_year, operator="greaterThan", sqref="A1"))
    made["Diary"].conditional_formatting.add(
        "A1", CellIsRule("lessThan", [new_year], fill=PatternFill(bgColor="FF0000"))
    )
    made["Diary"].conditional_formatting.add("E1", CellIsRule("lessThan", [500], fill=PatternFill(bgColor="FF0000")))
    book.call("import_file", file=attach("diary.xlsx", content(made)))
    day, amount = book.cell("Diary!A1"), book.cell("Diary!E1")
    assert day.Validation.Formula1 == day.ConditionalFormat.getByIndex(0).Formula1 == "46023"
    assert amount.ConditionalFormat.getByIndex(0).Formula1 == "500"


def styled(code, colour):
    made = workbook(Rates=[[0.25, 1]])
    made["Rates"]["A1"].style = NamedStyle("Rate", number_format=code, fill=PatternFill("solid", colour))
    made["Rates"].conditional_formatting.add("B1", CellIsRule("equal", [1], fill=PatternFill(bgColor=colour)))
    return made


@pytest.mark.parametrize(("place", "sheet", "row"), [("", "'Rates (2)'", 1), ("A5", "Rates", 5)])
def test_a_style_of_the_same_name_keeps_its_own_look(opened, tmp_path, place, sheet, row):
    book = opened(styled("0.000", "FF0000"))
    import_into(book, tmp_path, styled("0%", "00FF00"), range=place)
    assert (book.cell("Rates!A1").String, book.cell(f"{sheet}!A{row}").String) == ("0.250", "25%")
    assert [book.cell(cell).CellBackColor for cell in ("Rates!A1", f"{sheet}!A{row}")] == [0xFF0000, 0x00FF00]
    styles = book.document.StyleFamilies.getByName("CellStyles")
    rules = [book.cell(cell).ConditionalFormat.getByIndex(0) for cell in ("Rates!B1", f"{sheet}!B{row}")]
    assert [styles.getByName(rule.StyleName).CellBackColor for rule in rules] == [0xFF0000, 0x00FF00]


def test_plain_numbers_do_not_take_the_format_of_this_workbooks_default_style(book, tmp_path):
    book.document.StyleFamilies.getByName("CellStyles").getByName("Default").NumberFormat = 1  # No decimals.
    import_into(book, tmp_path, workbook(Rates=[[0.25, "=A1*2"]]))
    assert shown(book, "Rates!A1:B1") == [["0.25", "0.5"]]


def test_a_formula_that_this_workbooks_settings_would_change_comes_as_its_value(book, tmp_path):
    book.document.IgnoreCase = False
    rows = [["Yes", '=IF(A1="yes",1/3,0)', "=SUM(B1:B2)*3"], ["yes", '=IF(A2="yes",1/3,0)']]
    receipt = import_into(book, tmp_path, workbook(Votes=rows))
    assert book.values("Votes!B1:C1") == [[1 / 3, 2]] and "1 formulas" in receipt and "Votes!B1" in receipt
    assert book.formulas("Votes!C1") + book.formulas("Votes!B2") == [["=SUM(B1:B2)*3"], ['=IF(A2="yes";1/3;0)']]


def test_random_numbers_and_what_uses_them_stay_formulas(book, attach):
    book.call("import_file", file=attach("dice.xlsx", content(workbook(Dice=[["=RAND()", "=A1*6", "=NOW()"]]))))
    assert book.formulas("Dice!A1:C1") == [["=RAND()", "=A1*6", "=NOW()"]]


def test_a_circle_that_the_file_iterates_keeps_its_results(book, tmp_path):
    made = workbook(Loan=[[100, "=A1+C1", "=B1/10"]])
    made.calculation.iterate = True
    import_into(book, tmp_path, made)
    assert book.values("Loan!B1:C1")[0] == pytest.approx([111.11, 11.11], abs=0.01)
    assert not book.document.IsIterationEnabled


def test_indirect_never_reads_this_workbooks_sheet_in_place_of_the_files(book, tmp_path):
    book.given("A1", [[999]])
    import_into(book, tmp_path, workbook(Sheet1=[[5]], Sums=[['=INDIRECT("Sheet1!A1")', '=INDIRECT("Sums!C1")', 7]]))
    assert book.formulas("Sums!A1:B1") == [["5", '=INDIRECT("Sums!C1")']] and book.values("Sums!B1") == [[7]]


def test_the_saved_result_of_a_function_that_calc_lacks_is_kept(book, attach):
    made = workbook(Codes=[["=_xlfn.FIELDVALUE(C1,1)", '=A1&"!"']])
    saved = [(r'"A1"><f>(.*?)</f><v ?/?>(?:</v>)?', r'"A1" t="str"><f>\1</f><v>007</v>')]
    saved += [(r'"B1"><f>(.*?)</f><v ?/?>(?:</v>)?', r'"B1" t="str"><f>\1</f><v>007!</v>')]
    excel = [(' fullCalcOnLoad="1"', ""), ("<workbookPr", '<fileVersion appName="xl" lastEdited="7"/><workbookPr')]
    book.call("import_file", file=attach("codes.xlsx", rewritten(made, *saved, *excel)))
    assert (book.values("Codes!A1:B1"), book.formulas("Codes!B1")) == ([["007", "007!"]], [['=A1&"!"']])


def test_a_file_whose_program_saved_zeros_for_results_is_calculated(book, tmp_path):
    excel = ("<workbookPr", '<fileVersion appName="xl" lastEdited="4"/><workbookPr')
    import_into(
        book, tmp_path, rewritten(workbook(Sums=[[2, "=A1*3"]]), (r"</f><v ?/?>(?:</v>)?", "</f><v>0</v>"), excel)
    )
    assert (book.values("Sums!B1"), book.formulas("Sums!B1")) == ([[6]], [["=A1*3"]])


def test_at_a_cell_a_formula_does_not_take_in_the_cells_around(book, tmp_path):
    book.given("A20", [[1000]])
    import_into(book, tmp_path, workbook(Sums=[[1, "=SUM(A1:A50)"], [2, "=SUM(A1:A2)"]]), range="A1")
    assert book.formulas("B1:B2") == [["3"], ["=SUM(A1:A2)"]]


def filtered_list():
    made = workbook(List=[["Item", "Region"], ["Tea", "N"], ["Milk", "S"], ["Jam", "N"]])
    table = Table(displayName="Items", ref="A1:B4", autoFilter=AutoFilter(ref="A1:B4"))
    table.autoFilter.add_filter_column(1, ["N"])
    made["List"].add_table(table)
    made["List"].row_dimensions[3].hidden = True
    return made


def test_a_filtered_list_goes_to_a_cell_with_all_its_rows(book, tmp_path):
    import_into(book, tmp_path, filtered_list(), range="D2")
    assert book.values("D2:D5") == [["Item"], ["Tea"], ["Milk"], ["Jam"]]


def test_a_filtered_table_comes_with_its_conditions(book, tmp_path):
    import_into(book, tmp_path, filtered_list())
    (field,) = book.document.DatabaseRanges.getByName("Items").FilterDescriptor.getFilterFields3()
    assert (field.Field, field.Values[0].StringValue, book.cells("List!A3").Rows.IsVisible) == (1, "N", False)


def test_a_hidden_sheet_stays_hidden_unless_it_is_asked_for(book, tmp_path):
    made = workbook(Front=[["=Lists!A1"]], Lists=[[1]])
    made["Lists"].sheet_state = "hidden"
    import_into(book, tmp_path, made)
    import_into(book, tmp_path, made, sheets=["Lists"])
    assert [sheet.IsVisible for sheet in book.document.Sheets] == [True, True, False, True]


def test_a_hyperlink_follows_a_sheet_that_gets_a_number(book, tmp_path):
    made = workbook(Contents=[["Figures"]], Sheet1=[[1]])
    made["Contents"]["A1"].hyperlink = Hyperlink(ref="A1", location="Sheet1!A1")
    import_into(book, tmp_path, made)
    assert re.fullmatch(r"#'Sheet1 \(2\)'[.!]A1", book.cell("Contents!A1").TextFields.getByIndex(0).URL)


def test_names_of_a_sheet_keep_their_meaning_and_those_that_need_more_stay_out(book, tmp_path):
    book.given("A1", [[999]])
    book.document.NamedRanges.addNewByName("Rate", "$Sheet1.$A$1", book.cell("A1").CellAddress, 0)
    made = workbook(Loan=[[5, "=Rate*2"]], Other=[[1]])
    made["Loan"].defined_names["Rate"] = DefinedName("Rate", attr_text="Loan!$A$1")
    made.defined_names["Both"] = DefinedName("Both", attr_text="Loan!$A$1+Other!$A$1")
    import_into(book, tmp_path, made, sheets=["Loan"])
    book.given("Loan!A1", [[6]])
    assert (book.values("Loan!B1"), book.document.NamedRanges.ElementNames) == ([[12]], ("Rate",))
    assert not book.document.ExternalDocLinks.hasElements()


def test_a_print_area_and_a_name_with_a_dot_do_not_stop_the_import(book, tmp_path):
    made = workbook(Invoice=[[0.2, "=Tax.Rate*100"]])
    made["Invoice"].print_area = "A1:B1"
    made.defined_names["Tax.Rate"] = DefinedName("Tax.Rate", attr_text="Invoice!$A$1")
    receipt = import_into(book, tmp_path, made)
    assert book.values("Invoice!B1") == [[20]] and "came as values" in receipt


def test_a_filtered_table_on_the_last_sheet_is_untouched_by_an_import_at_a_cell(opened, tmp_path):
    own = filtered_list()
    front = own.create_sheet("Front", 0)
    for row in [["Code", "Count"], ["x", "=COUNTA(Items[Item])"]]:
        front.append(row)
    front.add_table(Table(displayName="Codes", ref="A1:B2"))
    own["List"].protection.sheet = True
    book = opened(own)
    tables = [line for line in book.snapshot() if "database-range" in line or "filter" in line]
    import_into(book, tmp_path, workbook(Rates=[[1, "=A1*2"]]), range="Front!E1")
    assert [line for line in book.snapshot() if "database-range" in line or "filter" in line] == tables
    book.document.calculateAll()
    assert book.values("Front!B2") + book.values("Front!E1:F1") == [[3], [1, 2]]


def test_while_changes_are_tracked_only_text_files_come_in(book, attach):
    book.document.RecordChanges = True
    assert "tracked" in book.refused("import_file", file=attach("rates.xlsx", content(workbook(Rates=[[1]]))))
    book.call("import_file", file=attach("rates.csv", "Rate\n1\n"))
    assert book.values("rates!A2") == [[1]] and "deletion" not in "".join(book.snapshot())
