"""Whether a formula works on arrays. Excel finds that out as it calculates; Calc must be told beforehand."""

from __future__ import annotations

import re
from typing import Callable

from ..addresses import LAST_ROW
from .definitions import MARK
from .tokens import Token
from .tree import Node

# For each argument, `r` if it takes a whole range and `v` if it takes one value. Those after `*` repeat.
_SIGNATURES = {
    "*r": """AND AREAS AVEDEV AVERAGE AVERAGEA CHISQ.TEST CHITEST COLUMNS CONCAT CORREL COUNT COUNTA COUNTBLANK COVAR
        COVARIANCE.P COVARIANCE.S DAVERAGE DCOUNT DCOUNTA DEVSQ DGET DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP
        F.TEST FTEST FVSCHEDULE GCD GEOMEAN GETPIVOTDATA HARMEAN IMPRODUCT IMSUM INTERCEPT IRR ISREF KURT LCM MAX MAXA
        MDETERM MEDIAN MIN MINA MIRR MODE MODE.SNGL MULTINOMIAL NPV OR PEARSON PROB PRODUCT RSQ SERIESSUM SHEET SHEETS
        SKEW SKEW.P SLOPE STDEV STDEV.P STDEV.S STDEVA STDEVP STDEVPA STEYX SUM SUMPRODUCT SUMSQ SUMX2MY2 SUMX2PY2
        SUMXMY2 T.TEST TEXTJOIN TTEST VAR VAR.P VAR.S VARA VARP VARPA XIRR XNPV XOR Z.TEST ZTEST CELL TYPE
        FORECAST.ETS.SEASONALITY""",
    "r*v": """INDEX LARGE OFFSET PERCENTILE PERCENTILE.EXC PERCENTILE.INC PERCENTRANK PERCENTRANK.EXC PERCENTRANK.INC
        QUARTILE QUARTILE.EXC QUARTILE.INC SMALL TRIMMEAN""",
    "vr*v": "HLOOKUP MATCH RANK RANK.AVG RANK.EQ VLOOKUP XMATCH",
    "v*r": "FORECAST FORECAST.ETS FORECAST.ETS.CONFINT FORECAST.LINEAR LOOKUP PROMPT SUBTOTAL XLOOKUP",
    "rv*r": "AVERAGEIF COUNTIF SUMIF",
    "*rv": "COUNTIFS",
    "r*rv": "AVERAGEIFS MAXIFS MINIFS SUMIFS",
    "vv*r": "AGGREGATE NETWORKDAYS NETWORKDAYS.INTL WORKDAY WORKDAY.INTL",
}
_ARGUMENTS = {name: signature for signature, names in _SIGNATURES.items() for name in names.split()}
_GIVE_ARRAYS = frozenset(
    re.findall(
        r"\S+",
        """CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FILTERXML FOURIER FREQUENCY GROWTH HSTACK LINEST LOGEST MINVERSE
        MMULT MODE.MULT MUNIT RANDARRAY SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE TREND UNIQUE VSTACK
        WRAPCOLS WRAPROWS""",
    )
)
READ_NUMBERS = frozenset(("AGGREGATE", "INDEX", "OFFSET"))
"""Of these, a number among the arguments bears on `ArrayUse`."""
READ_RANGES = frozenset(("COLUMN", "INDEX", "ROW", "SUMPRODUCT", "XLOOKUP"))
"""With these, the rows of a range bear on it, even where no array formula is needed."""
# ROW(1:1) and COLUMN(A:A) are counters, though their ranges have many cells.
_ONE_LINE = {
    "ROW": re.compile(r"(?:.*!)?(?:\$?[A-Z]+)?(\$?[0-9]+):(?:\$?[A-Z]+)?\1", re.IGNORECASE),
    "COLUMN": re.compile(r"(?:.*!)?(\$?[A-Z]+)(?:\$?[0-9]+)?:\1(?:\$?[0-9]+)?", re.IGNORECASE),
}


class ArrayUse:
    """`many`: the result may be several values. `needed`: it is right only as an array formula.

    `largest` counts the cells of the largest range that it works on one by one. Functions are spelled by their plain
    names. `size_of` answers for a defined name as `_size` does for a node.
    """

    def __init__(self, tokens: list[Token], root: Node, size_of: Callable[[Token], int]) -> None:
        self._tokens, self._size_of = tokens, size_of
        self._variables: dict[str, int] = {}
        self.needed = self.intersects = False
        self.largest = 0
        self.many = self._size(root)
        self._lift(self.many)

    def _size(self, node: Node) -> int:
        """0 for one value; else roughly how many."""
        if node.kind in ("missing", "array"):
            return len(node.children) if node.children[1:] else 0
        token = self._tokens[node.start]
        if node.kind == "function":
            return self._call(token.text, node.children)
        if node.kind == "reference":  # A$2:A2 is one cell only until it is filled down.
            return token.area.size if ":" in token.local else 0
        if node.kind == "name":
            return self._variables.get(token.local.upper(), self._size_of(token))
        size = max(map(self._size, node.children), default=0)
        if node.kind == "single":
            self.intersects |= size > 0
            return 0
        return self._lift(size) if node.kind == "operation" else max(size, node.kind == "span")

    def _lift(self, size: int) -> int:
        self.needed |= size > 0
        self.largest = max(self.largest, size)
        return size

    def _call(self, name: str, arguments: tuple[Node, ...]) -> int:
        if name == "LET" and arguments:
            for variable, value in zip(arguments[:-1:2], arguments[1::2]):
                self._variables[self._tokens[variable.start].local.upper()] = self._size(value)
            return self._size(arguments[-1])
        if name == "CHOOSE" and len(arguments) > 1 and self._text(arguments[0]).startswith(MARK):
            return self._size(arguments[1])
        needed, texts = self.needed, [self._text(argument) for argument in arguments]
        sizes = [self._size(argument) for argument in arguments]
        if name == "SUMPRODUCT":  # It makes arrays of its arguments by itself.
            self.needed = needed
            return 0
        if name in ("ROW", "COLUMN") and texts:
            return 0 if _ONE_LINE[name].fullmatch(texts[0]) else self._lift(min(sizes[0], LAST_ROW))
        signature = _ARGUMENTS.get(name, "*v")
        if name == "AGGREGATE" and len(arguments) == 4 and texts[0] in map(str, range(14, 20)):
            signature = "vvr*v"
        fixed, _, repeated = signature.partition("*")
        kinds = fixed + repeated * len(arguments)
        size = max([size for size, kind in zip(sizes, kinds) if kind == "v"], default=0)
        lifted = self._lift(max(size, name in _GIVE_ARRAYS))
        return lifted or int(bool(arguments) and self._gives_range(name, arguments, texts, sizes[0] > 0))

    def _gives_range(self, name: str, arguments: tuple[Node, ...], texts: list[str], from_range: bool) -> bool:
        if name == "INDIRECT":
            return ":" in texts[0]
        if name == "OFFSET":
            return any(size != "1" if size else from_range for size in [*texts[3:5], "", ""][:2])
        if name == "INDEX":
            whole_line = bool({"", "0"} & set(texts[1:3])) or (len(texts) == 2 and self._is_grid(arguments[0]))
            return from_range and whole_line
        return name == "XLOOKUP" and len(arguments) > 2 and self._is_grid(arguments[2])

    def _is_grid(self, node: Node) -> bool:
        token = self._tokens[node.start]
        return node.end == node.start + 1 and token.kind == "reference" and min(token.area.height, token.area.width) > 1

    def _text(self, node: Node) -> str:
        return "".join(token.text for token in self._tokens[node.start : node.end]).strip()
