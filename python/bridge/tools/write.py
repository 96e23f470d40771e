"""`write`: values, formulas and fills."""

from __future__ import annotations

from ...model.errors import Refusal
from ...model.tools.write import Write
from ...model.values import parse
from ..reading import CONTENT
from ..receipts import Receipt
from ..transaction import Transaction
from ..writing import put


def apply(tx: Transaction, call: Write) -> Receipt:
    area = tx.book.area(call.range)
    if call.values is not None:
        height, width = len(call.values), max(map(len, call.values), default=0)
        if not width or (area.size > 1 and (height, width) != (area.height, area.width)):
            raise Refusal(f"The values are {height} by {width}, but {area} is {area.height} by {area.width}.")
        area = area.part(0, 0, height, width)
        cells = tx.claim(area, overwrite=call.overwrite)
        put(tx, area, [[*map(parse, row), *[None] * (width - len(row))] for row in call.values])
        return Receipt(f"Wrote {area}.", cells)
    cells = tx.claim(area, overwrite=call.overwrite)
    if not call.formula:
        cells.clearContents(CONTENT)
        return Receipt(f"Cleared {area}.")
    put(tx, area.part(0, 0), [[parse(call.formula)]])
    if area.width > 1:
        tx.book.cells(area.part(0, 0, 1, area.width)).fillAuto(1, 1)
    if area.height > 1:
        cells.fillAuto(0, 1)
    return Receipt(f"Filled {area}.", cells)
