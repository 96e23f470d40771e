import pytest

from rig import uno
from rig.office import properties


@pytest.fixture
def filtered(book):
    """A1:B6 of `book`, with a filter that hides rows 3 and 5."""
    book.given("A1", [["Kind", "N"], ["a", 1], ["b", 2], ["a", 3], ["b", 4], ["a", 5]])
    equal = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL")
    field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField", Field=0, Operator=equal, StringValue="a")
    descriptor = book.cells("A1:B6").createFilterDescriptor(True)
    descriptor.ContainsHeader = True
    descriptor.setFilterFields([field])
    book.cells("A1:B6").filter(descriptor)


@pytest.fixture
def ruled(book, filtered):
    """As `filtered`, with conditional formats over B2:B6 and C1:D9."""
    greater = uno.Enum("com.sun.star.sheet.ConditionOperator", "GREATER")
    for address, condition in (("B2:B6", "$A2"), ("C1:D9", "2")):
        rules = book.cells(address).ConditionalFormat
        rules.addNew(
            properties(
                Operator=greater, Formula1=condition, StyleName="Good", SourcePosition=book.cell(address).CellAddress
            )
        )
        book.cells(address).ConditionalFormat = rules
