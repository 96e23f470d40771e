"""What Calc's own undo would leave damaged."""


def test_a_deleted_sheet_comes_back_with_its_comments(book):
    book.given("A1", [["Units"], [1]])
    book.sheet("Other")
    book.sheet().Annotations.insertNew(book.cell("A2").CellAddress, "Checked")
    book.edit("sheet", action="delete", name="Sheet1")
    book.undo()
    assert book.cell("Sheet1!A2").Annotation.String == "Checked"
