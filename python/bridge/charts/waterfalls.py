"""Which rows of a waterfall state the balance, and which change it."""

from __future__ import annotations

import math
import re

from ...model.errors import Refusal
from ..book import Book
from ..headings import is_total_word, total_labels
from ..looks import BOLD
from .plots import Plot, names_of, nth, text_of, values_in
from .totals import ROUNDING, computed_totals

_NAMES_A_BALANCE = re.compile(
    r"(?i)^(?!other).*(?:\b(?:gross|net|profit|margin|earnings|ebi?t(?:da|a)?|result|balance|closing|end|ending|final"
    r"|(?:operating|pre-?tax) income|actual|(?:fy ?)?(?:19|20)\d\d|marge|margen|résultat|resultado|solde|ende)\b"
    r"|ergebnis|gewinn|rohertrag|überschuss|saldo|bestand)"
)


def balances_of(book: Book, plot: Plot) -> list[int]:
    """The first row, and each that equals the sum so far. Round figures do so by chance, and need a second sign."""
    values = plot.series[0].values
    computed = computed_totals(book, values)
    found: list[int] = []
    running, is_after_step = 0.0, False
    for index, value in enumerate(values_in(book, values)):
        if type(value) is not float:
            continue
        label = nth(names_of(plot), index)
        name = text_of(book, label)
        is_named = total_labels([name]) or _NAMES_A_BALANCE.search(name)
        is_marked = is_named or index in computed or book.cells(label).CharWeight >= BOLD
        is_no_chance = is_after_step and value != float(f"{value:.2g}") and math.isclose(value, running)
        if not found or is_no_chance or (is_marked and math.isclose(value, running, rel_tol=ROUNDING)):
            found.append(index)
            running, is_after_step = value, False
        elif is_total_word(name) or (index in computed and is_named):
            raise Refusal(
                f"{nth(values, index)} is a total of {value:,.10g}, but the steps before it come to {running:,.10g}. "
                "`write` the steps to free cells, with decreases negative and no subtotals of groups, and chart those."
            )
        else:
            running, is_after_step = running + value, True
    return found
