"""INDIRECT, whose reference is text that is only known when it is calculated."""

from __future__ import annotations

import re
from typing import Callable, NamedTuple

from ...interop import Uno
from ...model.addresses import quote_sheet
from ...model.errors import Refusal
from ...model.formulas.tokens import Token
from ...model.formulas.tree import Node

_EXCEL_A1, _EXCEL_R1C1, _CALC_OR_EXCEL, _UNSET = 2, 3, 7, -1  # The setting SyntaxStringRef

# Calc would open the file that the text names, as 'file'#Sheet.A1 or [file]Sheet!A1.
_GUARD = ("SUBSTITUTE(SUBSTITUTE(", """;"'#";"?");"[";"?")""")
_GUARDED = re.compile(r"""SUBSTITUTE\(SUBSTITUTE\(.*[,;]"'#"[,;]"\?"\)[,;]"\["[,;]"\?"\)""", re.DOTALL)
_LOCAL_START = re.compile(r""""(?:[\w$]|'[^'"\[\]]+'[!.])""")
_FILE = re.compile(r"'#|\[[^\]]*\.[^\]]*\]")
_BEFORE_BARE_CELLS = r"(?i)^(?=(\$?[A-Z]{1,3}\$?[0-9]+|R[0-9]+C[0-9]+)(:|$)|[$A-Z0-9]+:[$A-Z0-9]+$)"


def wrapping(tokens: list[Token], argument: Node, sheet: str) -> tuple[str, str]:
    """What must stand around the first argument to keep it within the workbook, and bare cells on `sheet` if given."""
    own = tokens[argument.start : argument.end]
    text = "".join(token.text for token in own).strip()
    call = own[0].text if argument.kind == "function" else ""
    guarded = bool(call and _GUARDED.fullmatch(text))
    if not guarded and any(token.kind == "text" and _FILE.search(token.text) for token in own):
        raise Refusal("This INDIRECT refers to another file, which is never allowed. Ask the user to attach it.")
    is_local = guarded or _LOCAL_START.match(text) or (call == "ADDRESS" and len(argument.children) < 5)
    before, after = ("", "") if is_local else _GUARD
    if not sheet:
        return before, after
    prefix = re.sub(r"[$\\]", r"\\\g<0>", quote_sheet(sheet)).replace('"', '""')
    return f"REGEX({before}", f'{after};"{_BEFORE_BARE_CELLS}";"{prefix}!")'


class Switch(NamedTuple):
    back: Callable[[], object]
    again: Callable[[], object]


def syntax_switch(document: Uno) -> Switch | None:
    """Calc's INDIRECT reads only `Sheet.A1` by default. This adds `Sheet!A1`; None if the workbook has that."""
    settings = document.createInstance("com.sun.star.sheet.DocumentSettings")
    former = settings.SyntaxStringRef
    if former in (_EXCEL_A1, _EXCEL_R1C1, _CALC_OR_EXCEL):
        return None
    return Switch(
        lambda: settings.setPropertyValue("SyntaxStringRef", _UNSET if former is None else former),
        lambda: settings.setPropertyValue("SyntaxStringRef", _CALC_OR_EXCEL),
    )
