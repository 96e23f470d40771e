"""What code gets, what it shows and writes, and when it may run."""

import json
import sys

import pytest

from calc_agent.agent.job import Audience
from calc_agent.model import limits
from calc_agent.model.calls import declaration
from calc_agent.model.requests import Brief
from calc_agent.model.settings import Settings
from calc_agent.model.tools.run_code import RunCode
from calc_agent.model.transcript import CellChange, Verdict
from calc_agent.sandbox import workers

SALES = [["Region", "Revenue"], ["North", 10], ["South", 5], ["North", 2.5]]


class Person(Audience):
    """Answers each card with `choice`, after doing `meanwhile` if the card is for an edit."""

    def __init__(self, choice="apply", meanwhile=lambda: None):
        self.cards, self.choice, self.meanwhile = [], choice, meanwhile

    async def approve(self, card):
        self.cards.append(card)
        if card.kind == "edit":
            self.meanwhile()
        return Verdict(self.choice)


@pytest.fixture
def sales(book):
    book.given("A1", SALES)
    return book


def test_the_declaration_is_short():
    assert len(json.dumps(declaration(RunCode))) <= 1150


def test_inputs_are_typed_and_know_their_rows(local_book):
    rows = [["ID", "Day", "Paid", "Sum", "Sum", ""], ["007", "2026-08-27", "TRUE", "3", "=1/0", "x"]]
    local_book.call("write", range="B3", values=[*rows, ["008", "2026-08-28", "FALSE", "4", "1.5", ""]])
    local_book.sheet().Rows.getByIndex(4).IsVisible = False
    code = "df = tables[0]\nprint(*df.dtypes, list(df.index), grids[0][1][0])\nresult = df"
    assert local_book.call("run_code", code=code, inputs=["B3:G99"]).splitlines() == [
        "str datetime64[us] bool int64 float64 str [4, 5] 007",
        "tables[0] is Sheet1!B3:G5; includes 1 hidden rows: 5; "
        "has 1 error cells as missing values, which sums skip, such as F4 #DIV/0!.",
        "tables[0] has blank or repeated headers: column F is 'Sum.1', G is 'G'.",
        "result:",
        "sheet_row|ID|Day|Paid|Sum|Sum.1|G",
        "4|007|2026-08-27|TRUE|3||x",
        "5|008|2026-08-28|FALSE|4|1.5|",
    ]


@pytest.mark.parametrize("given", ["A:B", "Sheet1"])
def test_whole_columns_mean_the_table_without_title_and_total(book, given):
    book.given("A1", [["Sales 2026", None], [None, None], *SALES, ["Total", "=SUM(B4:B6)"]])
    text = book.call("run_code", code="tables[0].Revenue.sum()", inputs=[given])
    assert text == "17.5\ntables[0] is Sheet1!A3:B6."


def test_without_a_header_columns_have_their_letters(book):
    book.given("C5", [[1, 2], [3, 4]])
    assert book.call("run_code", code="tables[0].loc[5, 'D']", inputs=["C5:D6"], header=False) == "2"


def test_group_labels_are_written_and_row_numbers_are_not(sales):
    sales.sheet("Other")
    code = "df = tables[0]\nresult = {'E1': df.groupby('Region').sum(), 'Other!B2': df.nsmallest(1, 'Revenue')}"
    sales.edit("run_code", code=code, inputs=["A1:B4"])
    assert sales.values("E1:F3") == [["Region", "Revenue"], ["North", 12.5], ["South", 5]]
    assert sales.values("Other!B2:D3") == [["Region", "Revenue", ""], ["North", 2.5, ""]]


def test_strings_stay_text_and_other_values_keep_their_type(local_book):
    code = (
        "result = [['=1+1', '42', '2026-08-27', pd.Timestamp('2026-08-27'), True, 10**18, np.nan, np.inf, 3 * 10**9]]"
    )
    assert "1 infinite" in local_book.edit("run_code", code=code, output="A1")
    assert local_book.values("A1:I1") == [["=1+1", "42", "2026-08-27", 46261, 1, str(10**18), "", "", 3e9]]
    assert "|2026-08-27|TRUE" in local_book.call("read", range="C1:E1")


