"""A German office, from the panel through the engine to the cells."""

from pathlib import Path

import pytest

from calc_agent.cli.installation import program
from rig.endpoint import calls
from rig.window import until

GERMAN = Path(program("soffice")).resolve().with_name("resource") / "de"
PIVOT = {"name": "Umsätze", "source": "A1:B1201", "rows": ["Ort"], "values": [{"field": "Umsatz", "function": "sum"}]}


@pytest.mark.skipif(not GERMAN.is_dir(), reason="needs libreoffice-l10n-de")
def test_a_german_user_reads_german_and_the_model_english(start, endpoint):
    settings = {"/org.openoffice.Office.Linguistic/General/UILocale": "de"}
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
