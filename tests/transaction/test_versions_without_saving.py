"""A large workbook is saved in full only where the last version and the agent's edits since would not give it.

CALC_AGENT_TEST_MESSAGES sets the number of random conversations.
"""

import io
import os
import random
import zipfile
from contextlib import closing

import pytest

from calc_agent.model.errors import Refusal
from rig.book import assert_same
from rig.random_edits import attachments, random_call
from rig.versions import ask, mark, restore, save_as, write

SORT = {"action": "sort", "range": "A1:D9", "by": ["Units"], "descending": [True]}
PIVOT = {"name": "Totals", "source": "A1:D9", "rows": ["Region"], "values": [{"field": "Units", "function": "sum"}]}


@pytest.fixture
def large(book):
    """With unsaved changes. One far cell makes it count as large."""
    rows = [[f"Item {n}", "NS"[n % 2], n, f"=C{n + 1}/3"] for n in range(1, 9)]
    book.given("A1", [["Item", "Region", "Units", "Third"], *rows])
    book.given("Report!A1", [["=SUM($Sheet1.C2:C9)"]])
    book.sheet("Spare")
    book.given("Far!J5000", [[1]])
    ask(book)
    return book


def reopen(book, path):
    book.close()
    book.document = book.office.open(path.as_uri())
    book.begin()


def as_saved(book, suffix="ods"):
    """The document that a full save gives."""
    with closing(book.reopened(suffix)) as saved:
        return saved.snapshot()


def suffixes(kept):
    return [file.suffix for file in kept()]


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_answers_in_a_row_need_no_save_and_each_can_be_gone_to_after_a_restart(large, tmp_path, kept, suffix):
    path = tmp_path / f"large.{suffix}"
    save_as(large, path)
    reopen(large, path)
    before = set(kept())
    ask(large)
    code = {"code": "result = tables[0].assign(More=1 / 3)", "inputs": ["A1:D9"], "output": "A1"}
    chart = {"title": "Units", "data": "A1:A9,C1:C9"}
    assert all(outcome.ok for outcome in large.send(("run_code", code), ("table", SORT), ("chart", chart)))
    large.call("calculate", formulas=["=SUM(C2:C9)"])
    large.refused("write", range="A1", values=[["x"]])
    large.call("pivot", **PIVOT)
    expected = as_saved(large, suffix)
    ask(large)
    number = write(large, "C2", 99).version
    assert sorted(file.suffix for file in set(kept()) - before) == [f".{suffix}", ".zip"]
    assert "Sheet1!C2: 8 -> 99" in large.call("history", action="compare", version=number)

    reopen(large, path)
    restore(large, number)
    assert path.as_uri() == large.document.URL
    assert_same(expected, large.snapshot(), "going back")
    assert ".zip" not in suffixes(kept)


@pytest.mark.parametrize("seed", range(int(os.environ.get("CALC_AGENT_TEST_MESSAGES", "3"))))
def test_any_edits_give_the_version_that_a_full_save_would(large, tmp_path, seed):
    chance = random.Random(seed)
    large.begin(attachments=attachments(tmp_path))
    mark(large)
    for _ in range(6):
        large.send(*(random_call(chance) for _ in range(chance.randint(1, 2))))
    expected = as_saved(large)
    restore(large, mark(large).number)
    assert_same(expected, large.snapshot(), "going back")


def move_chart(book):
    book.call("chart", title="Units", data="A1:A9,C1:C9")
    book.document.CurrentController.select(book.sheet().DrawPage.getByIndex(0))
    book.do("TransformDialog", TransformPosX=9000, TransformPosY=9000)


CAUSES = {
    "typing": lambda book: book.do("EnterString", "F1", StringName="mine"),
    "formatting": lambda book: book.do("Bold", "A1"),
    "undoing": lambda book: book.undo(),
    "a macro": lambda book: book.given("F1", [[1]]),
    "a moved chart": move_chart,
    "the agent's undo": lambda book: book.call("history", action="undo"),
    "a dated note": lambda book: book.call("sheet", action="note", range="A1", text="Checked"),
    "a shuffle": lambda book: book.send(
        ("write", {"range": "C2:C9", "formula": "=rand()", "overwrite": True}), ("table", SORT)
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_what_cannot_be_done_again_leads_to_a_full_save(large, kept, cause):
    write(large, "C2", 10)
    CAUSES[cause](large)
    mark(large)
    assert suffixes(kept) == [".ods", ".ods"]


def test_a_sort_by_the_workbooks_own_random_numbers_leads_to_a_full_save(large, kept):
    large.given("C2", [["=RAND()"]] * 8)
    write(large, "A2", "First")
    mark(large)
    large.call("table", **SORT)
    mark(large)
    assert suffixes(kept) == [".ods", ".zip", ".ods"]


def test_an_excel_file_that_may_have_lost_something_in_saving_serves_only_for_cells(large, tmp_path, kept):
    save_as(large, tmp_path / "large.xlsx")
    write(large, "C2", 10)
    number = mark(large).number
    large.call("pivot", **PIVOT)
    mark(large)
    assert suffixes(kept) == [".xlsx", ".xlsx", ".zip", ".xlsx"]
    restore(large, number)
    assert large.values("C2") == [[10]]


def test_no_edit_of_a_workbook_with_a_password_is_kept_readable(large, tmp_path, kept):
    save_as(large, tmp_path / "large.ods", Password="secret")
    write(large, "C2", 10)
    mark(large)
    assert set(suffixes(kept)) == {".ods"}


def test_a_version_does_not_need_the_one_that_it_came_from(large, kept):
    write(large, "C2", 10)
    number = mark(large).number
    kept()[0].unlink()
    write(large, "C2", 20)
    mark(large)
    assert suffixes(kept) == [".zip", ".ods"]
    restore(large, number)
    assert large.values("C2") == [[10]]


def test_a_damaged_one_is_refused(large, kept):
    write(large, "C2", 10)
    number = mark(large).number
    os.truncate(kept()[1], 2000)
    with pytest.raises(Refusal, match="cannot be opened"):
        restore(large, number)
    assert large.values("C2") == [[10]]


def test_the_edits_are_made_again_by_the_release_that_made_them(large, kept):
    """This is all that later releases may assume of a version of format 2."""
    write(large, "C2", 10)
    number, code = mark(large).number, io.BytesIO()
    with zipfile.ZipFile(code, "w") as release:
        for package in ("", "bridge/", "bridge/versions/"):
            release.writestr(f"{package}__init__.py", "")
        replay = "def replay(document, edits): document.Sheets[0]['F1'].String = edits.read_text()"
        release.writestr("bridge/versions/bundles.py", replay)
    with zipfile.ZipFile(kept()[1], "w") as bundle:
        bundle.write(kept()[0], "workbook.ods")
        bundle.writestr("edits.json", "as it was then")
        bundle.writestr("code.zip", code.getvalue())
    restore(large, number)
    assert large.values("F1") == [["as it was then"]]
