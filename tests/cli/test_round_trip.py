"""Opening and saving with no edit loses nothing that LibreOffice itself keeps."""

import os
import re
import zipfile

import openpyxl
import pytest

from calc_agent.model.requests import Begin, Load, Save
from rig.office import properties

STEP = int(os.environ.get("CALC_AGENT_WORKBOOK_STEP", 150))
# What each save makes up anew: identifiers, and the numbers that tie a chart to its axes.
_MADE_UP = re.compile(rb'\{[0-9A-F-]{36}\}|<c:(axId|crossAx) val="[0-9]+"')
_MENDED = re.compile(r"Content_Types|\.rels$|xl/(tables/|theme/|externalLinks/|styles|metadata|workbook)")


def parts(path):
    with zipfile.ZipFile(path) as archive:
        texts = {name: _MADE_UP.sub(b"", archive.read(name)) for name in archive.namelist() if "docProps/" not in name}
    # Calc writes validation rules in no fixed order.
    return {name: sorted(re.split(rb"</?dataValidation[ >]", text)) for name, text in texts.items()}


def differing(first, second):
    return {name for name in first.keys() | second.keys() if first.get(name) != second.get(name)}


def plainly(office, source, target):
    document = office.open(source.as_uri(), MacroExecutionMode=0, UpdateDocMode=0)
    document.storeToURL(target.as_uri(), properties(FilterName="Calc MS Excel 2007 XML"))
    document.close(True)
    return parts(target)


def through_the_product(office, source, target):
    book = office.peer.request(Load(str(source))).result(240)
    for request in (Begin(book), Save(book, str(target))):
        office.peer.request(request).result(240)
    documents = office.service("com.sun.star.frame.Desktop").Components
    next(document for document in documents if document.RuntimeUID == book).close(True)
    return parts(target)


def values(path):
    workbook = openpyxl.load_workbook(path, data_only=True, read_only=True)
    cells = ((sheet.title, cell) for sheet in workbook.worksheets for row in sheet.iter_rows() for cell in row)
    return {(sheet, cell.coordinate): cell.value for sheet, cell in cells if cell.value is not None}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_workbook_saved_with_no_edit_has_all_that_libreoffice_itself_would_write(office, data, tmp_path):
    sources = sorted((data / "spreadsheetbench").glob("*/input.xlsx"))[::STEP]
    assert sources
    plain_file, our_file = tmp_path / "plain.xlsx", tmp_path / "ours.xlsx"
    for source in sources:
        plain, ours = plainly(office, source, plain_file), through_the_product(office, source, our_file)
        assert plain.keys() <= ours.keys(), source
        found = {name for name in differing(plain, ours) if not _MENDED.search(name)}
        # As with NOW and RAND, two plain saves may differ too.
        unsteady = differing(plain, plainly(office, source, plain_file)) if found else set()
        assert {name for name in found - unsteady if "/worksheets/" not in name} == set(), source
        if found - unsteady:  # Where a result is not Calc's, it is the one that Excel stored.
            excel, calc, saved = values(source), values(plain_file), values(our_file)
            assert all(saved.get(cell) == excel.get(cell) for cell in differing(calc, saved)), source
