"""Whether a formula works on arrays. Excel finds that out as it calculates; Calc must be told beforehand."""

from __future__ import annotations

import re
from typing import Callable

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
    "v*r": "FORECAST FORECAST.ETS FORECAST.ETS.CONFINT FORECAST.LINEAR LOOKUP SUBTOTAL XLOOKUP",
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
_FORCE_ARRAYS = ("SUMPRODUCT",)


class ArrayUse:
    """`many`: the result may be several values. `needed`: it is right only as an array formula.

    Functions are spelled by their plain names. `is_many` answers for a defined name.
    """

    def __init__(self, tokens: list[Token], root: Node, is_many: Callable[[Token], bool]) -> None:
        self._tokens, self._is_many = tokens, is_many
        self._variables: dict[str, bool] = {}
        self._lifts = 0
        self.intersects = False
        self.many = self._many(root)
        self.needed = self.many or self._lifts > 0

    def _many(self, node: Node) -> bool:
        token = self._tokens[node.start] if node.end > node.start else None
        if token is None or node.kind == "array":
            return len(node.children) > 1
        if node.kind == "function":
            return self._call(token.text, node.children)
        several = [self._many(child) for child in node.children]
        if node.kind == "operation":
            return self._lift(any(several))
        if node.kind == "single":
            self.intersects |= several[0]
            return False
        if node.kind == "reference":
            return token.area.size > 1
        if node.kind == "name":
            return self._variables.get(token.local.upper(), self._is_many(token))
        return node.kind == "span" or any(several)

    def _lift(self, many: bool) -> bool:
        self._lifts += many
        return many

    def _call(self, name: str, arguments: tuple[Node, ...]) -> bool:
        if name == "LET" and arguments:
            for variable, value in zip(arguments[:-1:2], arguments[1::2]):
                self._variables[self._tokens[variable.start].local.upper()] = self._many(value)
            return self._many(arguments[-1])
        lifts = self._lifts
        several = [self._many(argument) for argument in arguments]
        if name in _FORCE_ARRAYS:
            self._lifts = lifts
            return False
        signature = _ARGUMENTS.get(name, "*v")
        if name == "AGGREGATE" and len(arguments) == 4 and self._text(arguments[0]) in map(str, range(14, 20)):
            signature = "vvr*v"
        fixed, _, repeated = signature.partition("*")
        kinds = fixed + repeated * len(arguments)
        lifted = name in _GIVE_ARRAYS or any(many for many, kind in zip(several, kinds) if kind == "v")
        return self._lift(lifted) or (bool(arguments) and self._gives_range(name, arguments, several))

    def _gives_range(self, name: str, arguments: tuple[Node, ...], several: list[bool]) -> bool:
        texts = [self._text(argument) for argument in arguments]
        if name == "INDIRECT":
            return ":" in texts[0]
        if name == "OFFSET":
            sizes = [*texts[3:5], "", ""][:2]
            return any(size != "1" if size else several[0] for size in sizes)
        if name == "INDEX":
            return several[0] and (
                bool({"", "0"} & set(texts[1:3])) or (len(texts) == 2 and self._is_grid(arguments[0]))
            )
        return name == "XLOOKUP" and len(arguments) > 2 and self._is_grid(arguments[2])

    def _is_grid(self, node: Node) -> bool:
        token = self._tokens[node.start]
        return node.end == node.start + 1 and token.kind == "reference" and min(token.area.height, token.area.width) > 1

    def _text(self, node: Node) -> str:
        return "".join(token.text for token in self._tokens[node.start : node.end]).strip()
