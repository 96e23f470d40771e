"""Which rows of a block of cells are its title, its header and its totals, and what its headings stand for."""

from __future__ import annotations

import math
import re
from datetime import date, time
from typing import Callable, Collection, Sequence

from ..model.addresses import column_of
from ..model.numbers import looks_like_number
from ..model.values import Value

Row = Sequence[Value]

YEARS = range(1900, 2101)

_LETTER = re.compile(r"[^\W\d_]")
_TOTAL_STEMS = (
    *("total", "totaal", "sum", "gesamt", "somme", "soma", "razem", "celkem", "toplam", "итог", "всего"),
    *("合计", "总计", "小计", "合計", "総計", "합계"),
)
_TOTAL_WORDS = (
    rf"(?:(?:grand|sub|overall)[ -]?|ins|zwischen)?(?:{'|'.join(_TOTAL_STEMS)})"
    r"(?:s|e|me|a|о|summe|ergebnis| général| general| geral)?"
)
_TOTAL = re.compile(rf"\W*(?:{_TOTAL_WORDS})\W*", re.IGNORECASE)
_MENTIONS_TOTAL = re.compile(rf"^(?:{_TOTAL_WORDS})\b|\b(?:{_TOTAL_WORDS})\W*$", re.IGNORECASE)
_AGGREGATE = re.compile(
    r"\b(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|COUNTA?|MIN|MAX)\((?:[0-9]+;)*"
    r"\$?([A-Z]+)\$?([0-9]+):\$?\1\$?([0-9]+)\)"
)
_TABLE_TOTAL = re.compile(r"=SUBTOTAL\(10?[0-9]{1,2};\w+\[[^#\[\]]+\]\)")
_LABELS, _MANY = 2, 8
_PERIOD = re.compile(
    r"(?:(?:FY ?)?(?:19|20)\d\d(?:[-/ ]?(?:\d\d|[QHW]\d+))?[AEF]?|[QH][1-4](?:[-/ ]?\d+)?|(?:year|month|week) ?\d+"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"(?:[-/. ']+\d+)?)",
    re.IGNORECASE,
)
_TIME_HEADING = re.compile(
    r"(?:(?:fiscal|financial|calendar|forecast) )?(?:year|quarter|month|week|day|hour|period|jahr|quartal|monat|woche"
    r"|tag|periode)(?: (?:no\.?|number|#|end|ending))?",
    re.IGNORECASE,
)
_DATE_HEADING = re.compile(r"(?i)(?<!to[ -])\bdate\b|datum\b")
_SERIALS = range(18_264, 73_051)  # From 1950 to 2099.
_FEWEST_STEPS = 2
_REFERENCE = re.compile(r"(\D*)([0-9]{3,})")
_LINK = re.compile(r"https?://|www\.|\S+@\S+\.\w")
_DIGITS = re.compile(r"[0-9]+")
_HEADS_PAIRS = re.compile(r"(?i)\b(?:value|amount|result|input|item|metric|measure|kpi|parameter|setting|field|wert)")
_NOTE = re.compile(r"(?i)\s*(?:[*†]|(?:sources?|notes?|quelle)\b)|.*\w: +\w")
_LABEL_CHARACTERS = 100
_LONG_COUNT = 5


def is_word(value: Value) -> bool:
    """Text with a letter in it. `1,200` is a datum, though it is stored as text."""
    return isinstance(value, str) and bool(_LETTER.search(value) or value.strip() in ("#", "%", "№"))


def filled(row: Row) -> int:
    return len(_given(row))


def _given(row: Row) -> list[Value]:
    return [value for value in row if value is not None]


def find_header(rows: Sequence[Row], is_bold: Callable[[int], bool]) -> tuple[int, int]:
    """From a block's first rows: how many stand above its table, and how many header rows follow them."""
    widest = max(map(filled, rows))
    first = next((index for index, row in enumerate(rows) if filled(row) * 2 > widest), 0)
    if first + 1 == len(rows) and not first:
        return 0, int(widest > 1 and _all_words(rows[0]))
    if not _heads(rows[first], rows[first + 1 :]) and not (is_bold(first) and not is_bold(first + 1)):
        # A header may name only some of the columns.
        above = [index for index in range(first) if _is_partial_header(rows[index], rows[first])][:2]
        return (above[0], 1 + (above[-1] == above[0] + 1)) if above else (0, 0)
    top, bottom = first, first
    while top and filled(rows[top - 1]) > 1 and _all_words(rows[top - 1]) and not _is_label_pair(rows[top - 1]):
        top -= 1
    if _is_second_header(rows[first], rows[first + 1 :]):
        bottom += 1
    return top, bottom - top + 1


def _all_words(row: Row) -> bool:
    return any(map(is_word, row)) and all(value is None or is_word(value) for value in row)


def _is_label_pair(row: Row) -> bool:
    return any(isinstance(value, str) and value.rstrip().endswith(":") for value in row)


