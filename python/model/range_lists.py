"""An argument that names several ranges, as `A1:B2,D:D` or as a list."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Sequence

from .addresses import find_area
from .errors import Refusal

_PIECE = re.compile(r"(?:'(?:[^']|'')*'(?=[!.]|\s*(?:[,;]|$))|[^,;])+")
_LINE = re.compile(r"(.+!)?([0-9]+|[A-Za-z])(?:-([0-9]+))?")
_COLUMNS = re.compile(r"(.+!)?([A-Z]+)(:[A-Z]+)?")
_NAMED = 3


def split_ranges(given: object) -> list[str]:
    """One address each. A lone `7` is a row and `C` a column; a sheet that is named holds for the ranges after it."""
    texts = given if isinstance(given, list) else [given]
    if not all(type(text) in (str, int) for text in texts):
        raise Refusal(f"`range` must be text such as A1:C9 or A1:A9,C1:C9; got {given!r:.80}.")
    found, sheet = [], ""
    for piece in _with_columns([piece for text in texts for piece in _pieces(str(text))]):
        line = _LINE.fullmatch(piece)
        address = f"{line[1] or ''}{line[2]}:{line[3] or line[2]}" if line else piece
        area = find_area(address)
        if area and sheet and not area.sheet:
            address = str(replace(area, sheet=sheet))
        sheet = (area and area.sheet) or sheet
        found.append(address)
    if not found:
        raise Refusal("`range` is empty. Use a form such as B2, A1:C9, 3:5 or B:C.")
    return found


def _pieces(text: str) -> list[str]:
    pieces = [piece.strip() for piece in _PIECE.findall(text) if piece.strip()]
    comma_in_sheet = len(pieces) > 1 and find_area(text) and not find_area(pieces[0])
    return [text] if comma_in_sheet else pieces


def _with_columns(pieces: list[str]) -> list[str]:
    """Beside what can only be a column, as in `C,AD`, capitals are a column. Without any, `VAT,NET` are names."""
    matches = [*filter(None, map(_COLUMNS.fullmatch, pieces))]
    if not any(match[3] or len(match[2]) == 1 for match in matches):
        return pieces
    spelled = {match[0]: f"{match[0]}:{match[2]}" for match in matches if not match[3]}
    return [spelled[piece] if find_area(spelled.get(piece, "")) else piece for piece in pieces]


def name_ranges(ranges: Sequence[object]) -> str:
    """For a label or a receipt: the first few, and how many more there are."""
    first = ", ".join(map(str, ranges[:_NAMED]))
    more = len(ranges) - _NAMED
    return f"{first}, … (+{more:,})" if more > 0 else first
