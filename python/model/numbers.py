"""Numbers that people keep as text: `$1,200`, `12%`, `(5)`, `1.234,56`. Codes such as `007` are not numbers."""

from __future__ import annotations

import math
import re
from typing import Iterable

from .ambiguity import Settled, settle

_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥￥₹₽₩₺₴₪₫฿₦₱]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|RUB|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN"
    r"|ZAR|TRY|UAH|HKD|SGD|KRW|AED|(?:kr|Fr|Rs|руб|грн)\.?|zł|Kč|Ft|元|円)"
)
_DRESSED = re.compile(
    rf"(?P<before>(?:[-+(] ?)?(?:(?P<currency>{_CURRENCY}) ?)?(?:[-+(] ?)?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?(?:[eE][-+]?[0-9]{1,3})?)"
    rf"(?P<after> ?\)?(?: ?(?:%|{_CURRENCY}))? ?[-)]?)"
)
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:([.,])[0-9]{1,2})?")
"""Most numbers, which need none of the slower care."""
_LOOKALIKES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u2009": " ", "−": "-", "–": "-", "’": "'"})
_LOOKALIKES.update({code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)})  # Full-width digits and signs.
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_NOT_SIGN = re.compile(r"[^-+()]")
_NAMES_A_CODE = re.compile(
    r"(?i:(?<![^\W_])(?:id|no|nr|num|code|key|ref|zip|postcode|plz|phone|tel|mobile|fax|sku|ean|upc|isbn|iban|ssn|serial"
    r"|index|rank|ver|version|s/?n)[\W_]*$|(?<!of )\bnumber\W*$|nummer$|^id\b"
    r"|^(?:номер|код|account$|acct\.?$|konto$)|[#№]\W*$|^№|编号|序号)|[a-z](?:ID|Id|No|Code)$"
)
_EXACT_DIGITS, _PHONE_DIGITS = 15, 8


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?P<group>[{group}' ])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
    lakhs = rf"[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    # `12E3` is more often a part number than 12,000.
    fraction = rf"[{decimal}][0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+"
    return re.compile(rf"(?P<whole>0|[1-9][0-9]*|{thousands}|{lakhs}|)(?P<fraction>{fraction}|)")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def readings(text: str) -> dict[str, float]:
    """What the text means under each decimal mark that fits it. Empty if it is no number."""
    simple = _PLAIN.fullmatch(text)
    if simple:
        number = float(text.replace(",", "."))
        return {simple[1]: number} if simple[1] else {".": number, ",": number}
    match = _DRESSED.fullmatch((text if text.isascii() else text.translate(_LOOKALIKES)).strip())
    if not match:
        return {}
    before, digits, after = match["before"], match["digits"], match["after"]
    sign = _SIGNS.get(_NOT_SIGN.sub("", before + after))
    if not sign or ("+" in before and digits.replace(" ", "").isdigit() and len(digits) >= _PHONE_DIGITS):
        return {}
    found, grouped = {}, set()
    for mark, spelling in _SPELLINGS.items():
        parts = spelling.fullmatch(digits)
        whole = "".join(filter(str.isdigit, parts["whole"])) if parts else ""
        if parts and len(whole) <= _EXACT_DIGITS:
            plain = whole + parts["fraction"].replace(",", ".")
            mantissa, _, exponent = plain.lower().partition("e")
            # Dividing by 100 would leave 1.1% inexact in its last digit.
            number = float(f"{mantissa}e{int(exponent or 0) - 2 * ('%' in after)}")
            if math.isfinite(number):
                found[mark] = sign * number
            if whole != parts["whole"]:
                grouped.add(mark)
    if len(found) == 2 and len(grouped) == 1:
        if "%" in after:  # Nobody means 12,345 per cent.
            del found[grouped.pop()]
        elif "," in digits and match["currency"] in ("$", "US$", "£", "¥", "￥", "₹"):
            del found[","]
    return found


def looks_like_number(text: str) -> bool:
    return bool(readings(text))


def names_code(heading: str) -> bool:
    """Whether a heading says that its numbers name things and do not measure them."""
    return bool(_NAMES_A_CODE.search(heading.strip()))


def read_numbers(texts: Iterable[str], decimal: str = "") -> Settled[float]:
    """Read a column. `1,200` follows `decimal`, else the mark that the other texts agree on, else it is ambiguous."""
    return settle(texts, readings, decimal)
