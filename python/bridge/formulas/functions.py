"""The functions that this office has, under Excel's names and under those of Calc's API."""

from __future__ import annotations

import re
from difflib import get_close_matches

from ...interop import Uno
from ...model.errors import Refusal

_NATIVE, _EXCEL_ENGLISH, _API = 3, 4, 6  # FormulaLanguage
_ALL_GROUPS = 0x7FFFFFFF
_FILE_PREFIX = re.compile(r"^(?:_XLFN\.|_XLWS\.|_XLUDF\.|COM\.MICROSOFT\.)+")
FETCHING = ("WEBSERVICE", "DDE")

# Excel's name, and the name that Calc's own tables give to the same function.
_RENAMED = {
    "CEILING": "CEILING.XCL",
    "CEILING_OOO": "CEILING",
    "FLOOR": "FLOOR.XCL",
    "FLOOR_OOO": "FLOOR",
    "EFFECT": "EFFECTIVE",
    "FORECAST.ETS": "FORECAST.ETS.ADD",
    "FORECAST.ETS.CONFINT": "FORECAST.ETS.PI.ADD",
    "FORECAST.ETS.STAT": "FORECAST.ETS.STAT.ADD",
    "FORMULATEXT": "FORMULA",
    "MULTIPLE.OPERATIONS": "TABLE",
    "RRI": "ZGZ",
    "SKEW.P": "SKEWP",
}
_INSTEAD = {
    "XLOOKUP": "INDEX(results,MATCH(key,keys,0)), inside IFERROR for a default",
    "XMATCH": "MATCH(key,keys,0)",
    "LET": "the expressions written out, or helper cells",
    "FILTER": 'IFERROR(INDEX(A:A,SMALL(IF(condition,ROW(rows)),ROWS($1:1))),"") filled down, or run_code',
    "UNIQUE": "run_code or a pivot for a list, or SUMPRODUCT(1/COUNTIF(range,range)) for a count",
    "SORT SORTBY": "SMALL or LARGE with INDEX and MATCH, or the table tool",
    "SEQUENCE": "ROW(1:n), or ROWS($1:1) filled down",
    "RANDARRAY": "RAND or RANDBETWEEN filled over the range",
    "TEXTBEFORE": "LEFT(text,FIND(delimiter,text)-1)",
    "TEXTAFTER": "MID(text,FIND(delimiter,text)+LEN(delimiter),LEN(text))",
    "TEXTSPLIT": 'REGEX(text,"[^,]+",,n) for the nth part, or the table tool',
    "TAKE DROP CHOOSECOLS CHOOSEROWS EXPAND TRIMRANGE": "INDEX or OFFSET",
    "VSTACK HSTACK TOCOL TOROW WRAPROWS WRAPCOLS": "INDEX filled over the range, or run_code",
    "LAMBDA": "the function tool, or the expression written out",
    "MAP REDUCE SCAN BYROW BYCOL MAKEARRAY": "a formula filled over a helper column, or run_code",
    "GROUPBY PIVOTBY": "the pivot tool, or SUMIFS",
    "REGEXTEST REGEXMATCH": "ISTEXT(REGEX(text,pattern))",
    "REGEXEXTRACT": "REGEX(text,pattern)",
    "REGEXREPLACE": 'REGEX(text,pattern,replacement,"g")',
    "ARRAYTOTEXT VALUETOTEXT": "TEXTJOIN or TEXT",
    "ANCHORARRAY": "the whole range of the array",
}
_ALTERNATIVES = {name: advice for names, advice in _INSTEAD.items() for name in names.split()}

_calc_names: dict[str, str] = {}
_excel_names: dict[str, str] = {}


def _load(document: Uno) -> None:
    """Once for the office. Only a document's mapper knows the add-in functions."""
    if _calc_names:
        return
    mapper = document.createInstance("com.sun.star.sheet.FormulaOpCodeMapper")
    built_in = {entry.Token.OpCode: entry.Name for entry in mapper.getAvailableMappings(_API, _ALL_GROUPS)}
    for entry in mapper.getAvailableMappings(_EXCEL_ENGLISH, _ALL_GROUPS):
        name = (entry.Token.Data or built_in.get(entry.Token.OpCode, "")).upper()
        if name[:1].isalpha():
            _calc_names[entry.Name.upper()] = name
    _calc_names.update(_RENAMED)
    _excel_names.update({calc: excel for excel, calc in _calc_names.items()})


def plain_name(given: str) -> str:
    return _FILE_PREFIX.sub("", given.upper())


def check_inside(name: str) -> None:
    if name in FETCHING:
        raise Refusal(f"{name} reaches outside the workbook, which is never allowed. Ask the user to attach the data.")


def calc_name(document: Uno, name: str) -> str:
    """`name` is a `plain_name`."""
    _load(document)
    check_inside(name)
    if name in _calc_names:
        return _calc_names[name]
    if name in _ALTERNATIVES:
        raise Refusal(f"This version of LibreOffice has no {name}. Use {_ALTERNATIVES[name]}.")
    close = get_close_matches(name, [known for known in _calc_names if known not in FETCHING], 1, 0.75)
    raise Refusal(f"There is no function {name}. " + (f"Did you mean {close[0]}?" if close else "Use English names."))


def is_built_in(document: Uno, name: str) -> bool:
    _load(document)
    return name in _calc_names or name in _excel_names


def is_reserved(document: Uno, name: str) -> bool:
    """Whether it is a function's name here, in a later version, or in the user's language."""
    native = document.createInstance("com.sun.star.sheet.FormulaOpCodeMapper").getAvailableMappings(
        _NATIVE, _ALL_GROUPS
    )
    return is_built_in(document, name) or name in _ALTERNATIVES or any(entry.Name.upper() == name for entry in native)


def excel_name(document: Uno, name: str) -> str:
    _load(document)
    return _excel_names.get(name, name)
