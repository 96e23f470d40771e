"""A file from Excel shows Excel's results, until Calc calculates its own."""

import io
import re
import zipfile

import pytest
from openpyxl import Workbook

from calc_agent.model.settings import Settings
from rig.book import Book

ADD = ("sheet", {"action": "add", "name": "Notes"})


@pytest.fixture
def from_excel(office, tmp_path):
    """Opens a workbook in whose file the formulas of row 1 have the result 70."""
    books = []

    def open_book(*row):
        made = Workbook()
        made.active.append(row)
        made.save(content := io.BytesIO())
        with zipfile.ZipFile(content) as old, zipfile.ZipFile(tmp_path / "book.xlsx", "w") as new:
            for name in old.namelist():
                text = re.sub(r"</f><v ?/?>(?:</v>)?", "</f><v>70</v>", old.read(name).decode())
                text = text.replace("<workbookPr", '<fileVersion appName="xl" lastEdited="7"/><workbookPr')
                new.writestr(name, text.replace(' fullCalcOnLoad="1"', ""))
        books.append(Book(office, office.open((tmp_path / "book.xlsx").as_uri())))
        return books[0]

    yield open_book
    books[0].close()


def test_they_are_not_replaced_without_consent(from_excel):
    book = from_excel(7, "=_xlfn.FIELDVALUE(A1,1)", "=IFERROR(B1,0)", "=A1*10")
    book.begin(settings=Settings(preset="open"))
    assert "such as Sheet!B1, Sheet!C1. This edit may replace" in book.send(ADD)[0].text
    book.call("write", range="A3", values=[[1]])
    assert book.values("B1:D1") == [[70, 70, 70]]


def test_data_bars_need_that_consent_too(from_excel):
    book = from_excel(7, "=_xlfn.FIELDVALUE(A1,1)")
    book.begin(settings=Settings(preset="open"))
    assert "This edit may replace" in book.send(("rule", {"action": "bars", "range": "A1"}))[0].text
    assert book.values("B1") == [[70]]


def test_one_consent_holds_for_the_workbook(from_excel):
    book = from_excel(7, "=_xlfn.FIELDVALUE(A1,1)")
    book.begin(settings=Settings(preset="open"), consents=["recalculate"])
    assert "Excel" not in book.call("grid", action="insert", range="1:1")
    book.begin(settings=Settings(preset="open"))
    book.call(ADD[0], **ADD[1])


@pytest.mark.parametrize("more", [[], [("write", {"range": "A1", "values": [["taken"]]})]])
def test_their_loss_is_told_once_also_after_a_rollback(from_excel, more):
    book = from_excel(7, "=_xlfn.FIELDVALUE(A1,1)", "=IFERROR(B1,0)")
    assert "up to 2 formulas: Sheet!B1 70 -> #NAME?; Sheet!C1 70 -> 0." in book.send(ADD, *more)[-1].text
    assert "Excel" not in book.call("sheet", action="add", name="More")


def test_results_that_agree_or_are_random_need_no_consent(from_excel):
    book = from_excel(7, "=A1*10", "=RAND()")
    book.begin(settings=Settings(preset="open"))
    assert "Excel" not in book.call(ADD[0], **ADD[1])


def test_their_own_sheet_can_be_deleted(from_excel):
    book = from_excel(7, "=_xlfn.FIELDVALUE(A1,1)")
    book.sheet("Other")
    assert "Excel" not in book.call("sheet", action="delete", name="Sheet")
