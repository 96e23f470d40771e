"""Links to other files. Calc makes every path relative to the output, even `C:\\Prices.xlsx` on Linux."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from typing import Iterator
from urllib.parse import unquote

from .archive import WORKBOOK, Parts, element, relations_of

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z][\w+.-]*:")
_PATHLESS = "/xlExternalLinkPath/"  # The path is missing, or begins in one of Excel's own folders.
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def mend_links(original: Parts, source: Path, draft: Parts, output: Path) -> None:
    """A relative link from another folder stays as Calc has written it, and so leads to the same file."""
    given = {
        _meaning(link, source): {"Type": link["Type"], "Target": link["Target"]}
        for links in _relations(original).values()
        for link in filter(_is_external, links)
        if source.parent == output.parent or _ABSOLUTE.match(link["Target"]) or _PATHLESS in link["Type"]
    }
    for name, links in _relations(draft).items():
        mended = [{**link, **given.get(_meaning(link, output), {})} if _is_external(link) else link for link in links]
        if mended != links:
            children = "".join(element("Relationship", link) for link in mended)
            draft[name] = element("Relationships", {"xmlns": _PACKAGE}, children).encode()


def lost_links(original: Parts, draft: Parts) -> Iterator[str]:
    """The files that cells use, and that Calc has dropped. It leaves their numbers, which then mean other files."""
    workbook, parts = original.root(WORKBOOK), original.related(WORKBOOK, "externalLink")
    for number, reference in enumerate(workbook.iterfind("{*}externalReferences/*"), 1):
        for link in original.root(relations_of(parts.get(next(iter(reference.attrib.values()), ""), ""))):
            if _PATHLESS not in link.get("Type", "") or _is_kept(link.get("Target", ""), draft):
                continue
            names = (name for name in workbook.iterfind("{*}definedNames/*") if f"[{number}]" in (name.text or ""))
            words = [rf"\[{number}\]", *(rf"\b{re.escape(name.get('name', ''))}\b" for name in names)]
            use = re.compile(rf"<(?:\w+:)?f\b[^>]*>[^<]*(?:{'|'.join(words)})")
            if any(use.search(original.text(sheet)) for sheet in original.sheets().values()):
                yield link.get("Target", "")


def _is_kept(target: str, draft: Parts) -> bool:
    return any(link.get("Target") == target for links in _relations(draft).values() for link in links)


def _relations(parts: Parts) -> dict[str, list[dict[str, str]]]:
    return {name: [link.attrib for link in parts.root(name)] for name in parts if name.endswith(".rels")}


def _is_external(link: dict[str, str]) -> bool:
    return link.get("TargetMode") == "External" and "Target" in link and "Type" in link


def _meaning(link: dict[str, str], file: Path) -> tuple[str, str]:
    """The link's kind, and a text that is equal for all spellings of its target."""
    target = re.sub(r"^file:(?:///(?=//)|//(?=/))?", "", unquote(link["Target"]).replace("\\", "/"))
    target = re.sub(r"^(?=[A-Za-z]:/)", "/", target)
    if target.startswith("/") or not _ABSOLUTE.match(target):
        target = posixpath.normpath(posixpath.join("/" + file.parent.as_posix().lstrip("/"), target))
    return "externalLinkPath" if "ExternalLinkPath/" in link["Type"] else link["Type"].rpartition("/")[2], target
