"""How a map differs from the one that the model already has."""

from __future__ import annotations

import re

from ..wording import clipped, listed

_SUBJECT = re.compile(r"[0-9]+(?=\|)|Table|Sheet|(?:Loose )?[A-Z]+[0-9]*(?=[ :])|[^:(]*")
_GONE_NAMED = 12


def _subject(line: str) -> str:
    """What a line speaks of: a row, a column, a cell or a kind of thing."""
    match = _SUBJECT.match(line)
    return match[0].strip() if match else line


def difference(old: list[str], new: list[str]) -> list[str]:
    """The lines of one sheet that are new, under the lines that they belong to. All of them, if most are new."""
    known = set(old)
    fresh = [line for line in new if line not in known]
    kept, subjects = set(new), set(map(_subject, fresh))
    gone = [line for line in old if line not in kept and (_subject(line) not in subjects or _subject(line) == "Table")]
    if not fresh and not gone:
        return []
    if (len(fresh) + len(gone)) * 2 > len(new):
        return new
    lines = [f"{new[0]} (only what differs follows)"]
    headings: list[str] = []
    for line in new[1:]:
        if line not in known:
            lines += [*headings, line]
            headings = []
        elif line.startswith("Table "):
            headings = [line.partition(": ")[0]]
        elif line.startswith("|"):
            headings.append(line)
    return lines + [f"No longer so: {listed([clipped(line, 50) for line in gone], _GONE_NAMED, '; ')}"] * bool(gone)
