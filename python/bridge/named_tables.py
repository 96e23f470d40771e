"""Named tables, which Excel files bring, and formulas such as `=SUM(Sales[Price])`, through changes of layout.

Calc knows a table's column only by the place of its heading, and works out its cells once, when it reads the formula.
"""

from __future__ import annotations

from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Iterator, Sequence

from ..interop import Uno
from ..model.addresses import Area
from ..model.errors import Refusal
from ..model.formulas.tokens import tokenize
from .book import Book
from .dependents import all_runs
from .flags import FORMULAS
from .formulas.tables import columns_named
from .headings import is_total_word, sums_above
from .occupancy import content_areas
from .recording import record_names
from .referring import record_formulas
from .survey.formula_runs import Run
from .table_bounds import named_tables
from .wording import places


def _users(book: Book, names: list[str]) -> Iterator[Run]:
    return (run for run in all_runs(book.unrestricted()) if any(name in run.text for name in names))


def tables_before(book: Book, index: int) -> list[str]:
    """Those that 7.4 loses when the sheet at `index` is removed, be it by an undo."""
    return [table.Name for table in book.document.DatabaseRanges if 0 < table.DataArea.Sheet == index - 1]


def keep_tables_before(book: Book, index: int) -> None:
    """Before a sheet is inserted at `index`."""
    if names := tables_before(book, index):
        record_formulas(book, list(_users(book, names)))
        record_names(book)


@contextmanager
def tables_aside(book: Book, index: int) -> Iterator[None]:
    """While the sheet at `index` is removed, the tables before it wait on the first sheet."""
    keep_tables_before(book, index)
    tables = [book.document.DatabaseRanges.getByName(name) for name in tables_before(book, index)]

    def put_on(sheet: int) -> None:
        for table in tables:
            address = table.DataArea
            address.Sheet = sheet
            table.DataArea = address

    put_on(0)
    yield
    put_on(index - 1)


def check_headings_stay(book: Book, source: Area, target: Area | None = None) -> None:
    """Before cells are deleted, or moved to `target`. A column's name would come to mean its neighbour."""
    for table, area in named_tables(book, source.sheet):
        headings = replace(area, bottom=area.top)
        leaving = headings.overlap(source)
        if not leaving:
            continue
        landing = target and target.part(leaving.top - source.top, leaving.left - source.left, 1, leaving.width)
        if landing and (source.contains(area) or headings.contains(landing)):
            continue
        for run in _users(book, [table.Name]):
            if (target or not source.contains(run.area)) and _names_any(book, run, table, leaving):
                place = run.area if run.area.sheet in book.sheet_names() else "a sheet that the user has not chosen"
                raise Refusal(
                    f"The heading in {leaving} would leave the table {table.Name}, but the formula in {place} uses "
                    "it by name. Change or clear that formula first."
                )


def _names_any(book: Book, run: Run, table: Uno, headings: Area) -> bool:
    for token in tokenize(run.text, calc=True):
        if token.kind == "table" and token.text.partition("[")[0] == table.Name:
            with suppress(Refusal):  # The reference is broken already.
                if any(headings.left <= left <= headings.right for left in columns_named(book, table, token.text)):
                    return True
    return False


def find_columns_anew(book: Book, moved: Area) -> None:
    """After cells were moved. Calc forgets where a table's columns were only when its width changes."""
    for table, area in named_tables(book, moved.sheet):
        if area.overlap(moved) and not moved.contains(area):
            for right in (area.right + 1, area.right):
                table.DataArea = book.cells(replace(area, right=right)).RangeAddress


def drop_totals(book: Book, doomed: Area) -> None:
    """Before cells are deleted. Calc would take a table's last record for its totals row."""
    for table, area in named_tables(book, doomed.sheet):
        if table.TotalsRow and doomed.contains(replace(area, top=area.bottom)) and not doomed.contains(area):
            record_formulas(book, list(_users(book, [table.Name])))
            table.TotalsRow = False


def take_in(book: Book, written: Area) -> list[str]:
    """As in Excel, a table grows by the records that are written right below it. Gives remarks for the model."""
    tables = named_tables(book, written.sheet)
    for table, area in tables:
        below = written.overlap(replace(area, top=area.bottom + 1, bottom=written.bottom))
        if table.TotalsRow or not below or written.top != area.bottom + 1 or below.width * 2 <= area.width:
            continue
        rows = enumerate(book.cells(below).getFormulaArray(), below.top)
        end = next((row for row, texts in rows if not _is_record(texts, row, below.left)), below.bottom + 1)
        grown = replace(area, bottom=end - 1)
        is_free = not any(grown.overlap(other) for _table, other in tables if other != area)
        if grown != area and is_free and not book.sheet(area.sheet).isProtected():
            record_formulas(book, list(_users(book, [table.Name])))
            _read_names_anew(book, table.Name)  # For the undo, which runs backwards.
            table.DataArea = book.cells(grown).RangeAddress
            _read_names_anew(book, table.Name)
            return [f"The table {table.Name} is now {grown.local}.{_unfilled(book, area, grown)}"]
    return []


def _read_names_anew(book: Book, table: str) -> None:
    for owner in (book.document, *book.document.Sheets):
        for name in [name for name in owner.NamedRanges if table in name.Content]:
            name.Content = name.Content


def _unfilled(book: Book, area: Area, grown: Area) -> str:
    """Excel would fill the new rows of a column of formulas. Here a later call may mean to."""
    new = replace(grown, top=area.bottom + 1)
    last = content_areas(book, replace(area, top=area.bottom), FORMULAS)
    columns = [replace(new, left=cell.left, right=cell.left) for block in last for cell in block.cells()]
    empty = [column for column in columns if not content_areas(book, column)]
    return f" Its formulas do not fill themselves down: {places(empty, 10)} still need them." if empty else ""


def _is_record(texts: Sequence[str], row: int, left: int) -> bool:
    cells = enumerate(texts, left)
    return any(texts) and not any(is_total_word(text) or sums_above(text, row, column) for column, text in cells)