def test_a_1904_workbook_has_the_same_dates_in_and_out(book):
    zero = book.document.NullDate
    zero.Year, zero.Month, zero.Day = 1904, 1, 1
    book.document.NullDate = zero
    book.call("write", range="A1", values=[["Day"], ["2026-08-27"]])
    book.call("run_code", code="result = tables[0] + pd.Timedelta(days=1)", inputs=["A:A"], output="A1", overwrite=True)
    assert book.values("A2") == [[46262 - 1462]]


def test_content_is_not_replaced_unasked(sales):
    assert "Region" in sales.refused("run_code", code="result = 1", output="A1")


def test_a_second_run_does_not_have_the_first_one_s_result(book):
    assert book.call("run_code", code="result = {'Q1': 5, 'Q2': 7}") == "result:\nQ1|5\nQ2|7"
    assert "no `result`" in book.call("run_code", code="x = 1")
    assert "no `result`" in book.refused("run_code", code="x = 1", output="A1")


def test_what_is_shown_is_bounded_and_says_so(book):
    text = book.call("run_code", code="print('x' * 9000)\nresult = range(1000)")
    assert "1,001 more characters" in text
    assert "\n49\nThese are the first 50 of 1,000 rows" in text


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("print('so far')\ndef f(x):\n    return 1 / x\nf(0)", "so far\nLine 3: return 1 / x\nZeroDivisionError"),
        ("x = 1\ny = (", "Line 2: y = (\nSyntaxError"),
        ("tables[0]['revenue']", "the columns ['Region', 'Revenue']"),
        ("df = tables[0]\ndf['Revenue'][2] = 0", "changes only a copy"),
        ("to_number(['1,200', '7'])", "'1,200' is ambiguous"),
        ("to_number(['$12', '7 €', '3'])", "mix $ and €"),
        ("result = {'E1': tables[0], 'F2': tables[0]}", "overlap"),
    ],
)
def test_an_error_names_its_line_and_cause(sales, code, error):
    assert error in sales.refused("run_code", code=code, inputs=["A1:B4"])


def test_limits_are_named(sales):
    assert "at most 16 inputs" in sales.refused("run_code", code="", inputs=["A1"] * 17)
    sales.job.code_runs = limits.CODE_RUNS_IN_ANSWER
    assert "16 times" in sales.refused("run_code", code="")
    sales.begin()
    sales.given("C1000000", [[1]])
    (outcome,) = sales.send(("run_code", {"code": "", "inputs": ["A1:C1000000"]}))
    assert "at most 2,000,000" in outcome.text


def test_a_sheet_that_is_not_chosen_is_neither_read_nor_written(sales):
    sales.given("Pay!A1", [["swordfish"]])
    sales.begin(["Sheet1"])
    assert "not among" in sales.refused("run_code", code="grids", inputs=["Pay!A1"])
    assert "not among" in sales.refused("run_code", code="result = {'Pay!A1': 1}", overwrite=True)


def test_code_that_reads_an_edit_of_its_own_message_is_refused(sales):
    code = ("run_code", {"code": "result = tables[0]", "inputs": ["A:B"], "output": "Copy!A1"})
    outcomes = sales.send(("write", {"range": "A5", "values": [["East", 1]]}), code)
    assert [outcome.ok for outcome in outcomes] == [False, False]
    assert "next message" in outcomes[1].text
    sales.edits(("sheet", {"action": "add", "name": "Copy"}), code)
    assert sales.values("Copy!A1:B4") == SALES


def test_the_cards_show_the_code_and_then_what_it_would_change(sales):
    code, person = "result = tables[0].drop(3).replace(10, 11)", Person()
    sales.begin(settings=Settings(), audience=person)
    sales.edit("run_code", code=code, inputs=["A1:B4"], output="A1", overwrite=True, title="Cleaning data")
    (run,), (edit,) = (card.changes for card in person.cards)
    assert (run.title, run.code) == ("Cleaning data", code)
    assert (edit.detail, edit.loss) == ("1 cell", "Deletes 1 row · Replaces 1 filled cell")
    assert edit.cells == [CellChange("Sheet1!A3:B3", "South | 5", ""), CellChange("Sheet1!B2", "10", "11")]


