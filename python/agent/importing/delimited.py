"""A CSV, TSV or TXT file as rows of text."""

import csv
import io
import re
from dataclasses import dataclass

import chardet
import clevercsv

from ...model import limits
from ...model.addresses import LAST_COLUMN
from ...model.errors import Refusal

# What spreadsheets and banks export. Among all that the library knows, a short file often fits an exotic one.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 932, 949)),
    *("gb18030", "big5"),
)
_CLOSE = 0.5
"""Of the confidence in the best encoding. One that has this much may be the true one."""
_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\r?\n', re.I)
_SAMPLE_CHARACTERS = 30_000


@dataclass(frozen=True)
class Delimited:
    """The rows are of one length."""

    rows: list[list[str]]
    delimiter: str
    encoding: str
    notes: list[str]


def read_delimited(name: str, raw: bytes, encoding: str = "") -> Delimited:
    encoding, *rivals = [encoding] if encoding else _encodings(raw)
    text = _decoded(name, raw, encoding)
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    sample = text if len(text) <= _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS].rpartition("\n")[0]
    dialect = clevercsv.Detector().detect(sample, delimiters=list(declared[1] if declared else _DELIMITERS))
    if dialect is None and any(delimiter in sample for delimiter in _DELIMITERS):
        raise Refusal(f"The separator of {name} is unclear. A first line such as sep=; in the file would settle it.")
    delimiter = declared[1] if declared else (dialect and dialect.delimiter) or ""
    escape = "\\" if dialect and dialect.escapechar == "\\" else None
    return Delimited(_rows(name, text, delimiter, escape), delimiter, encoding, _doubts(raw, encoding, rivals))


def _encodings(raw: bytes) -> list[str]:
    """Those that come close to the likeliest. In a close call the commonest goes first."""
    found = chardet.detect_all(raw, ignore_threshold=True, max_bytes=len(raw) or 1, include_encodings=_ENCODINGS)
    close = [each["encoding"] or "" for each in found if each["confidence"] >= found[0]["confidence"] * _CLOSE]
    return sorted(close, key=lambda encoding: encoding != "Windows-1252")


def _doubts(raw: bytes, encoding: str, rivals: list[str]) -> list[str]:
    for rival in rivals:
        for one, other in zip(
            raw.decode(encoding).splitlines(), raw.decode(rival, "replace").splitlines(), strict=False
        ):
            if one != other:
                return [f"The encoding is unsure. If {one!r:.100} should read {other!r:.100}, give `encoding` {rival}."]
    return []


def _decoded(name: str, raw: bytes, encoding: str) -> str:
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise Refusal(
            f"{name} is not text in {encoding or 'a usual encoding'}. If it is text, give `encoding`."
        ) from None
    if "\0" in text:
        raise Refusal(f"{name} is not a text file: it holds zero bytes.")
    return text.removesuffix("\x1a")


def _rows(name: str, text: str, delimiter: str, escape: str | None) -> list[list[str]]:
    csv.field_size_limit(1 << 20)
    source = io.StringIO(text, newline=None)
    reader = csv.reader(source, delimiter=delimiter or "\0", escapechar=escape, skipinitialspace=True)
    rows: list[list[str]] = []
    width = 0
    try:
        for row in reader:
            while row and not row[-1].strip():
                row.pop()
            rows.append(row)
            width = max(width, len(row))
            if len(rows) * max(width, 1) > limits.TRANSACTION_CELLS or width > LAST_COLUMN:
                raise Refusal(f"{name} has over {limits.TRANSACTION_CELLS:,} cells. Split it and attach the parts.")
    except csv.Error as error:
        raise Refusal(f"Line {reader.line_num} of {name} cannot be read: {error}. Is a quote left open?") from None
    while rows and not rows[-1]:
        rows.pop()
    if not rows:
        raise Refusal(f"{name} is empty.")
    # An open quote swallows the rest of the file as its last field.
    if "\n" in rows[-1][-1] and not text.rstrip().rstrip(delimiter).endswith('"'):
        raise Refusal(f"A quote in row {len(rows)} of {name} is never closed.")
    return [row + [""] * (width - len(row)) for row in rows]
