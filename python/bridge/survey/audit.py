"""The likely mistakes in a workbook, ranked."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Collection, Iterator

from ...model.addresses import Area, runs
from ...model.numbers import names_code
from ...model.tidying import folded
from ..book import Book
from ..reading import paced
from ..wording import example
from . import blemishes
from .causes import CIRCULAR, EXAMINED, causes
from .findings import Fault, Finding, SheetView
from .odd_cells import odd_cells
from .profiles import Column, profile
from .references import circles, empty_sources, short_ranges

_CODE_DIGITS, _REMARK_WORDS = 4, 5


def audit(book: Book, areas: list[Area]) -> list[Finding]:
    chosen = book.sheet_names()
    views = lru_cache(maxsize=None)(lambda name: SheetView(book, name) if name in chosen else None)
    found = list(_errors(book, areas))
    reported = {cell for finding in found if finding.fault == Fault.CIRCLE for cell in finding.cells}
    for area in areas:
        view = views(area.sheet)
        assert view is not None
        rings = (finding for finding in circles(view, views) if reported.isdisjoint(finding.cells))
        formulas = [*rings, *short_ranges(view, views), *odd_cells(view), *empty_sources(view, views)]
        for finding in [*_once(formulas), *_text_faults(view, area)]:
            cells = [part for cell in finding.cells for part in [cell.overlap(area)] if part]
            found += [replace(finding, cells=cells)] if cells else []
    return sorted(
        _merged(found), key=lambda finding: (finding.fault, chosen.index(finding.cells[0].sheet), finding.cells[0])
    )


def _once(findings: list[Finding]) -> list[Finding]:
    """A formula that is wrong in two ways is reported for the first."""
    return list({tuple(finding.cells): finding for finding in reversed(findings)}.values())


def _merged(findings: list[Finding]) -> list[Finding]:
    """An error that starts in a formula unlike its neighbours is one mistake, and they show its repair."""
    odd = {tuple(finding.cells): finding for finding in findings if finding.fault == Fault.ODD}
    kept, absorbed = [], set()
    for finding in findings:
        start = tuple(finding.cells[:1])
        if finding.fault in (Fault.ERROR, Fault.CIRCLE) and start in odd:
            absorbed.add(start)
            kept.append(replace(finding, found=f"{finding.found} (cf. {odd[start].expected})"))
        else:
            kept.append(finding)
    return [finding for finding in kept if not (finding.fault == Fault.ODD and tuple(finding.cells) in absorbed)]


def _errors(book: Book, areas: list[Area]) -> Iterator[Finding]:
    found, blocks = causes(book, areas)
    if sum(block.size for block in blocks) > EXAMINED:  # The causes below are those of the first errors only.
        yield Finding(Fault.ERROR, blocks, ", ".join(dict.fromkeys(cause.error for cause in found)))
    for cause in found:
        fault = Fault.CIRCLE if cause.error in CIRCULAR else Fault.ERROR
        yield Finding(fault, [*cause.cells, *cause.affected], f"{cause.first.shown(book)} → {cause.error}")


def _text_faults(view: SheetView, area: Area) -> Iterator[Finding]:
    """Stray spaces are one finding for a table, since an export pads many columns alike."""
    for table in view.tables:
        if table.is_note:
            continue
        found: list[Finding] = []
        for column in profile(view.book, table, runs=0).columns if table.body and table.body.overlap(area) else ():
            found += _column_faults(view, column)
            view.book.breathe()
        for part in (table.header, table.total):
            if part and part.overlap(area):
                found += _label_faults(view, part, figures=part == table.total)
        spaces = [each for each in found if each.fault == Fault.SPACES and any(map(area.overlap, each.cells))]
        yield from (finding for finding in found if finding.fault != Fault.SPACES)
        if spaces:
            yield replace(spaces[0], cells=[cell for finding in spaces for cell in finding.cells])


def _label_faults(view: SheetView, part: Area, *, figures: bool) -> Iterator[Finding]:
    """A header with a stray space is not found by its name."""
    typed = {cell: view.value(cell.top, cell.left) for cell in part.cells() if not view.runs.at(cell.top, cell.left)}
    found = blemishes.examine(value for value in typed.values() if type(value) is str)
    names = {text for text in found.spaced if _is_padded(text) and not _is_remark(text)}
    for fault, texts in ((Fault.SPACES, names), (Fault.TEXT_NUMBER, set(found.numbers * figures))):
        holding = [cell for cell, value in typed.items() if value in texts]
        if holding:
            yield Finding(fault, holding, example(typed[holding[0]]))


def _column_faults(view: SheetView, column: Column) -> Iterator[Finding]:
    found = column.blemishes
    words = sum(column.texts.values()) - column.count([*found.numbers, *found.dates])
    # Among words, or in a column of codes that are all text, digits are text on purpose.
    figures = column.number_count > 0 and column.number_count + column.count(found.numbers) > words
    amounts = column.count(found.numbers) > words and not (names_code(column.header) or _are_codes(found.numbers))
    if figures or amounts:
        yield from _holding(view, column, Fault.TEXT_NUMBER, found.numbers)
    yield from _holding(view, column, Fault.TEXT_DATE, found.dates)
    yield from _holding(view, column, Fault.SPACES, _harmful_spaces(view.book, column))
    variants = {**blemishes.case_variants(found, column.texts), **blemishes.misspellings(found, column.texts)}
    yield from _holding(view, column, Fault.VARIANT, variants)


def _are_codes(texts: list[str]) -> bool:
    """Bare digits, all equally many, as in years and telephone numbers."""
    return len(texts[0]) >= _CODE_DIGITS and all(text.isdigit() and len(text) == len(texts[0]) for text in texts)


def _harmful_spaces(book: Book, column: Column) -> list[str]:
    """Spaces that split a category, hide from a look-up, or make a cell among others only look empty."""
    found = column.blemishes
    blank = found.spellings.get("", [])
    others = len(column.cells) - column.blanks - column.count(blank)
    has_outline = column.count(found.spaced) < others

    def is_harmful(text: str) -> bool:
        if not text.strip():
            return others > 0
        if len(found.spellings.get(folded(text), ())) > 1:
            return True
        return _is_padded(text) and not (has_outline and _is_indented(text))

    return [text for text in paced(book, found.spaced) if is_harmful(text)]


def _is_padded(text: str) -> bool:
    return bool(text.strip()) and text != text.strip()


def _is_indented(text: str) -> bool:
    """A short code after many spaces was only aligned to the right by an export."""
    indent = len(text) - len(text.lstrip())
    return text == text.rstrip() and 1 < indent <= len(text) - indent


def _is_remark(text: str) -> bool:
    return len(text.split()) >= _REMARK_WORDS or text.rstrip().endswith(":")


def _holding(view: SheetView, column: Column, fault: Fault, texts: Collection[str]) -> Iterator[Finding]:
    """The typed cells that hold one of these texts. What a formula gives is its author's choice."""
    index = column.area.left
    rows = [row for row in paced(view.book, column.rows_with(texts)) if not view.runs.at(row, index)] if texts else []
    if rows:
        cells = [replace(column.area, top=top, bottom=bottom) for top, bottom in paced(view.book, runs(rows))]
        first = view.value(rows[0], index)
        yield Finding(fault, cells, example(first), example(texts[first]) if isinstance(texts, dict) else "")