def are_pairs(rows: Sequence[Row]) -> bool:
    """Whether two columns are labels and their values from the first row on, as in a form."""
    (label, value), below = rows[0], [row for row in rows[1:] if filled(row)]
    if not is_word(label) or _is_label_pair([value]):
        return False
    if _is_label_pair([label]) or (isinstance(value, date) and names_time(label)):
        return not is_word(value) or all(_is_label_pair(row[:1]) for row in below)
    kinds = {type(row[1]) for row in below if is_word(row[0])}
    return {float, date} <= kinds and not _HEADS_PAIRS.search(f"{label} {value}")


def _is_partial_header(row: Row, below: Row) -> bool:
    over_data = any(name is not None and not is_word(value) for name, value in zip(row[1:], below[1:]))
    return _all_words(row) and (filled(row) > 1 or over_data)


def contrasts(row: Row, below: Sequence[Row]) -> int:
    """In how many columns `row` has a word where the other rows mostly have data."""
    count = 0
    for column, value in enumerate(row):
        others = [other[column] for other in below if other[column] is not None] if is_word(value) else []
        count += sum(map(is_word, others)) * 2 < len(others)
    return count


def _heads(row: Row, below: Sequence[Row]) -> bool:
    data = [value for value in _given(row) if not is_word(value)]
    if not data:
        repeated = sum(any(other[column] == value for other in below) for column, value in enumerate(row) if value)
        columns = (_given(column) for column in zip(row, *below) if column[0])
        return bool(contrasts(row, below)) or not (
            repeated or _is_one_of_many(row, below) or any(map(_are_of_a_kind, columns))
        )
    if is_axis(row, below):
        return True
    dated = all(isinstance(value, date) for value in data) or all(map(_is_year, data))
    return not dated and contrasts(row, below) > len(data)


def is_axis(row: Row, below: Sequence[Row]) -> bool:
    """Whether what is no word in a row heads its column all the same: dates, times, years, brackets or steps."""
    columns = [column for column, value in enumerate(row) if value is not None and not is_word(value)]
    data = [row[column] for column in columns]
    under = _given([other[column] for other in below for column in columns])
    if not data:
        return False
    if below and (_counts_time(row) or _is_scale(row, below, columns)):
        return True
    if all(isinstance(value, date) for value in data):
        return not any(isinstance(value, date) for value in under) and len(data) + bool(below) + bool(under) > 2
    if all(map(_is_year, data)):
        over_others = bool(below) and sum(map(_is_year, under)) * 2 < max(1, len(under))
        return over_others and (len(set(data)) > 1 or bool(contrasts(row, below)))
    if len(set(data)) < len(data):
        return False
    labels = all(isinstance(value, str) and not looks_like_number(value) for value in data)  # Such as `10-19`.
    times = all(isinstance(value, time) for value in data) and not any(isinstance(value, time) for value in under)
    over_figures = sum(type(value) is float for value in under) * 2 > len(under)
    return len(data) > _FEWEST_STEPS and (((labels or times) and over_figures) or (times and _tick_evenly(data)))


def _tick_evenly(times: Row) -> bool:
    return _step_evenly([value.hour * 60.0 + value.minute for value in times if isinstance(value, time)])


def _counts_time(row: Row) -> bool:
    given = _given(row)
    return names_time(given[0]) and runs_across(given)


def timeline_under_figures(rows: Sequence[Row]) -> int:
    """The index of a row such as `Year, 0, 1, 2` that starts a new table right under another one, or 0."""
    start = next((index for index, row in enumerate(rows[:-1]) if row[0] and _counts_time(row)), 0)
    has_figures = any(type(value) is float for row in rows[1:start] for value in row)
    return start if has_figures and not any(map(runs_across, rows[:start])) else 0


def _is_scale(row: Row, below: Sequence[Row], columns: list[int]) -> bool:
    """Whether the numbers in `columns` mark them off. A record may rise evenly too, so there must be a second sign."""
    scale, side = [row[column] for column in columns], [other[0] for other in below[: _FEWEST_STEPS + 1]]
    numbers = [value for value in scale if type(value) is float]
    under = [[other[column] for column in columns] for other in below]
    if len(numbers) < max(len(scale), _FEWEST_STEPS + 1):
        return False
    if row[0] is None and None not in side and len(numbers) == len(row) - 1 and numbers == sorted(set(numbers)):
        return True
    if not _step_evenly(scale):
        return False
    counts = abs(numbers[1] - numbers[0]) == 1 and (len(numbers) >= _LONG_COUNT or all(map(_is_year, numbers)))
    over_no_figures = not any(type(value) is float for values in under for value in values)
    is_two_way = columns[0] > 0 and _step_evenly(side)
    return is_two_way or over_no_figures or ((counts or row[0] is None) and not all(map(_step_evenly, under)))


def _is_one_of_many(row: Row, below: Sequence[Row]) -> bool:
    """In a list of codes, the first has the same letters, digits and length as all the others."""
    rows = [other for other in [row, *below] if filled(other)]
    forms = {tuple(_form(str(value)) for value in other) for other in rows}
    return len(rows) > _MANY and len(forms) == 1


