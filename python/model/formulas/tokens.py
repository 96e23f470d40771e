"""Formula text as tokens. Joined, their texts are the formula again; nothing here fails on bad text."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import Callable, Iterator, NamedTuple

from ..addresses import Area, find_area, letters, quote_sheet

_LETTER = r"[^\s!-/:-@\[-^`{-~]"  # Unlike \w, this has the combining marks of Indic and Thai names.
_WORD = rf"{_LETTER}(?:{_LETTER}|\.)*"
_QUOTED = r"'(?:[^']|'')+'"
_CALC_SHEET = rf"(?:\$?{_QUOTED}|\${_LETTER}+|(?![0-9]){_LETTER}+)\."
_ANY_SHEET = rf"(?:(?:{_QUOTED}|{_WORD})(?::(?:{_QUOTED}|{_WORD}))?!|{_CALC_SHEET})"
_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
_NAME = rf"(?![0-9])(?:{_LETTER}|\\)(?:{_LETTER}|[.\\?])*"
_LOST = r"\$?[A-Za-z]{0,3}\$?#REF!(?:\.?\$?(?:[A-Z]{1,3}|#REF!)?\$?(?:[0-9]+|#REF!)?)"


def _grammar(sheet: str, end: str) -> re.Pattern[str]:
    cell = _COLUMN + _ROW
    cells = rf"{cell}(?::(?:{sheet})?{cell})?|{_COLUMN}:(?:{sheet})?{_COLUMN}|{_ROW}:(?:{sheet})?{_ROW}"
    kinds = {
        "operator": r"<>|<=|>=|[-+*/^&=<>%:~!@]",
        "separator": r"[,;|]",
        "bracket": r"[(){}]",
        "space": r"\s+",
        "text": r'"(?:[^"]|"")*"',
        "external": rf"(?:{_QUOTED}#(?!REF!)|\[[^\[\]]*\](?:{_WORD})?!)(?:{_QUOTED}|{_LETTER}|[$.:])*",
        "function": rf"{_NAME}(?=\()",
        "error": rf"(?:{sheet})?{_LOST}(?::(?:{sheet})?(?:{_LOST}|[$A-Z0-9]+(?!{_LETTER}|\()))?"
        r"|(?i:#N/A|#NAME\?|#(?:DIV/0|VALUE|NUM|NULL|SPILL)!)",
        "reference": rf"(?:{sheet})?(?:{cells})(?!{_LETTER}|[{end}])",
        "table": rf"(?:{_NAME})?\[(?:'.|[^\[\]']|\[(?:'.|[^\]'])*\])*\]",
        "name": rf"(?:(?:{_QUOTED}|{_WORD})!|\$(?:{_QUOTED}|{_LETTER}+)\.|{_QUOTED}\.)?{_NAME}",
        "number": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
        "unknown": r"(?s:.)",
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()))


# In Calc's syntax `!` is the intersection.
_GRAMMARS = {False: _grammar(_ANY_SHEET, r".(\[!"), True: _grammar(_CALC_SHEET, r".(\[")}
_SHEETS = re.compile(rf"({_QUOTED}|{_WORD})(?::({_QUOTED}|{_WORD}))?!|\$?({_QUOTED}|{_LETTER}+)\.")
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")


class Token(NamedTuple):
    """`kind` is a key of the grammar above. A reference or name is `local` on `sheets`: none, one, or two if 3-D."""

    kind: str
    text: str
    sheets: tuple[str, ...] = ()
    local: str = ""

    @property
    def area(self) -> Area:
        """Of a reference. Its sheet is the first one named, or empty."""
        area = find_area(self.local)
        assert area is not None
        return replace(area, sheet=self.sheets[0]) if self.sheets else area

    def excel(self) -> str:
        """A reference or name in Excel's spelling."""
        if not self.sheets:
            return self.local
        span = ":".join(self.sheets)
        plain = all(quote_sheet(sheet) == sheet for sheet in self.sheets)
        return f"{span if plain else quote_sheet(span)}!{self.local}"

    def moved(self, area: Area) -> Token:
        """The reference to another area, with the same `$` signs."""
        given = [_CORNER.fullmatch(corner) for corner in self.local.split(":")]
        ends = [(area.top, area.left), (area.bottom, area.right)]
        local = ":".join(
            (f"{old[1]}{letters(column)}" if old[2] else "") + (f"{old[3]}{row + 1}" if old[4] else "")
            for old, (row, column) in zip(given, ends)
            if old
        )
        token = self._replace(sheets=(area.sheet, *self.sheets[1:]) if area.sheet else (), local=local)
        return token._replace(text=token.excel())


def tokenize(formula: str, *, calc: bool = False) -> list[Token]:
    """Read what a model wrote, in Excel's syntax or Calc's; or with `calc`, what Calc's API gave."""
    return list(_tokens(formula, calc))


@lru_cache(maxsize=8)  # The steps of a translation each ask for the same text.
def _tokens(formula: str, calc: bool) -> list[Token]:
    return [_token(match.lastgroup, match[0]) for match in _GRAMMARS[calc].finditer(formula)]


@lru_cache(maxsize=1024)
def _token(kind: str, text: str) -> Token:
    return _placed(kind, text) if kind in ("reference", "name") else Token(kind, text)


def _placed(kind: str, text: str) -> Token:
    sheets: tuple[str, ...] = ()
    local = text
    if "!" in text or ("." in text and (kind == "reference" or text[0] in "$'")):
        sheets, local = _split(text)
    if kind == "name":
        return Token(kind, text, sheets, local)
    first, colon, last = local.partition(":")
    if "!" in last or "." in last:
        last_sheets, last = _split(last)
        sheets += tuple(sheet for sheet in last_sheets if sheet not in sheets)
    local = first + colon + last
    return Token(kind, text, sheets, local.upper()) if find_area(local) else Token("name", text, sheets, local)


def _split(text: str) -> tuple[tuple[str, ...], str]:
    match = _SHEETS.match(text)
    if not match:
        return (), text
    names = [name[1:-1].replace("''", "'") if name[0] == "'" else name for name in match.groups() if name]
    return tuple(part for name in names for part in name.split(":")), text[match.end() :]


def references(formula: str, *, calc: bool = False) -> Iterator[Area]:
    """The areas that a formula spells out. Their sheet is empty where it names none."""
    return (token.area for token in tokenize(formula, calc=calc) if token.kind == "reference")


def respell(formula: str, carry: Callable[[Area], Area]) -> str:
    """A model's formula with each reference replaced by what `carry` makes of it."""

    def spell(token: Token) -> str:
        if token.kind != "reference":
            return token.text
        area = carry(token.area)
        return token.text if area == token.area else token.moved(area).text

    return "".join(map(spell, tokenize(formula)))


def text_constant(text: str) -> str:
    """A text as it stands in a formula."""
    return '"' + text.replace('"', '""') + '"'


def text_in(constant: str) -> str:
    return constant[1:-1].replace('""', '"')
