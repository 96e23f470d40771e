"""The three answers that need no model, as Markdown for a person. They come from the code that the tools use."""

from __future__ import annotations

import re
from collections import Counter
from decimal import Decimal
from typing import Iterator

from ..interop import service
from ..model.addresses import Area
from ..model.language import _, ngettext
from ..model.numbers import names_code
from .book import Book
from .flags import FORMULAS
from .headings import YEARS
from .number_formats import PERCENT, format_kind, is_general
from .occupancy import content_areas, error_areas
from .reading import converter, hidden_rows, paced
from .survey.audit import audit
from .survey.findings import Fault, Finding
from .survey.profiles import Column, Profile, gaps, profile
from .tables import Table, tables_on
from .wording import clipped

_SHEETS, _TABLES, _COLUMNS, _FINDINGS, _PLACES = 20, 12, 40, 25, 5
_MARKUP = re.compile(r"([\\`*_\[\]<>|~&#!])")
_NAMES_YEARS = re.compile(r"(?i)\b(?:year|yr|fy|jahr|année|año|ano|anno|год)\b|年")
_RECENT_YEARS = range(1990, 2041)
_SERIAL_ROWS = 5


def answer(book: Book, hint: str) -> str:
    """`hint` is "overview", "errors" or "totals"."""
    return "\n\n".join({"overview": _overview, "errors": _errors, "totals": _totals}[hint](book))


def _plain(text: str, length: int = 60) -> str:
    """A cell's text, which must not turn into markup."""
    return _MARKUP.sub(r"\\\1", clipped(" ".join(text.split()), length))


def _code(text: str) -> str:
    return f"`{clipped(text, 120).replace('`', 'ˋ')}`".replace("\n", " ")


def _address(area: Area) -> str:
    return re.sub(r"([\\`*_\[\]<>|~])", r"\\\1", str(area))


def _number(book: Book, number: float) -> str:
    """With all 15 digits that Calc keeps, in the workbook's locale."""
    marks = service("com.sun.star.i18n.LocaleData").getLocaleItem(book.document.CharLocale)
    digits = f"{Decimal(f'{number + 0:.15g}'):,f}"
    return digits.translate({ord(","): marks.thousandSeparator, ord("."): marks.decimalSeparator})


def _some(items: list[str], most: int, total: int = 0) -> str:
    rest = max(total, len(items)) - most
    text = ", ".join(items[:most])
    return _("{items} and {count} more").format(items=text, count=rest) if rest > 0 else text


def _places(cells: list[Area]) -> str:
    return _some([*map(_address, cells[:_PLACES])], _PLACES, len(cells))


def _name(column: Column) -> str:
    return _plain(column.header) or _("Column {letter}").format(letter=column.letter)


def _tables(book: Book, sheet: str) -> list[Table]:
    return [table for table in tables_on(book, sheet) if table.body and not table.is_note]


def _overview(book: Book) -> Iterator[str]:
    names = book.sheet_names()
    yield ngettext("This spreadsheet has {count} sheet.", "This spreadsheet has {count} sheets.", len(names)).format(
        count=len(names)
    )
    for name in names[:_SHEETS]:
        yield f"### {_plain(name)}" + ("" if book.sheet(name).IsVisible else " " + _("(hidden)"))
        yield "\n".join(f"- {line}" for line in _sheet_facts(book, name))
    if names[_SHEETS:]:
        yield _("Further sheets: {names}.").format(names=_some([*map(_plain, names[_SHEETS:])], _SHEETS))


def _sheet_facts(book: Book, name: str) -> Iterator[str]:
    sheet, used, everything = book.sheet(name), book.used(name), tables_on(book, name)
    tables = [table for table in everything if not table.is_note]
    yield from (_table_fact(book, table) for table in tables[:_TABLES])
    if tables[_TABLES:]:
        yield _("Further tables: {places}").format(places=_places([table.area for table in tables[_TABLES:]]))
    if len(tables) < len(everything):
        yield _("Loose cells: {places}").format(places=_places([each.area for each in everything if each.is_note]))
    formulas = sum(area.size for area in content_areas(book, used, FORMULAS))
    errors = sum(area.size for area in error_areas(book, used))
    charts, pivots, comments = sheet.Charts.Count, sheet.DataPilotTables.Count, sheet.Annotations.Count
    counts = [
        (formulas, ngettext("{count} formula", "{count} formulas", formulas)),
        (errors, ngettext("{count} error", "{count} errors", errors)),
        (charts, ngettext("{count} chart", "{count} charts", charts)),
        (pivots, ngettext("{count} pivot table", "{count} pivot tables", pivots)),
        (comments, ngettext("{count} comment", "{count} comments", comments)),
    ]
    said = ", ".join(text.format(count=_number(book, count)) for count, text in counts if count)
    if said or not everything:
        yield said or _("Empty")


