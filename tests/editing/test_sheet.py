import pytest
from openpyxl import load_workbook

from calc_agent.model.codec import decode
from calc_agent.model.requests import Stage
from calc_agent.model.settings import Settings
from calc_agent.model.tools.sheet import Sheet
from rig.office import properties

STRUCTURAL = [
    {"action": "add", "name": "New", "position": 1, "color": "red"},
    {"action": "rename", "name": "Sheet1", "new_name": "It's 2026"},
    {"action": "copy", "name": "Sheet1"},
    {"action": "move", "name": "Sheet1", "position": 3},
    {"action": "hide", "name": "Sheet1"},
    {"action": "color", "name": "Sheet1", "color": "teal"},
    {"action": "delete", "name": "Sheet1"},
    {"action": "define", "name": "Rate", "range": "B2"},
    {"action": "undefine", "name": "Known"},
]
ON_CELLS = [
    {"action": "print", "range": "A1:B4", "page": "landscape, repeat 1:1"},
    {"action": "unlock", "range": "A2:B4"},
    {"action": "note", "range": "A3", "text": "Check this"},
]


def names(book):
    return list(book.document.Sheets.ElementNames)


def linked(book):
    """Sheet1 between two sheets that refer to it, with the last in front."""
    book.given("After!A1", [["=$Sheet1.B2", "=SUM($Sheet1.B2:B4)"]])
    book.given("Before!A1", [["=$Sheet1.B2"]])
    book.document.NamedRanges.addNewByName("Known", "$Sheet1.$B$2", book.cell("A1").CellAddress, 0)
    book.given("After!C1", [["=Known"]])
    book.document.Sheets.moveByName("Before", 0)
    book.document.CurrentController.setActiveSheet(book.sheet("After"))


def page_style(book, sheet):
    return book.document.StyleFamilies.getByName("PageStyles").getByName(book.sheet(sheet).PageStyle)


@pytest.mark.parametrize("edit", [*STRUCTURAL, *ON_CELLS, {"action": "protect"}], ids=lambda edit: edit["action"])
def test_each_edit_is_undone_whole(local_book, edit):
    local_book.given("B2", [[1], [2]])
    linked(local_book)
    local_book.edit("sheet", **edit)


def test_each_edit_is_undone_whole_on_a_filtered_sheet(book, filtered):
    linked(book)
    for edit in [*ON_CELLS, *STRUCTURAL]:
        book.edit("sheet", **edit)
        book.undo()
        book.begin()


def test_protection_is_respected(book):
    linked(book)
    book.sheet("Sheet1").protect("")
    for edit in [*ON_CELLS, STRUCTURAL[5], STRUCTURAL[6]]:
        assert "protected" in book.refused("sheet", **edit)
    book.edit("sheet", action="protect", name="*")
    for edit in STRUCTURAL:
        assert "structure is protected" in book.refused("sheet", **edit)


def test_sheets_go_where_they_are_told(book):
    book.edit("sheet", action="add")
    book.edit("sheet", action="add", name="First", position=1)
    book.edit("sheet", action="copy", name="sheet1")
    assert names(book) == ["First", "Sheet1", "Sheet1 (2)", "Sheet2"]
    book.edit("sheet", action="move", name="First", position=2)
    book.edit("sheet", action="move", name="Sheet2", position=1)
    book.edit("sheet", action="move", name="Sheet1", position=99)
    book.edit("sheet", action="rename", name="First", new_name="FIRST")
    book.call("sheet", action="hide", name="FIRST")
    book.edit("sheet", action="show", name="FIRST")
    assert names(book) == ["Sheet2", "FIRST", "Sheet1 (2)", "Sheet1"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"action": "add", "name": "Q1/Q2"}, "cannot name a sheet"),
        ({"action": "add", "name": "x" * 32}, "1 to 31"),
        ({"action": "add", "name": "SHEET1"}, "taken"),
        ({"action": "add", "name": "New", "color": "blurple"}, "not a colour"),
        ({"action": "add", "values": [[1]]}, "takes no `values`"),
        ({"action": "rename"}, "needs `new_name`"),
        ({"action": "delete", "name": "Sheet1"}, "only sheet"),
        ({"action": "hide"}, "only sheet"),
        ({"action": "define", "name": "Q1", "range": "A1"}, "reads as a cell"),
        ({"action": "define", "name": "Web", "text": '=WEBSERVICE("x")'}, "WEBSERVICE"),
        ({"action": "define", "name": "Bad", "text": "=NOSUCH(1)"}, "NOSUCH"),
        ({"action": "undefine", "name": "Nothing"}, "no name"),
        ({"action": "print", "page": "sideways"}, "landscape or portrait"),
        ({"action": "note", "range": "A1:B2", "text": "x"}, "one cell"),
    ],
)
def test_bad_input_is_refused_with_its_cause(book, arguments, cause):
    assert cause in book.refused("sheet", **arguments)


