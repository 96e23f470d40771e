"""Sheets from a `Source` to the end of a workbook. Calc has no undo for this, so nothing here is recorded.

`importSheet` would turn references to other sheets into links to the file, and keeps sheet numbers in rules. So the
sheets come over without formulas, and all that is spelled as a formula is then set again from its text.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Callable, Iterator

import uno

from ...interop import Uno
from ...model.addresses import Area
from ...model.formulas.patterns import like_runs
from ..book import Book
from ..occupancy import filled_blocks
from ..reading import FORMULAS
from ..rules.operands import Spelling
from ..sheets.tabs import fitting_name
from ..undo import unrecorded
from ..writing.blocks import around, commented
from .source import Source

_CHUNK_ROWS = 500


@dataclass
class _Formulas:
    """Those of one sheet. `frozen` are the results of those that cannot stand, by row and column."""

    columns: list[tuple[Area, list[str]]] = field(default_factory=list)
    arrays: list[tuple[Area, str]] = field(default_factory=list)
    frozen: dict[tuple[int, int], float | str | None] = field(default_factory=dict)

    def add(self, run: Area, texts: list[str]) -> None:
        """Runs that follow each other in a column are set together."""
        if self.columns and (self.columns[-1][0].left, self.columns[-1][0].bottom + 1) == (run.left, run.top):
            above, earlier = self.columns.pop()
            earlier += texts
            run, texts = replace(run, top=above.top), earlier
        self.columns.append((run, texts))


def _lists(document: Uno) -> list[Uno]:
    styles = document.StyleFamilies
    named = [document.NamedRanges, document.DatabaseRanges, document.Sheets]
    return [*named, styles.getByName("CellStyles"), styles.getByName("PageStyles")]


class Transfer:
    """`frozen` are the cells whose formulas became their values."""

    def __init__(self, book: Book) -> None:
        self.frozen: list[Area] = []
        self._book, self._document = book, book.document
        self._brought: list[set[str]] = []

    def _do(self, call: Callable[..., object], *arguments: Any) -> None:
        unrecorded(self._document, partial(call, *arguments))

    def resize(self, count: int) -> None:
        """Add or remove sheets at the end, to leave so many."""
        sheets = self._document.Sheets
        for name in sheets.ElementNames[count:]:
            self._do(sheets.removeByName, name)
        while sheets.Count < count:
            self._do(sheets.insertNewByName, fitting_name("Sheet", sheets.ElementNames), sheets.Count)

    def take_back(self) -> None:
        """Only what came along: the styles that a later pivot made outlive its undo, and its redo needs them."""
        for names, brought in zip(_lists(self._document), self._brought):
            for name in brought.intersection(names.ElementNames):
                self._do(names.removeByName, name)

    def bring(self, source: Source) -> None:
        before = [set(each.ElementNames) for each in _lists(self._document)]
        try:
            self._bring(source)
        finally:
            self._brought = [set(each.ElementNames) - known for each, known in zip(_lists(self._document), before)]

    def _bring(self, source: Source) -> None:
        formulas = {sheet: _read_formulas(source, sheet) for sheet in source.sheets}
        plots = {sheet: [*_plots(source, sheet)] for sheet in source.sheets}
        self.frozen = [Area(sheet, *place, *place) for sheet in formulas for place in formulas[sheet].frozen]
        for sheet in source.sheets:
            _strip(source, sheet)
            self._do(self._document.Sheets.importSheet, source.book.document, sheet, self._document.Sheets.Count)
        self._add_names(source)
        for sheet in source.sheets:
            self._set_formulas(sheet, formulas[sheet])
            self._set_validations(source, sheet)
            self._set_conditions(source, sheet)
            self._set_charts(sheet, plots[sheet])

    def _add_names(self, source: Source) -> None:
        book, document = self._book, self._document
        for table in source.tables:
            address = book.cells(source.book.area_of(table.DataArea)).RangeAddress
            self._do(document.DatabaseRanges.addNewByName, source.spelled(table.Name), address)
            for setting in ("ContainsHeader", "TotalsRow", "AutoFilter"):
                self._do(
                    setattr,
                    document.DatabaseRanges.getByName(source.spelled(table.Name)),
                    setting,
                    getattr(table, setting),
                )
        lists = [
            (document.Sheets.getByName(name.sheet) if name.sheet else document).NamedRanges for name in source.names
        ]
        for name, names in zip(source.names, lists):
            if not names.hasByName(source.spelled(name.name)):
                self._do(names.addNewByName, source.spelled(name.name), "0", book.corner(name.base), 0)
        for name, names in zip(source.names, lists):  # One may use another that comes after it.
            self._do(names.getByName(source.spelled(name.name)).setContent, source.spelled(name.content))

    def _set_formulas(self, sheet: str, formulas: _Formulas) -> None:
        book = self._book
        for area, text in formulas.arrays:
            self._do(book.cells(area).setArrayFormula, text)
        # Long runs of like formulas are quick only in pieces, from the bottom up.
        for area, texts in reversed(formulas.columns):
            noted = commented(book, area)
            for chunk in reversed([chunk for block in around(area, noted) for chunk in block.slices(_CHUNK_ROWS)]):
                rows = tuple((text,) for text in texts[chunk.top - area.top : chunk.bottom - area.top + 1])
                self._do(book.cells(chunk).setFormulaArray, rows)
            for row, column in noted:
                self._do(self._cell(sheet, row, column).setFormula, texts[row - area.top])
        for place, value in formulas.frozen.items():
            cell = self._cell(sheet, *place)
            setter = (
                cell.setValue if isinstance(value, float) else cell.setString if value is not None else cell.setFormula
            )
            self._do(setter, "=NA()" if value is None else value)

    def _cell(self, sheet: str, row: int, column: int) -> Uno:
        return self._document.Sheets.getByName(sheet).getCellByPosition(column, row)

    def _set_validations(self, source: Source, sheet: str) -> None:
        whole = source.book.sheet(sheet)
        for alike in whole.getUniqueCellFormatRanges():
            rule = alike.Validation
            if rule.Type.value == "ANY":
                continue
            position = rule.SourcePosition
            position.Sheet = self._document.Sheets.getByName(sheet).RangeAddress.Sheet
            rule.SourcePosition = position
            stands = source.stands(rule.Formula1) and source.stands(rule.Formula2)
            rule.Formula1, rule.Formula2 = source.spelled(rule.Formula1), source.spelled(rule.Formula2)
            for area in source.book.areas_in(source.book.area_of(whole.RangeAddress), alike):
                if stands:
                    self._do(setattr, self._book.cells(area), "Validation", rule)
                else:
                    self._do(self._book.cells(area).setPropertyToDefault, "Validation")

    def _set_conditions(self, source: Source, sheet: str) -> None:
        spelling = Spelling(source.book, Area(sheet, 0, 0, 0, 0))
        for theirs, ours in zip(
            _conditions(source.book.sheet(sheet)), _conditions(self._document.Sheets.getByName(sheet))
        ):
            for part in ("Formula1", "Formula2"):
                text = getattr(theirs, part)
                if not source.stands(spelling.api(text)):
                    text = "0"
                if source.spelled(text) != getattr(ours, part):
                    setattr(ours, part, source.spelled(text))

    def _set_charts(self, sheet: str, plots: list[Uno]) -> None:
        """A chart of another sheet's cells arrives with only a copy of its figures."""
        for chart, arguments in zip(self._document.Sheets.getByName(sheet).Charts, plots):
            if arguments:
                provider = self._document.createInstance("com.sun.star.chart2.data.DataProvider")
                chart.EmbeddedObject.attachDataProvider(provider)
                chart.EmbeddedObject.setArguments(arguments)