def _table_fact(book: Book, table: Table) -> str:
    rows = table.body.height if table.body else 0
    size = ngettext("{place}: {count} row of data", "{place}: {count} rows of data", rows)
    parts = [size.format(place=_address(table.area), count=_number(book, rows))]
    if any(table.headers):
        parts.append(_("Columns: {names}").format(names=_some([_plain(h) for h in table.headers if h], _COLUMNS)))
    if table.total:
        parts.append(_("Totals in {place}").format(place=_address(table.total)))
    return (f"**{_plain(table.title)}** " if table.title else "") + ". ".join(parts) + "."


def _errors(book: Book) -> Iterator[str]:
    names = book.sheet_names()
    findings = audit(book, [book.used(name) for name in names])
    yield "### " + _("Errors and likely mistakes")
    lines = [f"{rank}. {_finding(finding)}" for rank, finding in enumerate(findings[:_FINDINGS], 1)]
    yield "\n".join(lines) or _("None found.")
    if findings[_FINDINGS:]:
        yield _("Less grave, or of the same kinds: {places}").format(
            places=_places([finding.cells[0] for finding in findings[_FINDINGS:]])
        )
    yield "### " + _("Empty cells inside tables")
    empty = [line for name in names for table in _tables(book, name) for line in _gaps(book, table)]
    yield "\n".join(f"- {line}" for line in empty[:_FINDINGS]) or _("None found.")
    if empty[_FINDINGS:]:
        yield _("Further columns with empty cells: {count}.").format(count=len(empty) - _FINDINGS)


def _finding(finding: Finding) -> str:
    texts = {
        Fault.CIRCLE: _("**Circular reference** in {places}: {found}"),
        Fault.ERROR: _("**Error** in {places}: {found}"),
        Fault.TYPED: _("**Typed value among formulas** in {places}: {found} instead of {expected}"),
        Fault.ODD: _("**Formula unlike its neighbours** in {places}: {found} instead of {expected}"),
        Fault.SHORT: _("**Range stops short** in {places}: {found}, but the data fills {expected}"),
        Fault.TEXT_NUMBER: _("**Numbers stored as text** in {places}, such as {found}"),
        Fault.MISSING: _("**Formula missing** in {places}: {expected}"),
        Fault.TEXT_DATE: _("**Dates stored as text** in {places}, such as {found}"),
        Fault.EMPTY_SOURCE: _("**Reference to an empty cell** in {places}: {found} uses {expected}"),
        Fault.VARIANT: _("**Different spelling** in {places}, such as {found} for {expected}"),
        Fault.SPACES: _("**Stray spaces** in {places}, such as {found}"),
    }
    return texts[finding.fault].format(
        places=_places(finding.cells), found=_code(finding.found), expected=_code(finding.expected)
    )


def _gaps(book: Book, table: Table) -> Iterator[str]:
    found = profile(book, table)
    if found.empty_rows:
        rows = [table.area.part(row - table.area.top, 0, 1, table.area.width) for row in found.empty_rows]
        yield _("Empty rows: {places}").format(places=_places(rows))
    for column, cells in gaps(book, found):
        count = sum(cell.size for cell in cells)
        text = ngettext("**{name}**, {count} cell: {places}", "**{name}**, {count} cells: {places}", count)
        yield text.format(name=_name(column), count=_number(book, count), places=_places(cells))


def _totals(book: Book) -> Iterator[str]:
    names = sorted(book.sheet_names(), key=lambda name: name != book.home)
    tables = [table for name in names for table in _tables(book, name)]
    for table in tables[:_TABLES]:
        yield f"### {_plain(table.title)} {_address(table.area)}".replace("  ", " ")
        yield from _table_totals(book, profile(book, table))
    if tables[_TABLES:]:
        yield _("Not totalled: {places}").format(places=_places([table.area for table in tables[_TABLES:]]))
    if not tables:
        yield _("There is no table to total.")


