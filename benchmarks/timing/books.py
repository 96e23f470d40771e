"""The workbooks that are timed. Each has the one sheet Sales, and is made from a number of cells."""

import random
from datetime import date
from functools import lru_cache

from calc_agent.model.formulas.definitions import MARK, Definition, expand
from rig.sales import sales

HEADER = ("Order", "Day", "Region", "Customer", "Product", "Units", "Revenue", "Cost", "Channel", "Note")
TO_BOTTOM = 0  # FillDirection
ERRORS = 100
_DAY_ZERO = date(1899, 12, 30).toordinal()
_ISO_DATE = 33  # NumberFormatIndex


@lru_cache(maxsize=1)
def records(cells):
    """A header and rows of ten: six texts, a day as its serial number, and three numbers."""
    chance = random.Random(1)
    return HEADER, *(
        (
            f"SO-{number}",
            float(chance.randrange(45_658, 46_023)),
            chance.choice(("North", "South", "East", "West", "Central")),
            f"Customer {chance.randrange(500)}",
            chance.choice(("Desk", "Chair", "Monitor", "Keyboard", "Lamp")),
            float(chance.randint(1, 12)),
            chance.randrange(100, 500_000) / 100,
            chance.randrange(100, 300_000) / 100,
            chance.choice(("Web", "Shop")),
            "Urgent" if number % 2_000 == 1 else "None",
        )
        for number in range(1, cells // len(HEADER))
    )


def spelled(cells):
    """The records as a model or a text file has them."""
    header, *rows = records(cells)
    return [list(header), *([row[0], date.fromordinal(int(row[1]) + _DAY_ZERO).isoformat(), *row[2:]] for row in rows)]


def text_name(cells):
    """Of the file that holds them, beside the workbook."""
    return f"table-{cells}.csv"


def date_format(document):
    return document.NumberFormats.getFormatIndex(_ISO_DATE, document.CharLocale)


def empty(document, cells):
    pass


def table(document, cells):
    sheet, rows = document.Sheets[0], records(cells)
    sheet[: len(rows), : len(HEADER)].setDataArray(rows)
    sheet[1 : len(rows), 1].NumberFormat = date_format(document)


def numbers(document, cells):
    """In column A, with `ERRORS` zeros among them."""
    document.Sheets[0][:cells, 0].setDataArray([(float(row % (cells // ERRORS)),) for row in range(cells)])


def formulas(document, cells):
    """In column B, each dividing by its number."""
    numbers(document, cells)
    document.Sheets[0][0, 1].setFormula("=1/A1")
    document.Sheets[0][:cells, 1].fillAuto(TO_BOTTOM, 1)


def callers(document, cells):
    """In column B, each calling a workbook function."""
    numbers(document, cells)
    function, sheet = Definition("SCALED", ("x",), "x*2"), document.Sheets[0]
    document.NamedRanges.addNewByName(MARK + function.name, function.stored(), sheet[0, 0].CellAddress, 0)
    call_in_column(sheet, function, cells)


def call_in_column(sheet, function, cells):
    sheet[0, 1].setFormula(expand(f"={function.name}(A1)", {function.name: function}.get))
    sheet[:cells, 1].fillAuto(TO_BOTTOM, 1)


@lru_cache(maxsize=1)
def untidy_sales(cells):
    return sales(cells // 7)


def untidy(document, cells):
    """The main job's table of seven columns."""
    rows = [[row[0], row[1].toordinal() - _DAY_ZERO, *row[2:]] for row in untidy_sales(cells).rows]
    sheet = document.Sheets[0]
    sheet[: len(rows) + 1, :7].setDataArray([HEADER[:7], *(["" if v is None else v for v in row] for row in rows)])
    sheet[1 : len(rows) + 1, 1].NumberFormat = date_format(document)
