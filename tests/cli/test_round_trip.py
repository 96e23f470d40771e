"""Opening and saving with no edit loses nothing that LibreOffice itself keeps."""

import os
import re
import zipfile

from calc_agent.model.requests import Begin, Load, Save
from rig.office import properties

STEP = int(os.environ.get("CALC_AGENT_WORKBOOK_STEP", 150))
# What each save makes up anew: identifiers, and the numbers that tie a chart to its axes.
_MADE_UP = re.compile(rb'\{[0-9A-F-]{36}\}|<c:(axId|crossAx) val="[0-9]+"')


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


def test_a_workbook_saved_with_no_edit_is_what_libreoffice_itself_would_write(office, data, tmp_path):
    sources = sorted((data / "spreadsheetbench").glob("*/input.xlsx"))[::STEP]
    assert sources
    for source in sources:
        plain = plainly(office, source, tmp_path / "plain.xlsx")
        if found := differing(plain, through_the_product(office, source, tmp_path / "ours.xlsx")):
            # As with NOW and RAND, two plain saves may differ too.
            assert found <= differing(plain, plainly(office, source, tmp_path / "plain.xlsx")), source
            print(f"Two plain saves of {source} differ")
