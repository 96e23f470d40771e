"""One line of the map for a column: its type, its values, its formula and its flaws."""

from __future__ import annotations

import re
from collections import Counter
from datetime import date, time
from typing import Iterable, Iterator

from ...model.formulas.patterns import Pattern
from ...model.values import Value
from ..book import Book
from ..number_formats import format_code, is_general
from ..reading import converter, read_values
from ..wording import clipped, counted, example, listed, rows_named
from . import blemishes
from .profiles import Column

FORMULA_CHARACTERS = 240
RUNS = 200
"""So many runs of formulas are read of a column."""
_PADDING = re.compile(r"[_*].|\[\$-[0-9A-F]+\]|\\")
_CATEGORIES, _EXAMPLES, _EXCEPTIONS = 12, 3, 4
_FORMS, _SPACED_COLUMNS = 5, 40


def column_line(book: Book, column: Column, empty_rows: int) -> str:
    kinds = sorted([*_numbers(book, column), *_words(column)], key=lambda kind: -kind[0])
    mixed = len(kinds) > 1 or column.blemishes.numbers or column.blemishes.dates
    parts = [
        *(f"{count:,} {text}" if mixed else text for count, text in kinds),
        *flaws(column),
        *_errors(book, column),
        *_blanks(column, empty_rows),
        *_formulas(book, column),
    ]
    return f"{label(column)}: {'; '.join(parts)}"


def label(column: Column) -> str:
    return f"{column.letter} {example(column.header, 60)}" if column.header else column.area.local


def _numbers(book: Book, column: Column) -> Iterator[tuple[int, str]]:
    """For numbers, dates, times and booleans: how many there are, and their range."""
    keys_by_kind: dict[str, list[int]] = {}
    for key, counts in column.numbers.items():
        keys_by_kind.setdefault(_kind(_typed(book, key, min(counts))), []).append(key)
    for kind, keys in keys_by_kind.items():
        key = max(keys, key=lambda key: sum(column.numbers[key].values()))
        counts = column.numbers[key] if len(keys) == 1 else sum(map(column.numbers.__getitem__, keys), Counter())
        total = sum(counts.values())
        zeros = counts[0.0] if kind == "numbers" and len(counts) > 1 and counts[0.0] * 2 > total else 0
        extremes = [number for number in counts if number] if zeros else counts
        ends = "..".join(dict.fromkeys(example(_typed(book, key, end(extremes))) for end in (min, max)))
        if kind == "numbers" and all(map(float.is_integer, counts)):
            kind = "integers"
            ends += ", unique" * (len(counts) == total > _CATEGORIES * 4)
        text = f"{kind}: {_apart_from_zeros(column, zeros, ends)}" if zeros else f"{kind} {ends}"
        if kind != "booleans" and not is_general(key):
            text += f", format {short_format(book, key)}"
        yield total, text


def _apart_from_zeros(column: Column, zeros: int, ends: str) -> str:
    """The first rows of such a column tend to show only zeros, so the model is told where to look."""
    rows = (row for row, value in zip(column.rows, column.cells) if type(value) is float and value)
    return f"{zeros:,} are zero, the others are {ends} (rows {rows_named(rows, _EXCEPTIONS)})"


def short_format(book: Book, key: int) -> str:
    """The code for positive numbers, without what only pads it or names its language."""
    return clipped(_PADDING.sub("", format_code(book, key).partition(";")[0]).strip(), 30)


def _typed(book: Book, key: int, number: float) -> Value:
    convert = converter(book, key)
    return convert(number) if convert else number


def _kind(value: Value) -> str:
    kinds = ((bool, "booleans"), (date, "dates"), (time, "times"))
    return next((name for kind, name in kinds if isinstance(value, kind)), "numbers")


