"""A CSV, TSV or TXT file as rows of text."""

import csv
import io
import re
from dataclasses import dataclass

import clevercsv
from charset_normalizer import from_bytes

from ...model import limits
from ...model.addresses import LAST_COLUMN
from ...model.errors import Refusal

# Among all the code pages that it knows, the library often picks an exotic one for a short Western file.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030", "cp932"]
_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\r?\n', re.I)
_SAMPLE_CHARACTERS = 30_000


@dataclass(frozen=True)
class Delimited:
    """The rows are of one length."""

    rows: list[list[str]]
    delimiter: str
    encoding: str


def read_delimited(name: str, raw: bytes, encoding: str = "") -> Delimited:
    text, encoding = _decoded(name, raw, encoding)
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    sample = text if len(text) <= _SAMPLE_CHARACTERS else text[:_SAMPLE_CHARACTERS].rpartition("\n")[0]
    dialect = clevercsv.Detector().detect(sample, delimiters=list(declared[1] if declared else _DELIMITERS))
    if dialect is None and any(delimiter in sample for delimiter in _DELIMITERS):
        raise Refusal(f"The separator of {name} is unclear. A first line such as sep=; in the file would settle it.")
    delimiter = declared[1] if declared else (dialect and dialect.delimiter) or ""
    escape = "\\" if dialect and dialect.escapechar == "\\" else None
    return Delimited(_rows(name, text, delimiter, escape), delimiter, encoding)


def _decoded(name: str, raw: bytes, encoding: str) -> tuple[str, str]:
    if not encoding:
        # The library scores by how usual the text looks, and so would misread sound UTF-8 with an emoji in it.
        fitting = [
            name
            for match in from_bytes(raw, threshold=9, cp_isolation=_ENCODINGS)
            for name in match.could_be_from_charset
        ]
        encoding = "utf_8" if "utf_8" in fitting and b"\0" not in raw else next(iter(fitting), "")
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise Refusal(
            f"{name} is not text in {encoding or 'a usual encoding'}. If it is text, give `encoding`."
        ) from None
    if "\0" in text:
        raise Refusal(f"{name} is not a text file: it holds zero bytes.")
    return text.removesuffix("\x1a"), encoding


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
