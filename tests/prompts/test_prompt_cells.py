"""Prompt cells in a real office, run by the real engine against a scripted model."""

import json
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

from calc_agent.model import prompts
from calc_agent.model.errors import Refusal
from rig.book import Book
from rig.endpoint import Endpoint, Raw, Says
from rig.engine import Engine
from rig.office import properties
from rig.window import until

STORED = "Calc Agent prompt answers"
DENIED = Raw(json.dumps({"error": {"message": "No such model."}}), 400, "application/json")


class User:
    """Does what the dialog does."""

    def __init__(self, engine):
        self.engine, self.sheets = engine, ["Sheet1"]

    def send(self, kind, *more, **named):
        sheets = [self.sheets] if kind in prompts.IN_SCOPE else []
        return self.engine.send(kind(self.engine.id, *sheets, *more, **named))

    def listed(self):
        return self.send(prompts.ListPrompts)

    def start(self):
        self.send(prompts.RunPrompts, self.listed().questions)

    def run(self):
        self.start()
        until(lambda: self.send(prompts.WatchPrompts).state != "running")
        return self.send(prompts.WatchPrompts)


@pytest.fixture(scope="module")
def shared(offices, tmp_path_factory):
    """One engine serves all of these workbooks."""

    endpoint, first = Endpoint(), Book(offices("en-US"), offices("en-US").open())
    engine = Engine(first, tmp_path_factory.mktemp("engine"), endpoint.environment)
    yield engine, endpoint
    engine.close()
    endpoint.close()
    first.close()


@pytest.fixture
def office(offices):
    return offices("en-US")


@pytest.fixture
def model(shared):
    shared[1].replies.clear()
    shared[1].requests.clear()
    return shared[1]


@pytest.fixture
def user(shared, book):
    engine = shared[0]
    engine.book, engine.id = book, book.document.RuntimeUID
    engine.configure(preset="cautious")
    return User(engine)


def shout(request):
    return request["messages"][-1]["content"].splitlines()[-2].upper()


def column(book, *words):
    book.given("A1", [[word] for word in words])
    book.call("write", range=f"B1:B{len(words)}", formula='=PROMPT("Shout",A1)')


def shown(book, address):
    return [value for (value,) in book.values(address)]


def stored(book):
    own = book.document.DocumentProperties.UserDefinedProperties
    return own.getPropertyValue(STORED) if own.PropertySetInfo.hasPropertyByName(STORED) else ""


def test_the_agent_writes_prompt_cells_that_wait(local_book):
    local_book.given("A1", [["tea", 2], ["milk", 3]])
    assert "#PENDING" in local_book.edit("write", range="C1:C2", formula='=PROMPT("Classify",A1:B1)')
    assert '=PROMPT("Classify",A2:B2)' in local_book.call("read", range="C2", show="formulas")
    assert (
        local_book.cell("C2").FormulaLocal == '=PROMPT("Classify"' + local_book.cell("C2").FormulaLocal[18] + "A2:B2)"
    )


