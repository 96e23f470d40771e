"""Each job as a model's calls, and as the raw UNO calls that give the same result with a working undo.

A job is a function of the number of cells that returns both. Whatever it works out before that is not timed.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

import uno

from calc_agent.model.formulas.definitions import MARK, Definition

from . import books
from .books import TO_BOTTOM, records

_VALUES, _ERROR_RESULT = 1, 4  # CellFlags, FormulaResult
_PAGE_ROWS, _READ_ROWS = 400, 800
_CLEANING = """df = tables[0]
df["Region"] = df["Region"].str.strip().str.title()
df["Revenue"] = to_number(df["Revenue"])
result = df.drop_duplicates()"""
_PIVOT = ("pivot", {"name": "Totals", "source": "Sales!A:G", "rows": ["Region"], "values": [{"field": "Revenue"}]})


@dataclass(frozen=True)
class Job:
    """Its target is `times` the raw calls plus `slack` milliseconds.

    `cells` is the size that it is usually run at, and `most` the largest. `first` is a job that comes before, untimed.
    """

    plan: Callable
    book: Callable
    cells: int
    times: float = 1.5
    slack: int = 30
    edits: bool = True
    most: int = 1_000_000
    first: str = ""


JOBS = {}


def job(book, cells=100_000, **more):
    return lambda plan: JOBS.setdefault(plan.__name__, Job(plan, book, cells, **more))


def _struct(name, **members):
    return uno.createUnoStruct(f"com.sun.star.{name}", **members)


def _properties(**values):
    return tuple(_struct("beans.PropertyValue", Name=name, Value=value) for name, value in values.items())


def _table(sheet, cells):
    return sheet[: cells // 10, :10]


def _recorded(cells):
    """Without this, the undo of an array setter leaves its values in cells that were empty."""
    cells.fillAuto(TO_BOTTOM, cells.Rows.Count)
    return cells


def _sort(table, **key):
    keys = uno.Any("[]com.sun.star.table.TableSortField", (_struct("table.TableSortField", **key),))
    table.sort(_properties(SortFields=keys, ContainsHeader=True, BindFormatsToContent=True))


def _add_pivot(document, source):
    document.Sheets.insertNewByName("Totals", 1)
    pivots = document.Sheets[1].DataPilotTables
    design = pivots.createDataPilotDescriptor()
    design.SourceRange = source.RangeAddress
    for name, place in (("Region", "ROW"), ("Revenue", "DATA")):
        design.DataPilotFields[name].Orientation = uno.Enum("com.sun.star.sheet.DataPilotFieldOrientation", place)
    pivots.insertNewByName("Totals", document.Sheets[1][0, 0].CellAddress, design)
    return document.Sheets[1].DataPilotTables["Totals"].OutputRange


def _add_chart(sheet, address):
    sheet.Charts.addNewByName("Chart", _struct("awt.Rectangle", Width=16_000, Height=9_000), [address], True, True)
    chart = sheet.Charts["Chart"].EmbeddedObject
    chart.HasMainTitle = True
    chart.Title.String = "Revenue"


@job(books.table, 8_000, slack=10, edits=False)
def read(cells):
    """At most 8,000 cells. With this table's texts that takes two calls, since a result has 32,000 characters."""
    height = min(cells // 10, _READ_ROWS)
    calls = [
        ("read", {"range": f"A{top + 1}:J{min(top + _PAGE_ROWS, height)}"}) for top in range(0, height, _PAGE_ROWS)
    ]
    return calls, lambda document, sheet: sheet[:height, :10].getDataArray()


@job(books.empty, 20_000)
def write(cells):
    data = records(cells)

    def raw(document, sheet):
        _recorded(_table(sheet, cells)).setDataArray(data)
        sheet[1 : len(data), 1].NumberFormat = books.date_format(document)

    return [("write", {"range": "A1", "values": books.spelled(cells)})], raw


@job(books.numbers, 10_000)
def fill(cells):
    def raw(document, sheet):
        sheet[0, 1].setFormula("=A1*2")
        sheet[:cells, 1].fillAuto(TO_BOTTOM, 1)
        sheet[:cells, 1].queryFormulaCells(_ERROR_RESULT)  # Until something asks, nothing is calculated.

    return [("write", {"range": f"B1:B{cells}", "formula": "=A1*2"})], raw


def _formulas(texts):
    def raw(document, sheet):
        _recorded(sheet[: len(texts), 1]).setFormulaArray(calc)
        sheet[: len(texts), 1].queryFormulaCells(_ERROR_RESULT)

    calc = [[text.replace(",", ";")] for text in texts]
    return [("write", {"range": "B1", "values": [[text] for text in texts]})], raw


@job(books.numbers, 10_000)
def unlike(cells):
    """Formulas that differ in their numbers, so that no fill gives them."""
    return _formulas([f"=A{row}*{row}+SUM(A1:A3)" for row in range(1, cells + 1)])


@job(books.numbers, 1_000, most=10_000)
def shapes(cells):
    """Random formulas, hardly two of the same shape."""
    chance = random.Random(1)

    def term(depth):
        if not depth:
            return chance.choice([f"A{chance.randint(1, cells)}", chance.randint(1, 99)])
        form = chance.choice(["({}+{})", "{}*{}", "MAX({},{})", "MIN({},{})", "IF({}>1,{},0)"])
        return form.format(term(depth - 1), term(chance.randrange(depth)))

    return _formulas([f"={term(3)}" for _row in range(cells)])


@job(books.formulas, slack=20, edits=False)
def errors(cells):
    def raw(document, sheet):
        found = sheet.queryFormulaCells(_ERROR_RESULT).Cells
        return [(cell.AbsoluteName, cell.Formula, cell.getError()) for cell in found]

    return [("search", {"kind": "errors"})], raw


@job(books.table, 20_000, times=1.2, slack=20)
def format(cells):
    def raw(document, sheet):
        _table(sheet, cells).setPropertyValues(("CellBackColor", "CharWeight"), (0xFFF2CC, 150.0))

    return [("format", {"range": f"A1:J{cells // 10}", "bold": True, "fill": "#FFF2CC"})], raw


@job(books.table, 1_000_000, times=1.2, slack=20)
def pivot(cells):
    return [_PIVOT], lambda document, sheet: _add_pivot(document, sheet[: cells // 10, :7])


@job(books.table, 1_000_000, times=1.2, slack=20)
def sort(cells):
    call = {"action": "sort", "range": "A1", "by": ["Revenue"], "descending": [True]}
    return [("table", call)], lambda document, sheet: _sort(_table(sheet, cells), Field=6)


@job(books.table, 1_000_000, times=1.1, slack=0, edits=False)
def search(cells):
    def raw(document, sheet):
        query = sheet.createSearchDescriptor()
        query.SearchString = "urgent"
        return sheet.findAll(query).RangeAddressesAsString

    return [("search", {"query": "urgent"})], raw


@job(books.table, times=5, slack=0, edits=False)
def pandas(cells):
    call = {"code": 'result = tables[0].groupby("Region")["Revenue"].sum()', "inputs": ["A:J"]}
    return [("run_code", call)], lambda document, sheet: _table(sheet, cells).getDataArray()


@job(books.untidy, 70_000)
def main_job(cells):
    """Clean a table in place, total it and chart it. The raw side is handed the clean values."""
    data = books.untidy_sales(cells)
    height, clean = len(data.rows) + 1, {row[0]: row for row in data.clean}
    columns = {left: [(clean[row[0]][left] or "",) for row in data.rows] for left in (2, 6)}
    repeats = [(float(row == above),) for above, row in zip([None, *data.rows], data.rows, strict=False)]
    kept = len(data.clean) + 1

    def raw(document, sheet):
        sheet[:height, :7].getDataArray()
        for left, values in columns.items():
            sheet[1:height, left].setDataArray(values)
        _recorded(sheet[1:height, 7]).setDataArray(repeats)  # One sort is quicker than a deletion for each.
        _sort(sheet[:height, :8], Field=7, IsAscending=True)
        sheet[1:height, 7].clearContents(_VALUES)
        sheet.Rows.removeByIndex(kept, height - kept)
        totals = _add_pivot(document, sheet[:kept, :7])
        _add_chart(document.Sheets[1], totals)

    cleaning = ("run_code", {"code": _CLEANING, "inputs": ["A:G"], "output": "A1", "overwrite": True})
    return [cleaning, _PIVOT, ("chart", {"title": "Revenue by region", "type": "column", "data": "Totals"})], raw


@job(books.table, edits=False)
def inspect(cells):
    return [("inspect", {"sheet": "Sales"})], lambda document, sheet: _table(sheet, cells).getDataArray()


@job(books.table, edits=False)
def calculate(cells):
    def raw(document, sheet):
        functions = uno.getComponentContext().ServiceManager.createInstance("com.sun.star.sheet.FunctionAccess")
        return functions.callFunction("SUM", (sheet[: cells // 10, 6],))

    return [("calculate", {"formulas": ["=SUM(G:G)"]})], raw


@job(books.formulas, edits=False)
def trace(cells):
    def raw(document, sheet):
        found = sheet[4, 0].queryPrecedents(True), sheet[4, 0].queryDependents(True)
        return [(cell.Formula, cell.String) for ranges in found for cell in ranges.Cells]

    return [("trace", {"cell": "A5"})], raw


@job(books.table)
def chart(cells):
    """Of a table's first twelve rows."""
    call = {"title": "Revenue", "type": "column", "data": "E1:G13"}
    return [("chart", call)], lambda document, sheet: _add_chart(sheet, sheet[:13, 4:7].RangeAddress)


@job(books.table)
def rule(cells):
    def raw(document, sheet):
        column, greater = sheet[1 : cells // 10, 6], uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER")
        rules = column.ConditionalFormat
        rules.addNew(_properties(Operator=greater, Formula1="4000", StyleName="Bad"))
        column.ConditionalFormat = rules

    return [("rule", {"action": "highlight", "range": f"G2:G{cells // 10}", "test": ">", "values": ["4000"]})], raw


@job(books.table)
def insert(cells):
    return [("grid", {"action": "insert", "range": "5:7"})], lambda document, sheet: sheet.Rows.insertByIndex(4, 3)


@job(books.table)
def copy_sheet(cells):
    call = {"action": "copy", "name": "Sales", "new_name": "Copy"}
    return [("sheet", call)], lambda document, sheet: document.Sheets.copyByName("Sales", "Copy", 1)


@job(books.empty)
def import_file(cells):
    def raw(document, sheet):
        values = uno.Enum("com.sun.star.sheet.SheetLinkMode", "VALUE")
        sheet.link(
            document.URL.rpartition("/")[0] + "/" + books.text_name(cells),
            "",
            "Text - txt - csv (StarCalc)",
            "44,34,76,1",
            values,
        )
        sheet.LinkMode = uno.Enum("com.sun.star.sheet.SheetLinkMode", "NONE")

    return [("import_file", {"file": books.text_name(cells), "range": "A1"})], raw


@job(books.callers)
def function(cells):
    """Change a function. Only their texts tell which cells call it, and with what."""
    changed = Definition("SCALED", ("x",), "x*3")

    def raw(document, sheet):
        sheet[:cells, 1].getFormulaArray()
        document.NamedRanges[MARK + changed.name].setContent(changed.stored())
        books.call_in_column(sheet, changed, cells)
        sheet[:cells, 1].queryFormulaCells(_ERROR_RESULT)

    return [("function", {"name": "SCALED", "parameters": ["x"], "formula": "=x*3"})], raw


@job(books.table, first="sort")
def undo(cells):
    return [("history", {"action": "undo"})], lambda document, sheet: document.UndoManager.undo()


@job(books.table, edits=False)
def plan(cells):
    return [("plan", {"steps": ["Clean", "Total", "Chart"]})], lambda document, sheet: None
