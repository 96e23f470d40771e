"""What is put back into an Excel file that Calc has saved, and what is refused."""

import re
import zipfile
from xml.etree import ElementTree

import openpyxl
import pytest
from openpyxl.chart import PieChart, Reference
from openpyxl.chartsheet.protection import ChartsheetProtection
from openpyxl.packaging.relationship import Relationship
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.workbook.external_link.external import ExternalBook, ExternalLink, ExternalSheetNames
from openpyxl.worksheet.table import Table, TableColumn, TableFormula, TableStyleInfo

from calc_agent.model.errors import Refusal
from calc_agent.model.requests import Load, Save
from rig.book import Book
from rig.excel import excel_file

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def opened(office):
    """Opens a file as a command does whose output is that file."""
    books = []

    def opened(path):
        identity = office.peer.request(Load(str(path))).result(240)
        documents = office.service("com.sun.star.frame.Desktop").Components
        books.append(Book(office, next(each for each in documents if each.RuntimeUID == identity)))
        books[-1].request(Save(identity, str(path), check_only=True))
        return books[-1]

    yield opened
    for book in books:
        book.close()


def save(book, path):
    book.request(Save(book.job.book, str(path)))
    return path


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def patch(path, *changes):
    """Each change is a part, a pattern and its replacement."""
    texts = parts(path)
    for name, old, new in changes:
        texts[name], count = re.subn(old, new, texts.get(name, ""), count=1)
        assert count, old
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    return path


def children(text):
    return [child.tag.rpartition("}")[2] for child in ElementTree.fromstring(text)]


def refusal_in_place(book, path):
    before = path.read_bytes()
    with pytest.raises(Refusal, match="Give --output another name") as refused:
        save(book, path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]
    return str(refused.value)


# Tables

DOUBLE = "Sales[[#This Row],[Qty]]*2"


def sales(path, style="TableStyleDark1"):
    def prepare(workbook):
        workbook.create_sheet("Rates")["A1"] = 3
        columns = [
            TableColumn(1, name="Item", totalsRowLabel="Total"),
            TableColumn(2, name="Qty", totalsRowFunction="sum"),
            TableColumn(3, name="Double", calculatedColumnFormula=TableFormula(attr_text=DOUBLE)),
            TableColumn(4, name="Cost", calculatedColumnFormula=TableFormula(attr_text="B2*Rates!$A$1")),
        ]
        columns[3].totalsRowFunction, columns[3].totalsRowFormula = "custom", TableFormula(attr_text="MAX(D2:D4)")
        look = TableStyleInfo(name=style, showRowStripes=True)
        table = Table(displayName="Sales", ref="A1:D5", totalsRowCount=1, tableColumns=columns, tableStyleInfo=look)
        workbook.active.add_table(table)

    rows = [["a", row, f"={DOUBLE}", f"=B{row}*Rates!$A$1"] for row in (2, 3, 4)]
    totals = ["Total", "=SUBTOTAL(109,Sales[Qty])", None, "=MAX(D2:D4)"]
    return excel_file(path, [["Item", "Qty", "Double", "Cost"], *rows, totals], prepare)


def columns_of(path):
    def described(column):
        formulas = (column.calculatedColumnFormula, column.totalsRowFormula)
        found = [column.totalsRowLabel, column.totalsRowFunction, *(each and each.attr_text for each in formulas)]
        return [each for each in found if each]

    table = openpyxl.load_workbook(path)["Sheet1"].tables["Sales"]
    return {column.name: described(column) for column in table.tableColumns}


def test_a_table_keeps_its_style_formulas_and_totals_through_several_saves(opened, tmp_path):
    path = sales(tmp_path / "in.xlsx")
    book, before, theme = opened(path), columns_of(path), parts(path)["xl/theme/theme1.xml"]
    for cell in ("H1", "H2"):
        book.call("write", range=cell, values=[["x"]])
        assert columns_of(save(book, path)) == before
    style = openpyxl.load_workbook(path)["Sheet1"].tables["Sales"].tableStyleInfo
    assert (style.name, style.showRowStripes) == ("TableStyleDark1", True)
    assert children(parts(path)["xl/tables/table1.xml"])[-2:] == ["tableColumns", "tableStyleInfo"]
    accents = re.compile(r'<a:accent[1-6]>\s*<a:srgbclr val="(\w+)"')  # Newer versions write the theme themselves.
    assert accents.findall(parts(path)["xl/theme/theme1.xml"].lower()) == accents.findall(theme.lower()) != []


