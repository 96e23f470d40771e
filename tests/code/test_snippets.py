"""Ordinary pandas code runs as a model writes it. The snippets are model-written; `⏎` is a line break."""

import json
from pathlib import Path

from calc_agent.sandbox.messages import Input

SALES = {
    "ID": ["001", "002", "003", "004", "005", "006"],
    "Name": [" ann lee", "Bob  Ray", "Ann Lee ", "Cy Young", "Di Fox", "Bob  Ray"],
    "Region": ["North", "South", "North", "East", "South", "South"],
    "Product": ["Tea", "Tea", "Rice", "Rice", "Tea", "Oil"],
    "Date": [["date", f"2026-0{month}-15"] for month in (1, 1, 2, 3, 3, 4)],
    "Qty": [1.0, 4.0, 2.0, 3.0, 5.0, 2.0],
    "Revenue": [50.5, 420.0, 180.25, 310.0, 990.0, 75.0],
    "Price": ["$1,200", "3.5 kg", 12.0, "12%", "ask", "7"],
    "Phone": ["(202) 555-0142", "202.555.0143", None, "+1 202 555 0144", "x", "2025550145"],
}
TARGETS = {"Region": ["North", "South"], "Target": [100.0, 200.0]}


def test_a_hundred_ordinary_snippets_run(run):
    inputs = [
        Input(
            list(table),
            [json.dumps([[name, *values] for name, values in table.items()])],
            1,
            1 + len(next(iter(table.values()))),
            header=True,
        )
        for table in (SALES, TARGETS)
    ]
    snippets = Path(__file__).with_name("snippets.txt").read_text(encoding="utf-8").splitlines()
    reports = {code: run("df = tables[0]\n" + code.replace("⏎", "\n"), inputs) for code in snippets}
    assert len(reports) == 100
    failures = [report.error for report in reports.values() if report.error or not report.blocks]
    assert failures == ['Line 3: "*" imports are not allowed.']
