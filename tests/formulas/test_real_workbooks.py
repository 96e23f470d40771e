import os

from rig.book import Book


def test_calculate_and_trace_change_no_real_workbook(office, data):
    paths = sorted((data / "spreadsheetbench").glob("*/*.xlsx"))
    assert paths
    for path in paths[:: int(os.environ.get("CALC_AGENT_WORKBOOK_STEP", 150))]:
        book = Book(office, office.open(path.as_uri(), MacroExecutionMode=0, UpdateDocMode=0))
        try:
            # An export spells the same empty columns differently once Calc has made room for them.
            for sheet in book.document.Sheets:
                cursor = sheet.createCursor()
                cursor.gotoEndOfUsedArea(False)
                sheet.getCellByPosition(cursor.RangeAddress.EndColumn + 50, 0).setPropertyToDefault("CharRelief")
            book.document.setModified(False)
            book.snapshot()  # The first save settles row heights and drawings.
            before = book.snapshot(), book.undo_titles(), book.document.isModified()
            text = book.call("calculate", formulas=["=ROWS(A1:A3*1)", '=COUNTA(INDIRECT("A:A"))=COUNTA(A:A)', "=A1:B2"])
            assert "→ 3\n" in text and "→ TRUE\n" in text, path
            assert "Used by" in book.call("trace", cell="B2")
            assert (book.snapshot(), book.undo_titles(), book.document.isModified()) == before, path
        finally:
            book.close()
