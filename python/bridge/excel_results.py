"""Results that Excel stored in a file, and that Calc would calculate otherwise.

Calc shows them until it recalculates, as it does for a new sheet, a name, a sort or a filter. No undo brings them back.
"""

from __future__ import annotations

import zipfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Iterator

from ..interop import file_of
from ..model.addresses import Area, cell_at
from ..model.errors import Refusal
from ..model.grid_text import cell_text
from ..model.language import _
from ..model.values import Error
from .book import Book, still_exists
from .flags import FORMULAS
from .importing.results import Result, agree, read_results
from .occupancy import content_areas
from .reading import read_values
from .window import Hold

_WATCHED, _NAMED = 50, 3


class ExcelResults:
    """For one message of edits. They are found once, by recalculating an unseen copy of the workbook's file."""

    def __init__(self, book: Book) -> None:
        if book.at_risk is None:
            book.at_risk = _find(book)
        self._book, exists = book, book.document.Sheets.hasByName
        chosen = book.sheet_names()
        found = sorted((cell for cell in book.at_risk if exists(cell.sheet)), key=lambda cell: cell.sheet not in chosen)
        # A UNO range follows its cell.
        self._watched = [(cell.sheet, book.cells(cell), self._shown(cell)) for cell in found[:_WATCHED]]

    def warning(self) -> str:
        """For the user, if any are at risk."""
        text = _(
            "Calc calculates some results of this Excel file otherwise than Excel did, such as {cells}. "
            "This edit may replace Excel's results, and undo cannot bring them back."
        )
        chosen = self._book.sheet_names()
        cells = [str(cell) for cell in self._book.at_risk or () if cell.sheet in chosen]
        return text.format(cells=", ".join(cells[:_NAMED]) or "…") if self._watched else ""

    def report(self) -> str:
        """For the model, once they have been replaced."""
        book = self._book
        watched = (each for each in self._watched if book.document.Sheets.hasByName(each[0]) and still_exists(each[1]))
        left = [(book.area_of(cells.RangeAddress), old) for _sheet, cells, old in watched]
        changed = [(cell, old) for cell, old in left if old != self._shown(cell)]
        if not changed:
            return ""
        count, book.at_risk = len(book.at_risk or ()), []
        named = [f"{cell} {old} -> {self._shown(cell)}" for cell, old in changed if cell.sheet in book.sheet_names()]
        return (
            f"Calc has recalculated results that Excel had stored, and gives others for up to {count:,} formulas: "
            f"{'; '.join(named[:_NAMED]) or 'on sheets that are not chosen'}. Undo cannot restore them. Tell the user."
        )

    def _shown(self, cell: Area) -> str:
        return f"{cell_text(read_values(self._book, cell)[0][0]):.40}" or '""'


def _find(book: Book) -> list[Area]:
    file = file_of(book.document)
    if not (file and _is_by_excel(file) and any(_formula_blocks(book))):
        return []
    with suppress(Refusal), ExitStack() as stack:  # The file may have been replaced meanwhile.
        stack.enter_context(Hold(book.document, 1)).expect(sum(block.size for block in _formula_blocks(book)))
        copy = Book(book.versions.open(None, stack), editing=True)
        stored = _results(copy)
        copy.document.calculateAll()
        own = _results(copy)
        unlike = [place for place, old in stored.items() if not (isinstance(old, Error) or agree(old, own[place]))]
        copy.document.calculate()  # RAND and NOW differ each time.
        again = _results(copy) if unlike else own
        return [cell_at(*place) for place in unlike if own[place] == again[place]]
    return []


def _is_by_excel(file: Path) -> bool:
    """Calc calculates the files of other programs as it opens them."""
    if file.suffix.lower() not in (".xlsx", ".xlsm") or not zipfile.is_zipfile(file):
        return file.suffix.lower().startswith(".xls")
    with suppress(KeyError), zipfile.ZipFile(file) as archive:
        return b'appName="xl"' in archive.read("xl/workbook.xml")
    return False


def _formula_blocks(book: Book) -> Iterator[Area]:
    for used in map(book.used_on, book.document.Sheets):
        yield from content_areas(book, used, FORMULAS)


def _results(book: Book) -> dict[tuple[str, int, int], Result]:
    return {
        (block.sheet, row, column): result
        for block in _formula_blocks(book)
        for column, results in enumerate(read_results(book, block), block.left)
        for row, result in enumerate(results, block.top)
    }