def test_each_question_is_sent_once_alone_and_as_it_was_shown(book, user, model):
    column(book, "tea", "milk", "tea", None)
    titles = book.undo_titles()
    book.document.setModified(False)
    listed = user.listed()
    assert listed.counts == {"pending": 3, "blank": 1}
    assert [question.cells for question in listed.questions] == [["Sheet1!B1", "Sheet1!B3"], ["Sheet1!B2"]]
    assert not model.requests
    assert not book.document.isModified()
    model.script(shout, shout)
    assert user.run() == prompts.Progress(2, 2, {}, "done")
    assert shown(book, "B1:B4") == ["TEA", "MILK", "TEA", ""]
    sent = sorted([message["content"] for message in request["messages"]] for request in model.requests)
    assert sent == sorted([prompts.GUIDANCE, question.text] for question in listed.questions)
    assert not any("tools" in request for request in model.requests)
    assert book.undo_titles() == titles
    assert book.document.isModified()


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_answers_survive_saving_and_recalculating(book, user, model, suffix):
    answers = ["=1+1", "007", "12.5", "zwei  Wörter <&> _x0041_\n😀"]
    book.given("A1", [["=1/3"], ["two\nlines"], ["=DATE(2024;3;1)"], [" x "]])
    book.call("write", range="B1:B4", formula='=PROMPT("Answer "&ROW(),A1)')
    model.script(*[lambda request: answers[int(request["messages"][-1]["content"][7]) - 1]] * 4)
    user.run()
    once = book.reopened(suffix)
    twice = once.reopened(suffix)
    twice.document.calculateAll()
    for each in (book, once, twice):
        assert shown(each, "B1:B4") == ["=1+1", "007", 12.5, answers[3]]
    assert len(model.requests) == 4
    once.close()
    twice.close()


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_a_file_holds_only_the_answers_that_its_cells_use(book, user, model, suffix):
    column(book, "tea", "milk", "secret")
    model.script(shout, shout, shout)
    user.run()
    first = book.reopened(suffix)
    first.do("ClearContents", "B3")
    first.given("A2", [["juice"]])
    second = first.reopened(suffix)
    assert list(json.loads(stored(second))["content"].values()) == ["TEA"]
    first.undo()
    first.undo()
    third = first.reopened(suffix)
    third.document.calculateAll()
    assert shown(third, "B1:B3") == ["TEA", "MILK", "SECRET"]
    third.cells("B1:B3").clearContents(23)
    fourth = third.reopened(suffix)
    assert stored(fourth) == ""
    for each in (first, second, third, fourth):
        each.close()


def test_saving_without_autocalculate_loses_no_answer(book, user, model):
    column(book, "tea")
    model.script(shout)
    user.run()
    book.document.enableAutomaticCalculation(False)
    with pytest.raises(Refusal, match="AutoCalculate"):
        user.listed()
    again = book.reopened("ods")
    again.document.calculateAll()
    assert shown(again, "B1") == ["TEA"]
    again.close()


def test_listing_and_saving_leave_the_workbook_and_its_undo_as_they_were(book, user, model):
    column(book, "tea", "milk")
    book.cells("C1").setArrayFormula('=ORG.CALCAGENT.PROMPT.PROMPT("Shout";A1:A2&"s")')
    book.sheet().Annotations.insertNew(book.cell("B1").CellAddress, "Checked")
    model.script(shout, shout, shout)
    user.run()
    assert shown(book, "C1") == ["MILKS"]
    book.given("E1", [["later"]])
    book.undo()
    before, titles = book.snapshot(), book.undo_titles()
    assert user.listed().counts == {"answered": 3}
    assert (book.snapshot(), book.undo_titles()) == (before, titles)
    assert book.document.UndoManager.isRedoPossible()


def test_dates_are_sent_as_dates_and_a_zero_in_a_range_as_zero(book, user):
    book.call("write", range="A1", values=[["2024-03-01", 0, "a\tb", '=PROMPT("When?",A1:C1)']])
    assert user.listed().questions[0].text == 'When?\n\n<cells>\n2024-03-01\t0\t"a\tb"\n</cells>'


def test_a_prompt_waits_for_the_one_that_it_reads(book, user, model):
    column(book, "tea")
    book.call("write", range="C1", formula='=LOWER(PROMPT("Shout",B1&" time"))')
    assert user.listed().counts == {"pending": 1, "waiting": 1}
    model.script(shout, shout)
    user.run()
    user.run()
    assert book.values("B1:C1") == [["TEA", "tea time"]]


def test_nothing_of_a_sheet_that_is_not_chosen_is_sent(book, user):
    book.given("Pay!A1", [["secret"]])
    book.document.NamedRanges.addNewByName("Wage", "$Pay.$A$1", book.cell("A1").CellAddress, 0)
    book.begin()
    book.call("write", range="Pay!B1", formula='=PROMPT("Shout",A1)')
    formulas = ['=PROMPT("a",Pay!A1)', '=PROMPT("b",Wage)', '=PROMPT("c",INDIRECT("Pay!A1"))', '=PROMPT("open")']
    book.call("write", range="A1", values=[formulas])
    listed = user.listed()
    assert ([question.text for question in listed.questions], listed.counts) == (
        ["open"],
        {"pending": 1, "withheld": 4},
    )
    user.sheets = ["Sheet1", "Pay"]
    assert user.listed().counts == {"pending": 5}


