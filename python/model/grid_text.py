"""Rows of cells as compact text, with their true row numbers and column letters."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import Container, Iterable, Iterator, Sequence

from .addresses import Area, letters
from .values import Formula, Value, show

_UNSEEN = r"\x00-\x1f\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u2060\u3000\ufeff"
_NEEDS_QUOTES = re.compile(rf'[|{_UNSEEN}]|^[ "]| $|^\[[A-Z]+[0-9]+\]')
_WORDS = re.compile(rf"(?!TRUE$|FALSE$)[^\W\d][^|{_UNSEEN}]*(?<! )")
"""Most text, which needs neither quotes nor a leading `'`."""
_ESCAPED = re.compile(f"[{_UNSEEN}]")
_COUNTABLE_GAP = 3


def quoted(text: str) -> str:
    """A JSON string in which every character can be seen."""
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def cell_text(value: Value) -> str:
    """As `show`, but in JSON's quotes where it holds `|`, a line break, outer spaces or an unseen character."""
    if type(value) is str and _WORDS.fullmatch(value):
        return value
    text = show(value)
    return quoted(text) if type(value) in (str, Formula) and _NEEDS_QUOTES.search(text) else text


def grid_text(area: Area, rows: Iterable[Sequence[Value]], hidden: Container[int] = ()) -> str:
    """`rows` start at the top-left of `area`. Empty rows are left out."""
    return "\n".join([letters_line(area), *filter(None, row_lines(area, rows, hidden))])


def row_lines(area: Area, rows: Iterable[Sequence[Value]], hidden: Container[int] = ()) -> Iterator[str]:
    """One for each row, as far as they are asked for. `hidden` holds rows counted from 0."""
    text = lru_cache(maxsize=None, typed=True)(cell_text)
    for number, row in enumerate(rows, area.top):
        yield row_line(number, area.left, [*map(text, row)], number in hidden)


def letters_line(area: Area) -> str:
    return "|".join(["", *map(letters, range(area.left, area.right + 1))])


def row_line(row: int, left: int, texts: list[str], hidden: bool = False) -> str:
    """One line of a grid, or nothing for an empty row. After a long gap a cell names itself: models miscount bars."""
    label = f"{row + 1} (hidden)" if hidden else str(row + 1)
    if all(texts):
        return "|".join([label, *texts])
    parts, gap = [label], 0
    for column, text in enumerate(texts, left):
        if not text:
            gap += 1
            continue
        parts += [f"[{letters(column)}{row + 1}] {text}"] if gap > _COUNTABLE_GAP else [*[""] * gap, text]
        gap = 0
    return "|".join(parts) if len(parts) > 1 else ""
