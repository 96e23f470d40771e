import io
import re
import zipfile

import pytest

from rig import uno
from rig.book import Book
from rig.charts import charts, plotted
from rig.office import properties

FILTERS = {
    "ods": "calc8",
    "xlsx": "Calc MS Excel 2007 XML",
    "xlsm": "Calc MS Excel 2007 VBA XML",
    "xltx": "Calc MS Excel 2007 XML Template",
}


@pytest.fixture
def source(office):
    """Sheet1 sums up Data, by references, a name, a rule, a dropdown and a chart."""
    source = Book(office, office.open())
    source.given("Data!A1", [["Item", "Cost"], ["Tea", 3], ["Milk", 4]])
    source.document.NamedRanges.addNewByName("Costs", "$Data.$B$2:$B$3", source.cell("A1").CellAddress, 0)
    source.given("A1", [["Total", "=SUM($Data.B2:B3)"], ["Again", "=SUM(Costs)"], ["Double", "=$B$1*2"]])
    source.cells("C1:C2").setArrayFormula("=$Data.B2:B3*10")
    source.cells("A1:A3").CharWeight = 150
    source.sheet().Annotations.insertNew(source.cell("B1").CellAddress, "checked")
    rule = source.cell("D1").Validation
    rule.Type, rule.Formula1 = uno.Enum("com.sun.star.sheet.ValidationType", "LIST"), "$Data.$A$2:$A$3"
    source.cell("D1").Validation = rule
    entries = source.cell("B1").ConditionalFormat
    operator = uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER")
    entries.addNew(properties(Operator=operator, Formula1="$Data.$B$2", StyleName="Good"))
    source.cell("B1").ConditionalFormat = entries
    frame = uno.createUnoStruct("com.sun.star.awt.Rectangle", 0, 5000, 9000, 6000)
    source.sheet().Charts.addNewByName("Costs", frame, (source.cells("Data!A1:B3").RangeAddress,), True, True)
    yield source
    source.close()


def saved(source, folder, suffix):
    path = folder / f"saved.{suffix}"
    source.document.storeToURL(path.as_uri(), properties(FilterName=FILTERS[suffix]))
    return path.read_bytes()


@pytest.mark.parametrize("suffix", FILTERS)
def test_sheets_come_with_their_formulas_and_no_link_back(book, attach, source, tmp_path, suffix):
    book.given("A1", [["mine"]])
    book.given("Payroll!B2", [[100], [200]])
    book.document.NamedRanges.addNewByName("Costs", "$Payroll.$B$2:$B$3", book.cell("A1").CellAddress, 0)
    name = attach(f"other.{suffix}", saved(source, tmp_path, suffix))
    assert "Milk|4" in book.call("import_file", file=name, preview=True)
    book.edit("import_file", file=name)
    assert book.document.Sheets.ElementNames == ("Sheet1", "Payroll", "Sheet1 (2)", "Data")
    book.given("Data!B2", [[6]])
    assert book.values("'Sheet1 (2)'!B1:C3") == [[10, 60], [10, 40], [20, ""]]
    first = book.cell("'Sheet1 (2)'!B1")
    assert (first.Annotation.String, first.ConditionalFormat.getByIndex(0).Formula1) == ("checked", "$Data.$B$2")
    assert book.cell("'Sheet1 (2)'!D1").Validation.Formula1 == "$Data.$A$2:$A$3"
    assert book.cell("'Sheet1 (2)'!A1").CharWeight == 150 and book.values("Sheet1!A1") == [["mine"]]
    assert {address.Sheet for address in book.sheet("Sheet1 (2)").Charts.getByIndex(0).Ranges} == {3}
    assert list(plotted(charts(book, "Sheet1 (2)")[0]).values()) == [[6, 4]]
    assert not book.document.ExternalDocLinks.hasElements() and "other." not in "".join(book.snapshot())


def test_formulas_that_need_more_than_what_is_imported_come_as_values(book, attach, source, tmp_path):
    source.sheet().protect("secret")
    book.given("Data!B2", [[100], [200]])
    receipt = book.edit("import_file", file=attach("other.ods", saved(source, tmp_path, "ods")), sheets=["sheet1"])
    assert book.formulas("'Sheet1 (2)'!B1:C3") == [["7", "30"], ["7", "40"], ["=$B$1*2", ""]]
    assert "4 formulas" in receipt and book.cell("'Sheet1 (2)'!D1").Validation.Type.value == "ANY"


def test_sheets_that_refer_to_each_other_go_when_a_later_call_fails(book, attach, source, tmp_path):
    source.given("Data!D1", [["=$Sheet1.B1"]])
    before = book.snapshot()
    name = attach("other.ods", saved(source, tmp_path, "ods"))
    outcomes = book.send(("import_file", {"file": name}), ("write", {"range": "Data!A1", "values": [[1]]}))
    assert (outcomes[0].ok, book.snapshot()) == (False, before)
    book.edits(("import_file", {"file": name}), ("write", {"range": "A1", "formula": "=Data!D1"}))


def test_one_sheet_goes_to_a_cell(book, attach, source, tmp_path):
    name = attach("other.xlsx", saved(source, tmp_path, "xlsx"))
    assert "Only one sheet" in book.refused("import_file", file=name, range="E5")
    book.edit("import_file", file=name, sheets=["Sheet1"], range="E5")
    assert book.formulas("E5:F7") == [["Total", "7"], ["Again", "7"], ["Double", "=$F$5*2"]]
    assert book.document.Sheets.Count == 1 and book.cell("E5").CharWeight == 150
    assert "Total" in book.refused("import_file", file=name, sheets=["Sheet1"], range="E5")


def test_nothing_is_fetched_and_no_macro_runs(book, attach, source, tmp_path, endpoint):
    ran = tmp_path / "ran"
    code = f'Sub Main\nOpen "{ran}" For Output As #1\nClose #1\nEnd Sub'
    source.document.BasicLibraries.createLibrary("Standard").insertByName("Mine", code)
    script = "vnd.sun.star.script:Standard.Mine.Main?language=Basic&location=document"
    event = uno.Any("[]com.sun.star.beans.PropertyValue", properties(EventType="Script", Script=script))
    uno.invoke(source.document.Events, "replaceByName", ("OnLoad", event))
    source.given("F1", [[f'=WEBSERVICE("{endpoint.url}/formula")']])
    picture = source.document.createInstance("com.sun.star.drawing.GraphicObjectShape")
    source.sheet().DrawPage.add(picture)
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved(source, tmp_path, "ods"))) as plain, zipfile.ZipFile(content, "w") as linked:
        for member in plain.infolist():
            link = f'<draw:image xlink:href="{endpoint.url}/picture.png"'.encode()
            linked.writestr(member, re.sub(rb'<draw:image(?: xlink:href="")?(?![^>]*href)', link, plain.read(member)))
    endpoint.paths.clear()
    book.call("import_file", file=attach("other.ods", content.getvalue()))
    book.document.calculateAll()
    assert endpoint.url not in "".join(book.snapshot())
    assert not endpoint.paths and not ran.exists()
