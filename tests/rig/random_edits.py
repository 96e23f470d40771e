"""Random calls of every editing tool, for a workbook with a table in Sheet1!A1:D9 and a sheet Report that reads it."""

from calc_agent.model.tools import TOOLS

VALUES = [1, -2.5, "text", "00123", "2026-08-27", "12:30", True, "", "=1/0", "=TODAY()", "=Report!A1", "=50%", "a\nb"]
FORMULAS = ["=ROW()*2", "=$C$2+1", "=DATE(2026,1,ROW())", "=SUM(IF($C$2:$C$9>2,1))", "=TRANSPOSE($C$2:$C$3)", "x", ""]
LOOKS = [
    {"bold": True},
    {"fill": "#FFEECC", "color": "red"},
    {"number_format": "#,##0.000"},
    {"number_format": "currency"},
    {"borders": "all"},
    {"borders": "outline thick"},
    {"wrap": True, "size": 18},
    {"align": "center", "indent": 1},
    {"style": "Good"},
    {"like": "Sheet1!A1"},
    {"clear": True},
    {"table": True},
]
FAILING = [
    ("write", {"range": "Nowhere!A1", "values": [[1]]}),
    ("write", {"range": "Spare!K30", "values": [["007", "2026-01-01", "=M30"]]}),  # Found circular once it is written.
    ("format", {"range": "Spare!K30", "bold": True, "number_format": "0.0[nonsense]0"}),
]


def block(chance):
    top, left = chance.randint(1, 12), chance.randint(0, 6)
    return f"{'ABCDEFG'[left]}{top}:{'ABCDEFGHI'[left + chance.randint(0, 2)]}{top + chance.randint(0, 4)}"


def band(chance):
    first = chance.randint(1, 9)
    return chance.choice([f"{first}:{first + chance.randint(0, 2)}", "A:A", "B:C", "D:D", "F:G"])


def write(chance):
    target = {"range": block(chance), "overwrite": chance.random() < 0.9}
    if chance.random() < 0.4:
        return {**target, "formula": chance.choice(FORMULAS)}
    width = chance.randint(1, 3)
    rows = [chance.choices(VALUES, k=width) for _ in range(chance.randint(1, 4))]
    return {**target, "range": target["range"].partition(":")[0], "values": rows}


def format(chance):
    return {"range": chance.choice([block, block, band])(chance), **chance.choice(LOOKS)}


MAKERS = {maker.__name__: maker for maker in (write, format)}


def random_call(chance):
    tool = chance.choice([name for name in MAKERS if name in TOOLS])
    return tool, MAKERS[tool](chance)