def test_a_tables_formulas_follow_new_rows_columns_and_sheet_names(opened, tmp_path):
    book = opened(path := sales(tmp_path / "in.xlsx"))
    book.call("grid", action="insert", range="B:B")
    book.call("write", range="B1", values=[["New"]], overwrite=True)
    book.call("grid", action="insert", range="1:1")
    book.call("sheet", action="rename", name="Rates", new_name="R&D")
    assert columns_of(save(book, path)) == {
        "Item": ["Total"],
        "New": [],
        "Qty": ["sum"],
        "Double": [DOUBLE],
        "Cost": ["custom", "C3*'R&D'!$A$1", "MAX(E3:E5)"],
    }


def test_formulas_and_totals_that_were_overwritten_do_not_come_back(opened, tmp_path):
    book = opened(path := sales(tmp_path / "in.xlsx"))
    book.call("write", range="C2", values=[[1, 0]], overwrite=True)
    book.call("write", range="C3", values=[[2], [3]], overwrite=True)
    book.call("write", range="A5", values=[["Sum", 9]], overwrite=True)
    found = columns_of(save(book, path))
    assert found == {"Item": ["Sum"], "Qty": [], "Double": [], "Cost": ["custom", "B2*Rates!$A$1", "MAX(D2:D4)"]}


@pytest.mark.parametrize("has_rule", [False, True])
def test_a_table_style_of_the_workbooks_own_keeps_its_definition(opened, tmp_path, has_rule):
    own = (
        '<dxfs count="2"><dxf/><dxf><font><color rgb="FF123456"/></font></dxf></dxfs><tableStyles count="1">'
        '<tableStyle name="Ours" count="1"><tableStyleElement type="headerRow" dxfId="1"/></tableStyle></tableStyles>'
    )
    book = opened(path := patch(sales(tmp_path / "in.xlsx", "Ours"), ("xl/styles.xml", "<tableStyles[^>]*/>", own)))
    if has_rule:
        book.call("rule", action="highlight", range="B2:B4", formula="=B2>2", fill="red")
    workbook = openpyxl.load_workbook(save(book, path))
    (style,) = workbook._table_styles.tableStyle
    look = workbook._differential_styles[style.tableStyleElement[0].dxfId]
    assert (style.name, look.font.color.rgb) == ("Ours", "FF123456")
    assert "cellStyles dxfs tableStyles" in " ".join(children(parts(path)["xl/styles.xml"]))


# Links

ABSOLUTE = [r"file:///C:\My%20Files\a.xls", "/Users/me/b.xlsx", r"\Users\谢\R&D.xlsx", r"file:///\\server\share\c.xlsx"]


def link_to(
    workbook, target, kind="http://schemas.openxmlformats.org/officeDocument/2006/relationships/externalLinkPath"
):
    link = ExternalLink(externalBook=ExternalBook(ExternalSheetNames(["S"]), id="rId1"))
    link.file_link = Relationship(Type=kind, Target=target, TargetMode="External", Id="rId1")
    workbook._external_links.append(link)
    return f"[{len(workbook._external_links)}]"


@pytest.mark.parametrize(
    ("output", "relative"), [("in/in.xlsx", ["d%20e.xlsx", r"..\f.xlsx"]), ("out.xlsx", ["in/d%20e.xlsx", "f.xlsx"])]
)
def test_links_lead_to_the_files_that_they_led_to(opened, tmp_path, output, relative):
    def prepare(workbook):
        for number, target in enumerate([*ABSOLUTE, "d%20e.xlsx", r"..\f.xlsx"], 1):
            workbook.active.cell(number, 2, f"={link_to(workbook, target)}S!A1")
        workbook.active["A1"].hyperlink = r"file:///C:\Docs\offer.pdf"

    (tmp_path / "in").mkdir()
    book = opened(excel_file(tmp_path / "in/in.xlsx", [["Offer"]], prepare))
    for _ in range(2):
        workbook = openpyxl.load_workbook(save(book, tmp_path / output))
        numbers = [int(cell.value[2]) for cell in workbook.active["B"]]
        assert [workbook._external_links[number - 1].file_link.Target for number in numbers] == ABSOLUTE + relative
        assert workbook.active["A1"].hyperlink.target == r"file:///C:\Docs\offer.pdf"


@pytest.mark.parametrize("formula", ["=[1]S!A1", "=Rate*2", "=1"])
def test_a_link_that_calc_drops_is_refused_in_place_if_a_cell_uses_it(opened, office, tmp_path, formula):
    if office.version > (7, 4):
        pytest.skip("Other versions may keep the link")

    def prepare(workbook):
        kind = "http://schemas.microsoft.com/office/2006/relationships/xlExternalLinkPath/xlPathMissing"
        cell = link_to(workbook, "Old%20rates.xlsx", kind) + "S!$A$1"
        workbook.defined_names["Rate"] = DefinedName("Rate", attr_text=cell)

    book = opened(path := excel_file(tmp_path / "in.xlsx", [[formula]], prepare))
    if formula == "=1":
        assert openpyxl.load_workbook(save(book, path)).active["A1"].value == "=1"
    else:
        assert "breaks the formulas that use Old rates.xlsx" in refusal_in_place(book, path)


