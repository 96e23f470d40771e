"""Comments with their authors, replies and resolved state. UNO has no threads, so those come from the saved file."""

from __future__ import annotations

import logging
import posixpath
import zipfile
from dataclasses import dataclass
from typing import IO, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...interop import file_of
from ...model.addresses import Area, cell_at
from ..book import Book
from ..reading import paced
from ..wording import example

log = logging.getLogger(__name__)

_POST_CHARACTERS = 1_000
_CHUNK = 1 << 18


@dataclass(frozen=True)
class Post:
    author: str
    time: str
    text: str


@dataclass(frozen=True)
class Thread:
    cell: str
    resolved: bool
    posts: list[Post]


def comment_lines(book: Book, area: Area) -> Iterator[tuple[Area, str]]:
    """Each comment in an area, with its cell."""
    threads = None
    for note in paced(book, book.sheet(area.sheet).Annotations):
        place = note.Position
        cell = cell_at(area.sheet, place.Row, place.Column)
        if not area.contains(cell):
            continue
        # Current versions give the text of a loaded comment only through its shape.
        text = note.String or note.AnnotationShape.String
        threads = _saved_threads(book, area.sheet) if threads is None else threads
        thread = _thread_of(cell, text, threads)
        if thread:
            state = "resolved" if thread.resolved else "open"
            yield cell, f"{cell.local} ({state} when saved) " + "; reply ".join(map(_said, thread.posts))
        else:
            yield cell, f"{cell.local} {_said(Post(note.Author, '', text))}"


def _said(post: Post) -> str:
    author = f"by {example(post.author)}" if post.author else ""
    return f"{author} {post.time[:16].replace('T', ' ')}".strip() + f": {example(post.text, _POST_CHARACTERS)}"


def _thread_of(cell: Area, text: str, threads: list[Thread]) -> Thread | None:
    """Cells may have moved since the save. A thread's plain comment quotes it, which tells them apart."""
    words = "".join(text.split())
    quoted = [thread for thread in threads if all("".join(post.text.split()) in words for post in thread.posts)]
    here = [thread for thread in quoted if thread.cell == cell.local]
    moved = quoted if len(quoted) == 1 and text.startswith("[") else []
    return next(iter(here or moved), None)


def _saved_threads(book: Book, sheet: str) -> list[Thread]:
    path = file_of(book.document)
    if path is None or not zipfile.is_zipfile(path):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            if "content.xml" in archive.namelist():
                return _odf_threads(book, archive, sheet)
            return _excel_threads(archive, sheet)
    except (OSError, KeyError, RuntimeError, zipfile.BadZipFile, ElementTree.ParseError):
        log.exception("The saved file's comments could not be read")
        return []


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if key.rpartition("}")[2] == name), "")


def _related(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, kind and path of each part that `part` refers to."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    for relation in ElementTree.fromstring(archive.read(listing)) if listing in archive.namelist() else ():
        path = posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
        yield relation.get("Id", ""), relation.get("Type", "").rpartition("/")[2], path


def _excel_threads(archive: zipfile.ZipFile, sheet: str) -> list[Thread]:
    def entries(part: str, kind: str) -> list[Element]:
        paths = [path for _id, found, path in _related(archive, part) if found == kind]
        return [entry for path in paths for entry in ElementTree.fromstring(archive.read(path))]

    workbook = "xl/workbook.xml"
    sheets = ElementTree.fromstring(archive.read(workbook)).iterfind(".//{*}sheet")
    ids = [_attribute(entry, "id") for entry in sheets if entry.get("name") == sheet]
    parts = [path for identity, _kind, path in _related(archive, workbook) if identity in ids]
    people = {person.get("id"): person.get("displayName", "") for person in entries(workbook, "person")}
    threads: dict[str | None, Thread] = {}
    for entry in (entry for part in parts for entry in entries(part, "threadedComment")):
        opened = Thread(entry.get("ref", ""), entry.get("done") in ("1", "true"), [])
        post = Post(people.get(entry.get("personId"), ""), entry.get("dT", ""), entry.findtext("{*}text", ""))
        threads.setdefault(entry.get("parentId") or entry.get("id"), opened).posts.append(post)
    return list(threads.values())


def _odf_threads(book: Book, archive: zipfile.ZipFile, sheet: str) -> list[Thread]:
    with archive.open("content.xml") as content:
        if not any(b"threaded-comment" in chunk for chunk in _overlapping_chunks(book, content)):
            return []
    found: list[tuple[str, Element]] = []
    people, row, current = {}, 0, ""
    with archive.open("content.xml") as content:
        for event, element in paced(book, ElementTree.iterparse(content, ("start", "end"))):
            tag = element.tag.rpartition("}")[2]
            if event == "start":
                current, row = (_attribute(element, "name"), 0) if tag == "table" else (current, row)
            elif tag == "person":
                people[_attribute(element, "person-id")] = _attribute(element, "display-name")
            elif tag == "table-row":
                found += _threads_in_row(element, row) if current == sheet else ()
                row += int(_attribute(element, "number-rows-repeated") or 1)
                element.clear()

    def post(entry: Element) -> Post:
        author = people.get(_attribute(entry, "person-id"), "")
        return Post(author, _attribute(entry, "date-time"), entry.findtext("{*}text", ""))

    return [
        Thread(cell, _attribute(entry, "resolved") == "true", [*map(post, [entry, *entry.iterfind("{*}reply")])])
        for cell, entry in found
    ]


def _threads_in_row(cells: Element, row: int) -> Iterator[tuple[str, Element]]:
    column = 0
    for cell in cells:
        for entry in cell.iterfind("{*}annotation/{*}threaded-comment"):
            yield cell_at("", row, column).local, entry
        column += int(_attribute(cell, "number-columns-repeated") or 1)


def _overlapping_chunks(book: Book, stream: IO[bytes]) -> Iterator[bytes]:
    last = b""
    while chunk := stream.read(_CHUNK):
        yield last[-32:] + chunk
        last = chunk
        book.breathe()
