import json
import os
import stat
import time
import zipfile

import pytest

from calc_agent.model.calls import declaration
from calc_agent.model.errors import Refusal
from calc_agent.model.requests import UndoAnswer
from calc_agent.model.tools.history import History
from rig.book import assert_same
from rig.versions import ask, kinds, mark, restore, save_as, versions, write


@pytest.fixture
def prices(book):
    book.given("A1", [["Item", "Price"], ["a", 1], ["b", 2], ["c", 3], ["Total", "=SUM(B2:B4)"]])
    book.given("Report!A1", [["=$Sheet1.B5*2"]])
    return book


def test_one_version_is_kept_before_an_answers_first_edit(prices):
    ask(prices)
    assert kinds(prices) == []
    first, second = write(prices, "B2", 10), write(prices, "B3", 20)
    assert (kinds(prices), second.version) == (["agent"], first.version)
    restore(prices, first.version)
    assert prices.values("B2:B3") == [[1], [2]]
    assert kinds(prices) == ["restore", "agent"]
    restore(prices, versions(prices)[0].number)
    assert prices.values("B2:B3") == [[10], [20]]


@pytest.mark.parametrize("suffix", [".ods", ".xlsx"])
def test_going_back_leaves_the_file_alone_until_the_user_saves(prices, tmp_path, suffix):
    path = tmp_path / f"prices{suffix}"
    save_as(prices, path)
    number = mark(prices).number
    write(prices, "B2", 10)
    prices.document.store()
    saved = path.read_bytes()
    restore(prices, number)
    assert (prices.document.URL, prices.document.isModified(), path.read_bytes()) == (path.as_uri(), True, saved)
    prices.document.store()
    assert kinds(prices) == ["save", "restore", "save", "agent", "mark"]
    assert ("xl/workbook.xml" in zipfile.ZipFile(path).namelist()) == (suffix == ".xlsx")
    assert "No cell's content differs" in prices.call("history", action="compare", version=number)


def test_a_version_of_a_csv_file_is_whole_and_opens_beside_it(book, tmp_path):
    book.given("A1", [["=1+1"]])
    save_as(book, tmp_path / "list.csv")
    original = book.document
    restore(book, mark(book).number)
    assert (book.formulas("A1"), book.document.URL) == ([["=1+1"]], "")
    original.close(True)


def test_an_unmodified_workbook_is_copied_and_not_saved(prices, tmp_path, kept):
    save_as(prices, tmp_path / "prices.ods")
    ask(prices)
    write(prices, "B2", 10)
    (file,) = kept()
    assert file.read_bytes() == (tmp_path / "prices.ods").read_bytes()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)] == [0o600, 0o700]


def test_versions_follow_save_as_and_outlive_the_document(prices, tmp_path):
    mark(prices)
    save_as(prices, tmp_path / "prices.ods")
    prices.close()
    prices.document = prices.office.open((tmp_path / "prices.ods").as_uri())
    prices.begin()
    assert [(version.kind, version.label) for version in versions(prices)] == [("save", ""), ("mark", "Morning")]


def test_the_command_line_keeps_no_versions(prices, kept):
    prices.call("write", range="D1", values=[[1]])
    assert kept() == []


def test_a_workbook_with_a_password_has_only_encrypted_versions(prices, tmp_path, kept):
    mark(prices, "Readable")
    save_as(prices, tmp_path / "prices.ods", Password="secret")
    prices.given("B2", [[5]])
    ask(prices)
    number = write(prices, "B2", 10).version
    assert kinds(prices) == ["agent", "save"]
    assert "Sheet1!B2: 5 -> 10" in prices.call("history", action="compare", version=number)
    original = prices.document
    restore(prices, number)
    original.close(True)
    assert prices.values("B2") == [[5]]
    mark(prices)
    assert len(kept()) == 4
    for file in kept():
        assert b"encryption-data" in zipfile.ZipFile(file).read("META-INF/manifest.xml")


def test_an_encrypted_excel_file_is_edited_without_versions(prices, tmp_path, kept):
    save_as(prices, tmp_path / "prices.xlsx", Password="secret")
    ask(prices)
    assert write(prices, "B2", 10).version == 0
    with pytest.raises(Refusal, match="only in the ODS format"):
        mark(prices)
    assert kept() == []


def test_old_and_oversized_versions_are_pruned(prices, kept):
    for label in ("Old", "Huge", "Recent"):
        mark(prices, label)
    old, huge, _ = kept()
    os.utime(old, (0, time.time() - 31 * 86_400))
    os.truncate(huge, 501 << 20)
    os.utime(huge, (0, time.time() - 86_400))
    mark(prices, "New")
    assert [version.label for version in versions(prices)] == ["New", "Recent"]


def test_a_damaged_version_is_refused_and_the_workbook_stays(prices, kept):
    number, before = mark(prices).number, prices.snapshot()
    (file,) = kept()
    file.write_bytes(file.read_bytes()[:2000])
    with pytest.raises(Refusal, match="cannot be opened"):
        restore(prices, number)
    assert_same(before, prices.snapshot(), "a failed restore")


def test_a_version_of_a_later_format_is_passed_over(prices, kept):
    mark(prices)
    note = kept()[0].with_suffix(".json")
    note.write_text(json.dumps({**json.loads(note.read_text()), "format": 3}))
    assert versions(prices) == []


