"""The sheets and columns that a question names."""

from __future__ import annotations

import re
from collections import Counter

from ...model.addresses import column_of
from ...model.tidying import folded
from ..tables import Table

_MOST_COLUMNS = 12
# Bare capitals, such as `IF` and `ID`, are more often words.
_LETTERS = re.compile(
    r"(?i:\bcol(?:umn)?s?\.? )[\"']?([A-Z]{1,3})\b|\b([A-Z]{1,3})(?=\$?[0-9]+\b|:\$?[A-Z])|(?<=[A-Z]:)\$?([A-Z]{1,3})\b"
)


def mentions(question: str, name: str) -> bool:
    """Both are folded. Only Latin letters and digits can run on, since some scripts have no spaces."""
    return name in question and bool(re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", question))


def asked_columns(table: Table, question: str) -> list[int]:
    """Offsets in the table: those named by letter, and then by header, a rare one before one that repeats."""
    if not question:
        return []
    lettered = [column_of("".join(groups)) - table.area.left for groups in _LETTERS.findall(question)]
    words, headers = folded(question), [*map(folded, table.headers)]
    counts = Counter(headers)
    titled = [offset for offset, header in enumerate(headers) if len(header) > 1 and mentions(words, header)]
    found = dict.fromkeys([*lettered, *sorted(titled, key=lambda offset: counts[headers[offset]])])
    return [offset for offset in found if 0 <= offset < table.area.width][:_MOST_COLUMNS]
