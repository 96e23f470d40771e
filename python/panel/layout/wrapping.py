"""Breaking styled text into lines."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple, Sequence

from .display import Color, Font, Measure

# Chinese and Japanese break between any two characters, but not before closing punctuation.
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "，。、；：！？）」』》"
_PIECE = rf"\n|[{_WIDE}][{_CLOSING}]* *|[^ \n{_WIDE}]+ *| +"
_NARROW_PIECE = r"\n|[^ \n]+ *| +"  # The same for other scripts, and 5 ms quicker to compile.
_JOINT = re.compile(r"(?<=[-/_,.!(])(?=\w)")


class Run(NamedTuple):
    text: str
    font: Font
    color: Color
    address: str = ""
    shaded: bool = False


class Line(NamedTuple):
    """`fresh` is false where the line only goes on because the one before it was full."""

    runs: list[Run]
    fresh: bool


def wrap(runs: Sequence[Run], width: float, measure: Measure, hang: float = 0) -> list[Line]:
    lines = [Line([], True)]
    used, last = 0.0, -1
    for word in _fitting_words(runs, width - hang, measure):
        if word[0][0] == "\n":
            lines.append(Line([], True))
            used, last = 0, -1
            continue
        if used and used + _width(word, runs, measure) > width:
            lines.append(Line([], False))
            used, last = hang, -1
        line = lines[-1].runs
        for text, index in word:
            used += measure(text, runs[index].font)
            line.append(runs[index]._replace(text=line.pop().text + text if index == last else text))
            last = index
    return lines


def widest_word(runs: Sequence[Run], measure: Measure) -> float:
    return max((_width(word, runs, measure) for word in _words(runs)), default=0)


def shortened(text: str, font: Font, width: float, measure: Measure) -> str:
    """One line that fits, ending in an ellipsis where something was left off."""
    text = " ".join(text[: max(1, int(width))].split())  # No character is narrower than a unit.
    if measure(text, font) <= width:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        fits, too_long = (middle, too_long) if measure(text[:middle] + "…", font) <= width else (fits, middle)
    return text[:fits].rstrip() + "…"


def _words(runs: Sequence[Run]) -> Iterator[list[tuple[str, int]]]:
    """Stretches without a break, such as a bold word and its comma: pieces of text with the index of their run."""
    word: list[tuple[str, int]] = []
    for index, run in enumerate(runs):
        pattern = _PIECE if max(run.text, default="") >= _WIDE[0] else _NARROW_PIECE
        for piece in re.findall(pattern, run.text.expandtabs(4)):
            if word and (piece == "\n" or _ends_word(word[-1][0][-1])):
                yield word
                word = []
            word.append((piece, index))
    if word:
        yield word


def _ends_word(letter: str) -> bool:
    return letter in " \n" or (letter >= _WIDE[0] and bool(re.match(f"[{_WIDE}]", letter)))


def _fitting_words(runs: Sequence[Run], width: float, measure: Measure) -> Iterator[list[tuple[str, int]]]:
    """A word wider than a line is cut at its punctuation, and failing that anywhere."""
    for word in _words(runs):
        if _width(word, runs, measure) <= width:
            yield word
            continue
        for text, index in word:
            for part in _JOINT.split(text):
                for piece in [part] if measure(part, runs[index].font) <= width else part:
                    yield [(piece, index)]


def _width(word: list[tuple[str, int]], runs: Sequence[Run], measure: Measure) -> float:
    return sum(measure(text.rstrip(), runs[index].font) for text, index in word)