def test_paranoid_sends_nothing(book, user, model):
    column(book, "tea")
    user.engine.configure(preset="paranoid")
    for attempt in (user.start, lambda: user.send(prompts.Propose, "Hello")):
        with pytest.raises(Refusal, match="Paranoid"):
            attempt()
    assert not model.requests


def test_a_context_is_bounded(book, user):
    book.given("A1", [["x" * 20_000], ["y" * 20_000]])
    book.call("write", range="B1", formula='=PROMPT("Sum up",A1:A2)')
    assert shown(book, "B1") == ["#TOO LONG"]
    assert user.listed() == prompts.PromptCells([], {"long": 1})


def test_four_run_at_once_and_stop_keeps_what_has_come(book, user, model):
    column(book, *"abcdefghij")
    hold = threading.Event()
    model.script("first", *[Says("late", hold=hold)] * 9)
    user.start()
    until(lambda: len(model.requests) == 5)
    assert user.send(prompts.StopPrompts) == prompts.Progress(10, 1, {}, "stopped")
    hold.set()
    assert user.listed().counts == {"answered": 1, "pending": 9}
    assert len(model.requests) == 5


def test_failures_are_named_and_many_end_the_run(book, user, model):
    column(book, *map(str, range(10, 40)))
    model.script(*[DENIED] * 30)
    progress = user.run()
    assert progress.state == "failing"
    assert 5 <= len(progress.failures) <= 8
    assert all("No such model" in reason for reason in progress.failures.values())
    assert set(shown(book, "B1:B30")) == {"#PENDING"}


def test_answers_reach_cells_that_were_moved_meanwhile(book, user, model):
    column(book, "tea")
    hold = threading.Event()
    model.script(Says("TEA", hold=hold))
    user.start()
    book.do("InsertRowsBefore", "1:1")
    hold.set()
    until(lambda: shown(book, "B1:B2") == ["", "TEA"])


def test_converting_to_values_is_one_undo_step_and_makes_no_formula(book, user, model):
    column(book, "b1", "007", "12", "true")
    book.cell("A1").setString("=b1")
    model.script(*[shout] * 4)
    user.run()
    book.do("InsertRowsBefore", "1:1")
    book.given("A6", [["new", '=ORG.CALCAGENT.PROMPT.PROMPT("Shout";A6)']])
    before = book.formulas("B2:B6")
    user.send(prompts.FreezePrompts)
    assert shown(book, "B2:B6") == ["=B1", "007", 12, "TRUE", "#PENDING"]
    assert book.cells("B:B").queryContentCells(16).RangeAddressesAsString == "Sheet1.B6"
    book.undo()
    assert book.formulas("B2:B6") == before
    assert shown(book, "B2:B3") == ["=B1", "007"]


@pytest.mark.parametrize(
    ("choices", "cells", "arguments"),
    [
        ({"cells": "C2:C3"}, "C2:C3", ""),
        ({"cells": "A2:B3", "destination": "beside", "context": "left"}, "C2:C3", ",B2:B2"),
        ({"cells": "C2", "context": "left", "count": 5}, "C2", ",A2:B2"),
        ({"cells": "B4", "context": "above", "count": 3}, "B4", ",B1:B3"),
        ({"cells": "C2", "context": "range", "range": "A:A"}, "C2", ",Sheet1!$A$1:$A$3"),
        ({"cells": "C2", "context": "sheets"}, "C2", ",Sheet1!$A$1:$B$3"),
    ],
)
def test_configure_enters_a_formula_that_sends_what_was_shown(book, user, choices, cells, arguments):
    book.given("A1", [["Item", "Count"], ["tea", 0], ["milk", 3]])
    book.given("Pay!A1", [["secret"]])
    draft = user.send(prompts.DraftPrompt, 'Say "hi"', **choices)
    assert (draft.cells, draft.formula) == (f"Sheet1!{cells}", f'=PROMPT("Say ""hi"""{arguments})')
    user.send(prompts.PlacePrompt, draft)
    assert user.listed().questions[0].text == draft.text


