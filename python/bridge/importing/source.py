"""An attached workbook, open unseen, and what of it can stand on its own in another."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import count
from typing import Iterable, Iterator

from ...interop import Uno
from ...model import limits
from ...model.addresses import Area, cell_at, quote_sheet
from ...model.errors import Refusal
from ...model.formulas.tokens import Token, tokenize
from ..book import Book
from ..flags import RICH_TEXT
from ..formulas.functions import FETCHING
from ..occupancy import content_areas
from ..sheets.tabs import fitting_name
from ..writing.blocks import places
from .calendars import Shift
from .results import Results
from .styles import keep_looks


@dataclass(frozen=True)
class Name:
    """`sheet` is empty for a name of the whole workbook. `base` is the cell that its relative references count from."""

    sheet: str
    name: str
    content: str
    base: Area


class Source:
    """`sheets` are the ones to import, already under the names that they will have. `hidden` stay so.

    For an import `at` a cell, the one sheet's content is moved to that cell's row and column, and no name comes along.
    """

    def __init__(self, document: Uno, wanted: list[str], target: Book, at: Area | None) -> None:
        self.book, self._restricted = Book(document, editing=True), target.restricted
        chosen = {self.book.sheet_name(name) for name in wanted or self.book.sheet_names()}
        self.sheets = [name for name in self.book.sheet_names() if name in chosen]
        areas = (self.book.used(sheet) for sheet in self.sheets)
        cells = sum(block.size for area in areas for block in content_areas(self.book, area))
        if cells > limits.TRANSACTION_CELLS:
            raise Refusal(
                f"These sheets have {cells:,} cells, and the limit is {limits.TRANSACTION_CELLS:,}. Name fewer."
            )
        self._moved: Area | None = None
        if at:
            self._show_all()
        shift = Shift(self.book, target.document)
        self._results = [Results(self.book, sheet, shift) for sheet in self.sheets]
        for sheet in self.sheets:
            shift.apply(sheet)
        keep_looks(document, self.sheets, target.document)
        self._renamed: dict[str, str] = {}
        self._make_way(target.document)
        hidden = [sheet for sheet in self.sheets if not self.book.sheet(sheet).IsVisible]
        self.hidden = [] if wanted or at else hidden
        self.tables = [table for table in document.DatabaseRanges if self._sheet_of(table) in self.sheets]
        self.names = [*self._names("", document.NamedRanges)]
        self.names += [name for sheet in self.sheets for name in self._names(sheet, self.book.sheet(sheet).NamedRanges)]
        self._reachable = set(self.sheets)
        if at:
            self.tables, self.names, self._reachable = [], [], set()
            self._move(at)
        self._keep_standing_names()

    def results(self, sheet: str) -> Results:
        """Of its formulas, before anything here was renamed or moved."""
        return self._results[self.sheets.index(sheet)]

    def _show_all(self) -> None:
        """Calc moves and copies cells without their filtered rows."""
        if len(self.sheets) > 1:
            raise Refusal(
                f"Only one sheet can go to a range. Name it in `sheets`: {', '.join(self.book.sheet_names())}."
            )
        self.book.sheet(self.sheets[0]).Rows.IsVisible = True

    def _move(self, at: Area) -> None:
        used = self.book.used(self.sheets[0])
        moved = self._moved = replace(at, sheet=used.sheet).part(0, 0, used.height, used.width)
        self.book.sheet(used.sheet).moveRange(self.book.corner(moved), self.book.cells(used).RangeAddress)
        self.results(used.sheet).move(moved.top - used.top, moved.left - used.left)

    def _make_way(self, target: Uno) -> None:
        """Renaming sheets here, before anything is copied, lets Calc respell every formula."""
        document = self.book.document
        for position, name in enumerate(self.sheets):
            if target.Sheets.hasByName(name):
                new = self.sheets[position] = fitting_name(
                    name, [*target.Sheets.ElementNames, *document.Sheets.ElementNames]
                )
                document.Sheets.getByName(name).Name = new
                self._redirect_links(name, new)
        lists = [each for book in (target, document) for each in (book.NamedRanges, book.DatabaseRanges)]
        for name in [*lists[2].ElementNames, *lists[3].ElementNames]:
            if any(each.hasByName(name) for each in lists[:2]):
                numbered = (f"{name}_{number}" for number in count(2))
                self._renamed[name.casefold()] = next(
                    new for new in numbered if not any(e.hasByName(new) for e in lists)
                )

    def _redirect_links(self, old: str, new: str) -> None:
        """A hyperlink holds its sheet's name as text."""
        spellings = "|".join(re.escape(name) for name in (old, "'" + old.replace("'", "''") + "'"))
        link = re.compile(rf"#\$?(?:{spellings})([.!][$A-Z0-9:]+|)", re.IGNORECASE)
        for sheet in self.sheets:
            for row, column in places(self.book, self.book.used(sheet), RICH_TEXT):
                for field in self.book.sheet(sheet).getCellByPosition(column, row).TextFields:
                    if found := link.fullmatch(getattr(field, "URL", "")):
                        field.URL = "#" + (quote_sheet(new) + found[1] if found[1] else new)

    def spelled(self, formula: str) -> str:
        """A formula, or a name, with the new names of those that the target already has."""

        def spell(token: Token) -> str:
            old = token.local or token.text.partition("[")[0]
            new = self._renamed.get(old.casefold()) if token.kind in ("name", "table") else None
            return token.text.replace(old, new, 1) if new else token.text

        return "".join(map(spell, tokenize(formula, calc=True))) if self._renamed else formula

    def _sheet_of(self, table: Uno) -> str:
        return self.book.area_of(table.DataArea).sheet

    def _keep_standing_names(self) -> None:
        while True:  # A name may rest on another that falls.
            self._known = {
                "",
                *(name.name.casefold() for name in self.names),
                *(t.Name.casefold() for t in self.tables),
            }
            standing = [name for name in self.names if self.stands(name.content)]
            if standing == self.names:
                return
            self.names = standing

    def _names(self, sheet: str, names: Iterable[Uno]) -> Iterator[Name]:
        """Calc loads names such as `Tax.Rate`, and Excel's `_xlnm.Print_Area`, but lets nobody define them."""
        for name in (name for name in names if re.fullmatch(r"\w+", name.Name)):
            base = name.ReferencePosition
            own = self.book.document.Sheets.getByIndex(base.Sheet).Name
            home = own if own in self.sheets else self.sheets[0]
            yield Name(sheet, name.Name, name.Content, cell_at(home, base.Row, base.Column))

    def stands(self, formula: str) -> bool:
        """Whether a formula in Calc's syntax needs only what is imported, and fetches nothing."""
        for token in tokenize(formula, calc=True):
            word = token.text.partition("[")[0].upper()
            if token.kind == "external" or not set(token.sheets) <= self._reachable:
                return False
            if token.kind == "function" and (word in FETCHING or (word == "INDIRECT" and self._restricted)):
                return False
            moved = self._moved
            if token.kind == "reference" and moved and not moved.contains(replace(token.area, sheet=moved.sheet)):
                return False
            # A name that does not come along could mean something else in the workbook that the formula enters.
            if token.kind in ("name", "table") and (token.local or word).casefold() not in self._known:
                return False
        return True