def test_an_answer_is_undone_whole_but_only_while_it_is_on_top(prices):
    before = prices.snapshot()
    undo = UndoAnswer(prices.job.book, [write(prices, "D1", 1).step, write(prices, "D2", 2).step])
    write(prices, "D1", 3)
    with pytest.raises(Refusal, match="on top"):
        prices.request(undo)
    prices.undo()
    prices.do("EnterString", "F1", StringName="mine")
    with pytest.raises(Refusal, match="on top"):
        prices.request(undo)
    prices.undo()
    prices.request(undo)
    assert_same(before, prices.snapshot(), "undo")
    with pytest.raises(Refusal, match="already undone"):
        prices.request(undo)


def test_the_agent_undoes_its_own_last_edit_and_never_the_users(prices):
    before = prices.snapshot()
    assert "no edit to undo" in prices.refused("history", action="undo")
    prices.call("write", range="B2", values=[[10]], overwrite=True)
    assert "Write B2" in prices.call("history", action="undo")
    assert_same(before, prices.snapshot(), "undo")
    prices.call("write", range="B2", values=[[10]], overwrite=True)
    prices.do("EnterString", "F1", StringName="mine")
    assert "The user has worked since" in prices.refused("history", action="undo")


def test_what_did_you_change(prices):
    prices.call("write", range="B2", values=[[10], [2]], overwrite=True)
    prices.given("B4", [[99]])
    lines = prices.call("history", action="compare").splitlines()
    assert lines[1].endswith("Write B2:B3 (1 cell)")
    assert lines[2:] == ["  Sheet1!B2: 1 -> 10"]


@pytest.mark.parametrize("version", ["1", "morning", "00:00", "2020-01-01 09:00"])
def test_an_inserted_row_is_one_change(prices, version):
    mark(prices)
    prices.sheet().Rows.insertByIndex(2, 1)
    prices.given("A3", [["new", 7]])
    prices.given("B5", [[30]])
    assert prices.call("history", action="compare", version=version).splitlines()[1:] == [
        "New rows Sheet1!3:3: A3 new, B3 7",
        "Sheet1!B5: 3 -> 30",
    ]


def test_columns_rows_and_sheets_that_came_and_went(prices):
    mark(prices)
    prices.sheet().Columns.insertByIndex(0, 1)
    prices.sheet().Rows.removeByIndex(3, 1)
    prices.sheet().Name = "Prices"
    prices.given("Notes!A1", [["x"]])
    prices.given("Report!A1", [["=$Prices.C4*3"]])
    assert prices.call("history", action="compare", version="Morning").splitlines()[1:] == [
        "Renamed the sheet 'Sheet1' to 'Prices'.",
        "Added the sheet 'Notes' (A1).",
        "Deleted the former rows Sheet1!4:4: A4 c, B4 3",
        "New columns Prices!A:A: empty",
        "Report!A1: =Sheet1!B5*2 -> =Prices!C4*3",
    ]


def test_the_saved_file_serves_as_a_version_without_any_being_kept(prices, tmp_path):
    save_as(prices, tmp_path / "prices.xlsx")
    prices.given("B2", [[5]])
    assert "version file" in prices.call("history", action="list")
    assert prices.call("history", action="compare", version="file").splitlines()[1:] == ["Sheet1!B2: 1 -> 5"]


def test_an_unknown_mark_lists_the_known_ones(prices):
    mark(prices)
    assert 'Marked "Morning"' in prices.refused("history", action="compare", version="Evening")


def test_history_tells_nothing_of_a_sheet_out_of_scope(prices):
    prices.given("Secret!A1", [["marker"]])
    prices.given("Gone!A1", [["marker"]])
    prices.given("D1", [["=$Secret.B1"]])
    mark(prices)
    prices.given("D1", [["=1"]])
    prices.call("write", range="Secret!A1", values=[["marker 2"]], overwrite=True)
    prices.begin(["Sheet1"])
    texts = [prices.refused("history", action="undo"), prices.call("history", action="compare")]
    prices.document.Sheets.removeByName("Gone")
    texts.append(prices.call("history", action="compare", version="Morning"))
    assert not [word for word in ("marker", "Secret", "Gone") if word in "".join(texts)]


def test_the_schema_is_small():
    assert len(json.dumps(declaration(History))) <= 400


@pytest.mark.parametrize("suffix", [".ods", ".xlsx", ".xls"])
@pytest.mark.parametrize("modified", [False, True])
def test_a_link_to_a_neighbouring_file_survives_going_back(book, tmp_path, suffix, modified):
    link = book.document.createInstance("com.sun.star.text.TextField.URL")
    link.URL, link.Representation = (tmp_path / "invoice.pdf").as_uri(), "Invoice"
    book.cell("A1").insertTextContent(book.cell("A1").createTextCursor(), link, False)
    save_as(book, tmp_path / f"list{suffix}")
    book.document.setModified(modified)
    restore(book, mark(book).number)
    book.document.store()
    book.close()
    book.document = book.office.open((tmp_path / f"list{suffix}").as_uri())
    assert [field.URL for field in book.cell("A1").TextFields] == [(tmp_path / "invoice.pdf").as_uri()]
