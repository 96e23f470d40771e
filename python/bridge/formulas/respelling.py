"""Calls that Calc calculates otherwise than Excel, respelled to give Excel's result in both."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Callable

from ...model.addresses import Area
from ...model.errors import Refusal
from ...model.formulas.tokens import Token
from ...model.formulas.tree import Node
from ..occupancy import number_areas, text_areas
from .functions import calc_name
from .local_texts import local_code, local_criterion

if TYPE_CHECKING:
    from ..book import Book

_BLOCKS_TRIED, _CELLS_TRIED = 20, 1_000
_FIRST_CRITERION = {"COUNTIF": 1, "SUMIF": 1, "AVERAGEIF": 1, "COUNTIFS": 1}
_FIRST_CRITERION.update(dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"), 2))
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_FITS_NUMBERS = re.compile(r'"(?:=|<>)?[0-9]*[*?][0-9*?]*"')
_ISO_WEEKS = ("21", "150")


class Call:
    """One function call, whose arguments are spelled already. `spelled` has the new texts of tokens, by index."""

    def __init__(self, book: Book, sheet: str, tokens: list[Token], node: Node, spelled: dict[int, str]) -> None:
        self._book, self._sheet, self._tokens, self._node, self._spelled = book, sheet, tokens, node, spelled

    def respell(self) -> None:
        name, arguments = self._tokens[self._node.start].text, self._node.children
        if name in _FIRST_CRITERION:
            last = len(arguments) if name.endswith("S") else 2
            for place in range(_FIRST_CRITERION[name], min(last, len(arguments)), 2):
                self._criterion(self._area(arguments[place - 1]), arguments[place])
        elif name in _RULES and arguments and arguments[0].kind != "missing":
            _RULES[name](self, *arguments[:2])

    def _text(self, node: Node) -> str:
        return "".join(self._spelled.get(at, self._tokens[at].text) for at in range(node.start, node.end))

    def _put(self, node: Node, text: str) -> None:
        self._spelled.update({**dict.fromkeys(range(node.start, node.end), ""), node.start: text})

    def _area(self, node: Node) -> Area | None:
        token = self._tokens[node.start]
        if node.kind != "reference" or token.sheets[1:]:
            return None
        area = token.area
        return Area(self._book.sheet_name(area.sheet or self._sheet), area.top, area.left, area.bottom, area.right)

    def _first_column(self, area: Area) -> Area:
        return self._book.clip(area.part(0, 0, area.height))

    def _has_numbers(self, area: Area | None) -> bool:
        return bool(area and number_areas(self._book, self._first_column(area)))

    def _has_numbers_as_text(self, area: Area | None) -> bool:
        blocks = text_areas(self._book, self._first_column(area))[:_BLOCKS_TRIED] if area else []
        heads = (self._book.cells(block.part(0, 0, min(block.height, _CELLS_TRIED))) for block in blocks)
        return any(_NUMBER.fullmatch(str(text)) for cells in heads for (text,) in cells.getDataArray())

    def _criterion(self, keys: Area | None, node: Node) -> None:
        text = self._text(node)
        if node.kind == "array":
            for item in node.children:
                self._put(item, local_criterion(self._text(item), in_array=True))
        elif node.kind == "text" and _FITS_NUMBERS.fullmatch(text) and self._has_numbers(keys):
            raise Refusal(
                f"In Calc the criterion {text} also matches the numbers in {keys}. Use SUMPRODUCT with ISTEXT or LEFT."
            )
        elif node.kind == "text" and not (_NUMBER.fullmatch(text[1:-1]) and self._has_numbers_as_text(keys)):
            self._put(node, local_criterion(text))
        elif self._may_be_number(node) and self._has_numbers_as_text(keys):
            self._put(node, f'{text}&""')  # A number matches only numbers, but its text matches both.

    def _may_be_number(self, node: Node) -> bool:
        area = self._area(node)
        if not area:
            return node.kind == "number"
        is_fixed = self._tokens[node.start].local.count("$") == 2 or area.size > 1
        reach = area if is_fixed else area.part(0, 0, max(1, self._book.used(area.sheet).bottom - area.top + 1))
        return self._has_numbers(reach)

    def char(self, code: Node, *_more: Node) -> None:
        """Beyond ASCII, CHAR and CODE go by the system's encoding."""
        number = int(self._text(code)) if self._text(code).isdecimal() else None
        if number is None or 128 <= number < 256:
            self._spelled[self._node.start] = "UNICHAR"
        if number and 128 <= number < 160:
            self._put(code, str(ord(bytes([number]).decode("cp1252", "ignore") or chr(number))))

    def code(self, *_arguments: Node) -> None:
        self._spelled[self._node.start] = "UNICODE"

    def text(self, _value: Node, code: Node | None = None) -> None:
        if code and code.kind == "text":
            self._put(code, local_code(self._text(code)))

    def month(self, days: Node, *_more: Node) -> None:
        """An empty cell is a day in January to Excel, and one in December to Calc."""
        area, text = self._area(days), self._text(days)
        if area and area.size > 1 and self._book.cells(area).queryEmptyCells().Count:
            self._put(days, f'{text}+2*({text}="")')

    def week(self, day: Node, mode: Node | None = None) -> None:
        """Calc counts the last days of December to next year's first week. Its add-in does not, but takes no array."""
        start, days = (mode and self._text(mode)) or "1", self._text(day)
        if start in _ISO_WEEKS or not start.isdecimal():
            return
        tokens = self._tokens[day.start : day.end]
        is_one = all(token.area.size == 1 if token.kind == "reference" else token.kind != "name" for token in tokens)
        if is_one and start in ("1", "2") and "{" not in days:
            self._put(self._node, f"{calc_name(self._book.document, 'WEEKNUM_EXCEL2003')}({days};{start})")
        else:
            first = f"DATE(YEAR({days});1;1)"
            self._put(self._node, f"INT((({days})-{first}+WEEKDAY({first};{start})+6)/7)")

    def if_error(self, value: Node, *_more: Node) -> None:
        """IFERROR alone lets through a reference to a sheet that does not exist."""
        if value.kind == "function" and self._tokens[value.start].text == "INDIRECT":
            self._put(value, f"INDEX({self._text(value)};0;0)")


_RULES: dict[str, Callable[..., None]] = {
    "CHAR": Call.char,
    "CODE": Call.code,
    "IFERROR": Call.if_error,
    "MONTH": Call.month,
    "TEXT": Call.text,
    "WEEKNUM": Call.week,
}
