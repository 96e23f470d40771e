import json

import pytest

from rig.charts import categories, charts, pivot_rows, plotted
from rig.endpoint import calls
from rig.engine import results
from rig.office import properties
from rig.sales import sales

CLEANING = """df = tables[0]
df["Region"] = df["Region"].str.strip().str.title()
df["Revenue"] = to_number(df["Revenue"])
result = df.drop_duplicates()"""
SUMMARY = (
    ("pivot", {"name": "Totals", "source": "A:G", "rows": ["Region"], "values": [{"field": "Revenue"}]}),
    ("chart", {"title": "Revenue by region", "type": "column", "data": "Totals"}),
)


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_ask_cleans_totals_and_charts(run, endpoint, tmp_path, read_back, suffix):
    data, output = sales(10_000), tmp_path / f"out.{suffix}"
    cleaning = ("run_code", {"code": CLEANING, "inputs": ["A:G"], "output": "A1", "overwrite": True})
    endpoint.script(calls(cleaning, *SUMMARY), "North leads; see Totals!A1:B7.")
    question = "Clean this data, total the revenue by region and chart it"
    ran = run("ask", data.save(tmp_path / "sales.ods"), question, "--yes", "--output", output, **endpoint.environment)

    assert (ran.returncode, ran.stdout) == (0, "North leads; see Totals!A1:B7.\n"), ran.stderr
    assert f"North|{data.revenue_by_region['North']}" in results(endpoint.requests[1])[1]
    book = read_back(output)
    *rows, after = book.values(f"Sales!A2:G{len(data.clean) + 2}")
    assert [(row[0], row[2], row[6]) for row in rows] == [(row[0], row[2], row[6] or "") for row in data.clean]
    assert not any(after)
    assert dict(map(tuple, pivot_rows(book)[1:-1])) == pytest.approx(data.revenue_by_region)
    (chart,) = charts(book, "Totals")
    (heights,) = plotted(chart).values()
    assert dict(zip(categories(chart), heights, strict=True)) == pytest.approx(data.revenue_by_region)


def test_a_summary_of_10000_by_10_cells_takes_two_small_requests(run, endpoint, book, tmp_path):
    header = ["Order", "Day", "Region", "Customer", "Product", "Units", "Revenue", "Cost", "Channel", "Note"]
    rows = [
        [
            row[0],
            row[1].toordinal() - 693_594,
            *row[2:],
            number % 997 / 4,
            ("Web", "Shop")[number % 2],
            f"Note {number}",
        ]
        for number, row in enumerate(sales(10_300).clean[:10_000])
    ]
    book.given("A1", [header, *rows])
    path = tmp_path / "wide.ods"
    book.document.storeToURL(path.as_uri(), properties(FilterName="calc8"))
    endpoint.script(calls(*SUMMARY), "North leads.")
    ran = run("ask", path, "Total revenue by region and chart it", "--yes", "--output", path, **endpoint.environment)
    sizes = [len(json.dumps(request, ensure_ascii=False)) for request in endpoint.requests]
    assert ran.returncode == 0 and "Nothing was changed" not in ran.stderr
    assert len(sizes) == 2 and sizes[0] <= 18_000 and sum(sizes) <= 40_000
