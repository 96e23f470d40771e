"""The parts of an xlsx file.

Any program may have written the original, so it is parsed. Calc's draft has one known spelling, and is edited as text.
"""

from __future__ import annotations

import posixpath
import re
import zipfile
from pathlib import Path
from typing import Dict
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

WORKBOOK, TYPES = "xl/workbook.xml", "[Content_Types].xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OFFICE = "application/vnd.openxmlformats-officedocument"
CELL = re.compile(r'<c r="([A-Z]+[0-9]+)"([^>]*?)(?:/>|>(.*?)</c>)', re.DOTALL)
"""In a draft: the address, the other attributes and the content."""
FORMULA = re.compile(r"<f\b([^>]*)>([^<]*)</f>")


def relations_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return f"{folder}/_rels/{file}.rels"


def element(tag: str, attributes: dict[str, str], content: str = "") -> str:
    """Attributes of other namespaces are left out, since the draft does not declare them."""
    start = " ".join([tag, *(f"{name}={quoteattr(value)}" for name, value in attributes.items() if name[0] != "{")])
    return f"<{start}>{content}</{tag}>" if content else f"<{start}/>"


def copied(source: Element) -> str:
    """For an element that has attributes and children, but no text. Extensions are left out."""
    children = "".join(copied(child) for child in source if not child.tag.endswith("}extLst"))
    return element(source.tag.rpartition("}")[2], source.attrib, children)


class Parts(Dict[str, bytes]):
    @classmethod
    def read(cls, path: Path) -> Parts:
        with zipfile.ZipFile(path) as archive:
            return cls({name: archive.read(name) for name in archive.namelist()})

    def write(self, path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self.items():
                archive.writestr(name, content)

    def text(self, name: str) -> str:
        return self.get(name, b"").decode("utf-8", "replace")

    def root(self, name: str) -> Element:
        """Empty for a part that is missing or broken, as Calc takes it."""
        try:
            return ElementTree.fromstring(self.get(name, b""))
        except ElementTree.ParseError:
            return Element("missing")

    def related(self, name: str, kind: str) -> dict[str, str]:
        """The parts of a kind, such as `table`, that a part refers to, by the relation's id."""
        return {
            each.get("Id", ""): posixpath.normpath(posixpath.join("/", name, "..", each.get("Target", "")))[1:]
            for each in self.root(relations_of(name))
            if each.get("Type", "").endswith(f"/{kind}")
        }

    def sheets(self, kind: str = "worksheet") -> dict[str, str]:
        """The part of each sheet, by the sheet's name."""
        parts = self.related(WORKBOOK, kind)
        return {
            sheet.get("name", ""): parts[value]
            for sheet in self.root(WORKBOOK).iterfind("{*}sheets/{*}sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id") and value in parts
        }

    def replace(self, name: str, old: str, new: str) -> None:
        self[name] = self[name].replace(old.encode(), new.encode(), 1)

    def append(self, name: str, child: str) -> None:
        """As the last child of the part's root."""
        head, close, tail = self[name].rpartition(b"</")
        self[name] = head + child.encode() + close + tail

    def add(self, name: str, content: bytes, content_type: str, relation: str) -> None:
        """A part that belongs to the workbook."""
        if name not in self:
            self.append(TYPES, element("Override", {"PartName": f"/{name}", "ContentType": content_type}))
            link = {"Id": f"rId{Path(name).stem}", "Type": relation, "Target": posixpath.relpath(name, "xl")}
            self.append(relations_of(WORKBOOK), element("Relationship", link))
        self[name] = content
