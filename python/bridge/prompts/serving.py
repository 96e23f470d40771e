"""The bridge's answer to each request about prompt cells. Its refusals are read by the user."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache, partial
from itertools import groupby
from typing import Callable, Sequence

from ...model import prompts
from ...model.addresses import Area, find_area, runs
from ...model.codec import Message
from ...model.errors import Refusal
from ...model.language import _
from ...model.requests import Apply
from ...model.tools.write import Write
from ...model.values import Error, Value, parse, show
from .. import editing
from ..book import Book
from ..formulas import to_excel, translate
from ..occupancy import SLICE_CELLS
from ..reading import read_values
from ..window import check_not_typing
from .answers import STORED, Answer, known_answers
from .cells import PromptCell, calculate, find_cells, unnoticed
from .drafting import check_unchanged, draft
from .function import Call, steady_form

_CELLS_A_BREATH = 100
_WORST_FIRST = ("long", "pending", "waiting", "answered")


def serve_prompts(book: Book, request: Message) -> object:
    if STORED.is_newer(book.document):
        raise Refusal(_("The answers in this workbook were stored by a newer Calc Agent. Update it to work on them."))
    if isinstance(request, prompts.StoreAnswers):
        _store(book, request)
        return None
    check_not_typing(book.document)
    if not book.document.isAutomaticCalculationEnabled():
        raise Refusal(_("Prompt cells need Data > Calculate > AutoCalculate to be on."))
    if isinstance(request, prompts.ListPrompts):
        return _list(book)
    if isinstance(request, prompts.DraftPrompt):
        return draft(book, request)
    _edit(book, [_placed(book, request)] if isinstance(request, prompts.PlacePrompt) else _frozen(book))
    return None


def _store(book: Book, request: prompts.StoreAnswers) -> None:
    document, known = book.document, known_answers(book.document)
    if request.answers:
        known.update({key: _typed(text) for key, text in request.answers.items()})
        STORED.write(document, known)
        if not document.isReadonly():
            document.setModified(True)
    named = [area for area in map(find_area, request.cells) if area and document.Sheets.hasByName(area.sheet)]
    with unnoticed(document):
        for area in named if request.cells else list(find_cells(document)):
            calculate(document, area)


def _typed(text: str) -> Answer:
    number = parse(text)
    return number if isinstance(number, float) else text


def _calculated(book: Book) -> list[PromptCell]:
    areas, cells = list(find_cells(book.document)), []
    for start in range(0, len(areas), _CELLS_A_BREATH):
        with unnoticed(book.document):
            cells += [calculate(book.document, area) for area in areas[start : start + _CELLS_A_BREATH]]
        book.breathe()
    return cells


def _state(cell: PromptCell) -> str:
    states = {call.state for call in cell.calls or ()}
    return next((state for state in _WORST_FIRST if state in states), "blank")


def _list(book: Book) -> prompts.PromptCells:
    """A cell's state is that of its calls, or `withheld` by the choice of sheets, or left for a `later` run."""
    questions: dict[str, prompts.Question] = {}
    counts: Counter[str] = Counter()
    chosen, meanings = book.sheet_names(), lru_cache(maxsize=None)(partial(_meanings, book))
    for cell in _calculated(book):
        state, calls = _state(cell), [call for call in cell.calls or () if call.state == "pending"]
        if cell.area.sheet not in chosen:
            state = "withheld" if state == "pending" else "elsewhere"
        elif state == "pending" and len(questions) >= prompts.QUESTIONS_IN_RUN and calls[0].key not in questions:
            state = "later"
        elif state == "pending":
            sources = _sources(book, cell)
            state = "withheld" if sources is None else state
            for call in calls if sources is not None else ():
                if call.key not in questions:
                    questions[call.key] = prompts.Question(call.key, _text(call, sources or (), meanings), [])
                questions[call.key].cells.append(str(cell.area))
        counts[state] += 1
        book.breathe()
    return prompts.PromptCells(list(questions.values()), dict(counts))


def _sources(book: Book, cell: PromptCell) -> Sequence[Area] | None:
    """The ranges that its formula names, or None if it may reach a sheet that is not chosen."""
    try:
        return translate(book, to_excel(book, cell.formula, cell.area.sheet), cell.area).areas
    except Refusal:
        return None if book.restricted else ()


def _text(call: Call, sources: Sequence[Area], meanings: Callable[[Area], set[tuple[Answer, Value]]]) -> str:
    """Calc hands over dates as numbers, and may drop line breaks. The cells that the values came from know better."""
    meant: dict[Answer, set[Value]] = {}
    for raw, value in (pair for area in sources for pair in meanings(area)):
        meant.setdefault(raw, set()).add(value)
    sure = {raw: values.pop() for raw, values in meant.items() if len(values) == 1}
    tables = [[[sure.get(steady_form(raw), raw) for raw in row] for row in table] for table in call.tables]
    return prompts.question_text(call.instruction, tables)


def _meanings(book: Book, area: Area) -> set[tuple[Answer, Value]]:
    area = book.clip(area)
    rows = zip(book.cells(area).getDataArray(), read_values(book, area)) if area.size <= SLICE_CELLS else ()
    return {(steady_form(raw), value) for row in rows for raw, value in zip(*row) if raw is not None}


def _frozen(book: Book) -> list[Write]:
    chosen, writes = book.sheet_names(), []
    areas = [cell.area for cell in _calculated(book) if cell.area.sheet in chosen and _state(cell) == "answered"]
    for (sheet, column), cells in groupby(areas, lambda area: (area.sheet, area.left)):
        for top, bottom in runs(cell.top for cell in cells):
            area = Area(sheet, top, column, bottom, column)
            values = [value for (value,) in read_values(book, area)]
            for first, last in runs(row for row, value in enumerate(values) if not isinstance(value, Error)):
                rows = values[first : last + 1]
                writes.append(Write(str(area.part(first, 0)), [[show(value)] for value in rows], overwrite=True))
    if not writes:
        raise Refusal(_("No prompt cell on the chosen sheets has an answer."))
    return writes


def _placed(book: Book, request: prompts.PlacePrompt) -> Write:
    check_unchanged(book, request.draft)
    if request.answer:
        return Write(request.draft.cells, [[show(_typed(request.answer))]], overwrite=True)
    return Write(request.draft.cells, formula=request.draft.formula, overwrite=True)


def _edit(book: Book, writes: list[Write]) -> None:
    book.journal.tell()  # These addresses are present ones, so they must not be carried past the user's changes.
    if failure := editing.apply(book, Apply(book.document.RuntimeUID, [*writes])).failure:
        raise Refusal(failure)
