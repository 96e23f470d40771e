"""What is untidy in the texts of a column."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Iterable

from ...model.numbers import looks_like_number
from ...model.tidying import folded

_FORM = str.maketrans("23456789", "1" * 8)
_DATUM_LENGTH, _PROSE_LENGTH = 32, 60
_HAS_DIGIT = re.compile("[0-9]").search
_DAY, _MONTH, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0?[1-9]|1[0-2])", "(?:19|20)[0-9]{2}"
_NAMED = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
_DATE = re.compile(
    rf"\s*(?:{_YEAR}([-/.]){_MONTH}\1{_DAY}|{_DAY}([-/.]){_DAY}\2{_YEAR}|{_DAY}/{_DAY}/[0-9]{{2}}"
    rf"|{_DAY}-{_NAMED}|{_NAMED}-[0-9]{{2}}"
    rf"|{_DAY}(?:st|nd|rd|th|\.)?[- /]{_NAMED}[- /,]+(?:{_YEAR}|[0-9]{{2}})|{_NAMED} {_DAY}(?:st|nd|rd|th)?,? {_YEAR})"
    r"(?:[ T]+[0-9]{1,2}:[0-9]{2}[0-9:.]*Z?(?: ?[ap]m)?)?\s*",
    re.IGNORECASE,
)
_PUNCTUATION = re.compile(r"[\s.,'’_-]+")
_FORM_PARTS = re.compile(r"([0-9]{4})|([0-9]+)|[^\W\d]+")
_CATEGORIES = 60
_TYPO_LETTERS, _TYPO_RARITY = 4, 3


@dataclass
class Blemishes:
    """Distinct texts, by what ails them. `spellings` holds the other texts by their words, in any case and spacing."""

    numbers: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    spaced: list[str] = field(default_factory=list)
    spellings: dict[str, list[str]] = field(default_factory=dict)


def examine(texts: Iterable[str]) -> Blemishes:
    found = Blemishes()
    for text in texts:
        if text != text.strip() or (len(text) < _PROSE_LENGTH and ("  " in text or "\xa0" in text)):
            found.spaced.append(text)
        if len(text) < _DATUM_LENGTH and _HAS_DIGIT(text):
            if _is_number(text.translate(_FORM)):
                found.numbers.append(text)
                continue
            if _DATE.fullmatch(text):
                found.dates.append(text)
                continue
        found.spellings.setdefault(folded(text), []).append(text)
    if found.numbers and sum(words.isdigit() and words[0] == "0" for words in found.spellings) > 1:
        # Beside 007 and 042, 123 is a code as well.
        found.spellings.update((text, [text]) for text in found.numbers if text.isdigit())
        found.numbers = [text for text in found.numbers if not text.isdigit()]
    return found


@lru_cache(maxsize=4096)
def _is_number(form: str) -> bool:
    return looks_like_number(form)


def one_of_each_form(texts: list[str]) -> list[str]:
    """Examples that differ in more than their digits and letters. Of dates, the greatest tells day from month."""
    chosen: dict[str, str] = {}
    for text in texts[:: len(texts) // 1000 + 1]:
        form = _FORM_PARTS.sub(lambda part: "y" if part[1] else "9" if part[2] else "a", text)
        chosen[form] = max(chosen.get(form, ""), text, key=lambda other: (len(other), other))
    return list(chosen.values())


def usual(spellings: list[str], counts: Counter[str]) -> str:
    """The commonest spelling, without stray spaces."""
    return " ".join(max(spellings, key=lambda text: (counts[text], text.istitle())).split())


def case_variants(found: Blemishes, counts: Counter[str]) -> dict[str, str]:
    """Each text that differs from a commoner one by its case, with that one."""
    variants = {}
    for spellings in found.spellings.values():
        if len(spellings) > 1:
            best = usual(spellings, counts)
            variants.update({text: best for text in spellings if " ".join(text.split()) != best})
    return variants


def misspellings(found: Blemishes, counts: Counter[str]) -> dict[str, str]:
    """Each rare category that differs from a common one by punctuation or a slip of the finger, with that one."""
    if len(found.spellings) > _CATEGORIES:
        return {}
    totals = Counter({words: sum(counts[text] for text in texts) for words, texts in found.spellings.items()})
    slips = {}
    for words, count in totals.items():
        bare = _PUNCTUATION.sub("", words)
        is_code = len(bare) == _TYPO_LETTERS and found.spellings[words][0].isupper()
        if len(bare) < _TYPO_LETTERS or is_code or _HAS_DIGIT(words):
            continue
        commoner = [other for other, total in totals.items() if total > count]
        common = [other for other in commoner if totals[other] >= count**2 * _TYPO_RARITY and _one_slip(words, other)]
        near = common or [other for other in commoner if other[:1] == words[0] and _PUNCTUATION.sub("", other) == bare]
        if near:
            slips.update(dict.fromkeys(found.spellings[words], usual(found.spellings[near[0]], counts)))
    return slips


def _one_slip(text: str, other: str) -> bool:
    """A letter left out, added, changed or swapped with the next, inside a word: `Team A` is not `Team B`."""
    if abs(len(text) - len(other)) > 1:
        return False
    start = next((at for at, pair in enumerate(zip(text, other)) if pair[0] != pair[1]), min(len(text), len(other)))
    rest, others = text[start:], other[start:]
    word = text[:start].rpartition(" ")[2] + rest.partition(" ")[0]
    swapped = rest[:2] == others[1::-1] and rest[2:] == others[2:]
    near = swapped or rest[1:] in (others[1:], others) or rest == others[1:]
    return near and start > 0 and len(word) >= _TYPO_LETTERS
