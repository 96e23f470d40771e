"""Charts and pivot tables as plain UNO sees them."""

SALES = [
    ["Region", "Customer", "Date", "Units", "Revenue"],
    ["North", "Ada", 45300, 1, 100],  # 2024-01-09
    ["South", "Bo", 45340, 12, 200],  # 2024-02-18
    ["North", "Cy", 45500, 25, 50],  # 2024-07-27
    ["West", "Ada", 45670, 14, 700],  # 2025-01-13
    ["South", "Ada", 45700, 3, 25],  # 2025-02-12
]
REVENUE = [{"field": "Revenue", "function": "sum"}]
BY_REGION = {"name": "Totals", "source": "Sheet1!A:E", "rows": ["Region"], "values": REVENUE}


def given_sales(book):
    book.given("A1", SALES)
    book.cells("C2:C6").NumberFormat = book.document.NumberFormats.getStandardFormat(2, book.document.CharLocale)


def pivot_rows(book, name="Totals"):
    (sheet,) = [sheet for sheet in book.document.Sheets if sheet.DataPilotTables.hasByName(name)]
    at = sheet.DataPilotTables.getByName(name).OutputRange
    cells = sheet.getCellRangeByPosition(at.StartColumn, at.StartRow, at.EndColumn, at.EndRow)
    return [list(row) for row in cells.getDataArray()]


def charts(book, sheet=""):
    """The shapes of a sheet's charts."""
    return [shape for shape in book.sheet(sheet).DrawPage if shape.ShapeType.endswith("OLE2Shape")]


def title(part):
    found = part.getTitleObject()
    return "".join(piece.String for piece in found.Text) if found else ""


def system(shape):
    return shape.Model.FirstDiagram.CoordinateSystems[0]


def axis(shape, dimension, index=0):
    return system(shape).getAxisByDimension(dimension, index)


def families(shape):
    return [group.ChartType.rpartition(".")[2].removesuffix("ChartType") for group in system(shape).ChartTypes]


def series(shape):
    return [one for group in system(shape).ChartTypes for one in group.DataSeries]


def plotted(shape):
    """The values of each series by its name."""
    pairs = [pair for one in series(shape) for pair in one.DataSequences if pair.Values.Role != "values-x"]
    return {" ".join(pair.Label.TextualData) if pair.Label else "": list(pair.Values.Data) for pair in pairs}


def categories(shape):
    return list(axis(shape, 0).ScaleData.Categories.Values.TextualData)


def overlap(one, other):
    """Whether two shapes or ranges cover each other."""
    a, b = one.Position, other.Position
    across = min(a.X + one.Size.Width, b.X + other.Size.Width) - max(a.X, b.X)
    down = min(a.Y + one.Size.Height, b.Y + other.Size.Height) - max(a.Y, b.Y)
    return across > 20 and down > 20
