"""A model's formula as checked text for Calc's API.

Every token is spelled anew from what was checked, and Calc's parser sees nothing before that: merely parsing an
external reference adds a link to the document.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Sequence

from ...model import limits
from ...model.addresses import Area, quote_sheet
from ...model.errors import Refusal
from ...model.formulas.arrays import ArrayUse
from ...model.formulas.definitions import Definition, expand
from ...model.formulas.tokens import Token, tokenize
from ...model.formulas.tree import Node, parse
from .excel_text import to_excel
from .functions import calc_name, check_inside, excel_name, is_built_in, plain_name
from .indirect import wrapping
from .names import check_chosen, find_name, spanned
from .own_functions import find_function
from .respelling import Call
from .tables import table_reference

if TYPE_CHECKING:
    from ..book import Book

_VARIABLE_PREFIX = re.compile(r"^_xlpm\.", re.IGNORECASE)
_FIXED = re.compile(r"(?:\$[A-Z0-9]+|:)+")
_NAMES_DEEP = 30
_ARRAY_CELLS = 32 << 20
# With fewer arguments than these, a function means its own cell. STYLE always does.
_NEED_A_PLACE = {"ROW": 1, "COLUMN": 1, "SHEET": 1, "CELL": 2, "STYLE": 9}


@dataclass(frozen=True)
class Translation:
    text: str
    array: bool
    """It gives Excel's result only as an array formula."""
    spills: bool
    """Its result may be several values."""
    links: bool
    """It has a HYPERLINK that may lead out of the workbook."""
    functions: frozenset[str]
    """All that it calls, also through names."""
    areas: tuple[Area, ...]
    """The references that it spells out, each with its sheet."""


def translate(
    book: Book, formula: str, at: Area, *, qualify: bool = False, detached: bool = False, parameters: Sequence[str] = ()
) -> Translation:
    """`at` is the cell where it will stand. With `qualify`, bare references are given that cell's sheet.

    A `detached` formula will be evaluated elsewhere, but must mean what it would on the sheet of `at`. The body of a
    function has `parameters`.
    """
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise Refusal(f"A formula may have {limits.FORMULA_CHARACTERS:,} characters. Put parts of it into other cells.")
    body = formula.strip()
    braced = body.startswith("{=") and body.endswith("}")
    body = body[2:-1] if braced else body[body.startswith("=") :]
    reader = _Reader(book, at, qualify or detached, detached)
    text, use = reader.read(_expanded(book, body), parameters)
    reader.check_scope()
    array = braced or use.needed
    if use.largest > _ARRAY_CELLS:
        raise Refusal(f"{formula:.120} works on {use.largest:,} cells one by one. Name only the rows that hold data.")
    if use.intersects and (array or detached):
        raise Refusal("The @ cannot be kept in this formula. Name the single cell instead of @ and a range.")
    return Translation(f"={text}", array, use.many > 0, reader.links, frozenset(reader.functions), tuple(reader.areas))


def _expanded(book: Book, body: str) -> str:
    called = (token.text.upper() for token in tokenize(body) if token.kind == "function")
    if all(is_built_in(book.document, name) for name in called):
        return body
    return expand(body, lambda name: _in_excel(book, name), calc=False)


def _in_excel(book: Book, name: str) -> Definition | None:
    function = find_function(book.document, name)
    return function and replace(function, body=to_excel(book, function.body))


def _calc_sheet(name: str) -> str:
    return f"${quote_sheet(name)}."