def _table_totals(book: Book, found: Profile) -> Iterator[str]:
    rows, skipped, table = [], [], found.table
    subtotals = set(found.subtotals)
    for column in found.columns:
        plain = [counts for key, counts in column.numbers.items() if not converter(book, key)]
        reason = (
            _no_quantity(column, column is found.columns[0])
            if plain
            else _("dates, times or yes/no values") * bool(column.numbers)
        )
        if reason:
            skipped.append(f"{_name(column)}: {reason}")
            continue
        if plain:
            total, count = _sum(book, column, subtotals | column.sums)
            shares = all(format_kind(book, key) == PERCENT for key in column.numbers)
            shown = f"{_number(book, total * 100)}%" if shares else _number(book, total)
            rows.append(f"| {_name(column)} | {shown} | {_number(book, count)} |")
        own = [column.cell(row) for row in sorted(column.sums - subtotals)]
        skipped += [f"{_name(column)}: " + _("totals in {places}").format(places=_places(own))] if own else []
        skipped += [f"{_name(column)}: {text}" for text in _uncounted(book, column, bool(plain))]
        book.breathe()
    header = [f"| {_('Column')} | {_('Total')} | {_('Numbers')} |", "|---|--:|--:|"]
    yield "\n".join([*header, *rows]) if rows else _("No column of this table holds amounts.")
    sums = [table.area.part(row - table.area.top, 0, 1, table.area.width) for row in found.subtotals]
    sums += [table.total] if table.total else []
    skipped += [_("Rows that are totals already: {places}").format(places=_places(sums))] if sums else []
    if skipped:
        yield "\n".join([_("Left out:"), "", *(f"- {line}" for line in skipped)])
    if rows and hidden_rows(book, table.area):
        yield _("Hidden and filtered rows are included.")


def _no_quantity(column: Column, first: bool) -> str:
    """Why a column's numbers are not to be added up, or nothing."""
    numbers = sorted(number for counts in column.numbers.values() for number in counts)
    if not all(map(float.is_integer, numbers)):
        return ""
    typed = [value for value in column.cells if type(value) is float]
    serial = len(typed) >= _SERIAL_ROWS and typed == numbers and numbers[-1] - numbers[0] + 1 == len(numbers)
    unformatted = len(typed) >= _SERIAL_ROWS and all(map(is_general, column.numbers))
    years = YEARS if serial or _NAMES_YEARS.search(column.header) else _RECENT_YEARS if unformatted else range(0)
    if int(numbers[0]) in years and int(numbers[-1]) in years:
        return _("years")
    return _("numbers that identify, such as IDs") if names_code(column.header) or (serial and first) else ""


def _sum(book: Book, column: Column, subtotals: set[int]) -> tuple[float, int]:
    """Added as decimals, so that 0.1 + 0.2 - 0.3 is 0. Dates among the numbers are not added."""
    counts: Counter[float] = Counter()
    for key, numbers in column.numbers.items():
        counts.update({} if converter(book, key) else numbers)
    counts.subtract(value for row, value in zip(column.rows, column.cells) if row in subtotals and value in counts)
    total = sum(Decimal(repr(number)) * count for number, count in paced(book, counts.items()))
    return float(total), sum(counts.values())


def _uncounted(book: Book, column: Column, totalled: bool) -> Iterator[str]:
    figures = [] if names_code(column.header) else column.blemishes.numbers
    words = set(column.texts) - set(figures) if totalled else set()
    dates = sum(sum(counts.values()) for key, counts in column.numbers.items() if converter(book, key))
    for values, text in (
        (figures, _("numbers stored as text ({count}) in {places}")),
        (words, _("other text ({count}) in {places}")),
        ([None] * column.errors, _("errors ({count}) in {places}")),
    ):
        rows = column.rows_with(values) if values else []
        if rows:
            places = _some([_address(column.cell(row)) for row in rows[:_PLACES]], _PLACES, len(rows))
            yield text.format(count=_number(book, len(rows)), places=places)
    if dates:
        yield _("dates, times or yes/no values ({count})").format(count=_number(book, dates))