def test_a_later_call_uses_the_sheet_that_an_earlier_one_made(book):
    book.sheet("Secret")
    book.begin(["Sheet1"])
    book.edits(
        ("sheet", {"action": "add", "name": "New"}),
        ("sheet", {"action": "rename", "name": "Sheet1", "new_name": "Data"}),
        ("sheet", {"action": "copy", "name": "Data", "new_name": "Twin"}),
        ("format", {"range": "A1,New!A1,Twin!B1", "bold": True}),
    )
    assert [book.cell(cell).CharWeight for cell in ("Data!A1", "New!A1", "Twin!B1")] == [150] * 3


def test_deleting_the_home_sheet_says_which_takes_its_place(book):
    book.sheet("Other")
    assert "now means 'Other'" in book.call("sheet", action="delete", name="Sheet1")
    assert "Other!A1" in book.call("format", range="A1", bold=True)


def test_deleting_a_sheet_asks_even_under_the_open_preset_and_shows_the_loss(book):
    book.given("B2", [[1]])
    linked(book)
    (change,) = book.request(Stage(book.job.book, [decode(Sheet, {"action": "delete", "name": "Sheet1"})])).changes
    assert change.loss == "Deletes 1 filled cell · 4 formulas refer to it"
    book.begin(settings=Settings(preset="open"))
    assert "rejected" in book.refused("sheet", action="delete", name="Sheet1")


def test_sheets_outside_the_scope_are_neither_named_nor_changed(book):
    book.given("Secret!A1", [["=$Sheet1.A1"]])
    book.sheet("Other")
    book.document.NamedRanges.addNewByName("Hidden", "$Secret.$A$1", book.cell("A1").CellAddress, 0)
    book.begin(["Sheet1", "Other"])
    texts = [
        book.refused("sheet", action="delete", name="Sheet1"),
        book.refused("sheet", action="define", name="Hidden", range="A1"),
        book.refused("sheet", action="undefine", name="Hidden"),
        book.edit("sheet", action="move", name="Other", position=1),
        book.edit("sheet", action="add", name="New"),
    ]
    assert "Secret" not in "".join(texts) and "as sheet 3" in texts[-1]
    assert "not among" in book.refused("sheet", action="hide", name="Secret")


def test_names_mean_the_same_cells_wherever_they_are_used(local_book):
    local_book.given("'b2b, sez'!A1", [[2], [3]])
    assert "'b2b, sez'!$A$1:$A$2" in local_book.edit("sheet", action="define", name="Umsätze", range="'b2b, sez'!A1:A2")
    local_book.given("B1", [[10]])
    local_book.edit("sheet", action="define", name="Gross", text="=ROUND(SUM(Umsätze)*1.5,1)+B1")
    local_book.given("D7", [["=Gross"]])
    assert local_book.values("D7") == [[17.5]]
    assert "It was" in local_book.edit("sheet", action="define", name="gross", text="=0.19")
    assert local_book.values("D7") == [[0.19]]
    assert "by itself" in local_book.refused("sheet", action="define", name="Gross", text="=Gross+1")


def test_print_settings_add_up_and_leave_other_sheets_alone(local_book):
    local_book.sheet("Other")
    style = page_style(local_book, "Other")
    content = style.RightPageHeaderContent
    content.LeftText.String = "Acme"
    style.RightPageHeaderContent = content
    style.TopMargin = 3000
    local_book.edit("sheet", action="print", page="Landscape, A3, fit to 1 page wide, repeat 1:2, gridlines")
    local_book.call("sheet", action="print", page="portrait, A5, 50%, no gridlines")
    local_book.undo()
    assert round(page_style(local_book, "Sheet1").Width, -2) == 42000
    local_book.edit("sheet", action="print", range="A1:C9", page="letter")
    for saved in (local_book.reopened("ods"), local_book.reopened("xlsx")):
        style, sheet = page_style(saved, "Sheet1"), saved.sheet()
        assert (style.IsLandscape, round(style.Width, -2), style.PrintGrid) == (True, 27900, True)
        assert (style.ScaleToPagesX, style.ScaleToPagesY, round(style.TopMargin, -2)) == (1, 0, 3000)
        assert style.RightPageHeaderContent.LeftText.String == "Acme"
        assert (sheet.TitleRows.EndRow, sheet.PrintAreas[0].EndRow) == (1, 8)
        assert not page_style(saved, "Other").IsLandscape
        saved.close()
    assert "all its cells" in local_book.edit("sheet", action="print", range="", page="80%, repeat none, margins 1 cm")
    style = page_style(local_book, "Sheet1")
    assert (style.PageScale, style.ScaleToPagesX, round(style.LeftMargin, -1)) == (80, 0, 1000)
    assert not local_book.sheet().PrintTitleRows
    assert len(local_book.document.StyleFamilies.getByName("PageStyles").ElementNames) == 3


