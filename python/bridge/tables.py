"""The tables of a sheet, as a person sees them: title, header, body and totals."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import takewhile

from ..interop import service
from ..model.addresses import Area, column_of, letters, quote_sheet
from ..model.errors import Refusal
from ..model.tidying import folded, text_of
from ..model.values import Value
from . import headings
from .book import Book
from .guards import merges
from .occupancy import hull
from .reading import read_values
from .table_bounds import EXAMINED, FOOTER_ROWS, STRAY_ROWS, Layout

_TOTAL_ROWS = 4


@dataclass(frozen=True)
class Table:
    """`area` holds the header, the body and the total rows, but not the title.

    `headers` has one text for each column, empty where there is none. `above` is where the title stands.
    """

    area: Area
    headers: tuple[str, ...]
    header_rows: int = 0
    total_rows: int = 0
    title: str = ""
    above: Area | None = None

    @property
    def header(self) -> Area | None:
        return self._rows(0, self.header_rows)

    @property
    def body(self) -> Area | None:
        return self._rows(self.header_rows, self.area.height - self.header_rows - self.total_rows)

    @property
    def total(self) -> Area | None:
        return self._rows(self.area.height - self.total_rows, self.total_rows)

    @property
    def is_note(self) -> bool:
        """Loose cells, such as a remark or a single figure."""
        return self.area.height == 1 and not self.header_rows

    def _rows(self, first: int, count: int) -> Area | None:
        return self.area.part(first, 0, count, self.area.width) if count > 0 else None

    def column(self, name: str) -> int:
        """The sheet's column, from 0, for a header in any case and spacing, or else for a column letter."""
        named = list(enumerate(self.headers, self.area.left))
        found = [column for column, header in named if header and header == name] or [
            column for column, header in named if header and folded(header) == folded(name)
        ]
        if len(found) > 1:
            places = " and ".join(map(letters, found))
            raise Refusal(f"{name!r} heads the columns {places} of {self.area}. Give the letter of one.")
        if found:
            return found[0]
        letter = name.strip().lstrip("$")
        if letter.isascii() and letter.isalpha() and self.area.left <= column_of(letter) <= self.area.right:
            return column_of(letter)
        listed = ", ".join(f"{letters(column)} {header!r}" if header else letters(column) for column, header in named)
        raise Refusal(f"{self.area} has no column {name!r}. Its columns are: {listed:.2000}.")


def tables_on(book: Book, sheet: str) -> list[Table]:
    """All content of a sheet, from the top left: each filled cell is in one table, title or note."""
    layout = Layout(book, sheet)
    areas = layout.areas()
    largest = set(sorted(areas, key=lambda area: -area.size)[:EXAMINED])
    tables = [_describe(book, layout, area) if area in largest else Table(area, ("",) * area.width) for area in areas]
    return _with_titles(book, tables) if len(tables) <= EXAMINED else tables


def table_range(book: Book, text: str) -> Area:
    """The range that an argument names. A sheet's name means its table, without far smaller ones beside it."""
    area = book.source(text)
    tables = [table.area for table in tables_on(book, area.sheet) if not table.is_note] if book.is_sheet(text) else []
    if len(tables) < 2:
        return area
    largest = max(tables, key=lambda table: table.size)
    main = hull([table for table in tables if (table.top, table.bottom) == (largest.top, largest.bottom)])
    for other in tables:
        is_beside = (other.right < main.left or other.left > main.right) and other.size * 2 <= main.size
        if not (main.contains(other) or is_beside or _is_footer(other, main)):
            raise _several(quote_sheet(area.sheet), tables)
    return main


def _is_footer(area: Area, table: Area) -> bool:
    return table.bottom < area.top and area.width < table.width and area.height <= FOOTER_ROWS


def _several(place: object, tables: list[Area]) -> Refusal:
    return Refusal(f"{place} holds several tables: {', '.join(table.local for table in tables[:9])}. Give one.")


def table_at(book: Book, area: Area, header: bool | None = None) -> Table:
    """The table that a range means. One cell means the table around it.

    A larger range is never widened, but loses its title and its empty edges. Where it lies inside a table, its columns
    keep their headers even if it leaves the header row out. `header` overrules the guess about the first row.
    """
    return table_among(book, tables_on(book, area.sheet), area, header)


def table_among(book: Book, tables: list[Table], area: Area, header: bool | None = None) -> Table:
    """As `table_at`, for a caller that asks several times of one sheet's `tables`."""
    met = [table for table in tables if table.area.overlap(area)]
    if area.size == 1 and not met:
        met = [table for table in tables if table.above and table.above.contains(area)]
    if not met:
        raise Refusal(f"There is no table at {area}: it is empty or holds only a title.")
    if area.whole_columns or area.contains(book.used(area.sheet)):
        met = [table for table in met if not table.is_note] or met
        met = [table for table in met if not _is_footer(table.area, met[0].area)]
    if area.whole_columns and len(met) > 1 and met[0].area.bottom < met[-1].area.top:
        raise _several(area, [table.area for table in met])
    parts = [part for table in met for part in [table.area.overlap(area)] if part]
    table = met[0]
    if area.size > 1:
        table = _part_of(table, parts[0]) if len(met) == 1 else _describe(book, Layout(book, area.sheet), hull(parts))
    return table if header is None else _overruled(book, table, header)


