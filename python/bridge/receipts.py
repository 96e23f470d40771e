"""What an edit reports, so that the model needs no read to check its work."""

from __future__ import annotations

from dataclasses import dataclass

from ..interop import Uno
from ..model.values import show
from .book import Book
from .reading import read_values

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 12, 12


@dataclass(frozen=True)
class Receipt:
    """`sample` is a UNO range, whose values are shown as they stand after the message's last edit."""

    text: str
    sample: Uno = None


def render(book: Book, receipt: Receipt) -> str:
    if receipt.sample is None:
        return receipt.text
    area = book.area_of(receipt.sample.RangeAddress)
    head = area.part(0, 0, min(area.height, _SAMPLE_ROWS), min(area.width, _SAMPLE_COLUMNS))
    rows = enumerate(read_values(book, head), head.top + 1)
    return "\n".join([receipt.text, *("|".join([str(number), *map(show, row)]) for number, row in rows)])