def test_a_form_keeps_its_input_cells_open(book):
    book.sheet("Form")
    book.edits(
        ("sheet", {"action": "unlock", "name": "Form", "range": "B1:B3,D1"}),
        ("sheet", {"action": "lock", "range": "Form!B2"}),
        ("sheet", {"action": "protect", "name": "Form"}),
    )
    book.edit("write", range="Form!D1", values=[[1]])
    assert "locked" in book.refused("write", range="Form!B2", values=[[1]])


@pytest.mark.parametrize("name", ["Sheet1", "*"])
def test_lifting_protection_needs_a_person_and_never_a_password(book, name):
    target = book.document if name == "*" else book.sheet()
    target.protect("")
    assert "rejected" in book.refused("sheet", action="unprotect", name=name)
    book.begin(consents=["unprotect"])
    book.edit("sheet", action="unprotect", name=name)
    target.protect("secret")
    assert "Do not ask for it" in book.refused("sheet", action="unprotect", name=name)


def test_notes_are_set_replaced_and_removed_but_discussions_stay(book):
    book.given("A1", [[5]])
    insert, note = {"action": "insert", "range": "E:E"}, {"action": "note", "range": "F5", "text": "Beside"}
    book.send(("grid", insert), ("sheet", note))
    book.undo()
    book.redo()
    assert "Beside" in "".join(book.snapshot())
    book.undo()
    book.edit("sheet", action="note", range="A1", text="First")
    assert "'First'" in book.edit("sheet", action="note", range="A1", text="Second\nline")
    assert book.cell("A1").Annotation.String == "Second\nline"
    book.edit("sheet", action="note", range="A1", text="")
    assert (book.sheet().Annotations.Count, book.values("A1")) == (0, [[5]])
    book.sheet().Annotations.insertNew(book.cell("B1").CellAddress, "[Threaded comment]\n\nComment: Why?")
    assert "discussion" in book.refused("sheet", action="note", range="B1", text="")


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_sheets_names_notes_and_locks_survive_saving(book, suffix):
    book.call("sheet", action="add", name="Form")
    book.call("sheet", action="color", color="#112233")
    book.call("sheet", action="define", name="Input", range="Form!B2")
    book.call("sheet", action="unlock", range="Input")
    book.call("sheet", action="note", range="Input", text="Net")
    book.call("sheet", action="protect", name="Form")
    book.call("sheet", action="hide", name="Sheet1")
    saved = book.reopened(suffix)
    form, cell = saved.sheet("Form"), saved.cell("Form!B2")
    assert (saved.sheet().TabColor, form.isProtected(), saved.sheet().IsVisible) == (0x112233, True, False)
    assert (cell.CellProtection.IsLocked, cell.Annotation.AnnotationShape.String) == (False, "Net")
    assert saved.document.NamedRanges.getByName("Input").Content == "$Form.$B$2"
    saved.close()


def test_a_new_workbook_holds_the_data_and_this_one_is_untouched(book):
    def others():
        return [found for found in book.office.service("com.sun.star.frame.Desktop").Components if found not in known]

    known, before = list(book.office.service("com.sun.star.frame.Desktop").Components), book.snapshot()
    values = [["Id", "Net"], ["007", "=2*3"]]
    assert not book.send(("sheet", {"action": "new_workbook"}), ("sheet", {"action": "add"}))[0].ok
    assert "NOSUCH" in book.refused("sheet", action="new_workbook", values=[["=NOSUCH()"]])
    book.call("sheet", action="new_workbook", name="Extract", values=values)
    (new,) = others()
    assert new.Sheets.getByName("Extract").getCellRangeByName("A2:B2").getDataArray() == (("007", 6),)
    assert book.snapshot() == before
    new.close(True)


def test_gridlines_are_hidden_on_one_sheet(book, tmp_path):
    def saved():
        book.document.storeToURL((tmp_path / "book.xlsx").as_uri(), properties(FilterName="Calc MS Excel 2007 XML"))
        return [sheet.sheet_view.showGridLines for sheet in load_workbook(tmp_path / "book.xlsx")]

    book.sheet("Report")
    for _again in range(2):
        book.call("sheet", action="hide_gridlines", name="Report")
        assert saved() == [True, False]
    book.undo()
    assert saved() == [True, True]
    book.redo()
    assert saved() == [True, False]
    book.call("sheet", action="show_gridlines", name="Report")
    assert (saved(), book.document.CurrentController.ActiveSheet.Name) == ([True, True], "Sheet1")
