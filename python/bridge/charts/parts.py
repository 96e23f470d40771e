"""The parts of Calc's chart model, and the way to each."""

from __future__ import annotations

import re

from ...interop import Uno, service
from ...model.addresses import Area, find_area
from ...model.formulas.tokens import text_constant

INK, MUTED, LINE, GRID = 0x262B33, 0x59616E, 0xB8BEC7, 0xE6E9ED
NUMBERS, PERCENTS, CATEGORIES, DATES = 0, 1, 2, 4  # AxisType
X, Y = 0, 1
"""The dimensions of the categories and of the values, also where bars lie sideways."""

_XML_RANGE = re.compile(r"\$?('(?:[^']|'')+'|[^.']+)\.([$A-Z0-9]+)(?::.*\.([$A-Z0-9]+))?")


def make(name: str) -> Uno:
    return service(f"com.sun.star.chart2.{name}")


def assign(part: Uno, **properties: object) -> Uno:
    for name, value in properties.items():
        setattr(part, name, value)  # Unlike `setPropertyValue`, this converts a number to the declared type.
    return part


def lettering(part: Uno, size: float, color: int = MUTED, weight: float = 100.0) -> Uno:
    for script in ("", "Asian", "Complex"):
        assign(part, **{f"CharHeight{script}": size, f"CharWeight{script}": weight})
    return assign(part, CharColor=color)


def system_of(diagram: Uno) -> Uno:
    return diagram.CoordinateSystems[0]


def series_of(diagram: Uno) -> list[Uno]:
    systems = diagram.CoordinateSystems[:1] if diagram else ()
    return [series for system in systems for group in system.ChartTypes for series in group.DataSeries]


def axis_of(diagram: Uno, dimension: int, index: int = 0) -> Uno:
    system = system_of(diagram)
    return (
        system.getAxisByDimension(dimension, index)
        if index <= system.getMaximumAxisIndexByDimension(dimension)
        else None
    )


def rescale(axis: Uno, **members: object) -> None:
    scale = axis.ScaleData
    for name, value in members.items():
        setattr(scale, name, value)
    axis.ScaleData = scale


def title_of(part: Uno) -> str:
    title = part and part.getTitleObject()
    return "".join(piece.String for piece in title.Text) if title else ""


def set_title(part: Uno, text: str, size: float, color: int, weight: float = 100.0) -> Uno:
    """Gives the title, which keeps its look if it was there. Empty text removes it."""
    title = part.getTitleObject()
    if not text:
        title = None
    elif title and title.Text:
        title.Text = (title.Text[0],)
        title.Text[0].String = text
    else:
        piece = lettering(make("FormattedString"), size, color, weight)
        piece.String = text
        title = make("Title")
        title.Text = (piece,)
    part.setTitleObject(title)
    return title


def sequence(provider: Uno, area: Area, role: str) -> Uno:
    """Through the file format's spelling, since the other follows the user's formula syntax."""
    sheet = "'" + area.sheet.replace("'", "''") + "'."
    spelled = provider.convertRangeFromXML(":".join(sheet + corner for corner in area.local.split(":")))
    return assign(provider.createDataSequenceByRangeRepresentation(spelled), Role=role)


def labelled(provider: Uno, values: Area, label: Area | str | None, role: str) -> Uno:
    pair = make("data.LabeledDataSequence")
    pair.Values = sequence(provider, values, role)
    if label and isinstance(label, str):
        quoted = text_constant(label)
        pair.Label = assign(provider.createDataSequenceByRangeRepresentation(quoted), Role="label")
    elif label:
        pair.Label = sequence(provider, label, "label")
    return pair


def area_of(provider: Uno, data: Uno) -> Area | None:
    """The cells of a data sequence, if it is one block of cells."""
    match = data and _XML_RANGE.fullmatch(provider.convertRangeToXML(data.SourceRangeRepresentation))
    return find_area(f"{match[1]}!{match[2]}:{match[3] or match[2]}") if match else None