def part_in(table: Table, area: Area) -> Table | None:
    """As much of a table as lies in an area."""
    part = table.area.overlap(area)
    return _part_of(table, part) if part else None


def _part_of(table: Table, part: Area) -> Table:
    header, total = (rows and rows.overlap(part) for rows in (table.header, table.total))
    headers = table.headers[part.left - table.area.left :][: part.width]
    return Table(part, headers, header.height if header else 0, total.height if total else 0, table.title, table.above)


def _overruled(book: Book, table: Table, header: bool) -> Table:
    if header == bool(table.header_rows):
        return table
    names = tuple(map(text_of, read_values(book, table.area.part(0, 0, 1, table.area.width))[0])) if header else ()
    totals = min(table.total_rows, table.area.height - 1)
    return replace(table, headers=names or ("",) * table.area.width, header_rows=int(header), total_rows=totals)


def _describe(book: Book, layout: Layout, area: Area) -> Table:
    head = layout.head(area)
    skipped, header_rows = layout.header(area, head)
    rest = replace(area, top=area.top + skipped)
    table = Table(
        rest,
        _names(book, rest, head[skipped : skipped + header_rows]) or ("",) * area.width,
        header_rows,
        title=_joined(head[:skipped]),
        above=area.part(0, 0, skipped, area.width) if skipped else None,
    )
    return replace(table, total_rows=_count_totals(book, table.body)) if table.body else table


def _names(book: Book, area: Area, rows: list[list[Value]]) -> tuple[str, ...]:
    """A column is named by its lowest heading. Names that repeat get their group's heading in front.

    A group goes on to the next one, or to the end of its merged cell.
    """
    texts = [[text_of(value) for value in row] for row in rows]
    names = [next(filter(None, reversed(column)), "") for column in zip(*texts)]
    if len(rows) < 2:
        return tuple(names)
    group, full = "", []
    ends = {merge.right + 1 for merge in merges(book, area.part(len(rows) - 2, 0, 1, area.width)) if merge.width > 1}
    for column, (name, upper) in enumerate(zip(names, texts[-2]), area.left):
        group = upper or ("" if column in ends else group)
        full.append(f"{group} {name}" if name and group not in ("", name) and names.count(name) > 1 else name)
    return tuple(full)


def _joined(rows: list[list[Value]]) -> str:
    return " ".join(text_of(value) for row in rows for value in row if value is not None)


def _count_totals(book: Book, body: Area) -> int:
    """How many rows at the foot sum up the others, with the empty rows before them and the notes after them."""
    if body.height < 2:
        return 0
    foot = replace(body, top=max(body.top + 1, body.bottom - _TOTAL_ROWS - STRAY_ROWS))
    formulas = book.cells(foot).getFormulaArray()
    values = read_values(book, foot)
    sums = [
        sum(
            headings.sums_above(text, row, column)
            or headings.sums_beside(headings.columns_summed(text, row), record, body.left)
            for column, text in enumerate(texts, body.left)
        )
        for row, (texts, record) in enumerate(zip(formulas, values), foot.top)
    ]
    count = notes = len([*takewhile(headings.is_remark, reversed(values))])
    for row, summed, texts in [*zip(values, sums, formulas)][::-1][notes:]:
        above = replace(body, bottom=body.bottom - count - 1)
        computed = sum(text.startswith(("=", "{=")) for text in texts)
        spacer = count > notes and not headings.filled(row)
        if not (headings.only_sums(row, summed, computed) or _is_labelled_total(book, row, above) or spacer):
            break
        count += 1
    # Where every row sums those above it, they are running totals.
    return 0 if count == notes or (count == foot.height > 1 and all(sums)) else count


def _is_labelled_total(book: Book, row: list[Value], above: Area) -> bool:
    """`Total staff` is a total, and `Total Wine` a customer, by whether the last figure adds up."""
    if headings.is_total_label(row):
        return True
    figures = [(column, value) for column, value in enumerate(row) if isinstance(value, float) and value]
    if not figures or not headings.total_labels([value for value in row if isinstance(value, str)]):
        return False
    column, figure = figures[-1]
    cells = book.cells(above.part(0, column, above.height))
    return math.isclose(
        figure, service("com.sun.star.sheet.FunctionAccess").callFunction("AGGREGATE", (9, 6, cells)) or 0
    )


def _with_titles(book: Book, tables: list[Table]) -> list[Table]:
    """A line of text shortly above a table is its title."""
    kept = list(tables)
    for note in reversed([table for table in tables if table.area.size == 1]):
        reach = replace(note.area, bottom=note.area.bottom + STRAY_ROWS, right=note.area.right + 1)
        below = [table for table in kept if table is not note and (table.above or table.area).overlap(reach)]
        rows = read_values(book, note.area)
        if (
            len(below) == 1
            and not below[0].is_note
            and below[0].area.top > note.area.top
            and isinstance(rows[0][0], str)
        ):
            table = below[0]
            left, right = min(note.area.left, table.area.left), max(note.area.right, table.area.right)
            above = Area(note.area.sheet, note.area.top, left, table.area.top - 1, right)
            kept[kept.index(table)] = replace(table, title=f"{_joined(rows)} {table.title}".strip(), above=above)
            kept.remove(note)
    return kept