def _words(column: Column) -> Iterator[tuple[int, str]]:
    """Texts that differ only in case and spacing count as one value."""
    found, counts = column.blemishes, column.texts
    groups = [texts for words, texts in found.spellings.items() if words]
    total = sum(counts.values()) - column.count([*found.numbers, *found.dates, *found.spellings.get("", [])])
    if len(groups) <= _CATEGORIES and len(groups) * 2 <= total:
        groups.sort(key=lambda texts: -column.count(texts))
        named = (f"{example(blemishes.usual(texts, counts))} {column.count(texts)}" for texts in groups)
        text = f"text {', '.join(named)}"
    else:
        # Not the first of many, which the grid shows.
        picked = groups if len(groups) <= _EXAMPLES else [groups[len(groups) // 3], groups[len(groups) * 2 // 3]]
        text = ", ".join(example(blemishes.usual(texts, counts)) for texts in picked)
        spread = "unique" if len(groups) == total else f"{len(groups):,} distinct"
        text = f"text {text}" if picked is groups else f"text, {spread}, e.g. {text}"
    if total:
        yield total, text


def flaws(column: Column) -> Iterator[str]:
    found = column.blemishes
    for texts, noun in ((found.numbers, "number"), (found.dates, "date")):
        if texts:
            forms = ", ".join(map(example, blemishes.one_of_each_form(texts)[:_FORMS]))
            yield f"{counted(column.count(texts), noun)} as text ({forms})"
    variants = sorted(blemishes.case_variants(found, column.texts), key=lambda text: text != text.strip())
    if variants:
        yield f"{column.count(variants):,} in another case ({', '.join(map(example, variants[:_EXAMPLES]))})"
    slips = blemishes.misspellings(found, column.texts)
    if slips:
        yield "maybe misspelt " + listed([f"{example(text)} for {example(slips[text])}" for text in slips], _EXAMPLES)


def spaces_line(columns: Iterable[Column]) -> Iterator[str]:
    """One line for all columns, since an export pads many alike."""
    counts: Counter[str] = Counter()
    texts: list[str] = []
    for column in (column for column in columns if column.blemishes.spaced):
        counts[column.letter] += column.count(column.blemishes.spaced)
        texts.append(min(column.blemishes.spaced, key=len))
    if counts:
        said = listed([f"{count:,} in {letter}" for letter, count in counts.items()], _SPACED_COLUMNS)
        yield f"Cells with stray spaces: {said} ({', '.join(map(example, list(dict.fromkeys(texts))[:2]))})"


def _blanks(column: Column, empty_rows: int) -> Iterator[str]:
    """Where few cells are filled, their place says more than the number of the others."""
    if column.blanks == len(column.cells):
        yield "shows nothing" if column.runs else "empty"
    elif column.blanks * 2 > len(column.cells):
        rows = (row for row, value in zip(column.rows, column.cells) if value != "")
        yield f"{column.blanks:,} blank, filled only in rows {rows_named(rows, _EXCEPTIONS)}"
    elif column.blanks > empty_rows:
        yield f"{column.blanks - empty_rows:,} blank"


def _errors(book: Book, column: Column) -> Iterator[str]:
    if column.errors:
        first = column.cell(column.rows[column.cells.index(None)])
        yield f"{counted(column.errors, 'error')} ({first.local} {example(read_values(book, first)[0][0])})"


def _formulas(book: Book, column: Column) -> Iterator[str]:
    """The commonest formula, and the cells that do not follow it."""
    if all(run.is_constant for run in column.runs):
        return
    sizes: Counter[Pattern] = Counter()
    for run in column.runs:
        sizes[run.pattern] += run.area.height
    ((common, size),) = sizes.most_common(1)
    like = [run for run in column.runs if run.pattern == common]
    text = clipped(like[0].shown(book), FORMULA_CHARACTERS)
    span = f"{like[0].area.part(0, 0).local}:{column.cell(like[-1].area.bottom).local}"
    others = [
        f"{run.area.local} {clipped(run.shown(book), FORMULA_CHARACTERS // 2)}"
        for run in [run for run in column.runs if run.pattern != common][:_EXCEPTIONS]
    ]
    unread = " (not all formulas were compared)" * (len(column.runs) == RUNS)
    if size == 1:
        each = listed([f"{like[0].area.local} {text}", *others], _EXAMPLES, total=len(column.runs))
        yield f"formulas {each}{unread}"
        return
    covered = {row for run in column.runs for row in range(run.area.top, run.area.bottom + 1)} if like[1:] else set()
    holes = [
        (row, value)
        for row, value in (zip(column.rows, column.cells) if covered else ())
        if like[0].area.top < row < like[-1].area.bottom and row not in covered and value != ""
    ]
    typed = [f"{column.cell(row).local} typed {example(value)}" for row, value in holes[:_EXCEPTIONS]]
    odd = listed([*typed, *others], _EXCEPTIONS, total=len(holes) + len(column.runs) - len(like))
    yield f"{span} {text} filled down" + f", but {odd}" * bool(odd) + unread
