"""Sheets from a `Source` to the end of a workbook. Calc has no undo for this, so nothing here is recorded.

`importSheet` would turn references to other sheets into links to the file, and keeps sheet numbers in rules. So the
sheets come over without formulas, and all that is spelled as a formula is then set again from its text.
"""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Iterator

from ...interop import Uno, enum
from ...model.addresses import cell_at
from ..autofilters import conditions_of
from ..book import Book
from ..flags import FORMULAS
from ..looks import cell_styles
from ..rules.operands import Spelling
from ..undo import unrecorded
from ..validated import validated
from .formulas import Run, enter, freeze_wrong
from .rules import conditions
from .source import Source


def _lists(document: Uno) -> list[Uno]:
    styles = document.StyleFamilies
    named = [document.NamedRanges, document.DatabaseRanges]
    return [*named, styles.getByName("CellStyles"), styles.getByName("PageStyles")]


class Transfer:
    """`runs` are the formulas to set. The first `bring` settles which of them come as values."""

    def __init__(self, book: Book) -> None:
        self.runs: list[Run] = []
        self._book, self._document = book, book.document
        self._brought: list[set[str]] = []

    def _do(self, call: Callable[..., object], *arguments: Any) -> None:
        unrecorded(self._document, partial(call, *arguments))

    def take_back(self) -> None:
        """Only what came along: the styles that a later pivot made outlive its undo, and its redo needs them."""
        for names, brought in zip(_lists(self._document), self._brought):
            for name in brought.intersection(names.ElementNames):
                self._do(names.removeByName, name)

    def bring(self, source: Source) -> None:
        """In place of as many empty sheets, which stand at the end."""
        before = [set(each.ElementNames) for each in _lists(self._document)]
        try:
            self._bring(source)
        finally:
            self._brought = [set(each.ElementNames) - known for each, known in zip(_lists(self._document), before)]
        # What a redo restores has lost the styles that the undo removed. Naming a style lets it find them again.
        styles = cell_styles(self._document)
        for name in self._brought[2]:
            styles.getByName(name).Name = name

    def _bring(self, source: Source) -> None:
        sheets = self._document.Sheets
        plots = {sheet: [*_plots(source, sheet)] for sheet in source.sheets}
        _strip(source)
        for index, sheet in enumerate(source.sheets, sheets.Count - len(source.sheets)):
            self._do(sheets.importSheet, source.book.document, sheet, index)
            # In this order, since 7.4 drops the tables of the sheet before one that is removed.
            self._do(sheets.removeByName, sheets.ElementNames[-1])
            for name in self._names_of(sheet).ElementNames:
                self._do(self._names_of(sheet).removeByName, name)
        self._add_tables(source)
        self._add_names(source)
        for sheet in source.sheets:  # Early, since a condition that was once worked out sticks to its old formula.
            self._set_conditions(source, sheet)
        enter(self._book, self.runs)
        if not self._brought:
            freeze_wrong(self._book, self.runs)
        for sheet in source.sheets:
            self._set_validations(source, sheet)
            self._set_charts(sheet, plots[sheet])
        for sheet in source.hidden:
            self._do(setattr, sheets.getByName(sheet), "IsVisible", False)

    def _names_of(self, sheet: str) -> Uno:
        return (self._document.Sheets.getByName(sheet) if sheet else self._document).NamedRanges

    def _add_tables(self, source: Source) -> None:
        tables = self._document.DatabaseRanges
        for table in source.tables:
            name, area = source.spelled(table.Name), source.book.area_of(table.DataArea)
            self._do(tables.addNewByName, name, self._book.cells(area).RangeAddress)
            if fields := conditions_of(table):
                self._do(tables.getByName(name).getFilterDescriptor().setFilterFields3, fields)
            # Last, since Calc records the AutoFilter in spite of the lock, and its redo restores the table as it was.
            for setting in ("ContainsHeader", "TotalsRow", "AutoFilter"):
                self._do(setattr, tables.getByName(name), setting, getattr(table, setting))

    def _add_names(self, source: Source) -> None:
        book, lists = self._book, [self._names_of(name.sheet) for name in source.names]
        for name, names in zip(source.names, lists):
            if not names.hasByName(source.spelled(name.name)):
                self._do(names.addNewByName, source.spelled(name.name), "0", book.corner(name.base), 0)
        for name, names in zip(source.names, lists):  # One may use another that comes after it.
            self._do(names.getByName(source.spelled(name.name)).setContent, source.spelled(name.content))

    def _set_validations(self, source: Source, sheet: str) -> None:
        whole = source.book.sheet(sheet)
        for alike, rule in validated(whole):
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
        spelling = Spelling(source.book, cell_at(sheet, 0, 0))
        both = conditions(source.book.sheet(sheet)), conditions(self._document.Sheets.getByName(sheet))
        for (_, theirs), (_, ours) in zip(*both):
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


def _strip(source: Source) -> None:
    """Take out of the source its formulas, also those of names, and all that would reach outside the workbook."""
    sheets = [source.book.sheet(name) for name in source.sheets]
    for sheet in sheets:
        sheet.setLinkMode(enum("sheet.SheetLinkMode", "NONE"))
        sheet.clearContents(FORMULAS)
        for shape in list(sheet.DrawPage):
            if shape.ShapeType.endswith("ControlShape"):  # It may be bound to a macro, or to a sheet's number.
                sheet.DrawPage.remove(shape)
    for names in (owner.NamedRanges for owner in (source.book.document, *sheets)):
        for name in names.ElementNames:
            names.getByName(name).setContent("0")
