"""What like formulas share: those that a fill would make of each other."""

from __future__ import annotations

import re
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Iterator, NamedTuple, Sequence

from ..addresses import LAST_COLUMN, LAST_ROW, column_of, letters
from .tokens import tokenize

# Within a reference: a sheet's name, which is passed over, or a column or row.
REFERENCE_PARTS = re.compile(r"'(?:[^']|'')+'|^[^:!']+:[^:!']+!|[^:!']+[!.]|(\$?)(?:([A-Za-z]+)|([0-9]+))")


class Pattern(NamedTuple):
    """Equal for like formulas wherever they stand, and fit to be a key. Rows and columns are offsets."""

    template: str
    rows: tuple[int, ...]
    columns: tuple[int, ...]

    def at(self, row: int, column: int) -> str:
        """The formula as it reads in another cell."""
        names = [letters(column + offset) for offset in self.columns]
        return self.template.format(*[row + offset + 1 for offset in self.rows], c=names)

    def fits(self, row: int, column: int) -> bool:
        """Whether, from that cell, every reference stays on the sheet."""
        return all(0 <= row + offset <= LAST_ROW for offset in self.rows) and all(
            0 <= column + offset <= LAST_COLUMN for offset in self.columns
        )


def literal(text: str) -> str:
    """As it must stand in a template."""
    return text.replace("{", "{{").replace("}", "}}")


def fixed(formula: str) -> Pattern:
    """The pattern of a text that is the same in every cell."""
    return Pattern(literal(formula), (), ())


def pattern_of(formula: str, row: int, column: int, *, calc: bool = False) -> Pattern:
    rows: list[int] = []
    columns: list[int] = []

    def slot(part: re.Match[str]) -> str:
        if part[1] != "":
            return part[0]
        if part[2]:
            columns.append(column_of(part[2]) - column)
            return f"{{c[{len(columns) - 1}]}}"
        rows.append(int(part[3]) - 1 - row)
        return f"{{{len(rows) - 1}}}"

    parts = []
    for token in tokenize(formula, calc=calc):
        text = literal(token.text)
        if token.kind == "reference":
            text = REFERENCE_PARTS.sub(slot, text)
        parts.append(text)
    return Pattern("".join(parts), tuple(rows), tuple(columns))


def like_runs(
    formulas: Sequence[str], top: int, column: int, *, calc: bool = False
) -> Iterator[tuple[int, int, Pattern]]:
    """Cut a column of formulas into runs of like ones: (first row, length, pattern). Only a run's first is lexed."""
    start = 0
    while start < len(formulas):
        length, pattern = like_run(formulas, start, top, column, calc=calc)
        yield top + start, length, pattern
        start += length


def like_run(formulas: Sequence[str], start: int, top: int, column: int, *, calc: bool = False) -> tuple[int, Pattern]:
    """The length and pattern of the run that begins with `formulas[start]`."""
    pattern = pattern_of(formulas[start], top + start, column, calc=calc)
    spell = partial(pattern.template.format, c=[letters(column + offset) for offset in pattern.columns])
    later = range(start + 1, len(formulas))
    # `later` itself only bounds the others; the template has no place for it.
    expected = map(spell, *[count(top + later.start + offset + 1) for offset in pattern.rows], later)
    unlike = compress(later, map(ne, map(formulas.__getitem__, later), expected))
    return next(unlike, len(formulas)) - start, pattern
