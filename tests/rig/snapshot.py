"""A whole document as lines that can be compared: its flat ODS, less what a save makes up anew each time."""

import re
import tempfile
from functools import cache
from itertools import accumulate, groupby
from pathlib import Path
from xml.etree import ElementTree

from rig.office import properties

_REPEATS = ("number-columns-repeated", "number-rows-repeated")
_UNSTABLE = {
    "binary-data",
    "meta",
    "settings",
    "automatic-styles",
    "font-face-decls",
    "id",
    "notify-on-update-of-ranges",
}


@cache
def _short(name):
    return name.rpartition("}")[2]


def snapshot(document):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "book.fods"
        document.storeToURL(path.as_uri(), properties(FilterName="OpenDocument Spreadsheet Flat XML"))
        root = ElementTree.parse(path).getroot()
    body = next(child for child in root if _short(child.tag) == "body")
    # Calc makes styles for a first pivot and keeps them after undo. Removing them corrupts its style pool.
    styles = sorted(document.StyleFamilies.getByName("CellStyles").ElementNames)
    named = [f"cell style {name}" for name in styles if not name.startswith("Pivot Table")]
    for table in body[0].iterfind("{*}table"):
        _spell_out_column_styles(table)
    return [*named, *_panes(root), *_lines(body, _styles(root), 0)]


def _count(element):
    return next((int(value) for key, value in element.attrib.items() if _short(key) in _REPEATS), 1)


def _parts(table, kind):
    """Its rows or columns, also those in groups, but not those of a chart's own table."""
    for child in table:
        if _short(child.tag) == kind:
            yield child
        elif "group" in _short(child.tag) or "header" in _short(child.tag):
            yield from _parts(child, kind)


def _spell_out_column_styles(table):
    """A save calls one of a column's styles its default, and leaves that one out of its cells."""
    space, usual = table.tag.rpartition("}")[0] + "}", []
    for column in _parts(table, "table-column"):
        usual += [column.attrib.pop(space + "default-cell-style-name", "Default")] * _count(column)
    for row in _parts(table, "table-row"):
        cells, ends = list(row), accumulate(map(_count, list(row)))
        row[:] = []
        for cell, end in zip(cells, ends, strict=True):
            for style, same in groupby(usual[end - _count(cell) : end]):
                repeated = {space + "number-columns-repeated": str(len(list(same)))}
                part = ElementTree.SubElement(row, cell.tag, {space + "style-name": style, **cell.attrib, **repeated})
                part.extend(cell)


def _name(element):
    return next((value for key, value in element.attrib.items() if _short(key) == "name"), None)


def _panes(root):
    """Frozen rows and columns are kept among the view's settings."""
    for entry in (element for element in root.iter() if _short(element.tag) == "config-item-map-entry"):
        items = {_name(item): item.text for item in entry}
        for side in ("Horizontal", "Vertical"):
            mode, position = items.get(f"{side}SplitMode", "0"), items.get(f"{side}SplitPosition")
            if mode != "0":
                yield f"{_name(entry)} {side} split, mode {mode} at {position}"


def _styles(document):
    """Automatic styles get their names by order of use, so each name is replaced by what it stands for."""
    found = {}
    for group in document:
        for style in group if _short(group.tag) in ("styles", "automatic-styles") else ():
            if _short(group.tag) == "automatic-styles" or _short(style.tag).endswith("-style"):
                found[_name(style)] = style
    return found


def _spelled(style, styles):
    return "{" + " ".join(_head(part, styles, ("name", "volatile")) for part in style.iter()) + "}"


def _head(element, styles, skip=()):
    def value(key, text):
        if key == "row-height" and ("use-optimal-row-height", "true") in pairs:
            return f"{float(text[:-2]):.2f}"  # A row that Calc measures differs by 0.06 mm from one that it does not.
        if not (key.endswith("style-name") and text in styles):
            return text
        return _spelled(styles[text], styles)

    pairs = sorted((_short(key), text) for key, text in element.attrib.items())
    attributes = " ".join(f"{key}={value(key, text)}" for key, text in pairs if key not in {*_UNSTABLE, *skip})
    return f"{_short(element.tag)} {attributes} {(element.text or '').strip()}{(element.tail or '').strip()}".strip()


def _lines(element, styles, depth):
    if _short(element.tag) == "document":  # A chart, with styles of its own.
        styles = _styles(element)
    groups = []
    for child in element:
        if _short(child.tag) in _UNSTABLE or (_short(child.tag) == "forms" and not len(child)):
            continue
        if _short(child.tag) == "annotation" and ("display", "true") not in [(_short(k), v) for k, v in child.items()]:
            for part in child.iter():  # The box of a hidden comment is made anew whenever it is shown.
                part.attrib.clear()
                part.text = "" if _short(part.tag) == "date" else part.text
        count = _count(child)
        head = _head(child, styles, _REPEATS)
        if " class=chart:bar " in head:  # Loading a chart may give columns a marker, which they never show.
            head = re.sub(r" symbol-\w+=[\w.]+", "", head)
        lines = [" " * depth + head, *_lines(child, styles, depth + 1)]
        if groups and groups[-1][0] == lines:
            groups[-1][1] += count
        else:
            groups.append([lines, count])
    return [line for lines, count in groups for line in [f"{lines[0]} x{count}" if count > 1 else lines[0], *lines[1:]]]
