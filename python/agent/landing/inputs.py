"""A run's input, as the engine holds it while the code works on a copy."""

from functools import cached_property

from ...model.addresses import Area, find_area, letters
from ...model.errors import Refusal
from ...model.packing import unpack_bands
from ...model.tidying import text_of
from ...model.tools.run_code import Source
from ...model.values import Value
from ...sandbox.messages import Input


def area_of(text: str) -> Area:
    area = find_area(text)
    if not area:
        raise Refusal(f"{text!r} is not a cell. Use a form such as G1 or 'My sheet'!A1.")
    return area


class Original:
    """Rows and columns count from the input's top-left cell; records count from the first row below its header."""

    def __init__(self, number: int, source: Source, header: bool) -> None:
        self.number, self.source, self.header = number, source, header
        self.area, self.table = area_of(source.range), area_of(source.table)
        self.records = self.area.height - header
        self.headings = [column[0] if header else None for column in unpack_bands(source.bands[:1])]
        self.names: list[str] = []
        self.notes: list[str] = []
        self._name_columns()
        if not self.records:
            self.notes.append(f"tables[{number}] has only its header row. Those cells are in grids[{number}][0].")

    def _name_columns(self) -> None:
        """A blank heading becomes its column's letter, and a repeated one gets a number, as in `pd.read_excel`."""
        texts = list(map(text_of, self.headings))
        given, taken, made = set(texts), set(), []
        for column, text in enumerate(texts, self.area.left):
            name = stem = text if text.strip() else letters(column)
            count = 0
            while name in taken or (name != text and name in given):
                count += 1
                name = f"{stem}.{count}"
            if name != text and self.header:
                made.append(f"{letters(column)} is {name!r}")
            taken.add(name)
            self.names.append(name)
        if made:
            self.notes.append(f"tables[{self.number}] has blank or repeated headers: column {', '.join(made):.400}.")

    def for_code(self) -> Input:
        return Input(self.names, self.source.bands, self.area.top + 1, self.area.bottom + 1, self.header)

    @cached_property
    def columns(self) -> list[list[Value]]:
        """The records' values."""
        return [column[self.header :] for column in unpack_bands(self.source.bands)]

    def formulas(self, column: int) -> set[int]:
        """The records that have a formula in a column. -1 is the header."""
        return {
            row - self.header
            for top, left, bottom, right in self.source.formulas
            if left <= column <= right
            for row in range(top, bottom + 1)
        }

    def address(self, record: int, column: int) -> Area:
        return self.area.part(record + self.header, column)
