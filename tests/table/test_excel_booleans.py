"""Calc loads the booleans of an Excel file as the formulas =TRUE() and =FALSE()."""

import pytest

from rig.book import Book
from rig.excel import excel_file


@pytest.fixture
def paid(office, tmp_path):
    rows = [["Id", "Paid", "Amount", "Large"], [1, False, 5, "=C2>5"], [2, True, 6], [3, True, 7]]
    book = Book(office, office.open(excel_file(tmp_path / "paid.xlsx", rows).as_uri()))
    yield book
    book.close()


def in_place(book, code):
    return book.call(
        "run_code", code=f"df = tables[0]\n{code}\nresult = df", inputs=["A:D"], output="A1", overwrite=True
    )


def test_a_new_record_does_not_inherit_one(paid):
    in_place(paid, "df.loc[len(df)] = [4, None, 8, None]")
    assert paid.values("A4:C5") == [[3, 1, 7], [4, "", 8]]


def test_code_changes_them_but_keeps_true_formulas(paid):
    assert "Kept formulas where the result had other values: 1," in in_place(
        paid, "df.loc[df.Id == 1, ['Paid', 'Large']] = True"
    )
    assert paid.values("B2:D2") == [[1, 5, 0]]


def test_replace_finds_them(paid):
    paid.call("table", action="replace", range="B:D", find="FALSE", to="TRUE", whole_cell=True)
    assert paid.values("B2:D2") == [[1, 5, 0]]
