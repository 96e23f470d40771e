"""From the choices of the Configure dialog to a prompt's formula, and to what it would send."""

from __future__ import annotations

import re
from dataclasses import replace

from ...model import limits
from ...model.addresses import Area, quote_sheet
from ...model.errors import Refusal
from ...model.formulas.tokens import text_constant
from ...model.language import _
from ...model.prompts import QUESTION_CHARACTERS, Draft, DraftPrompt, question_text
from ..book import Book
from ..occupancy import content_areas
from ..reading import read_values
from .cells import is_prompt


def draft(book: Book, request: DraftPrompt) -> Draft:
    area = _destination(book, request)
    sources = _context(book, request, area)
    sent = [area, *sources] if request.destination == "replace" else sources
    is_bounded = sum(source.size for source in sent) <= limits.READ_CELLS
    text = question_text(request.instruction, [read_values(book, source) for source in sent]) if is_bounded else ""
    if not is_bounded or len(text) > QUESTION_CHARACTERS:
        message = _("This context is over {cells} cells or {characters} characters. Choose a smaller one.")
        raise Refusal(message.format(cells=limits.READ_CELLS, characters=QUESTION_CHARACTERS))
    moves = request.context in ("left", "above")
    arguments = [text_constant(request.instruction), *(_reference(each, moves) for each in sources)]
    return Draft(str(area), f"=PROMPT({','.join(arguments)})", text, _content(book, area))


def check_unchanged(book: Book, drafted: Draft) -> None:
    if _content(book, book.area(drafted.cells)) != drafted.before:
        raise Refusal(_("{cells} has changed meanwhile, so it was left as it is.").format(cells=drafted.cells))


def _content(book: Book, area: Area) -> list[str]:
    """What the first cell shows, then all entries."""
    blocks = [book.cells(block).getFormulaArray() for block in content_areas(book, area)]
    shown = book.cell(area).getString()
    return [shown, *(entry for block in blocks for row in block for entry in row)]


def _destination(book: Book, request: DraftPrompt) -> Area:
    area = _area(book, request.cells)
    if request.destination == "replace":
        if area.size > 1:
            raise Refusal(_("Name one cell to replace."))
        return area
    area = book.clip(area) if area.whole_columns else area
    area = area.part(0, area.width, area.height) if request.destination == "beside" else area
    if area.width > 1:
        raise Refusal(_("Prompt cells go down one column. Name one, or choose a new cell beside these."))
    if not all(map(is_prompt, _content(book, area)[1:])):
        raise Refusal(_("{cells} is not empty. Choose another destination.").format(cells=area))
    return area


def _area(book: Book, text: str) -> Area:
    try:
        return book.area(text)
    except Refusal:
        raise Refusal(_("“{text}” is not a range on the chosen sheets.").format(text=text)) from None


def _context(book: Book, request: DraftPrompt, area: Area) -> list[Area]:
    first = area.part(0, 0)
    if request.context in ("left", "above"):
        left = replace(first, left=max(0, first.left - request.count), right=first.left - 1)
        above = replace(first, top=max(0, first.top - request.count), bottom=first.top - 1)
        previous = left if request.context == "left" else above
        if not previous.size:
            raise Refusal(_("No cell comes before {cell} on that side.").format(cell=first))
        return [previous]
    if request.context == "range":
        source = book.clip(_area(book, request.range))
        if source.overlap(area) and request.destination != "replace":
            raise Refusal(_("The range must not include {cells}, where the prompt goes.").format(cells=area))
        return [source]
    sources = []
    for used in map(book.used, book.sheet_names() if request.context == "sheets" else ()):
        # A formula cannot take in its own column.
        around = [replace(used, right=area.left - 1), replace(used, left=area.left + 1)]
        is_split = used.overlap(area) and request.destination != "replace"
        sources += [part for part in around if part.width > 0] if is_split else [used]
    return sources


def _reference(area: Area, moves: bool) -> str:
    """Always with two corners: of a lone cell, the function could not tell whether it is empty or 0."""
    local = f"{area.local}:{area.local}" if area.size == 1 else area.local
    return local if moves else f"{quote_sheet(area.sheet)}!" + re.sub(r"[A-Z]+|[0-9]+", r"$\g<0>", local)