# xls


@pytest.mark.parametrize("cells", ["A2:A100000", "A2:A1048576", "A70000", "A2:JZ2", "JA:JB", "2:2"])
def test_xls_is_refused_for_a_formula_that_would_lose_its_reference(opened, tmp_path, cells):
    book = opened(excel_file(tmp_path / "in.xlsx", [[1, f"=SUM({cells})"]]))
    with pytest.raises(Refusal, match=f"65,536 rows and 256 columns, and the formula in Sheet1!B1 uses {cells}\\."):
        save(book, tmp_path / "out.xls")
    assert not (tmp_path / "out.xls").exists()


def test_xls_is_refused_for_the_last_formula_of_a_fill_and_names_no_sheet_that_is_not_chosen(opened, tmp_path):
    book = opened(excel_file(tmp_path / "in.xlsx", [["=B65536"], ["=B65537"]], lambda it: it.create_sheet("Open")))
    book.begin(["Open"])
    with pytest.raises(Refusal, match="and a formula uses B65537"):
        save(book, tmp_path / "out.xls")


def test_xls_is_refused_for_a_name_that_would_mean_other_cells(opened, tmp_path):
    book = opened(excel_file(tmp_path / "in.xlsx", [[1]]))
    book.call("sheet", action="define", name="Amounts", range="A2:A100000")
    with pytest.raises(Refusal, match="the name Amounts uses A2:A100000"):
        save(book, tmp_path / "out.xls")


def test_xls_takes_whole_columns_and_names_that_reach_the_sheets_edge(opened, tmp_path):
    def prepare(workbook):
        for name, cells in (("Below", "$A$2:$A$1048576"), ("Third", "$3:$3")):
            workbook.defined_names[name] = DefinedName(name, attr_text=f"Sheet1!{cells}")

    rows = [[1, "=SUM(A:A)", "=SUM(Below)"], [2, "=SUM(A:A)", "=SUM(Third)"], [4]]
    book = opened(save(opened(excel_file(tmp_path / "in.xlsx", rows, prepare)), tmp_path / "out.xls"))
    book.document.calculateAll()
    assert book.values("B1:C2") == [[7, 6], [7, 4]]


# Functions that Calc lacks. No version has these.

SPILL = "_xlfn.MAP(A1:A2,_xlfn.LAMBDA(_xlpm.Item,_xlpm.Item*10))"
SINGLE = '_xlfn.REDUCE("_xlfn.map(",A1:A2,_xlfn.LAMBDA(_xlpm.a,_xlpm.b,_xlpm.b&amp;"&lt;"))'
CELLS = f"""<sheetData><row r="1"><c r="A1"><v>1</v></c>
<c r="B1" cm="1"><f t="array" ref="B1:B2">{SPILL}</f><v>10</v></c><c r="C1"><f>IFERROR(SUM(B1:B2),0)</f><v>30</v></c>
<c r="D1" t="str"><f>{SINGLE}</f><v>2&lt;</v></c><c r="E1"><f t="array" ref="E1">SUM(A1:A2*2)</f><v>6</v></c></row>
<row r="2"><c r="A2"><v>2</v></c><c r="B2"><v>20</v></c></row></sheetData>"""
RESULTS = [(1, 10, 30, "2<", 6), (2, 20, None, None, None)]


def by_newer_excel(path, cells=CELLS):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sheetMetadata"
    relation = f'<Relationship Id="m" Type="{kind}" Target="metadata.xml"/>'
    return patch(
        excel_file(path, []),
        (SHEET, "<sheetData ?/>|<sheetData></sheetData>", cells),
        ("xl/workbook.xml", "(?=<workbookPr)", '<fileVersion appName="xl"/>'),
        ("xl/_rels/workbook.xml.rels", "(?=</Relationships>)", relation),
        ("xl/metadata.xml", "", '<metadata xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>'),
    )


def results(path):
    return list(openpyxl.load_workbook(path, data_only=True)["Sheet1"].iter_rows(1, 2, 1, 5, values_only=True))


def spilling(path):
    return re.findall(r'<c r="(\w+)"[^>]* cm="1"', parts(path)[SHEET])


