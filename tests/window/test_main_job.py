"""The main job on 10,000 rows, from the shortcut to Ctrl+Z."""

import pytest

from rig.endpoint import calls
from rig.sales import HEADER, sales
from rig.window import until

CLEANING = """\
df = tables[0]
df["Region"] = df["Region"].str.strip().str.title()
df["Revenue"] = to_number(df["Revenue"])
result = df.drop_duplicates()"""
CLEAN = {"code": CLEANING, "inputs": ["A1:G10001"], "output": "A1", "overwrite": True, "title": "Cleaning data"}
PIVOT = {
    "name": "Revenue by region",
    "source": "Sales!A:G",
    "rows": ["Region"],
    "values": [{"field": "Revenue", "function": "sum"}],
    "sort": "descending",
}
CHART = {"title": "Revenue by region", "type": "column", "data": "Revenue by region"}


def answer(data):
    totals = sorted(data.revenue_by_region.items(), key=lambda pair: -pair[1])
    rows = "".join(f"| {region} | {total:,.0f} |\n" for region, total in totals)
    return (
        f"I removed **{len(data.rows) - len(data.clean)} duplicate rows**, unified the region names and turned "
        f"text amounts into numbers. The totals are in 'Revenue by region'!A1:B7, beside a chart.\n\n"
        f"| Region | Revenue |\n|---|--:|\n{rows}"
    )


def test_clean_total_and_chart(start, endpoint, tmp_path, pictures):
    data = sales(10_000)
    endpoint.script(calls(("run_code", CLEAN)), calls(("pivot", PIVOT), ("chart", CHART)), answer(data))
    window = start(data.save(tmp_path / "sales.ods"), environment=endpoint.environment)
    book = window.book
    messy = book.values("A1:G10001")

    window.press("ctrl+alt+a")
    until(lambda: window.panel.get("typing"), "the input's focus")
    window.ask("Clean this data, total the revenue by region and chart it")
    window.sees("Run this code?", "drop_duplicates()")
    window.click("Run")
    window.sees("Apply this change?")
    assert book.values("A1:G10001") == messy
    if pictures:
        window.screenshot(pictures / "card.png", panel_only=True)
    window.click("Apply all")
    window.finishes("duplicate rows", "Steps · 3")

    header, *rows = cleaned = book.values("A1:G10001")
    expected = [[row[0], *("" if value is None else value for value in row[2:])] for row in data.clean]
    assert header == HEADER
    assert [[row[0], *row[2:]] for row in rows if row[0]] == expected
    assert book.document.Sheets.ElementNames == ("Sales", "Revenue by region")
    sheet = book.sheet("Revenue by region")
    assert sheet.DataPilotTables.ElementNames == ("Revenue by region",)
    assert dict(book.values("'Revenue by region'!A2:B6")) == pytest.approx(data.revenue_by_region)
    (chart,) = (shape.Model for shape in sheet.DrawPage)
    assert chart.Title.String == "Revenue by region"
    plotted = dict(zip(chart.Data.RowDescriptions, (row[0] for row in chart.Data.Data), strict=True))
    assert plotted == pytest.approx(data.revenue_by_region)
    if pictures:
        window.click("'Revenue by")
        window.book.select("'Revenue by region'!A20")
        window.xdotool("mousemove", 300, 8, "sleep", 2)
        window.screenshot(pictures / "panel.png")

    window.press("ctrl+z")
    until(lambda: book.document.Sheets.ElementNames == ("Sales",), "the chart and the pivot to go")
    assert book.values("A1:G10001") == cleaned
    window.press("ctrl+z")
    until(lambda: book.values("A1:G10001") == messy, "the data as it was")
