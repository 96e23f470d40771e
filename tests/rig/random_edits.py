"""Random calls of every editing tool, for a workbook with a table in Sheet1!A1:D9 and a sheet Report that reads it."""

from rig.sales import sales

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


def grid(chance):
    corner = chance.choice(["", "", "Spare!"]) + block(chance).partition(":")[0]
    moving = chance.choice(["move", "copy", "copy_values"])
    return chance.choice(
        [
            {"action": chance.choice(["insert", "delete"]), "range": band(chance)},
            {"action": "delete", "range": "2,4:5,8"},
            {"action": "insert", "range": block(chance), "shift": chance.choice(["down", "right"])},
            {"action": "delete", "range": block(chance), "shift": chance.choice(["up", "left"])},
            {"action": moving, "range": block(chance), "to": corner, "overwrite": True},
            {"action": moving, "range": chance.choice(["A1:D9", "G1:G3", "C2:C9"]), "to": corner, "overwrite": True},
            {"action": moving, "range": "B:B", "to": "E:E", "shift": "right"},
            {"action": "size", "range": "B:C", "width": 20},
            {"action": "size", "range": "2:4", "height": 30},
            {"action": chance.choice(["autofit", "hide", "show", "group", "ungroup"]), "range": band(chance)},
            {"action": chance.choice(["merge", "unmerge"]), "range": block(chance), "overwrite": True},
            {"action": chance.choice(["freeze", "unfreeze"]), "range": "B2"},
        ]
    )


def sheet(chance):
    name, new = chance.choice(["Sheet1", "Report"]), f"New {chance.randint(1, 99)}"
    return chance.choice(
        [
            {"action": "add", "name": new, "position": chance.randint(1, 3)},
            {"action": chance.choice(["rename", "copy"]), "name": name, "new_name": new},
            {"action": "move", "name": name, "position": chance.randint(1, 3)},
            {"action": chance.choice(["hide", "delete", "protect"]), "name": name},
            {"action": "protect", "name": "*"},
            {"action": "color", "name": name, "color": "red"},
            {"action": "define", "name": chance.choice(["Units", "Other"]), "range": block(chance)},
            {"action": "undefine", "name": "Units"},
            {"action": "print", "range": block(chance), "page": "landscape, 1 wide, repeat 1:1"},
            {"action": chance.choice(["lock", "unlock"]), "range": block(chance)},
            {"action": "note", "range": chance.choice(["C3", "F5"]), "text": chance.choice(["", "A note"])},
        ]
    )


def run_code(chance):
    result = chance.choice(["t[t.Units > 3]", "t.sort_values('Region')", "t.assign(More=t.Units + 1)", "t.Units + 1"])
    output = chance.choice(["A1", "G2", "Spare!A1"])
    return {"code": f"t = tables[0]\nresult = {result}", "inputs": ["A1:D9"], "output": output, "overwrite": True}


def chart(chance):
    kind = chance.choice(["column", "line", "pie", "scatter", "histogram", "waterfall", "pareto"])
    return chance.choice(
        [
            {"title": "Units", "type": kind, "data": "A1:A9,C1:C9"},
            {"title": "Other", "data": "A1:A9,C1:D9", "target": "Spare!B2"},
            {"title": "Units", "labels": True, "y_title": "Count"},
            {"title": "Units", "remove": True},
        ]
    )


def pivot(chance):
    values = [{"field": "Units", "function": chance.choice(["sum", "count"])}]
    new = {"name": "Totals", "source": "A1:D9", "rows": [chance.choice(["Region", "Units:3"])], "values": values}
    return chance.choice(
        [
            new,
            {**new, "target": "G2"},
            {**new, "target": "Spare!A1"},
            {"name": "Totals"},
            {"name": "Totals", "remove": True},
        ]
    )


def table(chance):
    work = chance.choice(
        [
            {"action": "sort", "by": ["Region", "Units"], "descending": [False, True]},
            {"action": "filter", "where": [{"column": "Units", "test": ">", "values": [3]}]},
            {"action": "filter"},
            {"action": "dedupe", "by": ["Region"]},
            {"action": "replace", "find": "Item", "to": "00"},
            {"action": "split", "by": ["Item"], "delimiter": " ", "overwrite": True},
            {"action": "clean", "fixes": ["trim", "upper", "blanks", "numbers"]},
        ]
    )
    return {"range": chance.choice(["A1", "A1:D9"]), **work}


def import_file(chance):
    place = {"range": block(chance).partition(":")[0], "overwrite": True} if chance.random() < 0.5 else {}
    return {"file": chance.choice(["rates.csv", "rates.ods"]), **place}


def attachments(folder):
    """The files that `import_file` names."""
    (folder / "rates.csv").write_text("Code,Day,Rate\n007,2026-01-31,12.5%\n010,2026-02-28,7%\n")
    return {"rates.csv": folder / "rates.csv", "rates.ods": sales(4).save(folder / "rates.ods")}


def rule(chance):
    work = chance.choice(
        [
            {"action": "highlight", "test": ">", "values": [2.5], "fill": "red"},
            {"action": "highlight", "formula": "=$C2>4", "bold": True},
            {"action": chance.choice(["scale", "bars", "icons", "remove"])},
            {"action": "dropdown", "values": ["a", "b"]},
            {"action": "validate", "allow": "whole", "test": "between", "values": [1, 9]},
        ]
    )
    return {"range": chance.choice(["C2:C9", block(chance)]), **work}


WEIGHTS = {rule: 4, table: 6, import_file: 1, write: 6, format: 5, grid: 8, sheet: 6, run_code: 1, chart: 2, pivot: 3}


def random_call(chance):
    (maker,) = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
    return maker.__name__, maker(chance)
