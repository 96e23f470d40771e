"""A conversation for each state that the panel can show."""

from dataclasses import replace

from calc_agent.agent.markdown import blocks
from calc_agent.model.transcript import Card, CellChange, Change, Step, Turn, Usage


def answered(question, answer, **more):
    return Turn(question, **{"state": "done", "answer": answer, "blocks": blocks(answer), **more})


_CODE = 'df = tables[0]\ndf["Region"] = df["Region"].str.strip().str.title()\nresult = df.drop_duplicates()'
_STEPS = [
    Step("Read Sales!A1:G200", "done"),
    Step("Cleaning data", "failed", _CODE, "KeyError: 'region' (line 2)"),
    Step("Cleaning data", "done", _CODE),
]
_CELLS = [
    CellChange("Sales!C4", "east ", "East"),
    CellChange("Sales!G3", "$379.00", "379"),
    CellChange("Sales!H2", "", "=G2/SUM(G$2:G$9799)"),
    *(CellChange(f"Sales!C{row}", "WEST", "West") for row in range(1020, 1026)),
]
_CHANGES = [
    Change(
        "Cleaning data", "1,764 cells change in Sales!A1:G10001", "202 rows are deleted", _CELLS, step="1", version=1
    ),
    Change("Pivot table Revenue by region", "At Sales!I1", step="1"),
]
_PLAN = [Step("Clean Sales!A1:G10001", "done"), Step("Total the revenue by region"), Step("Chart it", "waiting")]
_RICH = """## Two problems
Revenue is **48,210** across *three* regions, in Sales!E2:E5.

- C7 holds text, so `SUM` skips it
  - It came from an import
- Rows A9:D9 and A12:D12 are duplicates

1. Convert the text
2. Remove one row

> Totals exclude tax.

```
=SUMIF(C:C,"North",G:G)
```
"""
_WIDE = "| Order | Date | Customer | Product | Revenue |\n|-|-|-|-|-:|\n" + 2 * (
    "| SO-10001 | 2025-01-01 | Juniper Studio | Keyboard | 1,895.00 |\n"
)
_SCRIPTS = (
    "销售表共有一万行，其中**二百零二行**是重复的。合计在 Sales!I1:J7，图表在其下方。\n\n"
    "Выручка выросла на 12 %. ✅\n\n"
    "Donaudampfschifffahrtselektrizitätenhauptbetriebswerkbauunterbeamtengesellschaft "
    "https://example.org/reports/2025/quarterly_revenue_by_region_and_product.xlsx\n\n"
    "| 地区 | 说明 |\n|-|-|\n| 华北 | 收入最高，比去年增长了百分之十二，主要来自家具。 |\n"
)
_ASKED = Turn("Clean this data, total the revenue by region and chart it", "Sales!A1:G10001")
_DONE = answered("Clean this data", "I removed **202 duplicate rows**.", steps=_STEPS, changes=_CHANGES)

STATES = {
    "welcome": [],
    "working": [
        replace(_ASKED, plan=_PLAN, status="Pivot table… step 4", steps=[*_STEPS, Step("Pivot table Revenue")])
    ],
    "code": [replace(_ASKED, card=Card("code", [Change("Cleaning data", "Reads Sales!A1:G10001", code=_CODE)]))],
    "card": [replace(_ASKED, steps=_STEPS[:1], card=Card("edit", _CHANGES))],
    "changes": [replace(_DONE, usage=Usage(12_400, 310, 0.0042))],
    "markdown": [answered("Find errors and empty cells", _RICH, direct=True)],
    "wide": [answered("Show the first orders", _WIDE, attachments=["/data/orders 2025.csv"])],
    "scripts": [answered("这个表格里有什么？" + "x" * 60, _SCRIPTS)],
    "ended": [
        answered("Sum it", "The total", state="stopped"),
        Turn("Sum it by month", state="failed", error="The provider refused the key (401). Check it in Settings."),
    ],
    "limit": [answered("Build a budget", "The first half is there.", state="limit", steps=_STEPS)],
    "unconfigured": [replace(_ASKED, state="unconfigured")],
    "sheet": [answered("Compare with the costs", "For that I need the sheet Costs.", wanted_sheet="Costs")],
}
