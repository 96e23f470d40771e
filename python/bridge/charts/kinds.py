"""The types of chart, by name."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...model.errors import Refusal


@dataclass(frozen=True)
class Kind:
    """`family` names Calc's chart type. In a `combo` the last series is a line over the columns of the others."""

    family: str
    stacking: str = ""
    sideways: bool = False
    markers: bool = False
    joined: bool = False
    curve: str = "LINES"
    rings: bool = False
    exploded: bool = False
    combo: bool = False
    opens: bool = False

    @property
    def is_xy(self) -> bool:
        return self.family in ("Scatter", "Bubble")

    @property
    def is_polar(self) -> bool:
        return self.family in ("Pie", "Net", "FilledNet")


KINDS = {
    **{
        f"{stacking}_{name}".lstrip("_"): Kind(family, stacking, sideways=name == "bar", joined=name == "line")
        for name, family in {"column": "Column", "bar": "Column", "line": "Line", "area": "Area"}.items()
        for stacking in ("", "stacked", "percent")
    },
    "line_markers": Kind("Line", joined=True, markers=True),
    "smooth_line": Kind("Line", joined=True, curve="CUBIC_SPLINES"),
    "step_line": Kind("Line", joined=True, curve="STEP_START"),
    "pie": Kind("Pie"),
    "exploded_pie": Kind("Pie", exploded=True),
    "doughnut": Kind("Pie", rings=True),
    "scatter": Kind("Scatter", markers=True),
    "scatter_lines": Kind("Scatter", markers=True, joined=True),
    "smooth_scatter": Kind("Scatter", markers=True, joined=True, curve="CUBIC_SPLINES"),
    "bubble": Kind("Bubble"),
    "radar": Kind("Net", joined=True),
    "filled_radar": Kind("FilledNet"),
    "stock": Kind("CandleStick"),
    "candlestick": Kind("CandleStick", opens=True),
    "combo": Kind("Column", combo=True),
    "stacked_combo": Kind("Column", "stacked", combo=True),
}
DERIVED = {"histogram": "column", "waterfall": "stacked_column", "pareto": "combo"}
"""Types that Calc lacks, and the type in which a table of formulas is drawn for them."""

_FILLERS = {"chart", "plot", "graph", "clustered", "grouped", "with", "and", "vertical", "horizontal"}
_SYNONYMS = {"donut": "doughnut", "ring": "doughnut", "net": "radar", "spider": "radar", "xy": "scatter"}
_SYNONYMS.update({"combination": "combo", "ohlc": "candlestick", "bridge": "waterfall", "100": "percent"})


def _words(name: str) -> frozenset[str]:
    words = {_SYNONYMS.get(word, word).rstrip("s") for word in re.findall("[a-z]+|100", name.lower())} - _FILLERS
    if {"column", "line"} <= words:
        words = words - {"column", "line"} | {"combo"}
    return frozenset(words - {"stacked"} if "percent" in words else words)


def type_named(given: str) -> str:
    """The type that words such as `Column (100% stacked)` mean."""
    for name in [*KINDS, *DERIVED]:
        if _words(name) == _words(given):
            return name
    raise Refusal(f"There is no chart type {given!r:.40}. Use one of: {', '.join([*KINDS, *DERIVED])}.")


def kind_of(name: str) -> Kind:
    return KINDS[DERIVED.get(name, name)]
