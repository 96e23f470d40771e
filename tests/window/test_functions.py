"""Workbook functions by real keys: typed calls, and the "Your functions" dialog."""

import pytest

from calc_agent.model.formulas.definitions import Definition
from rig.dialogs import OpenDialog, front_title
from rig.office import properties
from rig.window import until

MARGIN = Definition("MARGIN", ("revenue", "cost"), "(revenue-cost)/revenue")
TITLE = "Your functions"


def define(book, *functions):
    for function in functions:
        book.document.NamedRanges.addNewByName(f"fn_{function.name}", function.stored(), book.cell("A1").CellAddress, 0)


def enter(window, address, text, key="Return"):
    window.book.select(address)
    window.type(text)
    window.press(key)


def shows(window, address, rows):
    book = window.book
    until(lambda: book.values(address) == rows, lambda: f"{book.formulas(address)}\n{window.log}")


@pytest.mark.parametrize(("locale", "suffix", "half"), [("en-US", "ods", "0.5"), ("de-DE", "xlsx", "0,5")])
def test_a_call_is_typed_into_a_reopened_workbook_without_the_panel(start, tmp_path, locale, suffix, half):
    window = start(settings={"/org.openoffice.Setup/L10N/ooSetupSystemLocale": locale})
    window.book.given("A1", [[100, 80], [200, 100]])
    gains, fetch = Definition("ИТОГ", ("r",), "SUM(IF(r>90;r))"), Definition("FETCH", ("x",), "WEBSERVICE(x)")
    define(window.book, MARGIN, gains, fetch)
    url, kind = (tmp_path / f"book.{suffix}").as_uri(), {"ods": "calc8", "xlsx": "Calc MS Excel 2007 XML"}[suffix]
    window.book.document.storeToURL(url, properties(FilterName=kind))
    window.open(url)
    book = window.book
    until(lambda: window.evaluate("result = 'calc_agent.office.functions' in sys.modules"), "the job")

    enter(window, "C1", f"=Margin(A1;B1*{half})+1")
    shows(window, "C1", [[1.6]])
    assert len(book.undo_titles()) == 1
    window.press("ctrl+z")
    shows(window, "C1", [[""]])
    window.press("ctrl+y")
    shows(window, "C1", [[1.6]])

    enter(window, "D1:D2", "=MARGIN(A1;B1)", "alt+Return")
    shows(window, "D1:D2", [[0.2], [0.5]])
    enter(window, "E1:E2", "=MARGIN(A1:A2;B1:B2)", "ctrl+shift+Return")
    shows(window, "E1:E2", [[0.2], [0.5]])
    window.book.select("F1")
    window.paste("итог(A1:B2)", "equal")  # The screen's keyboard has no Cyrillic.
    window.xdotool("sleep", 0.5, "key", "Return")
    shows(window, "F1", [[400]])
    assert len(book.undo_titles()) == 4
    window.press(*["ctrl+z"] * 4)
    shows(window, "C1:F2", [[""] * 4] * 2)

    enter(window, "G1", "=FETCH(A9)")
    until(lambda: front_title(window) == TITLE, "the refusal")
    window.press("Return")
    assert "WEBSERVICE" not in book.cell("G1").Formula
    assert not window.evaluate("result = 'calc_agent.office.engine' in sys.modules")


def test_a_function_is_made_inserted_changed_and_removed_in_the_dialog(window):
    def opened():
        window.click("More")
        window.choose(-2)
        return OpenDialog(window, TITLE)

    dialog = opened()
    dialog.shows("status", "No functions yet")
    dialog.fill("name", "half")
    dialog.fill("parameters", "amount")
    dialog.fill("formula", "=amont/2")
    dialog.click("save")
    dialog.shows("status", "amont is neither")
    dialog.fill("formula", "=amount/2")
    dialog.click("save")
    dialog.shows("status", "Saved")
    dialog.click("insert")
    dialog.closes()
    until(lambda: window.evaluate("result = panel.desk.is_typing()"), "edit mode")
    window.type("B2)")
    window.press("Return")
    shows(window, "D9", [[60]])

    dialog = opened()
    dialog.fill("formula", "=ROUND(amount*0.25,0)")
    dialog.click("save")
    shows(window, "D9", [[30]])
    dialog.click("remove")
    dialog.shows("status", "used in 1 cell (Sheet1!D9)")
    dialog.click("cancel")
    dialog.closes()
    window.book.undo()
    shows(window, "D9", [[60]])
    window.book.undo()

    dialog = opened()
    dialog.click("remove")
    dialog.shows("status", "Removed")
    assert not window.book.document.NamedRanges.hasElements()


def test_calls_are_typed_one_after_another_and_the_agent_hears_of_just_that(window, model):
    define(window.book, MARGIN)
    model.script("Hello.")
    window.ask("Hi")
    window.finishes("Hello.")
    window.focus_sheet()
    window.book.select("C2:C3")
    window.type("=MARGIN(B2;60)\r=MARGIN(B3;60)\r")
    shows(window, "C2:C3", [[0.5], [0.25]])
    model.script("Seen.")
    window.ask("And now?")
    window.finishes("Seen.")
    assert "The user: changed Sheet1!C2; changed Sheet1!C3." in model.requests[-1]["messages"][-1]["content"]


def test_a_typed_call_that_hides_a_link_needs_a_yes(window):
    define(window.book, Definition("GO", ("x",), 'HYPERLINK(x;"there")'))
    window.focus_sheet()
    enter(window, "C1", "=GO(A2)")
    until(lambda: front_title(window) == TITLE, "the question")
    assert "HYPERLINK" not in window.book.cell("C1").Formula
    window.press("alt+y")
    shows(window, "C1", [["there"]])


def test_the_panel_completes_their_names(window):
    define(window.book, MARGIN)
    window.type("MARG")
    window.sees("MARGIN(")
