"""The likely mistakes in a workbook, ranked."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Collection, Iterator

from ...model.addresses import Area, runs
from ..book import Book
from ..formulas import to_excel
from ..reading import paced
from . import blemishes
from .causes import CIRCULAR, EXAMINED, causes
from .findings import Fault, Finding, SheetView
from .odd_cells import odd_cells
from .profiles import Column, is_identifier, profile
from .references import circles, empty_sources, short_ranges
from .wording import example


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
        formula = to_excel(book, cause.first.text, cause.first.area.sheet)
        fault = Fault.CIRCLE if cause.error in CIRCULAR else Fault.ERROR
        yield Finding(fault, [*cause.cells, *cause.affected], f"{formula} → {cause.error}")


def _text_faults(view: SheetView, area: Area) -> Iterator[Finding]:
    for table in view.tables:
        if table.body and table.body.overlap(area) and not table.is_note:
            for column in profile(view.book, table, runs=0).columns:
                yield from _column_faults(view, column)
                view.book.breathe()
        for part in (table.header, table.total):
            if part and part.overlap(area):
                yield from _label_faults(view, part, figures=part == table.total)


def _label_faults(view: SheetView, part: Area, *, figures: bool) -> Iterator[Finding]:
    """A header with a stray space is not found by its name."""
    cells = (view.cell(*place) for place in product(range(part.top, part.bottom + 1), range(part.left, part.right + 1)))
    typed = {cell: view.value(cell.top, cell.left) for cell in cells if not view.runs.at(cell.top, cell.left)}
    found = blemishes.examine(value for value in typed.values() if type(value) is str)
    for fault, texts in ((Fault.SPACES, set(found.spaced)), (Fault.TEXT_NUMBER, set(found.numbers * figures))):
        holding = [cell for cell, value in typed.items() if value in texts]
        if holding:
            yield Finding(fault, holding, example(typed[holding[0]]))


def _column_faults(view: SheetView, column: Column) -> Iterator[Finding]:
    found = column.blemishes
    words = sum(column.texts.values()) - column.count([*found.numbers, *found.dates])
    # Among words, or in a column of codes that are all text, digits are text on purpose.
    figures = column.number_count > 0 and column.number_count + column.count(found.numbers) > words
    amounts = column.count(found.numbers) > words and not is_identifier(column)
    if figures or amounts:
        yield from _holding(view, column, Fault.TEXT_NUMBER, found.numbers)
    yield from _holding(view, column, Fault.TEXT_DATE, found.dates)
    yield from _holding(view, column, Fault.SPACES, found.spaced)
    variants = {**blemishes.case_variants(found, column.texts), **blemishes.misspellings(found, column.texts)}
    yield from _holding(view, column, Fault.VARIANT, variants)


def _holding(view: SheetView, column: Column, fault: Fault, texts: Collection[str]) -> Iterator[Finding]:
    """The typed cells that hold one of these texts. What a formula gives is its author's choice."""
    index = column.area.left
    rows = [row for row in paced(view.book, column.rows_with(texts)) if not view.runs.at(row, index)] if texts else []
    if rows:
        cells = [replace(column.area, top=top, bottom=bottom) for top, bottom in paced(view.book, runs(rows))]
        first = view.value(rows[0], index)
        yield Finding(fault, cells, example(first), example(texts[first]) if isinstance(texts, dict) else "")
