"""Formulas into empty cells: in linear time, in hidden rows too, and as arrays where Excel would use them."""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator, NamedTuple

from ...model.addresses import Area, cell_at, runs
from ...model.errors import Refusal
from ...model.formulas.patterns import Pattern, fixed, like_run, pattern_of
from ...model.formulas.stencils import Stencils
from ..book import Book
from ..formulas import Translation, admit, translate
from ..formulas.days import UNTYPED_DATES, dates_in
from ..formulas.results import BLOCKS_TRIED, FAULTS, ends, faults, is_handed_on, make_columns, size_formula, size_of
from ..looks import general_blocks
from ..occupancy import error_areas
from ..recording import TO_BOTTOM, clear
from ..transaction import Transaction
from .blocks import Place, commented, set_array, set_commented
from .formats import Formats

_SHORTEST_FILL = 40
_CHUNK_ROWS, _STENCILLED_ROWS = 400, 200


class _Run(NamedTuple):
    """Like formulas. `given` is the model's text for the first. With `whole`, they are one array formula."""

    area: Area
    given: str
    translation: Translation
    pattern: Pattern
    whole: bool


class Entry:
    """All formulas are added, and so checked, before any is entered."""

    def __init__(self, tx: Transaction, area: Area, formats: Formats) -> None:
        self._tx, self._book, self._area, self._formats = tx, tx.book, area, formats
        self._runs: list[_Run] = []
        self._stencils = Stencils()
        self._stencilled: dict[Place, tuple[str, str]] = {}
        """The model's text and its translation."""
        self._spills: list[tuple[Area, str]] = []
        self.reached = area
        """The area, grown by the arrays that spilled out of it."""

    @property
    def spills(self) -> list[Area]:
        """The array formulas of several cells."""
        return [area for area, _ in self._spills]

    def add_column(self, first: Area, formulas: list[str]) -> None:
        """From a cell downwards."""
        done = 0
        while done < len(formulas):
            length, _pattern = like_run(formulas, done, first.top, first.left)
            self.add(first.part(done, 0, length), formulas[done])
            done += length
            # Only so many, since a run that is better filled may begin among them.
            for given in formulas[done : done + _STENCILLED_ROWS] if length < _SHORTEST_FILL else ():
                text = self._stencils.translate(given)
                if text is None:
                    break
                self._stencilled[first.top + done, first.left] = given, text
                done += 1

    def add(self, area: Area, formula: str, *, whole: bool = False) -> None:
        first = area.part(0, 0)
        try:
            translation = admit(self._tx, translate(self._book, formula, first), formula)
        except Refusal as refusal:
            refusal.args = (f"{first}: {refusal}",)
            raise
        self.add_translated(area, formula, translation, whole=whole)
        if not (translation.array or translation.functions & UNTYPED_DATES):
            self._stencils.learn(formula, translation.text)

    def add_translated(self, area: Area, formula: str, translation: Translation, *, whole: bool = False) -> None:
        text = translation.text
        pattern = pattern_of(text, area.top, area.left, calc=True) if area.size > 1 else fixed(text)
        if not whole and not pattern.fits(area.bottom, area.right):
            raise Refusal(f"Filled over {area}, {formula:.120} would refer past the edge of the sheet. Add $ signs.")
        make_columns(self._book, translation, area.width - 1)
        self._runs.append(_Run(area, formula, translation, pattern, whole))

    def enter(self) -> None:
        if not self._runs:
            return
        dated = [
            (run, general_blocks(self._book, run.area))
            for run in self._runs
            if run.translation.functions & UNTYPED_DATES
        ]
        arrays = [run for run in self._runs if run.whole or run.translation.array]
        self._enter_plain([run for run in self._runs if not (run.whole or run.translation.array)])
        for run in arrays:
            self._enter_arrays(run)
        self._book.catch_up()
        self._check(error_areas(self._book, self.reached))
        for run, blocks in dated:
            self._formats.show_days(blocks, dates_in(self._book, run.translation.text, run.area.sheet))

    def _check(self, errors: list[Area]) -> None:
        if not errors:
            return
        book, excused = self._book, set()
        blocks = [*errors[:BLOCKS_TRIED], *(run.area for run in self._runs)]
        failing = [cell for block in errors for cell in block.cells()] if self._stencilled else []
        for cell, code in faults(book, [*ends(blocks), *(c for c in failing if (c.top, c.left) in self._stencilled)]):
            given, translation = ("", None) if code in excused else self._formula_of(cell)
            if translation and not is_handed_on(book, code, translation, self.reached):
                raise Refusal(f"{cell}: {given:.120} {FAULTS[code]} (Err:{code}).")
            if translation:
                excused.add(code)

    def _formula_of(self, cell: Area) -> tuple[str, Translation | None]:
        if (cell.top, cell.left) in self._stencilled:
            given = self._stencilled[cell.top, cell.left][0]
            return given, translate(self._book, given, cell)
        first = next((spill.part(0, 0) for spill in self.spills if spill.contains(cell)), cell)
        return next(((run.given, run.translation) for run in self._runs if run.area.contains(first)), ("", None))

    def _enter_plain(self, plain: list[_Run]) -> None:
        book, fills = self._book, []
        unlike = {place: text for place, (_given, text) in self._stencilled.items()}
        alike: dict[Place, str] = {}
        for run in plain:
            bands, texts = list(_fillable(book, run.area)), unlike if run.area.height < _SHORTEST_FILL else alike
            fills += bands
            top = run.area.top
            for band in [*bands, None]:
                for row in range(top, (band.top if band else run.area.bottom) + 1):
                    for column in range(run.area.left, run.area.right + 1):
                        texts[row, column] = run.pattern.at(row, column)
                top = band.bottom + 1 if band else top
        self._set_texts(unlike, self._area.height)  # The undo of each call takes time for the whole column.
        self._set_texts(alike, _CHUNK_ROWS)  # From the top down, or in larger chunks, these take quadratic time.
        for band in fills:
            book.cells(replace(band, bottom=band.top)).getDataArray()  # The result's format is then filled too.
            book.cells(band).fillAuto(TO_BOTTOM, 1)

    def _set_texts(self, texts: dict[Place, str], chunk_rows: int) -> None:
        sheet = self._area.sheet
        for row, column in sorted(commented(self._book, self._area).intersection(texts)) if texts else ():
            set_commented(self._tx, cell_at(sheet, row, column), "setFormula", texts.pop((row, column)))
        for block in sorted(_chunks(sheet, texts, chunk_rows), reverse=True):
            rows, columns = range(block.top, block.bottom + 1), range(block.left, block.right + 1)
            self._book.cells(block).setFormulaArray([[texts[row, column] for column in columns] for row in rows])

    def _enter_arrays(self, run: _Run) -> None:
        area = run.area
        if run.whole:
            self._set_array(area, run.translation.text)
            return
        first = self._enter_array(run, area.part(0, 0))
        # A result that runs down a column is not also filled down.
        for row in range(1 if first.height > 1 else area.height):
            for column in range(1 if first.width > 1 else area.width):
                if row or column:
                    self._enter_array(run, area.part(row, column))

    def _enter_array(self, run: _Run, cell: Area) -> Area:
        text = run.pattern.at(cell.top, cell.left)
        if self._spills and self._book.cells(cell).getFormulaArray()[0][0]:
            area, known = next(spill for spill in reversed(self._spills) if spill[0].contains(cell))
            if known != text:  # Each cell of an array is read with the same formula, and may be written so.
                raise Refusal(f"The array formula in {area} leaves no room for {run.given:.120} in {cell.local}.")
            return cell
        if not run.translation.spills:
            self._set_array(cell, text)
            return cell
        set_array(self._tx, cell, size_formula(text))
        height, width = size_of(self._book.cells(cell))
        clear(self._book.cells(cell))
        area = self._claim(run, cell, height, width) if height * width > 1 else cell
        self._set_array(area, text)
        return area

    def _claim(self, run: _Run, cell: Area, height: int, width: int) -> Area:
        try:
            area = cell.part(0, 0, height, width)
            self._tx.claim(area, overwrite=False, rows=[[0.0] * width] * height)
        except Refusal as refusal:
            raise Refusal(
                f"{run.given:.120} gives {height:,} by {width:,} values from {cell.local} on. If one was meant, name "
                f"single cells in it; to replace content, give that whole range. {refusal}"
            ) from None
        self._formats.include(area)
        return area

    def _set_array(self, area: Area, text: str) -> None:
        set_array(self._tx, area, text)
        self.reached = replace(
            self.reached, bottom=max(area.bottom, self.reached.bottom), right=max(area.right, self.reached.right)
        )
        if area.size > 1:
            self._spills.append((area, text))


