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
from ...model.numbers import looks_like_number

# What spreadsheets and banks export. Among all that the library knows, a short file often fits an exotic one.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 932, 949)),
    *("gb18030", "big5"),
)
_CLOSE = 0.5
"""Of the confidence in the best encoding. One that has this much may be the true one."""
_DELIMITERS = ",;\t|"
_SEPARATOR, _PAIR = re.compile(f"[{_DELIMITERS}]"), re.compile(r"[^,]+,[0-9]+\s*")
_DECLARED = re.compile(r'"?sep=(.)"?\r?\n', re.I)
_SAMPLE_CHARACTERS = 30_000


@dataclass(frozen=True)
class Delimited:
    """The rows are of one length."""

    rows: list[list[str]]
    delimiter: str
    encoding: str
    notes: list[str]


def read_delimited(name: str, raw: bytes, encoding: str = "", decimal: str = "") -> Delimited:
    encoding, *rivals = [encoding] if encoding else _encodings(raw)
    text = _decoded(name, raw, encoding)
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    sample = "".join(io.StringIO(text[: 2 * _SAMPLE_CHARACTERS], newline="").readlines(_SAMPLE_CHARACTERS))
    if not declared and _is_column_of_numbers(name, sample, decimal):
        return Delimited(_rows(name, text, "", None), "", encoding, _doubts(raw, encoding, rivals))
    dialect = clevercsv.Detector().detect(sample, delimiters=list(declared[1] if declared else _DELIMITERS))
    if dialect is None and any(delimiter in sample for delimiter in _DELIMITERS):
        raise Refusal(f"The separator of {name} is unclear. A first line such as sep=; in the file would settle it.")
    delimiter = declared[1] if declared else (dialect and dialect.delimiter) or ""
    escape = "\\" if dialect and dialect.escapechar == "\\" else None
    rows = _rows(name, text, delimiter, escape)
    return Delimited(rows, delimiter, encoding, [*_doubts(raw, encoding, rivals), *_overlong(rows)])


def _overlong(rows: list[list[str]]) -> list[str]:
    """Where only a few rows reach the last column, and no heading does, a separator in a text has shifted them."""
    long = [number for number, row in enumerate(rows, 1) if row[-1]]
    header = next((row for row in rows if sum(map(bool, row)) * 2 > len(row)), rows[0])
    if header[-1] or len(long) * 2 >= len(rows):
        return []
    return [
        f"Warning: {len(long):,} rows, such as row {long[0]}, have more fields than the header. A separator within a "
        "text may have shifted their cells to the right."
    ]


def _is_column_of_numbers(name: str, sample: str, decimal: str) -> bool:
    """Whether the commas are all within numbers. Where semicolons separate, a single column is saved without quotes."""
    lines = [line for line in sample.splitlines() if line.strip()]
    first = next((at for at, line in enumerate(lines) if looks_like_number(line)), len(lines))
    header, body = lines[first - 1] if first else "", lines[first:]
    parted = [line for line in body if _SEPARATOR.search(line)]
    if sum(map(looks_like_number, parted)) * 2 <= len(parted):  # A few may be words, as a total is.
        return False
    if _SEPARATOR.search(header.replace(", ", "")) or header.count('"') % 2:  # Two headings, or within a quoted text.
        return False
    if header and "," not in header:
        return True
    if not decimal and all(map(_PAIR.fullmatch, body)):
        raise Refusal(
            f"In {name}, {body[0]!r} can be one number or two, and no header settles it. "
            "Ask the user, then give `decimal`: ',' for one, '.' for two."
        )
    return decimal != "." and all(line.count(",") <= 1 and looks_like_number(line) for line in parted)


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
    except LookupError, UnicodeError:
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
