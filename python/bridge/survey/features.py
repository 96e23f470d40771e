"""What a sheet or a workbook has besides the content of its cells. Each function gives lines for the model."""

from __future__ import annotations

from itertools import islice
from typing import Iterator

from ...interop import Uno, configuration
from ...model import limits
from ...model.addresses import Area, letters, quote_sheet, whole_sheet
from ...model.formulas.definitions import MARK
from ..autofilters import own_filter
from ..book import Book
from ..charts.catalog import list_charts
from ..colors import NO_COLOR, WHITE, show_color
from ..formulas import reaches_outside, to_excel
from ..formulas.functions import is_built_in
from ..formulas.own_functions import own_functions
from ..guards import merges
from ..occupancy import SLICE_CELLS, error_areas
from ..pivots.catalog import list_pivots
from ..reading import hidden_columns, hidden_rows, paced
from ..rules.catalog import rule_lines
from ..table_bounds import named_tables
from ..wording import clipped, column_spans, counted, listed, places, row_spans

_BUILT_IN = ("_xl", "Excel_BuiltIn")
_LINE_CHARACTERS = 300


def workbook_line(book: Book) -> str:
    document = book.document
    version = configuration("/org.openoffice.Setup/Product").ooSetupVersion
    locale = "-".join(filter(None, [document.CharLocale.Language, document.CharLocale.Country]))
    unchosen = document.Sheets.Count - len(book.sheet_names())
    states = {
        "it lacks XLOOKUP, FILTER, UNIQUE, SORT, LET and their kin": not is_built_in(document, "XLOOKUP"),
        "it is read-only": document.isReadonly(),
        "its structure is protected": document.isProtected(),
        "changes are tracked": document.RecordChanges,
        "automatic calculation is off, so results may be stale": not document.isAutomaticCalculationEnabled(),
        f"the user keeps {counted(unchosen, 'more sheet')} from you": unchosen,
    }
    said = [f"Workbook in LibreOffice {version}, locale {locale}", *(text for text, holds in states.items() if holds)]
    return f"{'; '.join(said)}. Active sheet: {quote_sheet(book.home)}."


def name_lines(book: Book, sheet: str, most: int) -> Iterator[str]:
    """The names of one sheet, or those of the workbook if `sheet` is empty."""
    names = (book.sheet(sheet) if sheet else book.document).NamedRanges
    functions = own_functions(book.document)
    marks = {MARK + function.name for function in functions}
    shown = [function for function in functions if not sheet and not reaches_outside(book, function.body, book.home)]
    if shown:
        said = [f"{each.signature} ={clipped(to_excel(book, each.body, book.home), 200)}" for each in shown[:most]]
        yield f"Functions: {listed(said, most, '; ', len(shown))}"
    own = (name for name in paced(book, names.ElementNames) if name not in marks and not name.startswith(_BUILT_IN))
    contents = ((name, names.getByName(name).Content) for name in own)
    seen = [(name, content) for name, content in contents if not reaches_outside(book, content, sheet or book.home)]
    linked = [name for name, content in seen if "'#" in content]
    seen = sorted((pair for pair in seen if "'#" not in pair[1]), key=lambda pair: "#REF!" in pair[1])
    if seen:
        said = [f"{name} ={clipped(to_excel(book, text, sheet or book.home), 100)}" for name, text in seen[:most]]
        yield f"Names: {listed(said, most, '; ', len(seen))}"
    if linked:
        yield f"Names for cells of other files: {listed(linked, most // 2)}"


def sheet_lines(book: Book, used: Area, most: int) -> Iterator[str]:
    """`most` is how many things of one kind are named."""
    yield from hidden_lines(book, used, most)
    yield from _range_lines(book, used.sheet, most)
    yield from merge_lines(book, used, most)
    yield from _fill_lines(book, used, most)
    yield from name_lines(book, used.sheet, most)
    yield from rule_lines(book, whole_sheet(used.sheet), most)
    for lines in (list_pivots(book, used.sheet), list_charts(book, used.sheet)):
        yield from (clipped(line[0].upper() + line[1:], _LINE_CHARACTERS) for line in lines[:most])
        yield from [f"… and {len(lines) - most} more of these"] * (len(lines) > most)
    errors = error_areas(book, used)
    if errors:
        yield f"Errors: {sum(area.size for area in errors):,} in {places(errors, most)}"
    notes = book.sheet(used.sheet).Annotations
    if notes.Count:
        cells = [f"{letters(note.Position.Column)}{note.Position.Row + 1}" for note in islice(notes, most)]
        yield f"Comments: {listed(cells, most, total=notes.Count)}"


def hidden_lines(book: Book, area: Area, most: int = limits.HIDDEN_RUNS_NAMED) -> Iterator[str]:
    stretches = hidden_rows(book, area)
    if stretches:
        rows = book.sheet(area.sheet).Rows
        causes: dict[str, list[tuple[int, int]]] = {}
        for stretch in stretches[:most]:
            filtered = rows.getByIndex(stretch[0]).IsFiltered
            causes.setdefault("by a filter" if filtered else "by hand or in a collapsed group", []).append(stretch)
        named = "; ".join(f"{cause} {', '.join(row_spans(hidden))}" for cause, hidden in causes.items())
        rest = f"; and {counted(len(stretches) - most, 'more stretch', 'more stretches')}" * (len(stretches) > most)
        yield f"Hidden rows ({sum(last - first + 1 for first, last in stretches):,}): {named}{rest}"
    columns = hidden_columns(book, area)
    if columns:
        yield f"Hidden columns: {listed(column_spans(columns), most)}"


def merge_lines(book: Book, area: Area, most: int) -> Iterator[str]:
    if book.cells(area).getIsMerged():
        head = next(area.slices(SLICE_CELLS // 2))
        named = listed([merge.local for merge in merges(book, head)], most) or "none"
        yield f"Merged: {named}" + ("" if head == area else f" (rows after {head.bottom + 1} were not searched)")


def _range_lines(book: Book, sheet: str, most: int) -> Iterator[str]:
    named = named_tables(book, sheet)
    if named:
        yield "Named tables: " + listed([f"{each.Name} {area.local}" for each, area in named], most)
    own = own_filter(book.document, book.sheet(sheet).RangeAddress.Sheet)
    filters = [_filter(book, each) for each in [*(table for table, _area in named), own] if each]
    if any(filters):
        yield "Filter: " + listed([*filter(None, filters)], most, "; ")


def _filter(book: Book, table: Uno) -> str:
    if not table.AutoFilter:
        return ""
    area = book.area_of(table.DataArea)
    columns = sorted({area.left + field.Field for field in table.FilterDescriptor.getFilterFields3()})
    return area.local + (f" with conditions on {', '.join(map(letters, columns))}" if columns else "")


def _fill_lines(book: Book, used: Area, most: int) -> Iterator[str]:
    """People point at cells by their colour."""
    if used.size > SLICE_CELLS:
        return
    fills: dict[int, list[Area]] = {}
    for alike in paced(book, book.cells(used).getUniqueCellFormatRanges()):
        if alike.CellBackColor not in (WHITE, NO_COLOR):
            fills.setdefault(alike.CellBackColor, []).extend(book.areas_in(used, alike))
    if fills:
        said = [
            f"{show_color(color)} {places(areas, max(most // 2, 3 * most // len(fills)))}"
            for color, areas in fills.items()
        ]
        yield f"Fills: {listed(said, most // 2, '; ')}"
