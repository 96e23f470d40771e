"""Task success on SpreadsheetBench: `calc-agent ask`, unchanged, on each task, against the environment's model.

    python benchmarks/tasks.py TASKS_FOLDER RESULTS_FOLDER [--first 0] [--count 20]

The tasks are shuffled by a seed, and `--first` and `--count` cut a round from that order. A task that has a result is
not run again, so a stopped run resumes.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import warnings
from datetime import datetime, time
from pathlib import Path

import openpyxl
from openpyxl.utils.datetime import to_excel

from calc_agent.model.addresses import Area, find_area

AGENT = str(Path(sys.executable).with_name("calc-agent"))


def graded(value):
    """A value as the benchmark compares it: numbers to two decimals, dates to the day, times to the minute."""
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if isinstance(value, datetime):
        return round(to_excel(value))
    if isinstance(value, str) and not re.fullmatch(r"\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*", value):
        return value
    return round(float(value), 2) if isinstance(value, int | float | str) else value


def cells(path, results):
    """The filled cells by sheet, row and column: their results, or what was entered."""
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(path, data_only=results, read_only=True)
        return {
            (sheet.title, cell.row - 1, cell.column - 1): graded(getattr(cell.value, "text", cell.value))
            for sheet in book.worksheets
            for row in sheet.iter_rows()
            for cell in row
            if cell.value not in (None, "")
        }


def differences(one, other):
    places = (place for place in one.keys() | other.keys() if one.get(place) != other.get(place))
    return sorted(Area(sheet, row, column, row, column) for sheet, row, column in places)


def answer_areas(task):
    return [find_area("'{}'!{}".format(sheet.replace("'", "''"), address)) for sheet, address in task["answer"]]


def judge(task, folder, output):
    """The wrong cells in the answer ranges, and those changed outside them that the golden workbook leaves alone."""
    areas, untouched = answer_areas(task), output.with_suffix(".untouched.xlsx")
    # LibreOffice respells some formulas on any save, so the input is compared as it saves it.
    subprocess.run([AGENT, "call", folder / "input.xlsx", "--output", untouched], input=b"", check=True)
    wrong = differences(cells(folder / "golden.xlsx", True), cells(output, True))
    wanted = set(differences(cells(folder / "input.xlsx", False), cells(folder / "golden.xlsx", False)))
    changed = differences(cells(untouched, False), cells(output, False))
    untouched.unlink()
    return (
        [str(cell) for cell in wrong if any(area.contains(cell) for area in areas)],
        [str(cell) for cell in changed if cell not in wanted and not any(area.contains(cell) for area in areas)],
    )


def attempt(task, folder, output):
    request = f"{task['instruction']}\n\nThe answer goes in {', '.join(map(str, answer_areas(task)))}."
    command = [AGENT, "ask", "--yes", "--output", output, "--", folder / "input.xlsx", request]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8")
    counts = re.search(r"Round trips: (\d+)\. Characters sent: (\d+)", ran.stderr)
    wrong, stray = judge(task, folder, output) if ran.returncode == 0 else (["no output"], [])
    return {
        "passed": not wrong,
        "round_trips": int(counts[1]) if counts else 0,
        "characters": int(counts[2]) if counts else 0,
        "stray": len(stray),
        "first_wrong": wrong[:10],
        "first_stray": stray[:10],
        "answer": ran.stdout,
        "steps": ran.stderr,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=sys.maxsize)
    options = parser.parse_args()
    tasks = json.loads((options.tasks / "tasks.json").read_text(encoding="utf-8"))
    random.Random(options.seed).shuffle(tasks)
    options.results.mkdir(parents=True, exist_ok=True)
    results = []
    for task in tasks[options.first :][: options.count]:
        record = options.results / f"{task['id']}.json"
        if not record.exists():
            found = attempt(task, options.tasks / str(task["id"]), record.with_suffix(".xlsx"))
            record.with_suffix(".part").write_text(json.dumps(found, indent=1))
            record.with_suffix(".part").replace(record)
        results.append(result := json.loads(record.read_text()))
        verdict = "passed" if result["passed"] else f"FAILED at {result['first_wrong'][0]}"
        print(f"{task['id']}: {verdict}, {result['round_trips']} round trips, {result['stray']} stray", flush=True)
    print(
        f"{sum(result['passed'] for result in results)} of {len(results)} passed. "
        f"Medians: {statistics.median(result['round_trips'] for result in results)} round trips, "
        f"{statistics.median(result['characters'] for result in results):,.0f} characters sent. "
        f"Tasks with stray changes: {sum(bool(result['stray']) for result in results)}."
    )


if __name__ == "__main__":
    main()
