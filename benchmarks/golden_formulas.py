"""How many of SpreadsheetBench's Excel formulas give Excel's results when `write` enters them.

    python benchmarks/golden_formulas.py FOLDER [TASK ...]

FOLDER holds `tasks.json`, and `ID/input.xlsx` and `ID/golden.xlsx` for each task. No model takes part. Into each input
go the formulas of the golden answer, as Excel saved them, and whatever else the golden workbook has changed, since they
may rest on it. A task counts if every cell that those formulas fill has the golden value. Needs openpyxl.
"""

import argparse
import asyncio
import datetime as dt
import json
import math
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import openpyxl
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.formula import ArrayFormula
from tasks import answer_areas

from calc_agent.agent.batch import Batch
from calc_agent.agent.job import Job
from calc_agent.agent.messages import Call
from calc_agent.cli.headless import headless_office
from calc_agent.model.addresses import Area, find_area, runs
from calc_agent.model.requests import Begin, Load, Save
from calc_agent.model.settings import Settings
from calc_agent.model.values import show
from calc_agent.model.wire import Peer

Entries = dict[Area, object]


def entries(path: Path, *, results: bool = False) -> Entries:
    book = openpyxl.load_workbook(path, data_only=results, read_only=True)
    return {
        Area(sheet.title, cell.row - 1, cell.column - 1, cell.row - 1, cell.column - 1): cell.value
        for sheet in book.worksheets
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }


def is_formula(entry: object) -> bool:
    return isinstance(entry, ArrayFormula) or (isinstance(entry, str) and entry.startswith("="))


def spelled(entry: object) -> object:
    if isinstance(entry, ArrayFormula):
        return entry.text
    if isinstance(entry, dt.timedelta):
        return to_excel(entry)
    return entry if is_formula(entry) else show(entry)


def filled_by(cell: Area, entry: object) -> list[Area]:
    shape = find_area(entry.ref) if isinstance(entry, ArrayFormula) else cell
    return [cell.part(row, column) for row in range(shape.height) for column in range(shape.width)]


def writes(values: Entries) -> Iterator[Call]:
    """One call for each stretch of a column."""
    columns: dict[tuple[str, int], list[int]] = {}
    for cell in values:
        columns.setdefault((cell.sheet, cell.left), []).append(cell.top)
    for (sheet, column), rows in sorted(columns.items()):
        for top, bottom in runs(rows):
            area = Area(sheet, top, column, bottom, column)
            rows = [[values[area.part(row, 0)]] for row in range(area.height)]
            yield Call("", "write", {"range": str(area), "values": rows, "overwrite": True})


def calls(given: Entries, golden: Entries, answer: set[Area]) -> list[Call]:
    """Constants come first, so that arrays get their true size."""
    changed = answer | {cell for cell in {*given, *golden} if spelled(given.get(cell)) != spelled(golden.get(cell))}
    formulas = {cell: golden[cell] for cell in changed if is_formula(golden.get(cell))}
    covered = {part for cell, entry in formulas.items() for part in filled_by(cell, entry)}
    constants = {cell: "" if cell in covered else spelled(golden.get(cell)) for cell in changed | covered}
    new_sheets = sorted({cell.sheet for cell in golden} - {cell.sheet for cell in given})
    return [
        *(Call("", "sheet", {"action": "add", "name": name}) for name in new_sheets),
        *writes({cell: value for cell, value in constants.items() if value != "" or cell in given}),
        *writes({cell: spelled(entry) for cell, entry in formulas.items()}),
    ]


def agree(wanted: object, got: object) -> bool:
    def plain(value: object) -> object:
        if isinstance(value, dt.datetime | dt.time | dt.timedelta):
            return to_excel(value)
        return "" if value is None else value

    wanted, got = plain(wanted), plain(got)
    if isinstance(wanted, int | float) and isinstance(got, int | float):
        return math.isclose(wanted, got, rel_tol=1e-9, abs_tol=1e-7)
    return wanted == got


def verdict(office: Peer, folder: Path, task: dict, output: Path) -> str | None:
    """Empty if the task counts, else the first fault. None if its answer has no formula."""
    golden = entries(folder / "golden.xlsx")
    ranges = answer_areas(task)
    answer = {cell for cell, entry in golden.items() if is_formula(entry) and any(r.contains(cell) for r in ranges)}
    if not answer:
        return None
    book = office.request(Load(str(folder / "input.xlsx"))).result()
    office.request(Begin(book)).result()
    job, refusals = Job(office, book, Settings(preset="full")), []
    for call in calls(entries(folder / "input.xlsx"), golden, answer):
        (outcome,) = asyncio.run(Batch(job.anew(), [call]).run())
        if not outcome.ok and call.name == "write":
            refusals.append(outcome.text)
    office.request(Save(book, str(output))).result()
    wanted, got = entries(folder / "golden.xlsx", results=True), entries(output, results=True)
    for first in sorted(answer):
        for cell in filled_by(first, golden[first]):
            if not agree(wanted.get(cell), got.get(cell)):
                fault = f"{cell} {spelled(golden[first])} gives {got.get(cell)!r} and not {wanted.get(cell)!r}"
                return refusals[-1] if refusals else fault
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tasks", nargs="*")
    options = parser.parse_args()
    folder = options.folder.resolve()
    warnings.filterwarnings("ignore", module="openpyxl")
    faults = []
    with headless_office() as office, tempfile.TemporaryDirectory() as scratch:
        for task in json.loads((folder / "tasks.json").read_text(encoding="utf-8")):
            if not options.tasks or task["id"] in options.tasks:
                faults.append(verdict(office, folder / task["id"], task, Path(scratch, "output.xlsx")))
                if faults[-1]:
                    print(task["id"], faults[-1], flush=True)
    print(f"{faults.count('')} of {len(faults) - faults.count(None)} tasks with formulas give the golden values")


if __name__ == "__main__":
    main()
