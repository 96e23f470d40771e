"""The cells that charts plot.

Calc's undo of a move does not point a chart back. And a chart that an undo or redo brings back, or whose sheet was
moved, follows no change to its cells until it has been loaded again.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Iterator

from ...interop import Uno
from ...model.addresses import Area
from .parts import area_of, assign, sequence


class PlottedRanges:
    """As they are at one moment."""

    def __init__(self, document: Uno) -> None:
        self._document = document
        self._ranges = [[_spelled(model, *slot) for slot in _slots(model)] for model in load_charts(document)]

    def __bool__(self) -> bool:
        return bool(self._ranges)

    def restore(self) -> None:
        """Charts are known by their order, since they come back under other names."""
        for model, ranges in zip(load_charts(self._document), self._ranges):
            provider = model.DataProvider
            for (pair, part), wanted in zip(list(_slots(model)), ranges):
                if wanted and wanted != _spelled(model, pair, part):
                    data = provider.createDataSequenceByRangeRepresentation(provider.convertRangeFromXML(wanted))
                    setattr(pair, part, assign(data, Role=getattr(pair, part).Role if getattr(pair, part) else "label"))


def point_at_copy(copy: Uno, original: str) -> None:
    """The charts of a copied sheet plot the copy's cells, as in Excel. Calc leaves them on the original's."""
    for model in (chart.EmbeddedObject for chart in copy.Charts):
        for pair, part in list(_slots(model)):
            data = getattr(pair, part)
            area = area_of(model.DataProvider, data) if _spelled(model, pair, part) else None
            if area and area.sheet == original:
                setattr(pair, part, sequence(model.DataProvider, replace(area, sheet=copy.Name), data.Role))


def plotted_areas(document: Uno) -> list[Area]:
    """Those of single series and of categories. A chart's own list of ranges joins them."""
    slots = [(model, *slot) for model in load_charts(document) for slot in _slots(model)]
    found = (
        area_of(m.DataProvider, pair.Values) for m, pair, part in slots if part == "Values" and _spelled(m, pair, part)
    )
    return [area for area in found if area]


def load_charts(document: Uno) -> list[Uno]:
    return [chart.EmbeddedObject for sheet in document.Sheets for chart in sheet.Charts]


def _slots(model: Uno) -> Iterator[tuple[Uno, str]]:
    pairs = model.UsedData.DataSequences if model and not model.hasInternalDataProvider() else ()
    return ((pair, part) for pair in pairs for part in ("Values", "Label"))


def _spelled(model: Uno, pair: Uno, part: str) -> str:
    """As in a file, since the other spelling follows the user's formula syntax. Empty where no cells are plotted."""
    data, provider = getattr(pair, part), model.DataProvider
    shown = data and data.SourceRangeRepresentation
    is_range = shown and provider.createDataSequenceByRangeRepresentationPossible(shown)
    return str(provider.convertRangeToXML(shown)) if is_range else ""