@pytest.mark.parametrize(("cell", "entry"), [("B3", 6), ("A5", "East"), ("B3", "=2+3")])
def test_nothing_is_written_if_an_input_changed_while_the_card_waited(sales, cell, entry):
    sales.begin(settings=Settings(), audience=Person(meanwhile=lambda: sales.given(cell, [[entry]])))
    (outcome,) = sales.send(
        ("run_code", {"code": "result = tables[0].Revenue.sum()", "inputs": ["A:B"], "output": "E1"})
    )
    assert "changed after the code had read it" in outcome.text
    assert sales.values("E1") == [[""]]


def test_an_edit_follows_a_table_that_the_user_moved_while_the_card_waited(sales):
    sales.begin(settings=Settings(), audience=Person(meanwhile=lambda: sales.do("InsertRowsBefore", "1:2")))
    sales.request(Brief(sales.job.book))
    sales.call("run_code", code="result = tables[0].drop(3)", inputs=["A1:B4"], output="A1", overwrite=True)
    assert sales.values("A3:B6") == [SALES[0], SALES[1], SALES[3], ["", ""]]


def test_a_read_only_conversation_computes_but_does_not_write(sales):
    sales.begin(settings=Settings(preset="full", review=True))
    assert sales.call("run_code", code="len(tables[0])", inputs=["A1:B4"]) == "3"
    assert "read-only" in sales.refused("run_code", code="result = 1", output="E1")


def test_where_code_cannot_be_confined_each_run_needs_consent(book, monkeypatch, request):
    elsewhere = "import platform, runpy, sys; platform.system = str; runpy.run_path(sys.argv.pop(1), None, '__main__')"
    monkeypatch.setattr(workers, "_COMMAND", [sys.executable, "-I", "-c", elsewhere, workers._COMMAND[-1]])
    monkeypatch.setattr(workers, "supply", workers.Spares())
    request.addfinalizer(workers.supply.close)
    assert "rejected" in book.refused("run_code", code="1")
    person = Person("all")
    book.begin(audience=person)
    assert book.call("run_code", code="6 * 7") == "42"
    assert "no access to files" in book.refused("run_code", code=f"open({__file__!r})")
    assert [(card.kind, card.changes[0].code[:4]) for card in person.cards] == [
        ("consent", "6 * "),
        ("consent", "open"),
    ]
    book.begin(consents=["unconfined"])
    assert book.call("run_code", code="6 * 7") == "42"


def test_the_rest_of_a_longer_earlier_result_is_pointed_out(sales):
    assert "B1:B2. What was there goes on below it" in sales.call(
        "run_code", code="result = [1, 2]", output="B1", overwrite=True
    )


def test_a_short_result_is_shown_whole_and_long_texts_are_cut(book):
    assert "x" * 3_000 in book.call("run_code", code='result = {"answer": "x" * 3000, "rows": 5}')
    assert f"{'x' * 200}… (3,000 characters)" in book.call("run_code", code='result = ["x" * 3000] * 40')


def test_durations_under_and_over_a_day_add_up(book):
    book.call("write", range="A1", values=[["Hours"], ["06:00"], [1.25]])
    book.call("format", range="A2:A3", number_format="[h]:mm")
    assert book.call("run_code", code="result = to_number(tables[0]['Hours']).sum() * 24", inputs=["A:A"]).endswith(
        "36"
    )


def test_subtotals_among_the_records_are_named(book):
    book.given("A1", [["Group", "Amount"], ["a", 1], ["a", 2], ["All a", "=B2+B3"], ["b", 4], ["b", 5]])
    assert "has subtotals, to be left out of sums, in rows 4" in book.call(
        "run_code", code="result = 1", inputs=["A:B"]
    )


def test_whole_numbers_that_label_a_result_are_kept(book):
    assert book.call("run_code", code="result = pd.Series({2023: 5, 2024: 6})").endswith("2023|5\n2024|6")
    assert book.call("run_code", code="s = pd.Series([5, 6, 7])\nresult = s[s > 5]").endswith(":\n6\n7")


def test_code_may_read_what_an_earlier_call_only_copies(sales):
    copy = ("grid", {"action": "copy", "range": "A1:B4", "to": "E1"})
    code = ("run_code", {"code": "result = len(tables[0])", "inputs": ["A1:B4"], "output": "H1"})
    assert [outcome.ok for outcome in sales.send(copy, code)] == [True, True]
    assert sales.values("H1") == [[3]]