def test_excels_results_and_spelling_survive_other_edits_and_a_second_command(opened, tmp_path):
    path = by_newer_excel(tmp_path / "in.xlsx")
    for cell in ("H1", "H2"):
        book = opened(path)
        book.call("write", range=cell, values=[["x"]])
        assert results(save(book, path)) == RESULTS
        book.call("sheet", action="add")
        book.document.calculateAll()
        assert results(save(book, path)) == RESULTS
    sheet = openpyxl.load_workbook(path)["Sheet1"]
    assert (sheet["B1"].value.text, sheet["D1"].value) == (f"={SPILL}", f"={ElementTree.XML(f'<f>{SINGLE}</f>').text}")
    assert spilling(path) == ["B1"]
    assert 'fDynamic="1"' in parts(path)["xl/metadata.xml"] and "/xl/metadata.xml" in parts(path)["[Content_Types].xml"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cell"),
    [
        ("write", {"range": "A2", "values": [[5]], "overwrite": True}, "B1"),
        ("write", {"range": "C1", "formula": "=MAX(B1:B2)", "overwrite": True}, "B1"),
        ("grid", {"action": "insert", "range": "A:A"}, "C1"),
    ],
)
def test_results_that_are_out_of_date_go_only_to_another_file(opened, tmp_path, tool, arguments, cell):
    book = opened(path := by_newer_excel(tmp_path / "in.xlsx"))
    book.call(tool, **arguments)
    assert f"cannot calculate MAP in Sheet1!{cell}" in refusal_in_place(book, path)
    output = save(book, tmp_path / "out.xlsx")
    assert (openpyxl.load_workbook(output, data_only=True).active[cell].value, spilling(output)) == ("#NAME?", [cell])
    assert "_xlfn.LAMBDA(_xlpm.Item," in parts(output)[SHEET]
    assert spilling(save(opened(output), output)) == [cell]


def test_a_result_whose_inputs_are_not_spelled_out_is_kept_only_without_an_edit(opened, tmp_path):
    cells = CELLS.replace("MAP(A1:A2", 'MAP(INDIRECT("A1:A2")')
    book = opened(path := by_newer_excel(tmp_path / "in.xlsx", cells))
    assert results(save(book, path)) == RESULTS
    book.call("write", range="H1", values=[["x"]])
    assert "MAP" in refusal_in_place(book, path)


# Chart sheets


def with_chart_sheet(path, protection=None):
    def prepare(workbook):
        chart = PieChart()
        chart.add_data(Reference(workbook.active, 1, 1, 1, 2))
        sheet = workbook.create_chartsheet("Pie")
        sheet.add_chart(chart)
        sheet.sheetProtection = protection
        workbook.create_sheet("Last")

    return excel_file(path, [[1], [2]], prepare)


def test_a_chart_sheet_stays_one_under_a_new_name_and_follows_its_data(opened, tmp_path):
    book = opened(path := with_chart_sheet(tmp_path / "in.xlsx"))
    book.call("sheet", action="rename", name="Pie", new_name="R&D")
    save(book, path)
    book.call("sheet", action="move", name="R&D", position=3)
    book.call("grid", action="insert", range="Sheet1!1:1")
    workbook = openpyxl.load_workbook(save(book, path))
    assert workbook.sheetnames == ["Sheet1", "Last", "R&D"]
    (sheet,) = workbook.chartsheets
    assert sheet._charts[0].series[0].val.numRef.f == "Sheet1!$A$2:$A$3"
    order = ["sheetPr", "sheetViews", "pageMargins", "pageSetup", "headerFooter", "drawing"]
    assert children(parts(path)["xl/chartsheets/sheet3.xml"]) == order
    assert opened(path).sheet("R&D").Charts.Count == 1


def test_a_chart_sheet_keeps_its_protection(opened, tmp_path):
    path = with_chart_sheet(tmp_path / "in.xlsx", ChartsheetProtection(content=True, objects=True))
    assert openpyxl.load_workbook(save(opened(path), path))["Pie"].sheetProtection.content


def test_a_chart_sheet_is_gone_once_it_is_deleted_for_good(opened, tmp_path):
    book = opened(path := with_chart_sheet(tmp_path / "in.xlsx"))
    book.call("sheet", action="delete", name="Pie")
    book.undo()
    assert len(openpyxl.load_workbook(save(book, path)).chartsheets) == 1
    book.call("sheet", action="delete", name="Pie")
    workbook = openpyxl.load_workbook(save(book, path))
    assert (workbook.sheetnames, workbook.chartsheets) == (["Sheet1", "Last"], [])


@pytest.mark.parametrize(("cell", "content"), [("Pie!A1", 1), ("Sheet1!C1", "=Pie!A1")])
def test_a_chart_sheet_whose_cells_are_used_goes_only_to_another_file(opened, tmp_path, cell, content):
    book = opened(path := with_chart_sheet(tmp_path / "in.xlsx"))
    book.call("write", range=cell, values=[[content]])
    assert "the chart sheet 'Pie' would become an ordinary sheet" in refusal_in_place(book, path)
    assert len(openpyxl.load_workbook(save(book, tmp_path / "out.xlsx")).worksheets) == 3
