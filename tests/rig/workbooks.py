"""Workbooks to edit: a table in Sheet1!A1:D9 in several states, and a sheet Report that reads it."""

from rig import uno

TWO_DECIMALS = 2


def empty(book):
    book.given("Report!A1", [["=SUM($Sheet1.C2:C9)", "=$Sheet1.B3"]])
    # While a General formula yields a date Calc gives it a date format, and afterwards an explicit General.
    book.cells("Report!A1:B1").NumberFormat = TWO_DECIMALS
    book.sheet("Spare")


def filled(book):
    rows = [[f"Item {n}", "NS"[n % 2], n, f"=C{n + 1}*2"] for n in range(1, 9)]
    book.cells("D2:D9").NumberFormat = TWO_DECIMALS  # First, or Calc would one day give them the format of a factor.
    book.given("A1", [["Item", "Region", "Units", "Double"], *rows])
    book.cells("A1:D1").CharWeight = 150.0
    book.sheet().Annotations.insertNew(book.cell("C3").CellAddress, "A comment")
    book.document.NamedRanges.addNewByName("Units", "$Sheet1.$C$2:$C$9", book.cell("A1").CellAddress, 0)
    empty(book)


def filtered(book):
    filled(book)
    descriptor = book.cells("A1:D9").createFilterDescriptor(True)
    equal = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL")
    field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField", Field=1, Operator=equal, StringValue="N")
    descriptor.ContainsHeader, descriptor.FilterFields = True, (field,)
    book.cells("A1:D9").filter(descriptor)


def protected(book):
    filled(book)
    book.cells("B2:I20").CellProtection = uno.createUnoStruct("com.sun.star.util.CellProtection", IsLocked=False)
    book.sheet().protect("")


def busy(book):
    """All that holds an address besides formulas."""
    filled(book)
    document, sheet, address = book.document, book.sheet(), lambda text: book.cells(text).RangeAddress
    book.given("G1", [[3], [5], [7]])
    book.cells("G5:G6").setArrayFormula("=G1:G2*2")
    book.cells("F8:G8").merge(True)
    document.NamedRanges.addNewByName("Limit", "$Sheet1.$G$2", book.cell("A1").CellAddress, 0)
    sheet.NamedRanges.addNewByName("First", "$Sheet1.$A$2:$B$3", book.cell("A1").CellAddress, 0)
    document.DatabaseRanges.addNewByName("Data", address("A1:D9"))
    book.given("Spare!A20", [["=SUM($Sheet1.G1:G3)", "=Limit", "=SUM(Data[Units])"]])
    book.given("Spare!A24", [["Code", "Rate"], ["x", 2], ["y", 3]])
    document.DatabaseRanges.addNewByName("Rates", address("Spare!A24:B26"))
    book.given("Spare!D20", [["=SUM(Rates[Rate])"]])
    book.cells("Spare!A20:D20").NumberFormat = book.cells("G5:G6").NumberFormat = TWO_DECIMALS
    sheet.setPrintAreas([address("A1:D9")])
    sheet.setTitleRows(address("A1:D1"))
    book.call("rule", action="dropdown", range="F2:F3", formula="G1:G3")
    book.call("rule", action="dropdown", range="Report!A5", formula="Sheet1!A2:A9")
    book.call("rule", action="highlight", range="C2:C9", formula="=C2>$G$2")
    book.call("rule", action="highlight", range="Report!A1:B1", formula="=A1>Sheet1!$G$1")
    book.call("grid", action="group", range="5:7")
    book.call("grid", action="freeze", range="1:1")
    book.call("sheet", action="print", name="Report", page="landscape")
    book.call("chart", title="Limits", type="line", data="G1:G3", target="K2")


def charted(book):
    book.call("chart", title="Units", data="Sheet1!A1:A9,Sheet1!C1:C9", target="Report!D2")
    book.call("pivot", name="Totals", source="A1:D9", rows=["Region"], values=[{"field": "Units"}], target="Spare!E1")