def _fillable(book: Book, area: Area) -> Iterator[Area]:
    """The tall bands where `fillAuto` is right: it skips what is hidden, and copies the first row's look."""
    if area.height < _SHORTEST_FILL:
        return
    cells = book.cells(area)
    visible = book.areas_in(area, cells.queryVisibleCells())
    alike = [block for found in cells.getUniqueCellFormatRanges() for block in book.areas_in(area, found)]
    whole = [block for block in visible if block.width == area.width]
    starts, stops, shown = {block.top for block in whole}, {block.bottom + 1 for block in whole}, False
    cuts = sorted({edge for block in visible + alike for edge in (block.top, block.bottom + 1)})
    for top, end in zip(cuts, cuts[1:]):
        band, shown = replace(area, top=top, bottom=end - 1), top in starts or (shown and top not in stops)
        if band.height >= _SHORTEST_FILL and shown and not book.cells(band).getIsMerged():
            yield band


def _chunks(sheet: str, texts: dict[Place, str], most_rows: int) -> Iterator[Area]:
    rows: dict[int, list[int]] = {}
    for row, column in texts:
        rows.setdefault(column, []).append(row)
    spans: dict[tuple[int, int], list[int]] = {}
    for column, found in rows.items():
        for span in runs(found):
            spans.setdefault(span, []).append(column)
    for (top, bottom), columns in spans.items():
        for left, right in runs(columns):
            yield from Area(sheet, top, left, bottom, right).slices(most_rows * (right - left + 1))
