"""What goes with a question: the selection, the sheets, files, the mode and the model."""

import json

from rig.endpoint import calls
from rig.window import until


def ask(window, model, question="Go"):
    """Returns the request that the question led to, as text."""
    answer = f"Answer {len(model.requests)}."
    model.script(answer)
    window.ask(question)
    window.finishes(answer)
    return json.dumps(model.requests[-1], ensure_ascii=False)


def test_the_chip_follows_the_selection_until_typing_starts(window, model):
    assert "Sheet1." not in window.text  # One empty cell is selected.
    window.book.select("A:B")
    window.sees("Sheet1.A1:B3")
    window.book.select("B2:B3")
    window.sees("Sheet1.B2:B3")
    window.click_at(*window.panel["field"][:2])
    window.type("Sum ")
    until(lambda: window.panel["input"] == "Sum ")
    window.book.select("A2:A3")
    request = ask(window, model, "these")
    assert "B2:B3" in request and "A2:A3" not in request


def test_the_fill_hint_sends_the_selected_cells_even_if_it_is_one_empty_cell(window, model):
    window.book.select("B4")
    model.script(calls(("write", {"range": "B4", "formula": "=SUM(B2:B3)"})), "The total.")
    window.click("Fill in the selection")
    window.click("Apply all")
    window.finishes("Fill in the selection", "Sheet1.B4", "The total.")
    asked = model.requests[0]["messages"][-1]["content"]
    assert "B4" in asked and asked.endswith("Request: Fill in the selection")
    assert window.book.values("B4") == [[200]]


def test_a_removed_chip_stays_away_until_the_next_selection(window, model):
    window.book.select("B2:B3")
    window.click("Remove: Sheet1.B2:B3")
    window.type("Hm")
    until(lambda: window.panel["input"] == "Hm")
    assert "Sheet1." not in window.text
    window.book.select("A2:A3")
    window.sees("Sheet1.A2:A3")


def test_only_chosen_sheets_are_sent_also_when_another_is_selected(window, model):
    window.book.given("Salaries!A1", [["Name", "Pay"], ["secret-4711", 1]])
    ask(window, model)
    window.book.select("Salaries!A1:B2")
    assert "secret-4711" not in ask(window, model)

    window.click("Data: 1 sheet")
    window.choose(2)  # The only chosen sheet stays chosen.
    assert "Data: 1 sheet" in window.text
    window.choose(0)  # Select all.
    window.await_menu()
    window.press("Escape")
    window.sees("Data: 2 sheets", "Salaries.A1:B2")
    assert "secret-4711" in ask(window, model)

    window.click("Data: 2 sheets")
    window.choose(1)  # Only the current sheet.
    window.await_menu()
    window.press("Escape")
    window.sees("Data: 1 sheet", "Salaries.A1:B2")
    assert "North" not in ask(window, model)


def test_the_current_sheet_is_added_with_a_click_and_stays_chosen_when_renamed(window, model):
    window.book.given("Costs!A1", [["rent-4711", 1]])
    window.book.given("Salaries!A1", [["secret-4711"]])
    ask(window, model)
    window.book.select("Costs!A1:B1")
    window.click("Let the agent see “Costs”")
    window.sees("Data: 2 sheets", "Costs.A1:B1")
    window.evaluate("document.Sheets['Costs'].Name = 'Outgoings'")
    window.book.select("Outgoings!A1")
    window.sees("Data: 2 sheets", "Outgoings.A1")
    request = ask(window, model)
    assert "rent-4711" in request and "secret-4711" not in request

    window.evaluate("document.Sheets.removeByName('Outgoings'); document.Sheets.insertNewByName('Private', 1)")
    window.book.select("Private!A1")
    window.sees("Data: 1 sheet", "Let the agent see “Private”")


def test_a_renamed_sheet_of_an_excel_file_stays_chosen(window, model, tmp_path):
    url = (tmp_path / "sales.xlsx").as_uri()
    window.book.sheet("Other")
    excel = "PropertyValue(Name='FilterName', Value='Calc MS Excel 2007 XML')"
    window.evaluate(f"document.storeToURL({url!r}, ({excel},))")
    window.open(url)
    window.open_panel()
    ask(window, model)
    window.evaluate("document.Sheets[0].Name = 'Renamed'")
    window.book.select("Other!A1")
    window.sees("Let the agent see “Other”")
    assert window.evaluate("result = panel.screen.view.draft.sheets") == ["Renamed"]


def test_in_ask_mode_nothing_can_be_written_but_an_answer_can_be_inserted(window, model):
    window.click("Agent")
    window.choose(2)
    window.find("Ask")
    model.script("Use `=SUM(B2:B3)`.")
    window.ask("How do I add these?")
    window.finishes("Use")
    assert "write" not in [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    window.book.select("B2")
    window.click("Insert")
    window.sees("There are filled cells in the way.")
    window.book.select("D9")
    window.click("Insert")
    until(lambda: window.book.values("D9") == [[200]])
    assert "in the way" not in window.text


def test_review_refuses_edits_until_it_is_switched_off(window, model):
    window.click("Agent")
    window.choose(-1)
    window.find("Review")
    model.script(calls(("write", {"range": "C1", "values": [["x"]]})), "I may not.")
    window.ask("Write something")
    window.finishes("I may not.")
    assert window.book.values("C1") == [[""]]
    window.click("Review")
    window.choose(-1)
    window.find("Agent")


def test_a_file_is_attached_through_the_chooser(window, model, tmp_path):
    file = tmp_path / "prices.csv"
    file.write_text("item,price\nlamp,42\n")
    window.click("Attach files")
    window.await_dialog("Attach files")
    window.paste(str(file), "ctrl+l")  # Typing would race with the chooser's completion.
    window.xdotool("sleep", 0.5, "key", "Return")
    window.sees("prices.csv")
    assert "prices.csv" in ask(window, model)


def test_the_cell_menu_begins_a_question_about_the_selection(window):
    window.book.select("A1:B3")
    window.focus_sheet()
    window.press("shift+F10")
    window.choose(-1)
    until(lambda: window.panel["input"] == "Analyze range A1:B3 on sheet Sheet1", lambda: window.panel)


def test_tab_completes_columns_and_functions(window):
    window.type("Total the rev")
    window.find("Revenue")
    window.press("Tab")
    window.type(" with SUMIF")
    window.find("SUMIFS(")
    window.press("Down", "Tab")
    until(lambda: window.panel["input"] == "Total the Revenue with SUMIFS(", lambda: window.panel["input"])


def test_what_is_typed_can_be_seen(window):
    window.type("MMMM")
    until(lambda: window.panel["input"] == "MMMM")
    window.evaluate("panel.screen.draw()")
    x, y, _, height = window.panel["field"]
    until(lambda: window.colors_in(x + 5, y, 20, height) > 2, "letters in the input")


def test_the_picker_switches_between_the_models_of_all_providers(window, model):
    other = f"Provider('Other', {model.url!r}, 'small', ['small', 'large'])"
    window.evaluate(
        "from dataclasses import replace\nfrom calc_agent.model.settings import Provider\n"
        f"panel.desk.session().change_settings(lambda now: replace(now, providers=[*now.providers, {other}]))"
    )
    until(lambda: window.evaluate("result = len(panel.screen.chat.settings.providers)") == 2)
    window.click("scripted")
    window.choose(2)
    window.find("large")
    ask(window, model)
    assert model.requests[-1]["model"] == "large"
    window.click("large")
    window.choose(0)
    window.find("scripted")