class _Reader:
    """Reads one formula, and through `_name` the names that it uses."""

    def __init__(self, book: Book, at: Area, qualify: bool, detached: bool) -> None:
        self._book, self._at, self._qualify, self._detached = book, at, qualify, detached
        self._sheets: list[str] = []
        self._joins = False
        self._names: dict[str, int] = {}
        self._within: list[str] = []
        self.links = False
        self.functions: set[str] = set()
        self.areas: list[Area] = []

    def read(self, body: str, parameters: Sequence[str] = ()) -> tuple[str, ArrayUse]:
        tokens = [self._resolve(token) for token in tokenize(body, calc=bool(self._within))]
        root, spelled = parse(tokens)
        self._spell(tokens, root, spelled, frozenset(map(str.upper, parameters)))
        text = "".join(spelled.get(index, token.text) for index, token in enumerate(tokens))
        return text, ArrayUse(tokens, root, lambda name: self._names.get(name.text.upper(), 0))

    def check_scope(self) -> None:
        if self._book.scope is not None and "INDIRECT" in self.functions:
            raise Refusal("INDIRECT could reach any sheet, and the user chose only some. Use INDEX or CHOOSE.")
        if "FORMULATEXT" in self.functions and self._book.restricted:
            raise Refusal("FORMULATEXT could name any sheet, and the user chose only some. `read` shows formulas.")
        if self._joins and self._book.scope is not None:
            check_chosen(self._book, spanned(self._book, self._sheets), "A range from one sheet to another")

    def _resolve(self, token: Token) -> Token:
        if token.kind == "external" or any(set(sheet) & set("[\\/") for sheet in token.sheets):
            what = f"The name {self._within[0]}" if self._within else f"{token.text:.80}"
            raise Refusal(f"{what} refers to another file, which is never allowed. Ask the user to attach that file.")
        if token.kind == "table":
            return table_reference(self._book, token.text, self._at)
        if token.kind == "function":
            name = plain_name(token.text)
            return token._replace(text=excel_name(self._book.document, name) if self._within else name)
        if token.kind == "name":
            return token._replace(local=_VARIABLE_PREFIX.sub("", token.local))
        return token

    def _spell(self, tokens: list[Token], node: Node, spelled: dict[int, str], variables: frozenset[str]) -> None:
        if node.kind in ("missing", "array"):
            return
        token = tokens[node.start]
        self._joins |= node.kind == "span"
        if node.kind == "reference":
            spelled[node.start] = self._reference(token)
        elif node.kind == "error":
            spelled[node.start] = "#REF!" if "#REF!" in token.text else token.text.upper()
        elif node.kind == "name":
            spelled[node.start] = token.local if token.local.upper() in variables else self._name(tokens, node.start)
        elif node.kind == "function":
            spelled[node.start] = self._function(token.text)
        for place, child in enumerate(node.children):
            if node.kind == "function" and token.text == "LET" and place < len(node.children) - 1 and place % 2 == 0:
                spelled[child.start] = self._variable(tokens, child)
                continue
            self._spell(tokens, child, spelled, variables)
            if node.kind == "function" and token.text == "LET" and place % 2:
                variables |= {tokens[node.children[place - 1].start].local.upper()}
        if node.kind == "function":
            self._check_call(tokens, node, spelled)

    def _function(self, name: str) -> str:
        self.functions.add(name)
        check_inside(name)
        return name if self._within else calc_name(self._book.document, name)

    def _variable(self, tokens: list[Token], node: Node) -> str:
        token = tokens[node.start]
        if node.kind != "name" or token.sheets or "." in token.local:
            raise Refusal(f"LET needs a plain name where {token.text} stands, and none that reads as a cell.")
        book = self._book
        if find_name(book, token, self._at.sheet)[1] or book.document.DatabaseRanges.hasByName(token.local):
            raise Refusal(f"Calc would take LET's {token.local} for the workbook's own name. Call it something else.")
        return token.local

    def _check_call(self, tokens: list[Token], node: Node, spelled: dict[int, str]) -> None:
        name, arguments = tokens[node.start].text, node.children
        if self._detached and len(arguments) < _NEED_A_PLACE.get(name, 0):
            raise Refusal(f"{name} depends here on the cell that holds it, and there is none. Name a cell in it.")
        if not self._within:
            Call(self._book, self._at.sheet, tokens, node, spelled).respell()
        if not arguments or arguments[0].kind == "missing":
            return
        first, last = arguments[0].start, arguments[0].end - 1
        if name == "HYPERLINK":
            self.links |= not tokens[first].text.startswith('"#')
        elif name == "INDIRECT":
            before, after = wrapping(tokens, arguments[0], self._at.sheet if self._detached else "")
            spelled[first] = before + spelled.get(first, tokens[first].text)
            spelled[last] = spelled.get(last, tokens[last].text) + after

    def _reference(self, token: Token) -> str:
        book = self._book
        if self._within:
            # A sheet without `$` moves with the sheet on which the name is used.
            shifts = token.sheets and token.text.count(".") > len(re.findall(r"(?:^|:)\$[^:]*?\.", token.text))
            sheets = list(book.document.Sheets.ElementNames) if shifts else spanned(book, list(token.sheets))
            check_chosen(book, sheets, f"The name {self._within[0]}")
            has_sheet = token.sheets or token.text.endswith("]")  # A table's column lies on its table's sheet.
            if self._detached and not (has_sheet and _FIXED.fullmatch(token.local)):
                raise Refusal(f"The name {self._within[0]} depends on the cell that uses it, and here there is none.")
            self._sheets += token.sheets or [self._at.sheet]
            return token.text
        sheets = [book.sheet_name(sheet) for sheet in token.sheets]
        self._sheets += sheets or [self._at.sheet]
        covered = spanned(book, sheets) if len(sheets) > 1 else sheets or [self._at.sheet]
        check_chosen(book, covered, token.text)
        area = token.area
        self.areas += [Area(sheet, area.top, area.left, area.bottom, area.right) for sheet in covered]
        if len(sheets) > 1:
            first, _, last = token.local.partition(":")
            return f"{_calc_sheet(covered[0])}{first}:{_calc_sheet(covered[-1])}{last or first}"
        return _calc_sheet(covered[0]) + token.local if sheets or self._qualify else token.local

    def _name(self, tokens: list[Token], index: int) -> str:
        book, token = self._book, tokens[index]
        if token.text.upper() in ("TRUE", "FALSE"):
            return f"{token.text.upper()}()"
        if token.sheets and not self._within:
            token = token._replace(sheets=(book.sheet_name(token.sheets[0]),))
        owner, name = find_name(book, token, self._at.sheet)
        if name is None:
            return self._table(tokens, index)
        check_chosen(book, [owner] if owner else [], f"The name {token.local}")
        key = token.text.upper()
        if key not in self._names:
            if len(self._within) > _NAMES_DEEP:
                raise Refusal(f"The name {self._within[0]} rests on more than {_NAMES_DEEP} others.")
            self._names[key] = 0
            self._within.append(name.Name)
            self._names[key] = self._definition(name.Content)
            self._within.pop()
        return str(
            _calc_sheet(owner) + name.Name if owner and (owner != self._at.sheet or self._qualify) else name.Name
        )

    def _definition(self, content: str) -> int:
        try:
            parse(tokenize(content, calc=True))
        except Refusal:  # Its text may name a sheet that is not chosen.
            raise Refusal(f"The name {self._within[0]} has a definition that cannot be read.") from None
        return self.read(content)[1].many

    def _table(self, tokens: list[Token], index: int) -> str:
        """A table's name means its data rows; but the database functions need its header."""
        token = tokens[index]
        if not self._book.document.DatabaseRanges.hasByName(token.text):
            raise Refusal(
                f"{token.text} is neither a cell nor a defined name. Text needs double quotes, a sheet's name with "
                "spaces needs single ones, and a function needs parentheses."
            )
        caller = tokens[index - 2].text if index > 1 else ""
        rows = "[#All]" if re.fullmatch(r"D(?:SUM|COUNTA?|AVERAGE|GET|MAX|MIN|PRODUCT|STDEVP?|VARP?)", caller) else "[]"
        reference = table_reference(self._book, token.text + rows, self._at)
        self._names[token.text.upper()] = reference.area.size
        return self._reference(reference)
