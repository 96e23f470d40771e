"""A German office, from the panel through the engine to the cells."""

from rig.endpoint import calls
from rig.window import until

FORMULA = "=IF(B2>0.5,ROUND(EOMONTH(Tabelle1!B2,1)*1.5,2),SUM({1,2;3,4}))"
PIVOT = {"name": "Umsätze", "source": "A1:B1201", "rows": ["Ort"], "values": [{"field": "Umsatz", "function": "sum"}]}


def test_a_german_user_reads_german_and_the_model_english(start, endpoint):
    settings = {
        "/org.openoffice.Office.Linguistic/General/UILocale": "de",
        "/org.openoffice.Setup/L10N/ooSetupSystemLocale": "de-DE",
    }
    window = start(environment=endpoint.environment, settings=settings)
    book = window.book
    sheet = book.document.Sheets.getByIndex(0)
    sheet.getCellRangeByName("A1:B1201").setDataArray([("Ort", "Umsatz"), *[("Nord", 1), ("Süd", 2)] * 600])
    window.open_panel()

    endpoint.script(
        calls(("write", {"range": "B2:B1201", "formula": "=3", "overwrite": True}), ("pivot", PIVOT)), "Fertig."
    )
    window.ask("Setze alles auf 3 und summiere je Ort")
    window.sees("Diese 2 Änderungen anwenden?", "In B2:B1201 schreiben", "Ersetzt 1 200 gefüllte Zellen")
    window.click("Anwenden")
    window.finishes("Fertig.")
    assert book.values("Umsätze!A1:B4") == [
        ["Ort", "Summe von Umsatz"],
        ["Nord", 1800],
        ["Süd", 1800],
        ["Gesamt", 3600],
    ]
    assert "Wrote" in endpoint.requests[-1]["messages"][-2]["content"]

    window.click("Antwort rückgängig")
    until(lambda: book.values("Tabelle1!B2:B3") == [[1], [2]], "the answer to be undone")

    endpoint.script(calls(("write", {"range": "Tabelle1!D2", "values": [[FORMULA, 2.5]]})), f"Nimm `{FORMULA}`")
    window.ask("Eine Formel")
    window.sees("In Tabelle1.D2:E2 schreiben", "=WENN(", "2,5")
    window.click("Anwenden")
    window.finishes("Nimm =WENN(")
    window.click("Kopieren")
    as_calc_has_it = book.cell("Tabelle1!D2").FormulaLocal.replace("$Tabelle1", "Tabelle1")
    until(lambda: window.clipboard == f"Nimm `{as_calc_has_it}`", lambda: f"{window.clipboard} {as_calc_has_it}")