def _are_of_a_kind(column: Row) -> bool:
    """Links, periods, references such as `INV-1042`, or texts that differ only in their numbers: none heads another."""

    def reference(text: str) -> object:
        start = _REFERENCE.match(text)
        return start and not _is_year(start[2]) and (start[1], len(start[2]))

    texts = [str(value) for value in column]
    kinds = {*map(reference, texts)}
    alike = (all(kinds) and len(kinds) == 1) or len({_DIGITS.sub("9", text) for text in texts}) == 1
    return len(texts) > _FEWEST_STEPS and (alike or all(map(_LINK.match, texts)) or are_periods(texts))


def _form(text: str) -> str:
    return "".join(
        "9" if sign.isdigit() else "A" if sign.isupper() else "a" if sign.isalpha() else sign for sign in text
    )


def _is_year(value: Value) -> bool:
    return (isinstance(value, float) and value in YEARS) or (
        isinstance(value, str) and value.isdecimal() and len(value) == 4 and int(value) in YEARS
    )


def _is_second_header(first: Row, rest: Sequence[Row]) -> bool:
    """Under group headings, which leave cells empty, stand the names of the single columns."""
    if len(rest) < 2 or not _heads(rest[0], rest[1:]):
        return False
    fills_gaps = any(upper is None and lower is not None for upper, lower in zip(first[1:], rest[0][1:]))
    return fills_gaps and (contrasts(rest[0], rest[1:]) > 1 or is_axis(rest[0], rest[1:]))


def are_periods(values: Row) -> bool:
    def is_period(value: Value) -> bool:
        if type(value) is float:
            return value in YEARS
        return isinstance(value, date) or (isinstance(value, str) and bool(_PERIOD.fullmatch(value.strip())))

    given = _given(values)
    return bool(given) and all(map(is_period, given))


def names_time(heading: Value) -> bool:
    return isinstance(heading, str) and bool(_TIME_HEADING.fullmatch(heading.strip()) or _DATE_HEADING.search(heading))


def are_bare_dates(heading: str, values: Row) -> bool:
    """Dates that lack a date format, as the results of EDATE do."""
    given = _given(values)
    return bool(given) and names_time(heading) and all(type(v) is float and v in _SERIALS for v in given)


def runs_across(row: Row) -> bool:
    """Whether a row is a label and then periods, as `Item, Q1, Q2, Q3, Total` and `Year, 0, 1, 2` are."""
    label, *rest = row
    if rest and (is_total_word(rest[-1]) or names_time(rest[-1])):
        rest.pop()
    given = _given(rest)
    return len(given) > _FEWEST_STEPS and (are_periods(given) or (names_time(label) and _step_evenly(given)))


def _step_evenly(values: Row) -> bool:
    numbers = [value for value in values if type(value) is float]
    steps = [after - before for before, after in zip(numbers, numbers[1:])]
    is_even = all(step and math.isclose(step, steps[0]) for step in steps)
    return len(numbers) == len(values) and len(steps) >= _FEWEST_STEPS and is_even


def is_total_word(value: Value) -> bool:
    return isinstance(value, str) and bool(_TOTAL.fullmatch(value))


def is_total_label(row: Row) -> bool:
    """A row of figures labelled `Total`. `Total Wine` may be a customer."""
    words = [value for value in row if is_word(value)]
    return 0 < len(words) < min(filled(row), _LABELS + 1) and is_total_word(words[0])


def opens_a_note(value: Value) -> bool:
    """Such as `Source: ledger` and `* estimated`."""
    return isinstance(value, str) and bool(_NOTE.match(value))


def is_remark(row: Row) -> bool:
    """Words alone at the start of a wider row."""
    return len(row) > 1 and filled(row) == 1 and is_word(row[0])


def total_labels(texts: Collection[str]) -> list[str]:
    """Those that may label a total, such as `Total` and `North total`."""
    texts = [text for text in texts if len(text) <= _LABEL_CHARACTERS]
    joined = " ".join(texts).casefold()
    if not any(stem in joined for stem in _TOTAL_STEMS):
        return []
    return [text for text in texts if _MENTIONS_TOTAL.search(text)]


def sums_above(formula: str, row: int, column: int) -> bool:
    """Whether a formula in Calc's syntax aggregates the cells above it in its own column."""
    return column in columns_summed(formula, row) or bool(_TABLE_TOTAL.fullmatch(formula))


def columns_summed(formula: str, row: int) -> set[int]:
    """The columns of which a formula in `row` aggregates cells that lie above it."""
    ranges = _AGGREGATE.findall(formula) if formula.startswith(("=", "{=")) else []
    return {column_of(name) for name, top, bottom in ranges if int(top) < int(bottom) <= row}


def sums_beside(summed: set[int], record: Row, left: int) -> bool:
    """Whether one of the `summed` columns is the table's and empty in this row, so that its sum stands beside it."""
    return any(0 <= column - left < len(record) and record[column - left] is None for column in summed)


def only_sums(row: Row, summed: int, computed: int) -> bool:
    """Whether a row with `summed` sums among its `computed` formulas is no record that happens to stand beside one."""
    return summed > 0 and filled(row) - computed <= max(summed, _LABELS)