@pytest.mark.parametrize(
    ("choices", "reason"),
    [
        ({"cells": "A1"}, "not empty"),
        ({"cells": "A2", "context": "left"}, "No cell comes before"),
        ({"cells": "A1:A2", "destination": "replace"}, "one cell"),
        ({"cells": "B1", "context": "range", "range": "Pay!A1"}, "chosen sheets"),
    ],
)
def test_configure_refuses(book, user, choices, reason):
    book.given("A1", [["tea"]])
    book.given("Pay!A1", [["secret"]])
    with pytest.raises(Refusal, match=reason):
        user.send(prompts.DraftPrompt, "Shout", **choices)


def test_a_proposal_needs_apply_and_notices_a_changed_target(book, user, model):
    book.given("A1", [["tea"]])
    draft = user.send(prompts.DraftPrompt, "Shout", "A1", "replace")
    model.script(shout)
    answer = user.send(prompts.Propose, draft.text)
    assert (answer, shown(book, "A1")) == ("TEA", ["tea"])
    book.given("A1", [["milk"]])
    with pytest.raises(Refusal, match="changed meanwhile"):
        user.send(prompts.PlacePrompt, draft, answer)
    book.given("A1", [["tea"]])
    user.send(prompts.PlacePrompt, draft, answer)
    assert shown(book, "A1") == ["TEA"]


def test_answers_of_a_newer_version_are_left_alone(book, user):
    newer = json.dumps({"version": 2, "content": ["?"]})
    book.document.DocumentProperties.UserDefinedProperties.addProperty(STORED, 128, newer)
    column(book, "tea")
    with pytest.raises(Refusal, match="newer"):
        user.listed()
    again = book.reopened("ods")
    assert stored(again) == newer
    again.close()


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_answers_pass_through_the_command_line(book, user, model, tmp_path, suffix):
    column(book, "tea", "milk")
    model.script(shout, shout)
    user.run()
    source, output = tmp_path / "in.ods", tmp_path / f"out.{suffix}"
    book.document.storeToURL(source.as_uri(), ())
    line = json.dumps({"name": "write", "arguments": {"range": "A2", "values": [["juice"]], "overwrite": True}})
    command = [Path(sys.executable).with_name("calc-agent"), "call", source, "--output", output]
    subprocess.run(command, input=line, text=True, check=True, capture_output=True)
    passed = Book(book.office, book.office.open(output.as_uri()))
    passed.document.calculateAll()
    assert shown(passed, "B1:B2") == ["TEA", "#PENDING"]
    assert "MILK" not in stored(passed)
    passed.close()


def test_a_protected_sheet_gets_its_answers_and_no_change_is_tracked(book, user, model):
    column(book, "tea")
    book.sheet().protect("")
    book.document.RecordChanges = True
    model.script(shout)
    user.run()
    assert shown(book, "B1") == ["TEA"]
    assert not any("cell-content-change" in line for line in book.snapshot())
    with pytest.raises(Refusal, match="protected"):
        user.send(prompts.FreezePrompts)


def test_answers_follow_sorted_rows(book, user, model):
    column(book, "tea", "milk", "juice")
    model.script(shout, shout, shout)
    user.run()
    book.do("InsertRowsBefore", "1:1")
    book.given("A1", [["Drink", "Loud"]])
    book.call("table", action="sort", range="A1:B4", by=["Drink"])
    assert book.values("A2:B4") == [["juice", "JUICE"], ["milk", "MILK"], ["tea", "TEA"]]


def test_a_password_covers_the_answers(book, user, model, tmp_path):
    column(book, "secret")
    model.script(shout)
    user.run()
    book.document.storeToURL((tmp_path / "locked.ods").as_uri(), properties(FilterName="calc8", Password="sesame"))
    with zipfile.ZipFile(tmp_path / "locked.ods") as archive:
        assert not any(b"SECRET" in archive.read(name) for name in archive.namelist())


def test_looking_for_prompts_updates_no_link_that_the_user_has_not_allowed(book, model, tmp_path):
    book.given("A1", [[f'=ORG.CALCAGENT.PROMPT.PROMPT("Shout";WEBSERVICE("{model.url}/page"))']])
    url = (tmp_path / "linked.ods").as_uri()
    book.document.storeToURL(url, ())
    assert "/v1/page" in model.paths
    model.paths.clear()
    opened = Book(book.office, book.office.open(url, UpdateDocMode=0))
    opened.request(prompts.ListPrompts(opened.job.book, ["Sheet1"]))
    opened.close()
    assert model.paths == []