def _plots(source: Source, sheet: str) -> Iterator[Uno]:
    """For each chart, what it plots, if that lies on other sheets that come along."""
    for chart in source.book.sheet(sheet).Charts:
        used, model = {source.book.area_of(address).sheet for address in chart.Ranges}, chart.EmbeddedObject
        yield model.DataProvider.detectArguments(model.UsedData) if used - {sheet} and used <= {*source.sheets} else ()


def _conditions(sheet: Uno) -> Iterator[Uno]:
    entries = (rule.getByIndex(at) for rule in sheet.ConditionalFormats.ConditionalFormats for at in range(rule.Count))
    return (entry for entry in entries if entry and entry.PropertySetInfo.hasPropertyByName("Operator"))


def _read_formulas(source: Source, sheet: str) -> _Formulas:
    book, found = source.book, _Formulas()
    blocks = [Area(sheet, *block) for block in filled_blocks(book, book.used(sheet), FORMULAS)]
    for area in (block.part(0, offset, block.height) for block in blocks for offset in range(block.width)):
        texts = [text for (text,) in book.cells(area).getFormulaArray()]
        for top, length, _pattern in like_runs(texts, area.top, area.left, calc=True):
            run = replace(area, top=top, bottom=top + length - 1)
            spelled = [*map(source.spelled, texts[top - area.top : run.bottom - area.top + 1])]
            if not source.stands(texts[top - area.top].strip("{}")):
                values = book.cells(run).getDataArray()
                found.frozen.update({(row, area.left): value for row, (value,) in enumerate(values, top)})
            elif spelled[0].startswith("{"):
                found.arrays += _arrays(book, run, spelled)
            else:
                found.add(run, spelled)
    return found


def _arrays(book: Book, run: Area, texts: list[str]) -> Iterator[tuple[Area, str]]:
    """Those whose first cell lies in a run."""
    for offset, text in enumerate(texts):
        array = book.array_at(run.part(offset, 0))
        if array.part(0, 0) == run.part(offset, 0):
            yield array, text[1:-1]


def _strip(source: Source, name: str) -> None:
    """Take out of the source's sheet its formulas, and all that would reach outside the workbook."""
    sheet = source.book.sheet(name)
    sheet.setLinkMode(uno.Enum("com.sun.star.sheet.SheetLinkMode", "NONE"))
    sheet.clearContents(FORMULAS)
    for shape in list(sheet.DrawPage):
        if shape.ShapeType.endswith("ControlShape"):  # It may be bound to a macro, or to a cell by its sheet's number.
            sheet.DrawPage.remove(shape)
