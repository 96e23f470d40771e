import zipfile

import pytest

from rig.office import properties

THREADS = "http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments"
MICROSOFT = "http://schemas.microsoft.com/office/2017/10/relationships"


def guid(number):
    return f"{{00000000-0000-0000-0000-{number:012}}}"


@pytest.fixture
def discussed(book, tmp_path):
    """An xlsx file as Excel saves it: a resolved thread on Sheet1!B2, and a plain note on Sheet1!A1."""
    book.given("A1", [["Item", "Price"], ["Tea", 4]])
    legacy = "[Threaded comment]\n\nComment:\n    Is this net?\nReply:\n    Yes, net."
    for address, text in (("A1", "A plain note"), ("B2", legacy)):
        book.sheet().Annotations.insertNew(book.cell(address).CellAddress, text)
    plain, path = tmp_path / "plain.xlsx", tmp_path / "discussed.xlsx"
    book.document.storeToURL(plain.as_uri(), properties(FilterName="Calc MS Excel 2007 XML"))
    with zipfile.ZipFile(plain) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    parts["xl/persons/person.xml"] = (
        f'<personList xmlns="{THREADS}"><person displayName="Author 1" id="{guid(1)}"/>'
        f'<person displayName="Author 2" id="{guid(2)}"/></personList>'
    )
    parts["xl/threadedComments/threadedComment1.xml"] = (
        f'<ThreadedComments xmlns="{THREADS}">'
        f'<threadedComment ref="B2" dT="2026-03-01T10:00:00.00" personId="{guid(1)}" id="{guid(3)}" done="1">'
        "<text>Is this net?</text></threadedComment>"
        f'<threadedComment ref="B2" dT="2026-03-02T09:30:00.00" personId="{guid(2)}" id="{guid(4)}" '
        f'parentId="{guid(3)}"><text>Yes, net.</text></threadedComment></ThreadedComments>'
    )
    for name, kind, target in (
        ("xl/_rels/workbook.xml.rels", "person", "persons/person.xml"),
        ("xl/worksheets/_rels/sheet1.xml.rels", "threadedComment", "../threadedComments/threadedComment1.xml"),
    ):
        relation = f'<Relationship Id="rId99" Type="{MICROSOFT}/{kind}" Target="{target}"/>'
        parts[name] = parts[name].replace("</Relationships>", f"{relation}</Relationships>")
    with zipfile.ZipFile(path, "w") as target:
        for name, content in parts.items():
            target.writestr(name, content)
    return path
